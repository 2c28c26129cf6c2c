//! What a JSON value should look like, and how one differs from that.

use std::{fmt, sync::Arc};

use regex::Regex;
use serde_json::{Map, Value};

use super::{
    path::Step,
    pattern,
    words::{json, short, slashed},
};
use crate::stand_in::holds;

pub(super) enum Shape<'a> {
    Equal(&'a Value),
    /// Written `{ matches = "…" }`. A value that is not text is matched as its JSON.
    Pattern(Arc<Regex>),
    /// Keys that it does not name may hold anything.
    Table(Vec<(&'a str, Shape<'a>)>),
    List(Vec<Shape<'a>>),
}

impl<'a> Shape<'a> {
    pub fn of(value: &'a Value) -> Result<Self, String> {
        match value {
            Value::Object(table) => match table.get("matches") {
                Some(Value::String(text)) if table.len() == 1 => pattern::compile(text).map(Self::Pattern),
                _ => Self::table(table),
            },
            Value::Array(items) => items.iter().map(Self::of).collect::<Result<_, _>>().map(Self::List),
            Value::Null => Err("A value cannot be null, nan or inf. For null, write { matches = '^null$' }.".into()),
            _ => Ok(Self::Equal(value)),
        }
    }

    pub fn table(table: &'a Map<String, Value>) -> Result<Self, String> {
        let entries = table.iter().map(|(key, value)| Ok((key.as_str(), Self::of(value)?)));
        entries.collect::<Result<_, _>>().map(Self::Table)
    }

    /// A clause for each place where `value`, which lies at `place`, is otherwise.
    pub fn differences(&self, value: &Value, place: &str) -> Vec<String> {
        let is_alike = match (self, value) {
            (Self::Table(entries), Value::Object(table)) => {
                let differing = |(key, shape): &(&str, Self)| {
                    let place = Step::Key((*key).into()).after(place);
                    match table.get(*key) {
                        Some(value) => shape.differences(value, &place),
                        None => vec![format!("{place} is missing")],
                    }
                };
                return entries.iter().flat_map(differing).collect();
            }
            (Self::List(shapes), Value::Array(items)) if shapes.len() == items.len() => {
                let pairs = shapes.iter().zip(items).enumerate();
                return pairs
                    .flat_map(|(at, (shape, item))| shape.differences(item, &format!("{place}[{at}]")))
                    .collect();
            }
            (Self::Pattern(pattern), Value::String(text)) => pattern.is_match(text),
            (Self::Pattern(pattern), _) => pattern.is_match(&value.to_string()),
            (Self::Equal(ours), _) => holds(ours, value),
            (Self::Table(_) | Self::List(_), _) => false,
        };
        let place = if place.is_empty() { "the whole" } else { place };
        match self {
            _ if is_alike => Vec::new(),
            Self::Pattern(_) => vec![format!("{place} is {}, which does not match {self}", json(value))],
            _ => vec![format!("{place} is {}, not {self}", json(value))],
        }
    }
}

impl fmt::Display for Shape<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let joined = |parts: Vec<String>| short(&parts.join(", "));
        match self {
            Self::Equal(value) => f.pad(&json(value)),
            Self::Pattern(pattern) => f.pad(&slashed(pattern.as_str())),
            Self::Table(entries) => {
                write!(f, "{{{}}}", joined(entries.iter().map(|(key, shape)| format!("{key}: {shape}")).collect()))
            }
            Self::List(shapes) => write!(f, "[{}]", joined(shapes.iter().map(Self::to_string).collect())),
        }
    }
}
