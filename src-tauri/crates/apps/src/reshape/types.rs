//! An app's fields as the person sees them, and the edits that they can make.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Kind, Problem};

/// As the draft has them.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct AppFields {
    pub tables: Vec<TableFields>,
    /// The edits by hand that wait in the draft, oldest first.
    pub waiting: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct TableFields {
    pub name: String,
    pub label: String,
    pub fields: Vec<StoredField>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct StoredField {
    pub name: String,
    pub label: String,
    pub kind: Kind,
    pub required: bool,
    pub choices: Vec<String>,
    pub references: Option<String>,
}

/// A field is named by its name or its label.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(tag = "edit", rename_all = "snake_case")]
pub enum FieldEdit {
    Add(NewField),
    Rename {
        field: String,
        label: String,
    },
    Remove {
        field: String,
    },
    AddChoice {
        field: String,
        choice: String,
    },
    RenameChoice {
        field: String,
        choice: String,
        to: String,
    },
    /// Rows that hold the choice get `to`, or a blank.
    RemoveChoice {
        field: String,
        choice: String,
        to: Option<String>,
    },
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct NewField {
    pub label: String,
    pub kind: Kind,
    pub multiline: bool,
    /// These make it a choice.
    pub choices: Vec<String>,
    /// This makes it a reference.
    pub references: Option<String>,
    pub required: bool,
    /// As the person types it. Rows that are already there get it too.
    pub default: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(tag = "status", rename_all = "snake_case")]
pub enum Reshaped {
    /// `notes` say where the edit does not reach.
    Drafted { summary: String, notes: Vec<String> },
    /// Nothing was changed. `request` asks the engineer for the same edit.
    Blocked { reason: String, lines: Vec<Problem>, request: String },
}
