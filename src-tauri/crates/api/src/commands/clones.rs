//! The code library, and ingesting it.

use std::path::PathBuf;

use whittle_clones::{CloneFolder, CloneFolderId, CloneId, CloneKind, CloneOutcome, CodeClone, Loss};
use whittle_library::{CategoryCounts, EntryCategory};
use whittle_store::Classification;

use crate::table::commands;

commands! {
    CloneCommands:

    /// As they were last read.
    clones: ListClones {} -> Vec<CodeClone>;
    /// Reads the folders and every clone again, with no network. Answers once it has.
    clones_scan: ScanClones {} -> ();
    /// Reads only this one again.
    clone_read: ReadClone { clone: CloneId } -> CodeClone;
    clone_folders: ListCloneFolders {} -> Vec<CloneFolder>;
    clone_folder_add: AddCloneFolder { path: Option<PathBuf> } -> Option<CloneFolder>;
    clone_folder_remove: RemoveCloneFolder { folder: CloneFolderId } -> ();

    /// With no `kind`, each keeps the one suggested. Neither this nor `clone_choose` indexes anything.
    clones_confirm: ConfirmClones { clones: Vec<CloneId>, kind: Option<CloneKind> } -> ();
    clone_choose: ChooseForClone { clone: CloneId, categories: Option<Vec<EntryCategory>>, classification: Option<Classification> } -> ();
    clone_count: CountClone { clone: CloneId, categories: Vec<EntryCategory> } -> CategoryCounts;
    /// With `wait`, it answers only once they are indexed.
    clones_accept: AcceptClones { clones: Vec<CloneId>, wait: bool } -> ();
    clones_withdraw: WithdrawClones { clones: Vec<CloneId> } -> ();

    clones_check: CheckClones { clones: Vec<CloneId> } -> Vec<CloneOutcome>;
    clones_update: UpdateClones { clones: Vec<CloneId> } -> Vec<CloneOutcome>;
    clones_stop: StopClones {} -> ();
    clone_loss: GetCloneLoss { clone: CloneId } -> Loss;
    /// `seen` is that of the loss that the person was shown.
    clone_reset: ResetClone { clone: CloneId, seen: String } -> Loss;
    clone_ignore: IgnoreClone { clone: CloneId } -> ();
}
