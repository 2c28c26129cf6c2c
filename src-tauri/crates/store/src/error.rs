//! The one error that crosses crates and reaches people: a stable code, and a sentence that names the next move.

use std::{fmt::Display, path::Path};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Callers branch on this, never on the message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    /// The request itself is wrong.
    Invalid,
    NotFound,
    /// The request does not fit the present state.
    Conflict,
    /// Another host owns the data root.
    Busy,
    /// The gate or the routing policy said no.
    Denied,
    /// The app said no, with `fail`.
    Refused,
    /// A value breaks a rule of the app's schema.
    Constraint,
    /// The app's own code or SQL is at fault.
    AppFault,
    /// A limit of time, memory or size was passed.
    Limit,
    /// A budget or a cap holds the work back. Nothing is broken.
    Held,
    CheckFailed,
    /// Going on could lose stored values, and the person has not said yes.
    DataLoss,
    /// `config.toml` is unreadable or lacks something.
    Config,
    /// A route's key is missing or was rejected.
    Key,
    /// The person has to confirm a cloud route first.
    Unconfirmed,
    /// A model or its provider failed.
    Model,
    /// A service that this needs is not there.
    Unavailable,
    Cancelled,
    /// The disk or a database failed.
    Storage,
    Internal,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, thiserror::Error)]
#[error("{message}")]
#[ts(rename = "Failure")]
pub struct Error {
    pub code: Code,
    pub message: String,
    /// The input at fault, so that a form can show the message beside it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub field: Option<String>,
    /// For a fault in an app: its kind and place, with none of the person's values, so that a model may be told.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub outline: Option<String>,
}

impl Error {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), field: None, outline: None }
    }

    #[must_use]
    pub fn on_field(self, field: impl Into<String>) -> Self {
        Self { field: Some(field.into()), ..self }
    }

    /// For `map_err`: "Could not `verb` `path`: cause."
    pub fn file<E: Display>(verb: &str, path: &Path) -> impl FnOnce(E) -> Self {
        move |cause| {
            let cause = cause.to_string();
            // The system's number for it tells a person nothing.
            let words = cause.rsplit_once(" (os error ").map_or(cause.as_str(), |(words, _)| words);
            Self::new(Code::Storage, format!("Could not {verb} {}: {words}.", path.display()))
        }
    }
}

impl From<rusqlite::Error> for Error {
    fn from(cause: rusqlite::Error) -> Self {
        use rusqlite::ErrorCode::*;
        let message = match cause.sqlite_error_code() {
            Some(DiskFull) => "The disk is full, so nothing was saved. Free some space, then try again.".to_owned(),
            Some(ReadOnly) => {
                "The data folder is read-only, so nothing was saved. Make it writable, then try again.".to_owned()
            }
            Some(DatabaseCorrupt | NotADatabase) => {
                format!("A database is damaged: {cause}. Restore a snapshot or a backup.")
            }
            _ => format!("A database failed: {cause}. Run `whittle doctor` to look for the cause."),
        };
        Self::new(Code::Storage, message)
    }
}

impl From<serde_json::Error> for Error {
    fn from(cause: serde_json::Error) -> Self {
        Self::new(Code::Internal, format!("Whittle could not read its own JSON: {cause}. Please report this."))
    }
}
