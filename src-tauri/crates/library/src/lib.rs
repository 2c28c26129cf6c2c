//! Corpora, their index, and search.

use std::sync::Arc;

use whittle_store::Store;

pub struct Library {
    pub store: Arc<Store>,
}

impl Library {
    pub fn new(store: Arc<Store>) -> Arc<Self> {
        Arc::new(Self { store })
    }
}
