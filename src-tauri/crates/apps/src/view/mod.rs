//! A page as the renderer gets it: plain data, with every value already formatted and every rule already applied.

mod chart;
mod form;
mod row;
mod table;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

pub use self::{chart::*, form::*, row::*, table::*};
pub use crate::page::{
    badge::*, board::*, calendar::*, checklist::*, filter::*, heatmap::*, list::*, pivot::*, progress::*, timer::*,
};

pub type Object = serde_json::Map<String, Value>;

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Page {
    pub title: String,
    /// On a row's page, a large text that comes first is drawn as the heading.
    pub of_row: bool,
    /// The app's currency, such as `EUR`, for the axes of charts.
    pub currency: String,
    /// The person's, such as `de-DE`, for the names of months and days.
    pub locale: String,
    /// The day that the person's week begins on: 1 is Monday and 7 Sunday.
    pub week_start: u8,
    pub children: Vec<Node>,
    /// The person's, of its tables and filters.
    pub views: Vec<crate::layout::SavedView>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Tone {
    Muted,
    Ok,
    Warn,
    Fail,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Node {
    Section {
        id: Option<String>,
        title: Option<String>,
        description: Option<String>,
        /// Drawn as one large card, with everything centred.
        focus: bool,
        children: Vec<Node>,
    },
    /// Side by side, wrapping when narrow.
    Row {
        children: Vec<Node>,
    },
    Tabs {
        id: Option<String>,
        tabs: Vec<Tab>,
    },
    /// Hidden until the person asks to see it.
    Reveal {
        id: Option<String>,
        label: String,
        shortcut: Option<String>,
        children: Vec<Node>,
    },
    /// A button that opens its children over the page.
    Dialog {
        id: Option<String>,
        label: String,
        title: Option<String>,
        children: Vec<Node>,
    },
    Text {
        id: Option<String>,
        text: String,
        tone: Option<Tone>,
        large: bool,
    },
    Markdown {
        id: Option<String>,
        text: String,
    },
    Stat {
        id: String,
        label: String,
        value: Value,
        text: String,
        change: Option<crate::page::change::Change>,
        hint: Option<String>,
        tone: Option<Tone>,
    },
    Table(Table),
    Form(Form),
    Detail(Detail),
    Button {
        id: Option<String>,
        action: Action,
    },
    /// `to` is a path of this app, or else an `http`, `https` or `mailto` address.
    Link {
        id: Option<String>,
        label: String,
        to: String,
        shortcut: Option<String>,
    },
    Chart(Chart),
    List(List),
    Cards(List),
    Board(Board),
    Calendar(Calendar),
    Checklist(Checklist),
    Badge(Badge),
    Progress(Progress),
    Heatmap(Heatmap),
    Pivot(Pivot),
    Filter(Filter),
    Timer(Timer),
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Tab {
    pub label: String,
    pub children: Vec<Node>,
}
