//! What a form needs: choices, dates, tags, attachments and pictures, and its result.

mod days;
pub(crate) mod pictures;
pub(crate) mod tags;

use std::path::Path;

use serde_json::{Value, json};
use whittle_gate::{Caller, Effect};
use whittle_store::{Code, Error, Result, files::read_start};

pub use self::{
    days::DateReading,
    pictures::{PictureSize, redraw},
};
use crate::{
    Apps, Target,
    view::{Choice, NewChoice, ResultFormat, Returned},
};

pub(crate) const MAX_FILE_BYTES: u64 = 25 << 20;

pub(crate) fn too_large(name: &str) -> Error {
    Error::new(Code::Limit, format!("{name} is too large. A file can be at most {} MB.", MAX_FILE_BYTES >> 20))
}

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

    pub fn new_choice<'a>(&self, caller: Caller, app: impl Into<Target<'a>>, table: &str) -> Result<Option<NewChoice>> {
        self.read(caller, app, "page:choices", &json!(table), |running| running.new_choice(table))
    }

    /// Formats what `operation` returned. It reads no rows.
    pub fn returned<'a>(
        &self,
        app: impl Into<Target<'a>>,
        operation: &str,
        result: &Value,
        format: &ResultFormat,
    ) -> Result<Returned> {
        self.describe(app.into(), |running| running.returned(operation, result, format))
    }

    /// Reads no more of the file than could be kept.
    pub fn attach_file<'a>(&self, caller: Caller, app: impl Into<Target<'a>>, path: &Path) -> Result<String> {
        let bytes = read_start(path, MAX_FILE_BYTES + 1).map_err(Error::file("read", path))?;
        self.attach(caller, app, &path.file_name().unwrap_or_default().to_string_lossy(), &bytes)
    }

    /// Stores a file, and gives the value for a `file text` or `image text` column.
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
