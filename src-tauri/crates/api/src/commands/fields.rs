//! What a form needs: choices, dates, attachments and pictures, and its result.

use std::path::PathBuf;

use serde_json::Value;
use whittle_apps::{Kind, fields, view};
use whittle_gate::Stage;
use whittle_store::AppId;

use crate::table::commands;

commands! {
    FieldCommands:

    /// `table` is the table that a field references.
    choices: Choices { app: AppId, stage: Option<Stage>, table: String, search: String } -> Vec<view::Choice>;
    /// `from` is what a text field `suggests`.
    suggestions: Suggestions { app: AppId, stage: Option<Stage>, from: String, search: String } -> Vec<view::Choice>;
    /// How to add a row to that table, if the app allows it.
    new_choice: AskNewChoice { app: AppId, stage: Option<Stage>, table: String } -> Option<view::NewChoice>;
    read_date: ReadDate { app: AppId, stage: Option<Stage>, typed: String, kind: Kind } -> fields::DateReading;
    /// Formats what a form's operation returned.
    returned: FormatReturned {
        app: AppId, stage: Option<Stage>, operation: String, result: Value, format: view::ResultFormat
    } -> view::Returned;
    /// Gives a `data:` address.
    picture: GetPicture { app: AppId, stage: Option<Stage>, value: String, size: fields::PictureSize } -> String;
    /// Gives the value for a `file text` or `image text` column.
    attach: Attach { app: AppId, stage: Option<Stage>, name: String, base64: String } -> String;
    /// The same for a file that was dropped on the window, by its handle.
    attach_dropped: AttachDropped { app: AppId, stage: Option<Stage>, file: u32 } -> String;
    /// Asks where to save. Gives the place, or nothing if the person cancels.
    attachment_save: AttachmentSave { app: AppId, stage: Option<Stage>, value: String } -> Option<PathBuf>;
}
