//! The code library: cloned repositories, their kinds and their freshness.

mod clone;
mod folders;
mod freshness;
mod ingest;
mod scan;
mod suggest;

use std::{
    collections::HashMap,
    sync::{Arc, atomic::AtomicU32},
};

use parking_lot::Mutex;
use whittle_library::Library;
use whittle_store::{Change, Store};

pub use clone::{CloneId, CloneStage, CloneWork, CodeClone, Freshness};
pub use folders::{CloneFolder, CloneFolderId};
pub use freshness::{CloneNeed, CloneOutcome};
pub use suggest::{CloneKind, ClonePackage, KindSuggestion};
pub use whittle_repos::sync::{Loss, LostFileKind};

pub struct Clones {
    store: Arc<Store>,
    library: Arc<Library>,
    /// What is being done to a clone. Nothing else is, meanwhile.
    working: Mutex<HashMap<CloneId, CloneWork>>,
    /// How often the person has pressed Stop. Work ends once this differs from when it began.
    stops: AtomicU32,
    scanning: Mutex<()>,
}

impl Clones {
    pub fn new(store: Arc<Store>, library: Arc<Library>) -> Arc<Self> {
        Arc::new(Self { store, library, working: Mutex::default(), stops: 0.into(), scanning: Mutex::default() })
    }

    fn changed(&self) {
        self.store.changes.announce(Change::Clones);
    }
}

/// How many clones are read or fetched at a time.
const AT_ONCE: usize = 4;
