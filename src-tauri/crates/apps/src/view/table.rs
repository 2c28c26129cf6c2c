//! A table, how the person has arranged it, and a window on its rows.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::{Action, Column, Row};

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Table {
    pub id: String,
    pub title: Option<String>,
    pub columns: Vec<Column>,
    /// Where the person has chosen the columns, the others. A filter on one still counts.
    pub hidden: Vec<Column>,
    /// The app's own defaults, which the person starts from.
    pub arrangement: Arrangement,
    /// The first lines of that arrangement. A [`Window`] asks for others.
    pub first: Rows,
    /// The stored table that its rows are rows of, if there is one.
    pub stored: Option<String>,
    /// Adds a row, where the table is editable.
    pub create: Option<Action>,
    /// What to say when there are no rows.
    pub empty: String,
}

/// How a table's rows are narrowed, ordered and added up. It names columns and holds stored values, so it can be kept
/// and means the same in any locale.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Arrangement {
    /// Every word must be somewhere in what a row shows.
    pub search: String,
    /// A row must pass them all.
    pub filters: Vec<ColumnFilter>,
    /// Rows that tie stay in the app's own order.
    pub sort: Option<Sort>,
    pub group: Option<Grouping>,
    /// By column.
    pub totals: BTreeMap<String, Aggregate>,
}

/// Which lines of a table to fetch. A line is a row, or the header of a group.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
pub struct Window {
    #[serde(flatten)]
    pub arrangement: Arrangement,
    pub offset: u32,
    /// At most 500.
    pub limit: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Sort {
    pub column: String,
    pub descending: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct ColumnFilter {
    pub column: String,
    pub test: ColumnTest,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ColumnTest {
    /// In what the cell shows, whatever its case and accents.
    Contains {
        text: String,
    },
    /// Each is a [`Distinct::value`]. Null stands for an empty cell. A row needs only one of its tags to be here.
    OneOf {
        values: Vec<Value>,
    },
    NoneOf {
        values: Vec<Value>,
    },
    Empty,
    NotEmpty,
    /// For numbers, amounts and dates. Both ends are included, and null leaves one open.
    Range {
        from: Value,
        to: Value,
    },
}

/// Groups go in the order of their column, descending if the table is sorted that way by it. The empty one is last.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Grouping {
    pub column: String,
    /// For dates. Without it they are grouped by day.
    pub by: Option<GroupSpan>,
    /// Whether groups show only their headers.
    pub collapsed: bool,
    /// The keys of the groups that do the opposite.
    pub except: Vec<Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum GroupSpan {
    Day,
    Month,
    Year,
}

/// `Sum` and `Average` need numbers or amounts, and `Min` and `Max` also take dates. `Count` is of the cells that are
/// filled or ticked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "ColumnAggregate")]
pub enum Aggregate {
    Sum,
    #[serde(alias = "avg")]
    Average,
    Min,
    Max,
    Count,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
pub struct Rows {
    /// In order, they fill the window's lines that no header takes.
    pub rows: Vec<Row>,
    /// How many rows match, in all.
    pub total: u32,
    /// How many lines there are to scroll through: every header, and the rows of open groups.
    pub lines: u32,
    /// Each group with a line in the window. The header of the first may be above it.
    pub groups: Vec<RowGroup>,
    /// Over all matching rows, by column.
    pub totals: BTreeMap<String, ColumnTotal>,
    /// The arrangement's filters, in the same order.
    pub filters: Vec<FilterWords>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct RowGroup {
    pub key: Value,
    pub label: String,
    /// The line of its header, counted from the top of the table.
    pub line: u32,
    pub count: u32,
    pub collapsed: bool,
    pub totals: BTreeMap<String, ColumnTotal>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct ColumnTotal {
    pub value: Value,
    pub text: String,
}

/// A filter as the person reads it.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct FilterWords {
    /// Follows the column's label: "is Food or Rent".
    pub text: String,
    /// The ends of a range, as they would be typed.
    pub from: String,
    pub to: String,
}

/// What a column holds, for a filter's menu.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct ColumnValues {
    /// The 200 commonest, in the column's order.
    pub values: Vec<Distinct>,
    /// How many others there are.
    pub more: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Distinct {
    pub value: Value,
    pub label: String,
    pub count: u32,
}
