//! Installing apps, and using them.

use std::path::PathBuf;

use serde_json::Value;
use whittle_apps::{App, InstallOptions, Installed, Report, SqlRows, Starter, view};
use whittle_gate::Stage;
use whittle_store::{AppId, Classification};

use crate::{Json, table::commands};

commands! {
    AppCommands:

    apps: ListApps {} -> Vec<App>;
    app: GetApp { app: AppId } -> App;
    starters: Starters {} -> Vec<Starter>;
    /// With no `app`, a free id is chosen.
    app_new: AppNew { app: Option<AppId>, starter: String } -> App;
    app_classify: AppClassify { app: AppId, classification: Classification } -> ();
    /// `dir` is absolute, as the host has a working folder of its own.
    check: Check { dir: PathBuf } -> Report;
    install: Install { dir: PathBuf, options: InstallOptions } -> Installed;

    /// Here and below, with no `stage` the app is the live one.
    call: Call { app: AppId, stage: Option<Stage>, operation: String, input: Value } -> Json;
    submit: Submit { app: AppId, stage: Option<Stage>, submission: view::Submission } -> view::Outcome;
    /// Stops an `external` that was called from here, with `input` or else with any, and gives whether there was one.
    call_stop: CallStop { app: AppId, operation: String, input: Option<Value> } -> bool;
    /// `path` includes its `?query`.
    page: Page { app: AppId, stage: Option<Stage>, path: String } -> view::Page;
    sql: Sql { app: AppId, stage: Option<Stage>, select: String } -> SqlRows;
    /// Only `http`, `https` and `mailto`.
    open_link: OpenLink { url: String } -> ();
}
