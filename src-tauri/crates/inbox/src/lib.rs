//! Commitments, and captures that wait to be filed.

use std::sync::Arc;

use whittle_store::Store;

pub struct Inbox {
    pub store: Arc<Store>,
}

impl Inbox {
    pub fn new(store: Arc<Store>) -> Arc<Self> {
        Arc::new(Self { store })
    }
}
