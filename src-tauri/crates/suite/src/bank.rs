//! The made-up bank export that one case starts from.

use std::path::Path;

use serde_json::Value;
use whittle_apps::Apps;
use whittle_gate::Place;
use whittle_store::{AppId, Code, Error, Result};

use crate::{
    Case,
    survival::{Fact, Kept},
};

const EXPORT: &str = include_str!("../cases/bank-semicolon.csv");

impl Case {
    /// The app that the first request is to change, if it does not build one. Its file is written in `folder`.
    pub fn start(&self, apps: &Apps, folder: &Path) -> Result<Option<AppId>> {
        if !self.from_bank_export {
            return Ok(None);
        }
        let file = folder.join("bank-semicolon.csv");
        // As a bank would send it.
        let text: String = EXPORT.lines().map(|line| format!("{line}\r\n")).collect();
        std::fs::write(&file, encoding_rs::WINDOWS_1252.encode(&text).0).map_err(Error::file("write", &file))?;
        let plan = apps.plan_app(Place::Window, &file, Default::default(), None)?;
        let made = apps.create_from_file(Place::Window, None, &file, &plan, None)?.app;
        made.map(|app| Some(app.id)).ok_or_else(|| Error::new(Code::Invalid, "The bank export could not be imported."))
    }
}

pub(crate) fn rows() -> Vec<Kept> {
    let mut reader = csv::ReaderBuilder::new().delimiter(b';').flexible(true).from_reader(EXPORT.as_bytes());
    let row = |record: csv::StringRecord| {
        let day = jiff::civil::Date::strptime("%d.%m.%Y", &record[0]).ok()?.to_string();
        let cents: i64 = record[3].replace(['.', ','], "").parse().ok()?;
        let values: [(_, Value); 4] =
            [("day", day.into()), ("payee", record[1].into()), ("purpose", record[2].into()), ("amount", cents.into())];
        let facts = values.map(|(field, value)| Fact { field: field.to_owned(), value, own: true });
        Some(Kept { role: "payment".to_owned(), facts: facts.into() })
    };
    reader.records().flatten().filter_map(row).collect()
}
