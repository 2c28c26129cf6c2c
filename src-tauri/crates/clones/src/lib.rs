//! The code library: cloned repositories, their kinds and their freshness.

mod clone;
mod folders;
mod freshness;
mod ingest;
mod scan;
mod suggest;

use std::{
    collections::HashMap,
    sync::{
        Arc,
        atomic::{AtomicU32, AtomicUsize, Ordering},
    },
    thread,
};

use parking_lot::Mutex;
use whittle_library::Library;
use whittle_store::{Change, Result, Store};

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

/// Does `work` on a few at a time, and gives the results in order.
fn each<T: Sync, R: Send>(all: &[T], work: impl Fn(&T) -> Result<R> + Sync) -> Result<Vec<R>> {
    const AT_ONCE: usize = 4;
    let (next, results) = (AtomicUsize::new(0), Mutex::new(Vec::new()));
    thread::scope(|scope| {
        for _ in 0..AT_ONCE.min(all.len()) {
            scope.spawn(|| {
                while let at = next.fetch_add(1, Ordering::Relaxed)
                    && let Some(one) = all.get(at)
                {
                    let result = work(one);
                    results.lock().push((at, result));
                }
            });
        }
    });
    let mut results = results.into_inner();
    results.sort_by_key(|(at, _)| *at);
    results.into_iter().map(|(_, result)| result).collect()
}
