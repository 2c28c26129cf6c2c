//! What is asked of an import or export, and what it reports.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
pub use whittle_locale::read::{Mark, Order};

use crate::{App, Kind, view::Arrangement};

/// What the file itself may leave open. An answer overrules what the file suggests.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields = nullable)]
pub struct SheetAnswers {
    pub date_order: Option<Order>,
    pub decimal_mark: Option<Mark>,
}

/// A column that can be read two ways. Nothing is imported until it is answered.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct SheetQuestion {
    pub about: Ambiguity,
    pub header: String,
    /// One of its cells.
    pub example: String,
    pub readings: Vec<SheetReading>,
}

/// What the example means, given one answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct SheetReading {
    pub answers: SheetAnswers,
    pub text: String,
}

/// For a file whose layout is guessed wrongly.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields = nullable)]
pub struct SheetLayout {
    /// Zero, if there is no header.
    pub header_row: Option<u64>,
    /// Keeps the lines that look like totals or notes.
    pub keep_all: Option<bool>,
    pub encoding: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "SheetAmbiguity")]
pub enum Ambiguity {
    DateOrder,
    DecimalMark,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields = nullable)]
pub struct ImportOptions {
    /// By default, the sheet that is named like the table, or else the first.
    pub sheet: Option<String>,
    pub layout: Option<SheetLayout>,
    pub answers: Option<SheetAnswers>,
    /// Overrules what is remembered or matched, for the columns that it names.
    pub mapping: Option<Vec<ColumnMapping>>,
    /// Adds the rows that references name, where they are not there yet.
    pub create_missing: Option<bool>,
    /// Brings back rows that were imported before and have been deleted since.
    pub include_deleted: Option<bool>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct ColumnMapping {
    /// Of the table.
    pub column: String,
    pub feed: ColumnFeed,
}

/// Where a column of the table gets its values.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "from", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub enum ColumnFeed {
    /// Its default, or no value.
    Nothing,
    Header {
        header: String,
    },
    /// Money in, less money out.
    InOut {
        money_in: String,
        money_out: String,
    },
    /// Negative where `direction` says Debit or the like.
    Signed {
        amount: String,
        direction: String,
    },
    /// The same for every row, as it would be typed.
    Fixed {
        text: String,
    },
}

/// What an import did, or would do.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Imported {
    pub table: String,
    pub sheets: Vec<String>,
    pub sheet: String,
    pub headers: Vec<SheetHeader>,
    /// Each column of the table that can be filled.
    pub columns: Vec<ImportColumn>,
    /// The mapping began as that of the last file of this shape.
    pub remembered: bool,
    /// Those given, or remembered.
    pub answers: SheetAnswers,
    /// While there are any, no rows are read.
    pub questions: Vec<SheetQuestion>,
    pub added: u64,
    pub already_there: u64,
    /// Imported before and deleted since, so not added again.
    pub deleted_since: u64,
    pub left_out: Vec<LeftOutRows>,
    pub warnings: Vec<String>,
    /// The first of `problem_count`. One is enough to stop the import.
    pub problems: Vec<CellProblem>,
    pub problem_count: u64,
    /// Rows that references name and that are not there: created if that was asked for, and problems if not.
    pub missing: Vec<MissingRows>,
    /// The first new rows as they will show, with a cell for each of `columns`.
    pub rows: Vec<Vec<String>>,
    pub saved: bool,
    pub undoable: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct SheetHeader {
    /// No two of a sheet are the same.
    pub header: String,
    pub examples: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct ImportColumn {
    pub column: String,
    pub label: String,
    pub kind: Kind,
    pub required: bool,
    pub references: Option<String>,
    pub feed: ColumnFeed,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct LeftOutRows {
    pub count: u64,
    /// Which, and why.
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct CellProblem {
    /// As a spreadsheet numbers it. None, if the mapping is at fault.
    pub row: Option<u64>,
    pub header: Option<String>,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct MissingRows {
    pub table: String,
    pub count: u64,
    /// The first few.
    pub names: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ExportFormat {
    Csv,
    Tsv,
    Xlsx,
    Json,
}

/// One table of a page, as the person has searched, filtered and sorted it.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct InView {
    /// Of the page, with its `?query`.
    pub path: String,
    pub arrangement: Arrangement,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct ExportedRows {
    pub path: String,
    pub rows: u64,
    pub attachments: u64,
    /// Beside the file, if there are attachments.
    pub folder: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct StoredTable {
    pub name: String,
    pub label: String,
    pub rows: u64,
    /// False where `app.toml` turns `create` off.
    pub importable: bool,
}

/// The app that a file would become. The person corrects it and hands it back.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AppPlan {
    pub name: String,
    /// An ISO 4217 code.
    pub currency: String,
    pub tables: Vec<TablePlan>,
    pub layout: SheetLayout,
    pub warnings: Vec<String>,
    pub answers: SheetAnswers,
    /// Each is settled by `answers`, or by making its column text.
    pub questions: Vec<SheetQuestion>,
    /// Lets the values of `choices` into the source, which the engineer may see. Without it those columns are text.
    pub share_values: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct TablePlan {
    pub sheet: String,
    /// Its SQL name is made from this.
    pub label: String,
    pub skip: bool,
    pub rows: u64,
    pub left_out: Vec<LeftOutRows>,
    pub columns: Vec<ColumnPlan>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct ColumnPlan {
    pub header: String,
    /// Its SQL name is made from this.
    pub label: String,
    /// Text, markdown, link, integer, real, percent, money, boolean, date, datetime or time.
    pub kind: Kind,
    pub skip: bool,
    /// The few values that a text column repeats. Empty for free text.
    pub choices: Vec<String>,
    /// Its cells in the first few rows, blanks too.
    pub examples: Vec<String>,
    /// For amounts that have no sign.
    pub direction: Option<DirectionPlan>,
}

/// A column that says which way the money went, as in Debit and Credit.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct DirectionPlan {
    pub header: String,
    /// Whether money out is made negative.
    pub signs: bool,
    /// Why that was not the guess, as a clause.
    pub doubt: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct AppFromFile {
    /// None, if an import has questions or problems. Then nothing is left behind.
    pub app: Option<App>,
    pub imports: Vec<Imported>,
}
