//! The types of the format, and what each one admits.

use jiff::{Timestamp, civil::Date};
use rusqlite::types::ValueRef;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// JavaScript loses digits beyond this.
pub(crate) const MAX_SAFE_INTEGER: u64 = (1 << 53) - 1;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    #[default]
    Text,
    Integer,
    Real,
    Boolean,
    Date,
    Datetime,
    Money,
    Markdown,
    File,
    Image,
    Link,
    Rating,
    /// The names of the rows that a linking table ties to this one. No column has it.
    Tags,
    /// A way to show a fraction. No column has it.
    Percent,
}

impl Kind {
    pub(crate) const STORED: [Self; 12] = [
        Self::Text,
        Self::Integer,
        Self::Real,
        Self::Boolean,
        Self::Date,
        Self::Datetime,
        Self::Money,
        Self::Markdown,
        Self::File,
        Self::Image,
        Self::Link,
        Self::Rating,
    ];

    /// How a column of this kind is declared.
    pub fn declaration(self) -> &'static str {
        match self {
            Self::Text | Self::Tags => "text",
            Self::Integer => "integer",
            Self::Real | Self::Percent => "real",
            Self::Boolean => "boolean",
            Self::Date => "date",
            Self::Datetime => "datetime",
            Self::Money => "money",
            Self::Markdown => "markdown text",
            Self::File => "file text",
            Self::Image => "image text",
            Self::Link => "link text",
            Self::Rating => "rating integer",
        }
    }

    pub(crate) fn declared(declaration: &str) -> Option<Self> {
        let words = declaration.split_whitespace().collect::<Vec<_>>().join(" ");
        Self::STORED.into_iter().find(|kind| kind.declaration().eq_ignore_ascii_case(&words))
    }

    pub(crate) fn admits(self, value: ValueRef<'_>) -> bool {
        match (self, value) {
            (_, ValueRef::Null) => true,
            (Self::Text | Self::Markdown | Self::File | Self::Image | Self::Link, ValueRef::Text(text)) => {
                std::str::from_utf8(text).is_ok()
            }
            (Self::Integer | Self::Money | Self::Rating, ValueRef::Integer(number)) => {
                number.unsigned_abs() <= MAX_SAFE_INTEGER
            }
            (Self::Real | Self::Percent, ValueRef::Integer(_)) => true,
            (Self::Real | Self::Percent, ValueRef::Real(number)) => number.is_finite(),
            (Self::Boolean, ValueRef::Integer(0 | 1)) => true,
            (Self::Date, ValueRef::Text(_)) => value.as_str().ok().and_then(date).is_some(),
            (Self::Datetime, ValueRef::Text(_)) => value.as_str().ok().and_then(datetime).is_some(),
            _ => false,
        }
    }

    /// Completes "… must be".
    pub(crate) fn expectation(self) -> &'static str {
        match self {
            Self::Text | Self::Markdown => "text",
            Self::File => "an attached file",
            Self::Image => "an attached picture",
            Self::Link => "a web address",
            Self::Tags => "a list of names",
            Self::Integer | Self::Rating => "a whole number",
            Self::Real | Self::Percent => "a number",
            Self::Boolean => "true or false",
            Self::Date => "a date, such as 2027-03-15",
            Self::Datetime => "a date and time, such as 2027-03-15T09:00:00Z",
            Self::Money => "a whole number of minor units, such as 1250 for 12.50",
        }
    }

    pub(crate) fn is_number(self) -> bool {
        matches!(self, Self::Integer | Self::Real | Self::Money | Self::Percent)
    }
}

/// Reads a date in its stored spelling and no other.
pub(crate) fn date(text: &str) -> Option<Date> {
    (text.len() == 10 && text.as_bytes()[4] == b'-').then(|| text.parse().ok())?
}

/// Reads a datetime in its stored spelling and no other.
pub(crate) fn datetime(text: &str) -> Option<Timestamp> {
    text.parse().ok().filter(|&moment| spell(moment) == text)
}

/// The one spelling of a datetime, which sorts as text in the order of time.
pub(crate) fn spell(moment: Timestamp) -> String {
    format!("{moment:.0}")
}
