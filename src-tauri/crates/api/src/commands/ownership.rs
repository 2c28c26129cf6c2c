//! Workspaces, archives, the trash and backups.

use std::path::PathBuf;

use whittle_apps::{
    App, Installed,
    ownership::{ArchiveReview, Backup, BackupStatus, ExportedApp, Trashed, Workspace},
};
use whittle_store::{AppId, ReleaseId};

use crate::table::commands;

commands! {
    OwnershipCommands:

    workspace: GetWorkspace { app: AppId } -> Workspace;
    workspace_move: WorkspaceMove { app: AppId, folder: Option<PathBuf> } -> Option<Workspace>;
    workspace_locate: WorkspaceLocate { app: AppId, folder: Option<PathBuf> } -> Option<Workspace>;
    /// Starts a missing workspace again, from the live release.
    workspace_recreate: WorkspaceRecreate { app: AppId } -> Workspace;
    /// Opens it in the file manager.
    workspace_show: WorkspaceShow { app: AppId } -> ();
    app_export: AppExport { app: AppId, with_data: bool, file: Option<PathBuf> } -> Option<ExportedApp>;
    archive_inspect: ArchiveInspect { file: Option<PathBuf> } -> Option<ArchiveReview>;
    /// The window imports the file that it last inspected. With no `id`, a free one is chosen.
    app_import: AppImport { file: Option<PathBuf>, id: Option<AppId>, reviewed: ReleaseId } -> Installed;
    /// Moves it to the trash.
    app_remove: AppRemove { app: AppId } -> Trashed;
    trash: Trash {} -> Vec<Trashed>;
    trash_restore: TrashRestore { number: u32 } -> App;
    trash_delete: TrashDelete { number: u32 } -> ();

    /// Does not touch the backup folder.
    backup_status: GetBackupStatus {} -> BackupStatus;
    /// Newest first.
    backups: Backups {} -> Vec<Backup>;
    /// A backup follows in the background, if one is due. `off` turns backups off.
    backup_folder_set: BackupFolderSet { folder: Option<PathBuf>, off: Option<bool> } -> Option<BackupStatus>;
    backup_now: BackupNow {} -> Backup;
    /// Verifies a backup, and then Whittle closes, restores it and opens again. `at` is that of one of `backups`.
    /// With none, the person picks a folder and confirms.
    root_restore: RootRestore { at: Option<i64> } -> Option<Backup>;
}
