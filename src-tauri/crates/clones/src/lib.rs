//! The code library: cloned repositories, their kinds and their freshness.

use std::sync::Arc;

use whittle_store::Store;

pub struct Clones {
    pub store: Arc<Store>,
}

impl Clones {
    pub fn new(store: Arc<Store>) -> Arc<Self> {
        Arc::new(Self { store })
    }
}
