//! The directories under the folders that the person picks.

use std::sync::Arc;

use whittle_store::Store;

pub struct Projects {
    pub store: Arc<Store>,
}

impl Projects {
    pub fn new(store: Arc<Store>) -> Arc<Self> {
        Arc::new(Self { store })
    }
}
