//! A page as the app's code returns it: components and their props, before the host gives them data.

use serde::Deserialize;
use serde_json::Value;

use super::{component::Component, listing::Listing};
use crate::{
    Kind,
    data::Sql,
    layout::kept::Kept,
    view::{Object, Tone},
};

#[derive(Deserialize)]
#[serde(tag = "type", content = "props")]
pub(super) enum Element {
    Section {
        id: Option<String>,
        title: Option<String>,
        description: Option<String>,
        focus: Option<bool>,
        children: Vec<Element>,
    },
    Row {
        children: Vec<Element>,
    },
    Tabs {
        id: Option<String>,
        children: Vec<Element>,
    },
    Tab {
        label: String,
        children: Vec<Element>,
    },
    Reveal {
        id: Option<String>,
        label: String,
        shortcut: Option<String>,
        children: Vec<Element>,
    },
    Dialog {
        id: Option<String>,
        label: String,
        title: Option<String>,
        children: Vec<Element>,
    },
    Text {
        id: Option<String>,
        text: String,
        tone: Option<Tone>,
        large: Option<bool>,
    },
    Markdown {
        id: Option<String>,
        text: String,
    },
    Link {
        id: Option<String>,
        to: Option<String>,
        text: String,
        shortcut: Option<String>,
    },
    Button(Box<Button>),
    Stat(Box<Stat>),
    Table(Box<super::table::Props>),
    Detail(Box<super::detail::Props>),
    Form(Box<super::form::Props>),
    Chart(Box<super::chart::Props>),
    List(Box<super::list::Props<false>>),
    Cards(Box<super::list::Props<true>>),
    Board(Box<super::board::Props>),
    Calendar(Box<super::calendar::Props>),
    Checklist(Box<super::checklist::Props>),
    Badge(Box<super::badge::Props>),
    Progress(Box<super::progress::Props>),
    Heatmap(Box<super::heatmap::Props>),
    Pivot(Box<super::pivot::Props>),
    Filter(Box<super::filter::Props>),
    Timer(Box<super::timer::Props>),
}

impl Element {
    pub fn id(&self) -> Option<&str> {
        match self {
            Self::Row { .. } | Self::Tab { .. } => None,
            Self::Section { id, .. }
            | Self::Tabs { id, .. }
            | Self::Reveal { id, .. }
            | Self::Dialog { id, .. }
            | Self::Text { id, .. }
            | Self::Markdown { id, .. }
            | Self::Link { id, .. } => id.as_deref(),
            Self::Button(button) => button.id.as_deref(),
            Self::Stat(stat) => Some(&stat.id),
            other => other.component()?.id(),
        }
    }

    pub fn component(&self) -> Option<&dyn Component> {
        Some(match self {
            Self::Table(props) => &**props,
            Self::Detail(props) => &**props,
            Self::Form(props) => &**props,
            Self::Chart(props) => &**props,
            Self::List(props) => &**props,
            Self::Cards(props) => &**props,
            Self::Board(props) => &**props,
            Self::Calendar(props) => &**props,
            Self::Checklist(props) => &**props,
            Self::Badge(props) => &**props,
            Self::Progress(props) => &**props,
            Self::Heatmap(props) => &**props,
            Self::Pivot(props) => &**props,
            Self::Filter(props) => &**props,
            Self::Timer(props) => &**props,
            _ => return None,
        })
    }

    pub fn listing(&self) -> Option<&Listing> {
        Some(match self {
            Self::Table(props) => &props.listing,
            Self::Detail(props) => &props.listing,
            Self::List(props) => &props.listing,
            Self::Cards(props) => &props.listing,
            Self::Board(props) => &props.listing,
            Self::Calendar(props) => &props.listing,
            Self::Checklist(props) => &props.listing,
            _ => return None,
        })
    }

    /// Gives each component that lists rows the person's settings for its columns.
    pub fn take_layout(elements: &mut [Self], kept: &Kept) {
        for element in elements {
            let listing = match element {
                Self::Section { children, .. }
                | Self::Row { children }
                | Self::Tabs { children, .. }
                | Self::Tab { children, .. }
                | Self::Reveal { children, .. }
                | Self::Dialog { children, .. } => {
                    Self::take_layout(children, kept);
                    continue;
                }
                Self::Table(props) => &mut props.listing,
                Self::Detail(props) => &mut props.listing,
                Self::List(props) => &mut props.listing,
                Self::Cards(props) => &mut props.listing,
                Self::Board(props) => &mut props.listing,
                Self::Calendar(props) => &mut props.listing,
                Self::Checklist(props) => &mut props.listing,
                _ => continue,
            };
            listing.own = kept.within.get(&listing.id).cloned();
        }
    }

    /// All of these and everything inside them, outermost first.
    pub fn walk(elements: &[Self]) -> Vec<&Self> {
        let mut all: Vec<_> = elements.iter().collect();
        let mut at = 0;
        while let Some(&element) = all.get(at) {
            if let Self::Section { children, .. }
            | Self::Row { children }
            | Self::Tabs { children, .. }
            | Self::Tab { children, .. }
            | Self::Reveal { children, .. }
            | Self::Dialog { children, .. } = element
            {
                all.extend(children);
            }
            at += 1;
        }
        all
    }
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Run {
    pub run: Option<String>,
    pub input: Object,
    pub ask: Vec<String>,
    pub confirm: Option<String>,
    pub then: Option<String>,
    pub shortcut: Option<String>,
    pub danger: bool,
}

#[derive(Deserialize)]
pub(super) struct Button {
    pub id: Option<String>,
    pub text: String,
    #[serde(flatten)]
    pub run: Run,
}

#[derive(Deserialize)]
pub(super) struct Stat {
    pub id: String,
    pub label: String,
    #[serde(default)]
    pub value: Value,
    pub query: Option<Sql>,
    /// A number, or a query for one.
    #[serde(default)]
    pub previous: Value,
    pub good: Option<super::change::Direction>,
    pub format: Option<Kind>,
    pub hint: Option<String>,
    pub tone: Option<Tone>,
}
