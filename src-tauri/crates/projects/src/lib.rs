//! The directories under the folders that the person picks.

mod create;
mod folders;
mod openers;
mod project;
mod refresh;

use std::sync::Arc;

pub use folders::{ProjectFolder, ProjectFolderId};
pub use openers::{Opener, OpenerChoices};
use parking_lot::Mutex;
pub use project::{Domain, Project, ProjectConnection, ProjectLink, ProjectName};
use whittle_store::{Change, Store};

pub struct Projects {
    store: Arc<Store>,
    /// Held from listing the folders to storing what was found, so that an older listing never overwrites a newer.
    scanning: Mutex<()>,
}

impl Projects {
    pub fn new(store: Arc<Store>) -> Arc<Self> {
        Arc::new(Self { store, scanning: Mutex::default() })
    }

    fn announce(&self) {
        self.store.changes.announce(Change::Projects);
    }
}
