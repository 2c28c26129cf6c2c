//! Which build this is, and updating it.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::table::commands;

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AboutBuild {
    pub version: String,
    pub signed: bool,
    /// The path of the third-party licences, which only a package has.
    pub licences: Option<String>,
    /// Why it cannot update itself, and what to do instead.
    pub obstacle: Option<String>,
    pub checks_daily: bool,
    /// When a check last had an answer.
    pub checked_at: Option<i64>,
    /// The newer version which that check found.
    pub found: Option<String>,
    /// Why the last check or install failed.
    pub failure: Option<String>,
    pub step: Option<UpdateStep>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum UpdateStep {
    Downloading {
        percent: u8,
    },
    Installing,
    /// Only the restart is left.
    Ready,
}

commands! {
    UpdateCommands:

    /// It sends nothing.
    about: GetAbout {} -> AboutBuild;
    update_check: UpdateCheck {} -> AboutBuild;
    update_daily_set: UpdateDailySet { on: bool } -> ();
    /// Installs exactly that version, and restarts. Work under way has it `held`, unless the person said to `interrupt`.
    update_install: UpdateInstall { version: String, interrupt: bool, job: Option<String> } -> ();
    /// Stops the download.
    update_stop: UpdateStop {} -> ();
}
