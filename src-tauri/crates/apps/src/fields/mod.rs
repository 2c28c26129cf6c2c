//! What a form's fields need: choices and attachments.

use serde_json::json;
use whittle_gate::{Caller, Effect};
use whittle_store::Result;

use crate::{Apps, Target, view::Choice};

impl Apps {
    /// The first rows of a table whose names hold `search`, for a picker.
    pub fn choices<'a>(
        &self,
        caller: Caller,
        app: impl Into<Target<'a>>,
        table: &str,
        search: &str,
    ) -> Result<Vec<Choice>> {
        self.read(caller, app, "page:choices", &json!(table), |running| running.choices(table, search))
    }

    /// Stores a file, and gives the value for a `file text` column.
    pub fn attach<'a>(&self, caller: Caller, app: impl Into<Target<'a>>, name: &str, bytes: &[u8]) -> Result<String> {
        self.pass(caller, app, None, "file:attach", Effect::Write, &json!(name), |running, _| {
            running.data.attach(name, bytes)
        })
    }

    /// The file's name and contents.
    pub fn attachment<'a>(&self, caller: Caller, app: impl Into<Target<'a>>, value: &str) -> Result<(String, Vec<u8>)> {
        self.read(caller, app, "file:read", &json!(value), |running| running.data.attachment(value))
    }
}
