//! Spreadsheets: import, export, and an app made from one.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_apps::sheets::{
    AppFromFile, AppPlan, ExportFormat, ExportedRows, ImportOptions, Imported, InView, SheetLayout, StoredTable,
};
use whittle_gate::Stage;
use whittle_store::AppId;

use crate::table::commands;

/// A file that the person chose or dropped. The window knows it only by its handle.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct ChosenFile {
    pub handle: u32,
    pub name: String,
    pub bytes: u64,
}

/// The handle of a `ChosenFile`, or a path, which the window may not give.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(untagged)]
pub enum FileGiven {
    Handle(u32),
    Path(PathBuf),
}

// `job` is any unique text of the caller's. `progress` changes carry it, and `job_stop` takes it.
commands! {
    SheetCommands:

    /// Asks for a spreadsheet. Nothing, if the person cancels.
    sheet_choose: SheetChoose {} -> Option<ChosenFile>;
    stored_tables: StoredTables { app: AppId, stage: Option<Stage> } -> Vec<StoredTable>;
    /// Saves nothing if there are questions or problems. With `preview` it does everything but save.
    import: Import {
        app: AppId, stage: Option<Stage>, table: String, file: FileGiven, options: Option<ImportOptions>,
        preview: bool, job: Option<String>
    } -> Imported;
    /// With no `file` it asks where to save, and gives nothing if the person cancels. With no `format`, the file's
    /// extension decides. Attachments are written beside the file, unless `attachments` is false. With `view`, `table`
    /// is the id of a table on that page, and only what it shows is written.
    export: Export {
        app: AppId, stage: Option<Stage>, table: String, format: Option<ExportFormat>, file: Option<PathBuf>,
        view: Option<InView>, attachments: Option<bool>, job: Option<String>
    } -> Option<ExportedRows>;
    sheet_plan: SheetPlan { file: FileGiven, layout: Option<SheetLayout>, job: Option<String> } -> AppPlan;
    /// With no `app`, a free id is chosen.
    sheet_app: SheetApp { app: Option<AppId>, file: FileGiven, plan: AppPlan, job: Option<String> } -> AppFromFile;
    /// The job fails as `cancelled`, with nothing saved.
    job_stop: JobStop { job: String } -> ();
}
