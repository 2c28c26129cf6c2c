//! Renames, hides and orders the components of a drawn page.

use std::collections::HashMap;

use whittle_locale::clip;

use super::{LayoutPart, kept::Settings};
use crate::{
    locale::label,
    view::{Node, Page, Tab},
};

const MAX_LABEL: usize = 60;

/// Gives the outline of all that the page has, hidden or not. The heading of a row's page stays where it is.
pub(crate) fn arrange(page: &mut Page, settings: &Settings) -> Vec<LayoutPart> {
    let is_headed = page.of_row && matches!(page.children.first(), Some(Node::Text { large: true, tone: None, .. }));
    let mut rest = page.children.split_off(is_headed.into());
    let parts = Arranger { settings, seen: HashMap::new() }.siblings(&mut rest);
    page.children.extend(rest);
    parts
}

struct Arranger<'a> {
    settings: &'a Settings,
    /// How many components with no id have had each key.
    seen: HashMap<String, usize>,
}

impl Arranger<'_> {
    fn siblings<T: Part>(&mut self, items: &mut Vec<T>) -> Vec<LayoutPart> {
        let described = items.drain(..).map(|item| self.describe(item)).collect();
        let mut parts = Vec::new();
        for (part, mut item) in self.settings.apply(described) {
            match (item.title(), &part.name) {
                (Title::Always(title), Some(name)) => title.clone_from(name),
                (Title::Perhaps(title), Some(name)) => *title = Some(name.clone()),
                _ => {}
            }
            let is_emptied = !part.children.is_empty() && part.children.iter().all(|child| !child.shown);
            items.extend((part.shown && !is_emptied).then_some(item));
            parts.push(part);
        }
        parts
    }

    fn describe<T: Part>(&mut self, mut item: T) -> (LayoutPart, T) {
        let (kind, id, inner) = (item.kind(), item.id().map(str::to_owned), item.first_id().map(str::to_owned));
        let (words, renamable) = match item.title() {
            Title::Always(title) => (Some(brief(title)), true),
            Title::Perhaps(title) => (title.as_deref().map(brief), true),
            Title::Content(text) => (Some(brief(text)), false),
            Title::Never => (None, false),
        };
        // Never by its place, or a setting would pass to another component when one before it came or went.
        let key = id.clone().unwrap_or_else(|| {
            let words = words.as_ref().map(|words| words.replace(|c: char| c.is_numeric(), ""));
            let key = format!("~{kind} {}", words.or(inner).unwrap_or_default());
            let count = self.seen.entry(key.clone()).and_modify(|count| *count += 1).or_default();
            format!("{key} {count}")
        });
        let label = match kind {
            "row" => "Side by side".into(),
            "filter" => "Filters".into(),
            _ => words.or(id.as_deref().map(label)).unwrap_or_else(|| label(kind)),
        };
        let children = item.inside(self);
        (LayoutPart { key, kind: kind.into(), label, renamable, usual: true, children, ..LayoutPart::default() }, item)
    }
}

fn brief(text: &str) -> String {
    clip(text.trim().lines().next().unwrap_or_default(), MAX_LABEL)
}

enum Title<'a> {
    Always(&'a mut String),
    Perhaps(&'a mut Option<String>),
    /// It is known by what it says, which is not the person's to change.
    Content(&'a str),
    Never,
}

trait Part {
    fn kind(&self) -> &'static str;
    fn title(&mut self) -> Title<'_>;
    fn inside(&mut self, arranger: &mut Arranger<'_>) -> Vec<LayoutPart>;

    fn id(&self) -> Option<&str> {
        None
    }

    fn first_id(&self) -> Option<&str> {
        None
    }
}

impl Part for Tab {
    fn kind(&self) -> &'static str {
        "tab"
    }

    fn title(&mut self) -> Title<'_> {
        Title::Always(&mut self.label)
    }

    fn inside(&mut self, arranger: &mut Arranger<'_>) -> Vec<LayoutPart> {
        arranger.siblings(&mut self.children)
    }
}

impl Part for Node {
    fn kind(&self) -> &'static str {
        match self {
            Self::Section { .. } => "section",
            Self::Row { .. } => "row",
            Self::Tabs { .. } => "tabs",
            Self::Reveal { .. } | Self::Dialog { .. } | Self::Button { .. } => "button",
            Self::Text { .. } | Self::Markdown { .. } => "text",
            Self::Stat { .. } => "figure",
            Self::Link { .. } => "link",
            other => other.drawn().map_or("part", |drawn| drawn.name().0),
        }
    }

    fn title(&mut self) -> Title<'_> {
        match self {
            Self::Row { .. } | Self::Tabs { .. } | Self::Filter(_) => Title::Never,
            Self::Text { text, .. } | Self::Markdown { text, .. } => Title::Content(text),
            Self::Badge(badge) => Title::Content(&badge.text),
            Self::Reveal { label, .. }
            | Self::Dialog { label, .. }
            | Self::Stat { label, .. }
            | Self::Link { label, .. } => Title::Always(label),
            Self::Button { action, .. } => Title::Always(&mut action.label),
            Self::Progress(progress) => Title::Always(&mut progress.label),
            Self::Timer(timer) => Title::Always(&mut timer.label),
            Self::Section { title, .. } => Title::Perhaps(title),
            Self::Table(table) => Title::Perhaps(&mut table.title),
            Self::Form(form) => Title::Perhaps(&mut form.title),
            Self::Detail(detail) => Title::Perhaps(&mut detail.title),
            Self::Chart(chart) => Title::Perhaps(&mut chart.title),
            Self::Heatmap(heatmap) => Title::Perhaps(&mut heatmap.title),
            Self::Pivot(pivot) => Title::Perhaps(&mut pivot.title),
            Self::List(list) | Self::Cards(list) => Title::Perhaps(&mut list.collection.title),
            Self::Board(board) => Title::Perhaps(&mut board.collection.title),
            Self::Calendar(calendar) => Title::Perhaps(&mut calendar.collection.title),
            Self::Checklist(checklist) => Title::Perhaps(&mut checklist.collection.title),
        }
    }

    fn inside(&mut self, arranger: &mut Arranger<'_>) -> Vec<LayoutPart> {
        match self {
            Self::Section { children, .. }
            | Self::Row { children }
            | Self::Reveal { children, .. }
            | Self::Dialog { children, .. } => arranger.siblings(children),
            Self::Tabs { tabs, .. } => arranger.siblings(tabs),
            _ => Vec::new(),
        }
    }

    fn id(&self) -> Option<&str> {
        Node::id(self)
    }

    fn first_id(&self) -> Option<&str> {
        Node::walk(std::slice::from_ref(self)).into_iter().find_map(Node::id)
    }
}

impl LayoutPart {
    /// All of these and the components inside them.
    pub(crate) fn walk(parts: &[Self]) -> Vec<&Self> {
        parts.iter().flat_map(|part| [part].into_iter().chain(Self::walk(&part.children))).collect()
    }
}
