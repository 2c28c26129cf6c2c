//! Long work that tells how far it has come, and can be stopped.

use std::{
    cell::Cell,
    collections::VecDeque,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use whittle_store::{Change, Code, Error, Result};

use crate::Apps;

const PACE: Duration = Duration::from_millis(100);
const MAX_STOPPED: usize = 64;

/// The jobs that were last told to stop. One may be told before it has begun.
#[derive(Default)]
pub(crate) struct Stopped(Mutex<VecDeque<String>>);

pub struct Job<'a> {
    apps: &'a Apps,
    id: Option<&'a str>,
    told: Cell<Instant>,
    /// Of the present stage.
    pub rows: Cell<u64>,
}

impl Apps {
    pub fn stop_job(&self, job: String) {
        let mut stopped = self.sheets.stopped.0.lock();
        stopped.truncate(MAX_STOPPED);
        stopped.push_front(job);
    }
}

impl<'a> Job<'a> {
    pub fn new(apps: &'a Apps, id: Option<&'a str>) -> Self {
        Self { apps, id, told: Cell::new(Instant::now()), rows: Cell::new(0) }
    }

    /// Starts a stage. The result takes the fraction that is done, and says whether to go on.
    pub fn stage(&self, doing: &'static str) -> impl FnMut(f32) -> bool {
        self.rows.set(0);
        move |done| {
            if let Some(job) = self.id.filter(|_| self.told.get().elapsed() >= PACE) {
                self.told.set(Instant::now());
                let (job, doing, rows, percent) = (job.into(), doing.into(), self.rows.get(), (done * 100.0) as u8);
                self.apps.store.changes.announce(Change::Progress { job, doing, rows, percent });
            }
            self.go_on().is_ok()
        }
    }

    pub fn count_row(&self) {
        self.rows.set(self.rows.get() + 1);
    }

    pub fn go_on(&self) -> Result<()> {
        match self.id {
            Some(id) if self.apps.sheets.stopped.0.lock().iter().any(|stopped| stopped == id) => {
                Err(Error::new(Code::Cancelled, "It was stopped, and nothing was saved."))
            }
            _ => Ok(()),
        }
    }
}
