//! Actions, their fields, and what comes of carrying one out.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::Object;
use crate::Kind;

/// Something the person can do. With `fields` it is a form; with none it runs at once.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Action {
    pub label: String,
    pub operation: String,
    /// The inputs that the page has already settled.
    pub input: Object,
    pub fields: Vec<FormField>,
    /// A question to ask first.
    pub confirm: Option<String>,
    /// Where to go afterwards, before the outcome has filled in its `:parameters`.
    pub then: Option<String>,
    /// Such as `n` or `mod+enter`.
    pub shortcut: Option<String>,
    pub danger: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct FormField {
    pub name: String,
    pub label: String,
    pub kind: Kind,
    pub required: bool,
    pub help: Option<String>,
    /// The only values allowed, if not empty.
    pub choices: Vec<Choice>,
    /// The table whose rows are the choices. They are searched for, as there may be many.
    pub references: Option<String>,
    /// It takes a list, so its value is [`Typed::Many`].
    pub many: bool,
    pub initial: Typed,
    /// What the initial choices of a `references` field are called.
    pub chosen: Vec<Choice>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Choice {
    pub value: String,
    pub label: String,
}

/// A field as the person typed it; the host works out the value. Blank means none. A boolean is `true` or `false`, a
/// date `2027-03-01`, a datetime the local `2027-03-01T09:30`, money `12.50`, and a file what attaching it returned.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(untagged)]
pub enum Typed {
    One(String),
    Many(Vec<String>),
}

/// An [`Action`] being carried out: its `operation`, `input` and `then`, and what was typed in its fields.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Submission {
    pub operation: String,
    pub input: Object,
    pub typed: BTreeMap<String, Typed>,
    pub then: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Outcome {
    /// If it is text, it is meant for the person.
    pub result: Value,
    pub go_to: Option<String>,
    /// It changed rows, so undo would take back this call and not an earlier one.
    pub undoable: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[ts(rename = "FormNode")]
pub struct Form {
    pub id: String,
    pub title: Option<String>,
    pub action: Action,
}
