//! A step that is still being made while others use the database, and writes that leave no step.

use rusqlite::Connection;

use super::{Journal, image::Address};
use crate::data::Data;

pub(crate) struct OpenStep(Journal);

impl OpenStep {
    pub fn new(operation: &str, is_silent: bool) -> Self {
        Self(Journal::of(Some(operation.to_owned()), is_silent))
    }

    /// A further step of the same call.
    pub fn afresh(self) -> Self {
        Self(Journal::of(self.0.operation, self.0.is_silent))
    }
}

impl Journal {
    fn of(operation: Option<String>, is_silent: bool) -> Self {
        let mut journal = Self::default();
        (journal.operation, journal.is_silent) = (operation, is_silent);
        journal
    }
}

impl Data {
    pub fn set_step_aside(&self) -> OpenStep {
        OpenStep(std::mem::take(&mut self.journal.lock()))
    }

    pub fn resume_step(&self, step: OpenStep) {
        *self.journal.lock() = step.0;
    }

    /// For a call that nobody is watching, whose step would bury the person's own.
    pub fn without_step<T>(&self, work: impl FnOnce() -> T) -> T {
        self.resume_step(OpenStep::new("", true));
        let outcome = work();
        self.set_step_aside();
        outcome
    }

    /// In place of a step, so that the daily snapshot can tell that rows have changed.
    pub(super) fn count_silent(&self, db: &Connection, journal: &mut Journal) -> rusqlite::Result<()> {
        let mut is_change = journal.is_full() || journal.bulk.is_some();
        journal.bytes = 0;
        // Drained, as the call's next transaction is to be compared with what this one leaves.
        for (place, (_, before)) in journal.rows.drain() {
            if !is_change && let Some(address) = Address::read(&place, &self.schema) {
                is_change = address.image(db)? != before;
            }
        }
        if is_change {
            let count: i32 = db.pragma_query_value(None, "user_version", |row| row.get(0))?;
            db.pragma_update(None, "user_version", count.checked_add(1).unwrap_or(0))?;
        }
        Ok(())
    }
}
