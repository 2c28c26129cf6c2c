//! What a file was found to hold.

use std::{fmt, path::Path};

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_locale::read::{self, Mark, Order};

use crate::{Type, block::Block, excerpt, source::Source};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "SheetFormat")]
pub enum Format {
    Csv,
    Tsv,
    Xlsx,
    Ods,
    Json,
}

impl Format {
    /// What the file's name says that it is.
    pub fn of(path: &Path) -> Option<Self> {
        Some(match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "csv" => Self::Csv,
            "tsv" | "tab" => Self::Tsv,
            "xlsx" | "xlsm" => Self::Xlsx,
            "ods" => Self::Ods,
            "json" | "jsonl" | "ndjson" => Self::Json,
            _ => return None,
        })
    }
}

#[derive(Clone, Debug)]
pub struct Book {
    pub format: Format,
    /// Of delimited text.
    pub encoding: Option<&'static str>,
    /// There is at least one.
    pub sheets: Vec<Sheet>,
    /// A sentence for each part of the file that is not read, such as a hidden or empty sheet.
    pub skipped: Vec<String>,
    pub(crate) source: Source,
}

#[derive(Clone, Debug, Default)]
pub struct Sheet {
    pub name: String,
    pub rows: u64,
    pub header_row: Option<u64>,
    pub columns: Vec<Column>,
    /// In the order of their rows.
    pub left_out: Vec<LeftOut>,
    /// Sentences about what the person may not expect.
    pub warnings: Vec<String>,
    /// Its place among the file's sheets, empty ones included.
    pub(crate) at: usize,
    /// No row before this one is data.
    pub(crate) first_row: u64,
    pub(crate) sample: Block,
}

impl Sheet {
    /// The first rows, as written.
    pub fn sample(&self) -> Vec<Vec<String>> {
        self.sample
            .rows()
            .map(|row| self.columns.iter().map(|column| row.get(column.at).text.to_owned()).collect())
            .collect()
    }
}

#[derive(Clone, Debug, Default)]
pub struct Column {
    /// Unique in its sheet, whatever the case.
    pub name: String,
    /// A type that every cell of the column fits.
    pub kind: Type,
    /// None if the file leaves it open, and it matters.
    pub mark: Option<Mark>,
    /// Likewise.
    pub order: Option<Order>,
    /// The mark and the order that its own cells prove, and so the ones to expect in the next such file.
    pub proven: (Option<Mark>, Option<Order>),
    /// Most of its numbers are below zero.
    pub is_negative: bool,
    /// Its amounts have no sign, and another column seems to give them one.
    pub direction: Option<Direction>,
    /// Some of its dates have a time of day.
    pub has_time: bool,
    /// The most that any of its numbers needs.
    pub decimals: u32,
    /// An ISO code.
    pub currency: Option<String>,
    pub is_percent: bool,
    /// Its values, if it is text and a few of them recur.
    pub choices: Vec<String>,
    pub filled: u64,
    /// In bytes.
    pub longest: usize,
    pub is_link: bool,
    /// Text that is all times, under a heading that rules out lengths of time.
    pub is_time_of_day: bool,
    /// Its place in the file's rows.
    pub(crate) at: usize,
    /// Every cell is a number that could stand for a date.
    pub(crate) is_numbered: bool,
    pub(crate) open_number: String,
    pub(crate) open_date: (String, Vec<Order>),
}

/// A column that says which way the money went, as in Debit and Credit.
#[derive(Clone, Debug, PartialEq)]
pub struct Direction {
    pub header: String,
    /// Why it is not safe to go by it unasked, as a clause.
    pub doubt: Option<String>,
}

impl Column {
    /// What the person has to say before the column can be read as `kind`.
    pub fn question(&self, kind: Type) -> Option<Question> {
        match kind {
            Type::Integer | Type::Real | Type::Money if self.mark.is_none() => {
                let example = &self.open_number;
                let reading = |mark| Some((mark, read::number(example, mark)?.to_f64().to_string()));
                let readings = [Mark::Point, Mark::Comma].into_iter().filter_map(reading).collect();
                Some(Question::Mark { example: example.clone(), readings })
            }
            Type::Date | Type::Datetime if self.order.is_none() => {
                let (example, orders) = &self.open_date;
                let reading =
                    |&order| Some((order, read::moment(example, order)?.date.strftime("%-d %B %Y").to_string()));
                Some(Question::Order {
                    example: example.clone(),
                    readings: orders.iter().filter_map(reading).collect(),
                })
            }
            _ => None,
        }
    }
}

/// A cell that can be read in more than one way, with what each answer makes of it.
#[derive(Clone, Debug, PartialEq)]
pub enum Question {
    Order { example: String, readings: Vec<(Order, String)> },
    Mark { example: String, readings: Vec<(Mark, String)> },
}

impl fmt::Display for Question {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (example, readings): (_, Vec<_>) = match self {
            Self::Order { example, readings } => (example, readings.iter().map(|(_, text)| text.as_str()).collect()),
            Self::Mark { example, readings } => (example, readings.iter().map(|(_, text)| text.as_str()).collect()),
        };
        write!(f, "“{}” could be {}.", excerpt(example), readings.join(" or "))
    }
}

/// A row that is not data.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct LeftOut {
    #[ts(type = "number")]
    pub row: u64,
    pub reason: Reason,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "LeftOutReason")]
pub enum Reason {
    Title,
    Totals,
    Note,
    /// The header again, as where files were joined.
    Header,
}

impl fmt::Display for LeftOut {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let what = match self.reason {
            Reason::Title => "a title above the table",
            Reason::Totals => "a totals line",
            Reason::Note => "a note",
            Reason::Header => "a repeat of the header",
        };
        write!(f, "Row {} is left out as {what}: “{}”.", self.row, self.text)
    }
}
