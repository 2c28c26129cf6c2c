//! What a form's fields need: choices and attachments.

use std::path::PathBuf;

use whittle_apps::view;
use whittle_gate::Stage;
use whittle_store::AppId;

use crate::table::commands;

commands! {
    FieldCommands:

    /// `table` is the table that a field references.
    choices: Choices { app: AppId, stage: Option<Stage>, table: String, search: String } -> Vec<view::Choice>;
    /// Gives the value for a `file text` column.
    attach: Attach { app: AppId, stage: Option<Stage>, name: String, base64: String } -> String;
    /// Asks where to save. Gives the place, or nothing if the person cancels.
    attachment_save: AttachmentSave { app: AppId, stage: Option<Stage>, value: String } -> Option<PathBuf>;
}
