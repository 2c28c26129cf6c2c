//! Undo, releases and snapshots.

use whittle_apps::history::{Pruning, ReleaseEntry, RestorePreview, Restored, Snapshot, UndoStep, WentBack};
use whittle_gate::Stage;
use whittle_store::AppId;

use crate::table::commands;

commands! {
    HistoryCommands:

    /// Nothing, if there is nothing to undo.
    undo: Undo { app: AppId, stage: Option<Stage> } -> Option<UndoStep>;
    redo: Redo { app: AppId, stage: Option<Stage> } -> Option<UndoStep>;
    /// Newest first.
    releases: Releases { app: AppId } -> Vec<ReleaseEntry>;
    go_back: GoBack { app: AppId, number: u32 } -> WentBack;
    /// Newest first.
    snapshots: Snapshots { app: AppId } -> Vec<Snapshot>;
    restore_preview: PreviewRestore { app: AppId, snapshot: String } -> RestorePreview;
    restore: Restore { app: AppId, snapshot: String, accepted_loss: Option<String> } -> Restored;
    /// Of every app, if none is named. Without `yes` it only lists.
    prune: Prune { app: Option<AppId>, yes: bool } -> Pruning;
}
