//! A row, as every component that lists rows shows it, and what lists, cards, boards and calendars have in common.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::{Action, Object, Tone};
use crate::Kind;

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Column {
    pub name: String,
    pub label: String,
    pub kind: Kind,
    /// Its values show as badges.
    pub choice: bool,
    /// Its fixed list of values, if it has one. A badge's colour follows its place here.
    pub choices: Vec<String>,
    /// A row is known by it, so it carries the row's tone.
    pub lead: bool,
    /// It shows as a progress bar.
    pub bar: bool,
    /// The most that a rating can be.
    pub stars: u8,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Row {
    /// Every selected value by name, hidden columns included.
    pub values: Object,
    /// What each column shows, in the columns' order.
    pub cells: Vec<String>,
    pub tone: Option<Tone>,
    /// Of single cells, by column.
    pub tones: BTreeMap<String, Tone>,
    /// How full each progress bar is, by column. 1 is full.
    pub bars: BTreeMap<String, f64>,
    /// A path of this app.
    pub link: Option<String>,
    pub actions: Vec<Action>,
    /// Where the row is editable: a cell can be edited in place when a field here has its column's name.
    pub edit: Option<Action>,
    pub delete: Option<Action>,
}

impl Row {
    /// The cells as plain text, where a tone is a word.
    pub(crate) fn texts(&self, columns: &[Column]) -> Vec<String> {
        let text = |(column, cell): (&Column, &String)| {
            toned(cell, self.tones.get(&column.name).copied().or(self.tone.filter(|_| column.lead)))
        };
        columns.iter().zip(&self.cells).map(text).collect()
    }
}

pub(crate) fn toned(text: &str, tone: Option<Tone>) -> String {
    match tone {
        None => text.to_owned(),
        Some(tone) => format!("{text} ({})", format!("{tone:?}").to_lowercase()),
    }
}

/// One record. `row` is missing where there is none, and `empty` says so.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[ts(rename = "DetailNode")]
pub struct Detail {
    pub id: String,
    pub title: Option<String>,
    pub columns: Vec<Column>,
    pub row: Option<Row>,
    pub empty: String,
}

/// Rows that show in brief: by the `lead` column, a few details and perhaps a picture.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
pub struct Collection {
    pub id: String,
    pub title: Option<String>,
    /// All that an opened row shows.
    pub columns: Vec<Column>,
    /// Places in `columns`.
    pub details: Vec<usize>,
    /// The column that holds the picture, which need not be among `columns`.
    pub image: Option<String>,
    pub create: Option<Action>,
    /// Rows can be moved or ticked.
    pub movable: bool,
    /// How many rows are in view or can be asked for.
    pub total: u32,
    /// The most rows that one list or group will ever bring.
    pub most: u32,
    pub empty: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[ts(rename = "RowEntry")]
pub struct Entry {
    /// Unique in its component, and the same after a refresh or a move.
    pub key: String,
    pub row: Row,
}

/// The rows that have one value: a board's column, or a part of a checklist.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct EntryGroup {
    pub key: String,
    pub value: Value,
    pub label: String,
    pub total: u32,
    pub sum: Option<String>,
    /// The first of them.
    pub entries: Vec<Entry>,
    /// Adds a row that has this value.
    pub create: Option<Action>,
}

/// What the person has asked to see of a collection. The default is what comes with the page.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
#[ts(rename = "WantedRows")]
pub struct Wanted {
    pub search: String,
    /// How many rows, by the key of their group. Rows in no group have the key "".
    pub limits: BTreeMap<String, u32>,
    /// As many as there can be, for paper and for examples.
    pub all: bool,
    pub hide_done: bool,
    /// A day that the calendar is to show.
    pub day: Option<String>,
    pub span: Option<Span>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "CalendarSpan")]
pub enum Span {
    #[default]
    Month,
    Week,
    Day,
}
