//! One stand-in's part of the fixtures, as the experiment read them.

use std::fmt::Display;

use whittle_mcp::plain_name;
use whittle_store::{Code, Error, Result};

use super::StandIn;
use crate::experiment::{Experiment, Files, HeldFile};

pub(super) struct Folder {
    files: Files,
    /// The folder of fixtures, from the experiment's.
    fixtures: String,
    /// Within that, ending in `/`.
    prefix: String,
}

impl Folder {
    pub fn new(experiment: &Experiment, of: &StandIn) -> Self {
        let within = experiment.file.parent().and_then(|folder| experiment.fixtures.strip_prefix(folder).ok());
        let fixtures = within.unwrap_or(&experiment.fixtures).display().to_string();
        // People name the folder as the connection is named, such as `GitHub`.
        let (files, key) = (experiment.fixture_files.clone(), of.key());
        let folders = files.iter().filter_map(|file| Some(file.path.strip_prefix("tools/")?.split_once('/')?.0));
        let named = folders.filter(|name| plain_name(name).eq_ignore_ascii_case(&key)).min_by_key(|name| *name != key);
        let prefix = format!("tools/{}/", named.unwrap_or(&key));
        Self { files, fixtures, prefix }
    }

    /// Within the folder of fixtures.
    pub fn name(&self, file: &str) -> String {
        format!("{}{file}", self.prefix)
    }

    /// From the experiment's folder.
    pub fn shown(&self, file: &str) -> String {
        format!("{}/{}", self.fixtures, self.name(file))
    }

    pub fn mistake(&self, file: &str, line: usize, message: impl Display) -> Error {
        Error::new(Code::Invalid, format!("{}:{line}: {message}", self.shown(file)))
    }

    pub fn has(&self, file: &str) -> bool {
        self.held(file).is_some()
    }

    /// Without folders, and the hidden files that editors leave.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let names = self.files.iter().filter_map(|file| file.path.strip_prefix(&self.prefix));
        names.filter(|name| !name.starts_with('.') && !name.contains('/'))
    }

    pub fn read(&self, file: &str) -> Result<String> {
        let refusal = |why: &str| Error::new(Code::Invalid, format!("{} {why}", self.shown(file)));
        let held = self.held(file).ok_or_else(|| refusal("is missing. Name a file that is in this folder."))?;
        whittle_documents::decode(&held.bytes).map_err(|_| refusal("is not text. Save it as UTF-8."))
    }

    fn held(&self, file: &str) -> Option<&HeldFile> {
        let name = self.name(file.trim_start_matches("./"));
        self.files.iter().find(|held| held.path == name)
    }
}
