//! Reading, saving and removing the files from which stand-ins answer.

use std::{fs, path::PathBuf};

use whittle_store::{Code, Error, Result};

use super::{ExperimentId, FixtureText, files};
use crate::Lab;

impl Lab {
    pub fn fixture(&self, id: ExperimentId, name: &str) -> Result<FixtureText> {
        let text = files::read(&self.fixture_path(id, name)?)?;
        Ok(FixtureText { version: files::version(&text), text })
    }

    /// With no `version`, it is a new one.
    pub fn save_fixture(&self, id: ExperimentId, name: &str, text: &str, version: Option<&str>) -> Result<FixtureText> {
        let _held = self.editing.lock();
        let path = self.fixture_path(id, name)?;
        match version {
            Some(version) => files::require_unchanged(&files::read_or_empty(&path)?, version)?,
            None if path.exists() => {
                return Err(Error::new(Code::Conflict, format!("There is a fixture {name} already.")).on_field("name"));
            }
            None => {}
        }
        files::write(&path, text)?;
        self.changed(id).and_then(|_| self.fixture(id, name))
    }

    pub fn remove_fixture(&self, id: ExperimentId, name: &str) -> Result<()> {
        let _held = self.editing.lock();
        let path = self.fixture_path(id, name)?;
        fs::remove_file(&path).map_err(Error::file("delete", &path))?;
        self.changed(id).map(drop)
    }

    fn fixture_path(&self, id: ExperimentId, name: &str) -> Result<PathBuf> {
        if name.split(['/', '\\']).any(|part| part.is_empty() || part.starts_with('.')) {
            let rule = "Name it from the fixtures folder, such as github/list_issues.toml.";
            return Err(Error::new(Code::Invalid, rule).on_field("name"));
        }
        let (record, reading) = self.open(id, false)?;
        files::within(&self.folder(&record), &format!("{}/{name}", reading.fixtures))
    }
}
