//! A step that is still being made while others use the database, and writes that leave no step.

use super::Journal;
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
}
