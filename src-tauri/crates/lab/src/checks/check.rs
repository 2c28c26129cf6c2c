//! A check as it is written in an experiment's file.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;
use ts_rs::TS;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum CheckKind {
    Triggered,
    ToolCalled,
    NoToolCalled,
    AskedUser,
    #[default]
    TextMatches,
    JsonMatches,
    MaxCost,
    MaxTime,
    Rubric,
}

/// Flat, so that a mistake keeps its line and a form can change the kind. [`Self::validate`] holds it to its kind.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields, expecting = "a check, which is a table with `name` and `kind`")]
#[ts(optional_fields)]
pub struct Check {
    pub name: String,
    pub kind: CheckKind,
    /// It passes when the thing does not happen.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[ts(as = "Option<bool>")]
    pub not: bool,
    /// `*` stands for any text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool: Option<String>,
    /// What a call's arguments must include.
    #[serde(default, deserialize_with = "dates_as_text", skip_serializing_if = "Option::is_none")]
    pub arguments: Option<Value>,
    /// A regular expression.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pattern: Option<String>,
    /// A place in the answer's JSON, as in `items[0].name`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    #[serde(default, deserialize_with = "dates_as_text", skip_serializing_if = "Option::is_none")]
    pub equals: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dollars: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seconds: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rubric: Option<String>,
    /// The lowest score that passes, of 1 to 5.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub threshold: Option<u32>,
}

impl CheckKind {
    /// The keys that it takes besides `name` and `kind`.
    pub fn keys(self) -> &'static [&'static str] {
        match self {
            Self::Triggered => &["not"],
            Self::ToolCalled => &["tool", "arguments", "not"],
            Self::NoToolCalled => &["tool", "arguments"],
            Self::AskedUser | Self::TextMatches => &["pattern", "not"],
            Self::JsonMatches => &["path", "equals", "pattern", "not"],
            Self::MaxCost => &["dollars"],
            Self::MaxTime => &["seconds"],
            Self::Rubric => &["rubric", "threshold"],
        }
    }

    /// In prompt mode a model has nothing to load or call, so these would say nothing of it.
    pub fn needs_agent(self) -> bool {
        matches!(self, Self::Triggered | Self::ToolCalled | Self::NoToolCalled)
    }
}

impl fmt::Display for CheckKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl Check {
    /// Whether it passes when the thing happens, or when it does not.
    pub(super) fn wants_it(&self) -> bool {
        !self.not && self.kind != CheckKind::NoToolCalled
    }
}

/// TOML has dates and JSON has none, so `day = 2026-03-01` means the text that a model would send.
pub fn as_json(value: toml::Value) -> Value {
    match value {
        toml::Value::Datetime(date) => date.to_string().into(),
        toml::Value::Array(items) => items.into_iter().map(as_json).collect(),
        toml::Value::Table(table) => table.into_iter().map(|(key, value)| (key, as_json(value))).collect(),
        plain => serde_json::json!(plain),
    }
}

fn dates_as_text<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Value>, D::Error> {
    Ok(Option::deserialize(from)?.map(as_json))
}
