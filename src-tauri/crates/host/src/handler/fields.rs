//! What a form needs: choices, dates, attachments and pictures, and its result.

use std::path::PathBuf;

use base64::prelude::{BASE64_STANDARD, Engine};
use whittle_api::commands::*;
use whittle_apps::{fields, view};
use whittle_store::{Code, Error, Result};

use super::Session;
use crate::Dialog;

/// Of a picture that the host has encoded.
pub(super) fn data_address(bytes: &[u8]) -> String {
    let format = if bytes.starts_with(b"\x89PNG") { "png" } else { "jpeg" };
    format!("data:image/{format};base64,{}", BASE64_STANDARD.encode(bytes))
}

impl FieldCommands for Session<'_> {
    fn choices(&self, Choices { app, stage, table, search }: Choices) -> Result<Vec<view::Choice>> {
        self.host.apps.choices(self.caller, self.target(&app, stage)?, &table, &search)
    }

    fn suggestions(&self, Suggestions { app, stage, from, search }: Suggestions) -> Result<Vec<view::Choice>> {
        self.host.apps.suggestions(self.caller, self.target(&app, stage)?, &from, &search)
    }

    fn new_choice(&self, AskNewChoice { app, stage, table }: AskNewChoice) -> Result<Option<view::NewChoice>> {
        self.host.apps.new_choice(self.caller, self.target(&app, stage)?, &table)
    }

    fn read_date(&self, ReadDate { app, stage, typed, kind }: ReadDate) -> Result<fields::DateReading> {
        self.host.apps.read_date(self.target(&app, stage)?, &typed, kind)
    }

    fn returned(&self, args: FormatReturned) -> Result<view::Returned> {
        self.host.apps.returned(self.target(&args.app, args.stage)?, &args.operation, &args.result, &args.format)
    }

    fn picture(&self, GetPicture { app, stage, value, size }: GetPicture) -> Result<String> {
        Ok(data_address(&self.host.apps.picture(self.caller, self.target(&app, stage)?, &value, size)?))
    }

    fn attach(&self, Attach { app, stage, name, base64 }: Attach) -> Result<String> {
        let bytes = BASE64_STANDARD
            .decode(base64)
            .map_err(|cause| Error::new(Code::Invalid, format!("{name} did not arrive as base64: {cause}")))?;
        self.host.apps.attach(self.caller, self.target(&app, stage)?, &name, &bytes)
    }

    fn attach_dropped(&self, AttachDropped { app, stage, file }: AttachDropped) -> Result<String> {
        // A handle is easily guessed, and what the person dropped is theirs alone.
        self.place()?;
        self.host.apps.attach_file(self.caller, self.target(&app, stage)?, &self.host.chosen.path(file)?)
    }

    fn attachment_save(&self, AttachmentSave { app, stage, value }: AttachmentSave) -> Result<Option<PathBuf>> {
        let (name, bytes) = self.host.apps.attachment(self.caller, self.target(&app, stage)?, &value)?;
        self.at_path(None, Dialog::Save { title: "Save file", name: &name }, |path| {
            std::fs::write(&path, bytes).map_err(Error::file("write", &path))?;
            Ok(path)
        })
    }
}
