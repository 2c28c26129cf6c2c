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

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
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
    /// The top of a rating's scale.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub stars: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub multiline: Option<bool>,
    /// The table whose names are offered as tags.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub suggests: Option<String>,
    /// What the operation's refusals call it, where the form has given it another label.
    #[serde(rename = "usualLabel", skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub usual_label: Option<String>,
    /// Several files may be chosen, and the action then runs once for each.
    #[serde(rename = "rowEach", skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub row_each: Option<bool>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Choice {
    pub value: String,
    pub label: String,
}

/// A field as the person typed it; the host works out the value. Blank means none. A boolean is `true` or `false`, a
/// date, number or amount in the person's spelling or in ISO's, and a file what attaching it returned.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(untagged)]
pub enum Typed {
    One(String),
    Many(Vec<String>),
}

impl Default for Typed {
    fn default() -> Self {
        Self::One(String::new())
    }
}

/// How to add a row from inside a picker.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct NewChoice {
    /// It asks for the row's name, and for whatever else is required.
    pub action: Action,
    /// The columns of the result that hold the row's key and its name.
    pub key: String,
    pub name: String,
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
    /// How to show what the operation returns, if the form does.
    pub result: Option<ResultFormat>,
    /// The operation only reads, so what was typed stays for another try.
    pub reads: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
pub struct ResultFormat {
    /// For a single value.
    pub format: Option<Kind>,
    pub columns: BTreeMap<String, ResultColumn>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
pub struct ResultColumn {
    pub format: Option<Kind>,
    pub label: Option<String>,
}

/// What an operation returned, formatted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Returned {
    Nothing,
    Value {
        text: String,
        kind: Kind,
    },
    Record {
        columns: Vec<ReturnedColumn>,
        cells: Vec<String>,
    },
    /// The first of `total` rows.
    Rows {
        columns: Vec<ReturnedColumn>,
        rows: Vec<Vec<String>>,
        total: u32,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct ReturnedColumn {
    pub label: String,
    pub kind: Kind,
}
