//! Where a value comes from. It is data: text is never searched for placeholders, and nothing is evaluated.

use std::collections::BTreeMap;

use jiff::{Span, civil::Date};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;
use whittle_apps::view::{Object, Typed};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(untagged, try_from = "Value")]
#[ts(rename = "ValueSource")]
pub enum Source {
    Parameter {
        parameter: String,
    },
    /// An earlier step's result, or the part of it at a path such as `id` or `0.name`.
    Step {
        step: String,
        path: String,
    },
    /// The date so many days from the day of the run.
    Today {
        today: i32,
    },
    /// One text, made of these.
    Join {
        join: Vec<Source>,
    },
    Fields {
        fields: BTreeMap<String, Source>,
    },
    /// Null, which TOML cannot spell.
    Nothing {
        nothing: bool,
    },
    /// As the person typed it. Saving turns it into its value.
    Typed {
        typed: Typed,
    },
    List(Vec<Source>),
    Plain(#[ts(type = "string | number | boolean")] Value),
}

impl TryFrom<Value> for Source {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        let all = |items: Vec<Value>| items.into_iter().map(Self::try_from).collect::<Result<_, _>>();
        let mut object = match value {
            Value::Object(object) => object,
            Value::Array(items) => return all(items).map(Self::List),
            other => return Ok(Self::fixed(&other)),
        };
        let wrong = format!(
            "{} is not a value. Use text, a number, a list, or an object with one of: parameter, step (and path), \
             today, join, fields, nothing",
            Value::from(object.clone())
        );
        let path = if object.contains_key("step") { object.remove("path") } else { None };
        let mut entries = object.into_iter();
        let (Some((key, value)), None) = (entries.next(), entries.next()) else { return Err(wrong) };
        Ok(match (key.as_str(), value, path) {
            ("parameter", Value::String(parameter), _) => Self::Parameter { parameter },
            ("step", Value::String(step), None) => Self::Step { step, path: String::new() },
            ("step", Value::String(step), Some(Value::String(path))) => Self::Step { step, path },
            ("today", days, _) => Self::Today { today: serde_json::from_value(days).or(Err(wrong))? },
            ("join", Value::Array(parts), _) => Self::Join { join: all(parts)? },
            ("fields", Value::Object(fields), _) => {
                let each = fields.into_iter().map(|(name, value)| Ok((name, value.try_into()?)));
                Self::Fields { fields: each.collect::<Result<_, String>>()? }
            }
            ("nothing", Value::Bool(true), _) => Self::Nothing { nothing: true },
            ("typed", typed, _) => Self::Typed { typed: serde_json::from_value(typed).or(Err(wrong))? },
            _ => return Err(wrong),
        })
    }
}

/// What a run knows so far.
pub(crate) struct Known<'a> {
    pub today: Date,
    pub parameters: &'a Object,
    /// Of the steps that succeeded.
    pub results: &'a Object,
}

impl Source {
    pub fn fixed(value: &Value) -> Self {
        match value {
            Value::Null => Self::Nothing { nothing: true },
            Value::Array(items) => Self::List(items.iter().map(Self::fixed).collect()),
            Value::Object(fields) => {
                Self::Fields { fields: fields.iter().map(|(name, value)| (name.clone(), Self::fixed(value))).collect() }
            }
            plain => Self::Plain(plain.clone()),
        }
    }

    /// Itself, and everything inside it.
    pub(crate) fn parts(&self) -> Vec<&Self> {
        let inner: Vec<_> = match self {
            Self::Join { join: parts } | Self::List(parts) => parts.iter().flat_map(Self::parts).collect(),
            Self::Fields { fields } => fields.values().flat_map(Self::parts).collect(),
            _ => Vec::new(),
        };
        [vec![self], inner].concat()
    }

    /// The steps whose results it uses.
    pub(crate) fn steps(&self) -> impl Iterator<Item = &str> {
        self.parts().into_iter().filter_map(|part| match part {
            Self::Step { step, .. } => Some(step.as_str()),
            _ => None,
        })
    }

    /// Its value, if that needs no parameter and no step.
    pub(crate) fn constant(&self, today: Date) -> Option<Value> {
        let varies = |part: &&Self| matches!(part, Self::Parameter { .. } | Self::Step { .. });
        let none = Object::new();
        let known = Known { today, parameters: &none, results: &none };
        if self.parts().iter().any(varies) { None } else { self.value(&known).ok()? }
    }

    /// Nothing, for a parameter that was left blank. The error is a sentence.
    pub(crate) fn value(&self, known: &Known<'_>) -> Result<Option<Value>, String> {
        let all = |parts: &[Self]| -> Result<Vec<_>, _> {
            parts.iter().filter_map(|part| part.value(known).transpose()).collect()
        };
        Ok(Some(match self {
            Self::Parameter { parameter } => return Ok(known.parameters.get(parameter).cloned()),
            Self::Step { step, path } => {
                let found = known.results.get(step).and_then(|result| at(result, path));
                found.ok_or_else(|| format!("The result of {step} has nothing at {path:?}."))?
            }
            Self::Today { today } => {
                let day = Span::new().try_days(*today).and_then(|days| known.today.checked_add(days));
                day.map_err(|_| format!("There is no date {today} days from today."))?.to_string().into()
            }
            Self::Join { join } => all(join)?.iter().map(text).collect::<String>().into(),
            Self::List(items) => all(items)?.into(),
            Self::Fields { fields } => values(fields, known)?.into(),
            Self::Nothing { .. } => Value::Null,
            Self::Typed { .. } => return Err("`typed` can only be a whole input or default.".into()),
            Self::Plain(value) => value.clone(),
        }))
    }
}

pub(crate) fn values(sources: &BTreeMap<String, Source>, known: &Known<'_>) -> Result<Object, String> {
    let mut values = Object::new();
    for (name, source) in sources {
        values.extend(source.value(known)?.map(|value| (name.clone(), value)));
    }
    Ok(values)
}

/// A list also has a `length`.
fn at(value: &Value, path: &str) -> Option<Value> {
    if path.is_empty() {
        return Some(value.clone());
    }
    let (first, rest) = path.split_once('.').unwrap_or((path, ""));
    match value {
        Value::Array(items) if path == "length" => Some(items.len().into()),
        Value::Array(items) => at(items.get(first.parse::<usize>().ok()?)?, rest),
        _ => at(value.get(first)?, rest),
    }
}

pub(crate) fn text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}
