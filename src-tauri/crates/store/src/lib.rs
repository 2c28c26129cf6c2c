//! What every feature stands on: the data root, `whittle.db`, config, the keychain, change events and the clock.

mod cadence;
mod changes;
mod classification;
mod clock;
pub mod config;
mod crash;
mod db;
mod error;
pub mod files;
mod ids;
pub mod keychain;
mod root;
mod side_by_side;
mod variant;

use std::sync::Arc;

pub use cadence::{Cadence, Days};
pub use changes::{Change, Changes};
pub use classification::Classification;
pub use clock::Clock;
pub use crash::crash_point;
pub use db::{Db, like_containing};
pub use error::{Code, Error, Result};
pub use ids::{AppId, ProjectId, ReleaseId, RunId, content_hash};
pub use root::Root;
pub use side_by_side::{busy_threads, side_by_side};
pub use variant::word_for;

/// An open data root. Holding one is holding the root's lock, so there is one per host.
pub struct Store {
    pub root: Root,
    pub db: Db,
    pub clock: Clock,
    pub changes: Changes,
    _lock: std::fs::File,
}

impl Store {
    /// Fails with [`Code::Busy`] while another host owns the root.
    pub fn open(root: Root, clock: Clock) -> Result<Arc<Self>> {
        let lock = root.lock()?;
        let db = Db::open(&root.database())?;
        Ok(Arc::new(Self { root, db, clock, changes: Changes::default(), _lock: lock }))
    }
}
