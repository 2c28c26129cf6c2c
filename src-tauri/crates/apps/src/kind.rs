//! The types of the format, and what each one admits.

use jiff::{
    Timestamp,
    civil::{Date, Time},
};
use rusqlite::types::ValueRef;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// JavaScript loses digits beyond this.
pub(crate) const MAX_SAFE_INTEGER: u64 = (1 << 53) - 1;
/// How many stars a rating has, unless its column or input says.
pub(crate) const STARS: u8 = 5;
pub(crate) const MAX_STARS: u8 = 10;
/// A `text` column whose field takes several lines.
pub(crate) const MULTILINE: &str = "multiline text";
/// A `link text` column whose hosts the person grants by typing them.
pub(crate) const ADDRESS: &str = "address text";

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
    Time,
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
    pub(crate) const STORED: [Self; 13] = [
        Self::Text,
        Self::Integer,
        Self::Real,
        Self::Boolean,
        Self::Date,
        Self::Datetime,
        Self::Time,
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
            Self::Time => "time text",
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
        let found = Self::STORED.into_iter().find(|kind| kind.declaration().eq_ignore_ascii_case(&words));
        let found = found.or(words.eq_ignore_ascii_case(ADDRESS).then_some(Self::Link));
        found.or(words.eq_ignore_ascii_case(MULTILINE).then_some(Self::Text))
    }

    /// `stars` is the top of a rating's scale.
    pub(crate) fn admits(self, value: ValueRef<'_>, stars: u8) -> bool {
        match (self, value) {
            (_, ValueRef::Null) => true,
            (Self::Text | Self::Markdown | Self::File, ValueRef::Text(text)) => std::str::from_utf8(text).is_ok(),
            (Self::Image, ValueRef::Text(_)) => value.as_str().is_ok_and(is_attached),
            (Self::Link, ValueRef::Text(_)) => value.as_str().is_ok_and(|text| text.is_empty() || is_address(text)),
            (Self::Integer | Self::Money, ValueRef::Integer(number)) => number.unsigned_abs() <= MAX_SAFE_INTEGER,
            (Self::Rating, ValueRef::Integer(number)) => (0..=stars.into()).contains(&number),
            (Self::Real | Self::Percent, ValueRef::Integer(_)) => true,
            (Self::Real | Self::Percent, ValueRef::Real(number)) => number.is_finite(),
            (Self::Boolean, ValueRef::Integer(0 | 1)) => true,
            (Self::Date, ValueRef::Text(_)) => value.as_str().ok().and_then(date).is_some(),
            (Self::Datetime, ValueRef::Text(_)) => value.as_str().ok().and_then(datetime).is_some(),
            (Self::Time, ValueRef::Text(_)) => value.as_str().is_ok_and(is_time),
            _ => false,
        }
    }

    /// Completes "… must be".
    pub(crate) fn expectation(self) -> &'static str {
        match self {
            Self::Text | Self::Markdown => "text",
            Self::File => "an attached file",
            Self::Image => "an attached picture, or a stand-in such as sample/photo.jpg",
            Self::Link => "a web address, such as https://example.com",
            Self::Tags => "a list of names",
            Self::Integer => "a whole number",
            Self::Rating => "a whole number of stars",
            Self::Real | Self::Percent => "a number",
            Self::Boolean => "true or false",
            Self::Date => "a date, such as 2027-03-15",
            Self::Datetime => "a date and time, such as 2027-03-15T09:00:00Z",
            Self::Time => "a time of day as HH:MM, such as 16:30",
            Self::Money => "a whole number of minor units, such as 1250 for 12.50",
        }
    }

    /// The same, with the top of a rating's scale.
    pub(crate) fn expectation_within(self, stars: u8) -> String {
        let top = if self == Self::Rating { format!(", {stars} at most") } else { String::new() };
        format!("{}{top}", self.expectation())
    }

    pub(crate) fn is_number(self) -> bool {
        matches!(self, Self::Integer | Self::Real | Self::Money | Self::Percent | Self::Rating)
    }

    pub fn is_attachment(self) -> bool {
        matches!(self, Self::File | Self::Image)
    }
}

/// Whether it is blank or has the shape of an attachment's value, which no web address has.
pub(crate) fn is_attached(text: &str) -> bool {
    let is_id = |id: &str| !id.is_empty() && id.bytes().all(|byte| byte.is_ascii_alphanumeric());
    text.is_empty() || text.split_once('/').is_some_and(|(id, _)| is_id(id))
}

fn is_address(text: &str) -> bool {
    let is_whole = |url: url::Url| match url.scheme() {
        "http" | "https" => text[url.scheme().len()..].starts_with("://"),
        "mailto" => url.path().contains('@'),
        _ => false,
    };
    !text.contains(|c: char| c.is_whitespace() || c.is_control()) && text.parse().is_ok_and(is_whole)
}

/// A link as it is stored. `example.com` and `ada@example.com` get their schemes.
pub(crate) fn link(typed: &str) -> Option<String> {
    let text = typed.trim();
    if text.is_empty() || is_address(text) {
        return Some(text.to_owned());
    }
    let host = text.split(['/', '?', '#']).next()?;
    let is_mail = host.contains('@') && !host.contains(':');
    let whole = format!("{}{text}", if is_mail { "mailto:" } else { "https://" });
    (host.trim_matches('.').contains('.') && (is_mail || !host.contains('@')) && is_address(&whole)).then_some(whole)
}

/// Whether it is a time of day in its stored spelling, which sorts as text in the order of the day.
fn is_time(text: &str) -> bool {
    text.len() == 5 && text.as_bytes()[2] == b':' && text.parse::<Time>().is_ok()
}

pub(crate) fn spell_time(time: Time) -> String {
    time.strftime("%H:%M").to_string()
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
