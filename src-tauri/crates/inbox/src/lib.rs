//! Commitments, and captures that wait to be filed. No model, bot or MCP client is given either.

mod agenda;
mod calendar;
mod captures;
mod commitments;
mod due;
mod triage;
mod words;

use std::sync::Arc;

use parking_lot::Mutex;
use rusqlite::Connection;
use whittle_locale::Region;
use whittle_store::{Change, Code, Error, ProjectId, Result, Store};

pub use agenda::{CommitmentList, CommitmentsShown, InboxCounts, Week};
pub use calendar::{Due, DueState};
pub use captures::{Capture, CaptureEdit, CaptureId, CaptureList, CaptureSource, NewCapture};
pub use commitments::{Commitment, CommitmentEdit, CommitmentId, CommitmentReading, ProjectChoice, TypedCommitment};
pub use triage::Filed;
pub use words::{LONGEST_CAPTURE, titled};

use crate::calendar::Calendar;

pub struct Inbox {
    store: Arc<Store>,
    region: Box<dyn Fn() -> Region + Send + Sync>,
    filing: Mutex<()>,
}

impl Inbox {
    /// `region` gives the person's locale, which decides what `3/4` means and where a week ends.
    pub fn new(store: Arc<Store>, region: impl Fn() -> Region + Send + Sync + 'static) -> Arc<Self> {
        Arc::new(Self { store, region: Box::new(region), filing: Mutex::default() })
    }

    fn calendar(&self) -> Calendar {
        Calendar { today: self.store.clock.local().date(), region: (self.region)() }
    }

    /// One transaction, and the news of it.
    fn write<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let mut db = self.store.db.lock();
        let transaction = db.transaction()?;
        let done = work(&transaction)?;
        transaction.commit()?;
        drop(db);
        self.store.changes.announce(Change::Inbox);
        Ok(done)
    }
}

fn known_project(db: &Connection, project: Option<ProjectId>) -> Result<Option<ProjectId>> {
    match project {
        Some(id) if !db.prepare_cached("select 1 from projects where id = ?")?.exists([id])? => {
            Err(Error::new(Code::NotFound, format!("There is no project {}. Choose another.", id.0))
                .on_field("project"))
        }
        _ => Ok(project),
    }
}
