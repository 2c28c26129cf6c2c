//! A rewritten table is durable once it is in the log. Copying it from there into the file takes as long again, and
//! need hold up nobody.

use std::thread::JoinHandle;

use super::{Data, guard::Author};

/// Dropping it waits for the work, so that a closed database has no connection left.
pub(super) struct Checkpoint(Option<JoinHandle<()>>);

impl Data {
    /// Here and now, for a file that is about to be moved without its log.
    pub fn fold_log(&self) -> whittle_store::Result<()> {
        self.without_size_limit(|db| db.execute_batch("pragma wal_checkpoint(truncate)"))
    }

    /// `spare` is another connection to this database.
    pub fn checkpoint_behind(&mut self, spare: Self) {
        let work = move || {
            if let Err(error) = spare.acting_as(Author::Host, |db| db.execute_batch("pragma wal_checkpoint(passive)")) {
                tracing::warn!(%error, "could not fold the log into the database");
            }
        };
        self.checkpoint = Some(Checkpoint(Some(std::thread::spawn(work))));
    }
}

impl Drop for Checkpoint {
    fn drop(&mut self) {
        self.0.take().map(JoinHandle::join);
    }
}
