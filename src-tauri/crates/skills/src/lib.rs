//! The `SKILL.md` files of the person and of their projects.

use std::sync::Arc;

use whittle_store::Store;

pub struct Skills {
    pub store: Arc<Store>,
}

impl Skills {
    pub fn new(store: Arc<Store>) -> Arc<Self> {
        Arc::new(Self { store })
    }
}
