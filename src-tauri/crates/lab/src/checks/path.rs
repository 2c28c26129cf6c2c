//! A place in a JSON value: `items[0].name`, `items[*].name` or `["a key"]`, with or without a leading `$`.

use std::fmt;

use serde_json::Value;

use super::words::{few, json, short};

const LONGEST: usize = 500;

pub(super) struct Path(Vec<Step>);

pub(super) enum Step {
    Key(String),
    Index(usize),
    Any,
}

impl Path {
    pub fn read(text: &str) -> Result<Self, String> {
        let text = text.trim();
        if text.len() > LONGEST {
            return Err(format!("The path is over {LONGEST} bytes. Shorten it."));
        }
        let rooted = text.strip_prefix('$').filter(|rest| rest.is_empty() || rest.starts_with(['.', '[']));
        let (mut rest, mut steps) = (rooted.unwrap_or(text), Vec::new());
        while !rest.is_empty() {
            let (step, after) = Step::read(rest, steps.is_empty()).ok_or_else(|| {
                let forms = r#"items[0].name, items[*].name or ["a.key"]"#;
                format!("The path cannot be read from {}. Write it as {forms}.", short(rest))
            })?;
            steps.push(step);
            rest = after;
        }
        Ok(Self(steps))
    }

    pub fn is_root(&self) -> bool {
        self.0.is_empty()
    }

    /// The values there, each with its own place. If there is none, a clause on where the way ended.
    pub fn find<'a>(&self, root: &'a Value) -> Result<Vec<(String, &'a Value)>, String> {
        self.0.iter().try_fold(vec![("$".to_owned(), root)], |places, step| {
            let next: Vec<_> = places.iter().flat_map(|(place, value)| step.take(place, value)).collect();
            match places.first() {
                Some((place, value)) if next.is_empty() => Err(format!("{place} {}", contents(value))),
                _ => Ok(next),
            }
        })
    }
}

impl Step {
    fn read(text: &str, is_first: bool) -> Option<(Self, &str)> {
        let Some(inside) = text.strip_prefix('[') else {
            let text = text.strip_prefix('.').or(is_first.then_some(text))?;
            let (key, rest) = text.split_at(text.find(['.', '[', ']']).unwrap_or(text.len()));
            return (!key.is_empty()).then(|| (if key == "*" { Self::Any } else { Self::Key(key.into()) }, rest));
        };
        if let Some(quote) = inside.chars().next().filter(|first| matches!(first, '"' | '\'')) {
            let (key, rest) = inside[1..].split_once(quote)?;
            return Some((Self::Key(key.into()), rest.strip_prefix(']')?));
        }
        let (index, rest) = inside.split_once(']')?;
        Some((if index == "*" { Self::Any } else { Self::Index(index.parse().ok()?) }, rest))
    }

    fn take<'a>(&self, place: &str, value: &'a Value) -> Vec<(String, &'a Value)> {
        let one = |found: Option<&'a Value>| found.map(|found| (self.after(place), found)).into_iter().collect();
        match (self, value) {
            (Self::Key(key), Value::Array(items)) => one(key.parse().ok().and_then(|at: usize| items.get(at))),
            (Self::Key(key), _) => one(value.get(key)),
            (Self::Index(at), _) => one(value.get(at)),
            (Self::Any, Value::Array(items)) => {
                items.iter().enumerate().map(|(at, item)| (Self::Index(at).after(place), item)).collect()
            }
            (Self::Any, Value::Object(table)) => {
                table.iter().map(|(key, item)| (Self::Key(key.clone()).after(place), item)).collect()
            }
            (Self::Any, _) => Vec::new(),
        }
    }

    pub fn after(&self, place: &str) -> String {
        let is_word =
            |key: &str| !key.is_empty() && key.chars().all(|sign| sign.is_alphanumeric() || "_-".contains(sign));
        match self {
            Self::Key(key) if !is_word(key) => format!("{place}[\"{}\"]", short(key)),
            Self::Key(key) if place.is_empty() => short(key),
            Self::Key(key) => format!("{place}.{}", short(key)),
            Self::Index(at) => format!("{place}[{at}]"),
            Self::Any => format!("{place}[*]"),
        }
    }
}

fn contents(value: &Value) -> String {
    match value {
        Value::Object(table) if !table.is_empty() => {
            format!("has only {}", few(&table.keys().map(|key| short(key)).collect::<Vec<_>>(), ", "))
        }
        Value::Array(items) => format!("is a list of {}", items.len()),
        _ => format!("is {}", json(value)),
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0.iter().fold("$".to_owned(), |place, step| step.after(&place)))
    }
}
