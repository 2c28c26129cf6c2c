//! An `external`'s hold on its live app, which it gives up whenever it waits.

use std::{ops::Deref, sync::Arc};

use parking_lot::MutexGuard;
use whittle_store::{AppId, Change, Code, Error, Result};

use crate::{Apps, data::OpenStep, running::Running};

/// Where a call's code runs.
pub(crate) enum Ground<'a> {
    /// The caller has the app to itself throughout.
    Fixed(&'a Running),
    Live(Box<Stay<'a>>),
}

impl Deref for Ground<'_> {
    type Target = Running;

    fn deref(&self) -> &Running {
        match self {
            Self::Fixed(running) => running,
            Self::Live(stay) => stay.running.as_ref().expect("a call ends when it loses its app"),
        }
    }
}

impl Ground<'_> {
    /// No transaction may be open. After an error the app is gone, and the call must end.
    pub fn wait<T>(&mut self, work: impl FnOnce() -> T) -> Result<T> {
        let outcome = match self {
            Self::Fixed(_) => work(),
            Self::Live(stay) => stay.wait(work)?,
        };
        self.begin_call();
        Ok(outcome)
    }
}

pub(crate) struct Stay<'a> {
    apps: &'a Apps,
    app: &'a AppId,
    held: MutexGuard<'a, Option<Running>>,
    /// Out of its slot, so that a panic closes the database and with it any open transaction.
    running: Option<Running>,
    /// The data's version when the app was last taken or given up.
    version: u64,
}

impl<'a> Stay<'a> {
    pub(super) fn new(
        apps: &'a Apps,
        app: &'a AppId,
        held: MutexGuard<'a, Option<Running>>,
        running: Running,
        step: OpenStep,
    ) -> Self {
        running.data.resume_step(step);
        Self { apps, app, held, version: running.data.version(), running: Some(running) }
    }

    fn wait<T>(&mut self, work: impl FnOnce() -> T) -> Result<T> {
        let release = self.running.as_ref().ok_or_else(overtaken)?.release.clone();
        let step = self.give_up().ok_or_else(overtaken)?;
        let outcome = MutexGuard::unlocked_fair(&mut self.held, work);
        self.apps.still_on_disk(self.app).map_err(|error| if self.held.is_some() { error } else { overtaken() })?;
        // An activation or a restore loads the release anew, even if it is the same one.
        let running = self.held.take_if(|running| Arc::ptr_eq(&running.release, &release)).ok_or_else(overtaken)?;
        // One step cannot lie on both sides of somebody else's.
        running.data.resume_step(if running.data.version() == self.version { step } else { step.afresh() });
        (self.version, self.running) = (running.data.version(), Some(running));
        Ok(outcome)
    }

    fn give_up(&mut self) -> Option<OpenStep> {
        let data = &self.held.insert(self.running.take()?).data;
        if std::mem::replace(&mut self.version, data.version()) != self.version {
            self.apps.store.changes.announce(Change::AppData { app: self.app.clone() });
        }
        Some(data.set_step_aside())
    }
}

impl Drop for Stay<'_> {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.give_up();
        }
    }
}

fn overtaken() -> Error {
    let message = "The app was changed, restored or removed while the operation waited, so it stopped. Run it again.";
    Error::new(Code::Conflict, message)
}
