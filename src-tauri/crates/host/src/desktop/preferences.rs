//! What the person chose or did on this desktop. None of it is worth failing for, so a damaged file is the defaults.

use std::fs;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use whittle_platform::desktop::USUAL_SHORTCUT;
use whittle_store::{AppId, Change, Error, Result, files};

use crate::{Host, updates::Checked};

const FILE: &str = "desktop.json";

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    pub shortcut: Option<String>,
    /// The last used comes first.
    pub recent: Vec<AppId>,
    /// That Whittle goes on after its window has closed, though no tray shows it.
    pub told_of_no_tray: bool,
    pub checks_for_updates: bool,
    pub last_check: Option<Checked>,
    /// The newer version that is no longer news.
    pub told_of_version: Option<String>,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            shortcut: Some(USUAL_SHORTCUT.into()),
            recent: Vec::new(),
            told_of_no_tray: false,
            checks_for_updates: false,
            last_check: None,
            told_of_version: None,
        }
    }
}

impl Host {
    pub fn preferences(&self) -> Preferences {
        let stored = fs::read(self.store.root.path().join(FILE)).unwrap_or_default();
        serde_json::from_slice(&stored).unwrap_or_default()
    }

    pub fn prefer(&self, change: impl FnOnce(&mut Preferences)) -> Result<()> {
        static WRITING: Mutex<()> = Mutex::new(());
        let _writing = WRITING.lock();
        let before = self.preferences();
        let mut after = before.clone();
        change(&mut after);
        if after == before {
            return Ok(());
        }
        let path = self.store.root.path().join(FILE);
        files::replace(&path, serde_json::to_vec_pretty(&after)?).map_err(Error::file("write", &path))?;
        self.store.changes.announce(Change::Desktop);
        Ok(())
    }
}
