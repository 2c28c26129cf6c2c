//! An app is its owner's: workspaces, archives, the trash and backups. What takes a `Place` is for the person alone.

mod archive;
mod backup;
pub(crate) mod disk;
mod gather;
mod recover;
mod restore;
mod shelf;
mod transfer;
mod trash;
mod types;
mod workspace;

use std::sync::atomic::AtomicBool;

use parking_lot::Mutex;
use serde_json::Value;
use whittle_gate::{Call, Caller, Effect, Place, Stage};
use whittle_store::{AppId, Result};

use crate::Apps;

pub use restore::{restore_root, verify_backup};
pub use types::*;
pub use workspace::is_whittles;

/// Taken in this order, with an app's slot between the two and `whittle.db` last.
#[derive(Default)]
pub(crate) struct Locks {
    /// Held by a backup, and by whatever moves folders that it reads.
    folders: Mutex<()>,
    /// Held while a workspace is read, written or moved.
    pub workspaces: Mutex<()>,
    backing_up: AtomicBool,
    /// A failed backup that could not be written down, as on a full disk.
    unrecorded: Mutex<Option<BackupFailure>>,
}

impl Apps {
    /// Passes the gate, so that the ledger shows when data left or was deleted.
    fn on_record<T>(
        &self,
        place: Place,
        app: &AppId,
        operation: &str,
        effect: Effect,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let (caller, input) = (Caller::Person(place), &Value::Null);
        self.gate.pass(Call { caller, app, release: None, stage: Stage::Live, operation, effect, input }, |_| work())
    }
}
