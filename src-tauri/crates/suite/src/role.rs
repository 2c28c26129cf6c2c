//! A table or an operation as a case knows it: by the names that it is likely to have.

use std::collections::BTreeMap;

use serde::{Deserialize, de::IntoDeserializer};
use whittle_locale::fold;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Role {
    pub names: Names,
    #[serde(default)]
    pub fields: BTreeMap<String, Field>,
    /// Optional fields, of which the app must have one.
    #[serde(default)]
    pub any: Vec<String>,
    /// Rows that the app came with stand for these, such as "Flatmate 1", and are overwritten.
    #[serde(default)]
    pub takes_over: bool,
    /// It is done by setting a page's filters, and never by an operation of a like name.
    #[serde(default)]
    pub is_page: bool,
}

/// Written as `money: cost price`, or `money?: cost price` where a right app may do without it.
#[derive(Debug, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Field {
    pub sort: Sort,
    pub optional: bool,
    pub names: Names,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Sort {
    /// Also one of a list of choices, or the name of a row that is referred to. `@last` is the newest such row.
    Text,
    Number,
    /// In whole units.
    Money,
    Date,
    Flag,
    List,
    Picture,
}

/// The likeliest first. Each is the starts of one or more words, joined by `_`. One after `-` rules a name out.
#[derive(Debug, Deserialize)]
#[serde(from = "String")]
pub(crate) struct Names(String);

impl From<String> for Names {
    fn from(names: String) -> Self {
        Self(names)
    }
}

impl TryFrom<String> for Field {
    type Error = serde::de::value::Error;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let (sort, names) = text.split_once(':').ok_or_else(|| serde::de::Error::custom("expected `sort: names`"))?;
        let optional = sort.ends_with('?');
        let sort: Result<Sort, Self::Error> = Sort::deserialize(sort.trim_end_matches('?').into_deserializer());
        Ok(Self { sort: sort?, optional, names: Names(names.to_owned()) })
    }
}

impl Names {
    /// Lower is likelier. A name with no other words comes before any that has some.
    pub fn rank(&self, name: &str) -> Option<usize> {
        let words = words(name);
        let fits = |likely: &str| likely.split('_').all(|start| words.iter().any(|word| starts(word, start)));
        if self.0.split_whitespace().filter_map(|likely| likely.strip_prefix('-')).any(fits) {
            return None;
        }
        let rank = |(place, likely): (usize, &str)| match words.len().saturating_sub(likely.split('_').count()) {
            0 => place,
            others => 100 + place * 4 + others,
        };
        self.0.split_whitespace().enumerate().filter(|(_, likely)| fits(likely)).map(rank).min()
    }
}

/// A short start would fit too much: `to` is not `total`.
fn starts(word: &str, start: &str) -> bool {
    word.strip_prefix(start).is_some_and(|rest| start.len() > 3 || matches!(rest, "" | "s"))
}

/// Of `finishedOn`, `book_ids` or "Mark as paid", less those that say nothing.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for letter in name.chars() {
        if letter.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(letter);
    }
    let is_telling = |word: &&str| !matches!(*word, "" | "id" | "ids" | "on" | "at" | "is" | "a" | "the");
    fold(&spaced).split(|letter: char| !letter.is_alphanumeric()).filter(is_telling).map(str::to_owned).collect()
}
