//! Feeds, and the staged review of what they and agents bring.

use std::sync::Arc;

use whittle_store::Store;

pub struct Research {
    pub store: Arc<Store>,
}

impl Research {
    pub fn new(store: Arc<Store>) -> Arc<Self> {
        Arc::new(Self { store })
    }
}
