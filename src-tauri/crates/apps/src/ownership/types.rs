//! What the window and the command line are told of workspaces, archives, the trash and backups.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_store::{AppId, Classification, ReleaseId};

use crate::{Report, grants::Asked};

/// The git repository that holds an app's draft.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Workspace {
    pub path: String,
    /// It is in a folder that the person chose, outside the data root.
    pub chosen: bool,
    pub state: WorkspaceState,
    /// What is wrong and the next move, unless it is here.
    pub problem: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum WorkspaceState {
    Here,
    Missing,
    ReadOnly,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ExportedApp {
    pub path: String,
    #[ts(type = "number")]
    pub bytes: u64,
    pub with_data: bool,
}

/// What importing an archive would bring.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ArchiveReview {
    pub path: String,
    /// The id that it would get, which is free now.
    pub id: AppId,
    pub name: String,
    pub icon: String,
    pub description: String,
    pub release: ReleaseId,
    pub classification: Classification,
    pub exported_at: i64,
    /// Importing it grants none of them.
    pub capabilities: Vec<Asked>,
    /// Its operations that would reach outside the app.
    pub externals: Vec<String>,
    pub with_data: bool,
    /// Empty without data, or if the check failed.
    pub tables: Vec<ArchivedTable>,
    /// Lists every operation with its effect. It is imported only if this passes.
    pub report: Report,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct ArchivedTable {
    pub name: String,
    #[ts(type = "number")]
    pub rows: u64,
}

/// An app in the trash.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Trashed {
    /// Names it for restoring or deleting, since several can have had one id.
    pub number: u32,
    pub app: AppId,
    pub name: String,
    pub icon: String,
    pub removed_at: i64,
    #[ts(type = "number")]
    pub bytes: u64,
    /// A workspace outside the root, which stays where it is.
    pub workspace: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct BackupStatus {
    /// Null until the person picks one.
    pub folder: Option<String>,
    /// When the last verified backup was made.
    pub last_at: Option<i64>,
    /// There is a folder, and no backup from the last two days.
    pub overdue: bool,
    pub running: bool,
    /// Why the last try failed, or what it had to leave out.
    pub failure: Option<BackupFailure>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct BackupFailure {
    pub at: i64,
    pub message: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Backup {
    pub path: String,
    pub at: i64,
    #[ts(type = "number")]
    pub bytes: u64,
    /// Those whose data it holds.
    pub apps: Vec<AppId>,
    /// A sentence for each thing that could not be copied.
    pub problems: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RestoredRoot {
    pub backup: Backup,
    /// Where everything that was in the root is now. It can be opened with `--root`.
    pub set_aside: Option<String>,
    /// The apps whose classification is stricter than in the backup.
    pub made_stricter: Vec<AppId>,
    /// The routes that may see less than in the backup.
    pub narrowed_routes: Vec<String>,
}
