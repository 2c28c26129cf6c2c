//! Corpora, their index, and search.

mod cite;
mod corpora;
mod defined;
mod edits;
mod entries;
mod index;
mod moved;
mod notes;
mod pass;
mod prepare;
mod query;
mod rank;
mod rules;
mod search;
mod secrets;
mod snippet;
mod stem;
pub mod symbols;
mod told;
mod toolbox;
mod types;
mod walk;
mod words;
mod worker;

use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use whittle_store::{Change, Result, Store};

pub use corpora::NewCorpus;
pub use entries::EntryFile;
pub use notes::NewNote;
pub use query::marks;
pub use secrets::{is_secret, without_secrets};
pub use symbols::{Symbol, SymbolKind};
pub use told::{ReadLibrary, SearchLibrary, Told};
pub use types::*;

use crate::{index::Index, worker::Worker};

pub struct Library {
    store: Arc<Store>,
    index: Mutex<Option<Arc<Index>>>,
    worker: Worker,
    this: Weak<Self>,
}

impl Library {
    /// Opens nothing, and starts no thread.
    pub fn new(store: Arc<Store>) -> Arc<Self> {
        Arc::new_cyclic(|this| Self { store, index: Mutex::default(), worker: Worker::default(), this: this.clone() })
    }

    fn index(&self) -> Result<Arc<Index>> {
        let mut slot = self.index.lock();
        if let Some(index) = &*slot {
            return Ok(index.clone());
        }
        let index = Index::open(&self.store.root.cache().join("library.db"), &self.records()?)?;
        Ok(slot.insert(Arc::new(index)).clone())
    }

    fn announce(&self) {
        self.store.changes.announce(Change::Library);
    }
}
