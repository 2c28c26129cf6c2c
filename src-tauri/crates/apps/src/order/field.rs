//! What a column's values mean: how each is shown, searched, sorted and grouped.

use jiff::Timestamp;
use rusqlite::types::ValueRef;
use serde_json::Value;
use whittle_locale::fold;

use super::values::{cell, json};
use crate::{
    Kind,
    data::schema::Table,
    locale::{Locale, plain},
    view::GroupSpan,
};

/// What to call a table's row, from its key and the value in its name column.
pub(crate) type RowName = fn(&Table, &Value, &Value, &Locale) -> String;

const MAX_SEARCH_WORDS: usize = 8;

#[derive(Clone)]
pub(crate) struct Field<'a> {
    pub name: &'a str,
    pub locale: &'a Locale,
    pub kind: Kind,
    /// It is stored as a boolean, however it is shown.
    pub is_boolean: bool,
    pub choices: &'a [Value],
    pub references: Option<(&'a Table, RowName)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Collation {
    // SQL's own, for the app's order.
    Binary,
    NoCase,
    People,
    /// By what the person sees. Choices go in the order they were declared.
    Shown,
    Span(GroupSpan),
}

impl<'a> Field<'a> {
    pub fn text(locale: &'a Locale) -> Self {
        Self { name: "", locale, kind: Kind::Text, is_boolean: false, choices: &[], references: None }
    }

    pub fn is_time(&self) -> bool {
        matches!(self.kind, Kind::Date | Kind::Datetime)
    }

    /// Whether its values are earlier and later than one another.
    pub fn is_chronological(&self) -> bool {
        self.is_time() || self.kind == Kind::Time
    }

    pub fn is_number(&self) -> bool {
        self.kind.is_number() || self.kind == Kind::Rating
    }

    pub(super) fn is_empty(&self, value: ValueRef<'_>) -> bool {
        matches!(value, ValueRef::Null | ValueRef::Text([]))
    }

    pub(super) fn value(&self, value: ValueRef<'_>) -> Value {
        match value {
            ValueRef::Integer(number @ (0 | 1)) if self.is_boolean => (number == 1).into(),
            other => json(other),
        }
    }

    /// `name` is that of the row which the value references.
    pub fn show(&self, value: &Value, name: &Value) -> String {
        match self.references {
            Some((table, row_name)) => row_name(table, value, name, self.locale),
            None => self.locale.show(value, self.kind),
        }
    }

    /// The person's day, month or year that a date or datetime is in.
    pub(super) fn span(&self, value: ValueRef<'_>, span: GroupSpan) -> String {
        let mut text = local_day(plain(&json(value)), self.locale);
        let length = match span {
            GroupSpan::Day => 10,
            GroupSpan::Month => 7,
            GroupSpan::Year => 4,
        };
        text.truncate(text.floor_char_boundary(length));
        text
    }

    /// Whether, by [`Self::key`], a text comes after every text that it follows in the person's alphabet.
    pub(super) fn sorts_as_people(&self, collation: Collation) -> bool {
        let is_words = self.kind == Kind::Text && self.references.is_none() && self.choices.is_empty();
        collation == Collation::People || (collation == Collation::Shown && is_words)
    }

    /// Appends bytes that sort as the value does. An empty value has none.
    pub(super) fn key(&self, value: ValueRef<'_>, name: ValueRef<'_>, collation: Collation, key: &mut Vec<u8>) {
        let mut add = |value, collation| self.stored_key(value, collation, key);
        match collation {
            Collation::Binary | Collation::NoCase | Collation::People => add(value, collation),
            _ if self.is_empty(value) => {}
            Collation::Span(span) => add(ValueRef::Text(self.span(value, span).as_bytes()), Collation::Binary),
            // Two rows of one name are still two.
            _ if self.references.is_some() => {
                key.push(u8::from(name == ValueRef::Null));
                self.stored_key(name, Collation::People, key);
                key.push(0);
                self.stored_key(value, Collation::Binary, key);
            }
            _ if self.is_chronological() => add(value, Collation::Binary),
            _ if matches!(self.kind, Kind::File | Kind::Image) => {
                add(ValueRef::Text(self.locale.show(&json(value), self.kind).as_bytes()), Collation::People);
            }
            _ => match self.choices.iter().position(|choice| cell(choice) == value) {
                Some(at) => add(ValueRef::Integer(at as i64), Collation::Binary),
                None => {
                    add(value, Collation::People);
                    // 007 sorts as 7 does, but is not of its group.
                    if let ValueRef::Text(text) = value
                        && text.contains(&b'0')
                    {
                        key.push(0);
                        key.extend(text);
                    }
                }
            },
        }
    }

    fn stored_key(&self, value: ValueRef<'_>, collation: Collation, key: &mut Vec<u8>) {
        // The real places it among all numbers, and the integer among those too large for a real to tell apart.
        let mut number = |real: f64, integer: i64| {
            let bits = real.to_bits();
            key.push(1);
            key.extend((if real < 0.0 { !bits } else { bits | 1 << 63 }).to_be_bytes());
            key.extend((integer as u64 ^ 1 << 63).to_be_bytes());
        };
        match value {
            ValueRef::Null => {}
            ValueRef::Integer(integer) => number(integer as f64, integer),
            ValueRef::Real(real) => number(real, real as i64),
            ValueRef::Text(text) | ValueRef::Blob(text) => {
                key.push(2);
                match collation {
                    Collation::People => self.locale.region.sort_key(&String::from_utf8_lossy(text), key),
                    Collation::NoCase => key.extend(text.iter().map(u8::to_ascii_lowercase)),
                    _ => key.extend(text),
                }
            }
        }
    }
}

/// Anything but a datetime stays as it is.
fn local_day(text: String, locale: &Locale) -> String {
    let moment = Some(&text).filter(|text| text.len() > 10).and_then(|text| text.parse::<Timestamp>().ok());
    moment.map_or(text, |moment| locale.zone.to_datetime(moment).date().to_string())
}

/// The text that a search finds a value by: as it is shown, and a number or date also as it is typed.
pub(crate) fn searched(shown: &str, value: &Value, kind: Kind, locale: &Locale) -> String {
    let typed = match kind {
        Kind::Money | Kind::Integer | Kind::Real => locale.editable(value, kind),
        Kind::Date => format!("{} {}", local_day(plain(value), locale), locale.editable(value, kind)),
        Kind::Datetime => local_day(plain(value), locale),
        Kind::Time => plain(value),
        _ => return typable(shown),
    };
    format!("{}\0{}", typable(shown), typable(&typed))
}

/// Without case and accents, and with the space and minus of a keyboard.
pub(super) fn typable(text: &str) -> String {
    let folded = fold(text);
    if folded.bytes().all(|byte| (b' '..=b'~').contains(&byte)) {
        return folded.into_owned();
    }
    let letter = |letter: char| match letter {
        '−' => Some('-'),
        '’' => Some('\''),
        '\u{200e}' | '\u{200f}' | '\u{61c}' | '\u{2060}' => None,
        _ if letter.is_whitespace() || letter == '\0' => Some(' '),
        _ => Some(letter),
    };
    folded.chars().filter_map(letter).collect()
}

pub(crate) fn words(search: &str) -> Vec<String> {
    typable(search).split_whitespace().take(MAX_SEARCH_WORDS).map(str::to_owned).collect()
}
