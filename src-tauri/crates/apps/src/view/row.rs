//! A row, as every component that lists rows shows it.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Action, Object};
use crate::Kind;

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Column {
    pub name: String,
    pub label: String,
    pub kind: Kind,
    /// Its values come from a fixed list.
    pub choice: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Row {
    /// Every selected value by name, hidden columns included.
    pub values: Object,
    /// What each column shows, in the columns' order.
    pub cells: Vec<String>,
    /// A path of this app.
    pub link: Option<String>,
    pub actions: Vec<Action>,
    /// Where the row is editable: a cell can be edited in place when a field here has its column's name.
    pub edit: Option<Action>,
    pub delete: Option<Action>,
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
