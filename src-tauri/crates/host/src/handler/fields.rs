//! What a form's fields need: choices and attachments.

use std::path::PathBuf;

use base64::prelude::{BASE64_STANDARD, Engine};
use whittle_api::commands::*;
use whittle_apps::view;
use whittle_store::{Code, Error, Result};

use super::Session;
use crate::Dialog;

impl FieldCommands for Session<'_> {
    fn choices(&self, Choices { app, stage, table, search }: Choices) -> Result<Vec<view::Choice>> {
        self.host.apps.choices(self.caller, self.target(&app, stage)?, &table, &search)
    }

    fn attach(&self, Attach { app, stage, name, base64 }: Attach) -> Result<String> {
        let bytes = BASE64_STANDARD
            .decode(base64)
            .map_err(|cause| Error::new(Code::Invalid, format!("{name} did not arrive as base64: {cause}")))?;
        self.host.apps.attach(self.caller, self.target(&app, stage)?, &name, &bytes)
    }

    fn attachment_save(&self, AttachmentSave { app, stage, value }: AttachmentSave) -> Result<Option<PathBuf>> {
        let (name, bytes) = self.host.apps.attachment(self.caller, self.target(&app, stage)?, &value)?;
        self.at_path(None, Dialog::Save { title: "Save file", name: &name }, |path| {
            std::fs::write(&path, bytes).map_err(Error::file("write", &path))?;
            Ok(path)
        })
    }
}
