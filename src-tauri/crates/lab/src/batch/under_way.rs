//! The batches that are under way, and how far each has come.

use std::{
    collections::HashSet,
    sync::{
        Arc, Weak,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use parking_lot::{Condvar, Mutex};
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;
use whittle_runner::DEFAULT_AT_ONCE;
use whittle_store::{Change, Code, Error, Result, Store, config::Config};

use super::{Progress, State};
use crate::{Parts, experiment::ExperimentId};

/// The least time between two tellings, since each has the window read its grid again.
const PACE: Duration = Duration::from_millis(250);
/// Each is a thread.
const MOST_AT_ONCE: u32 = 64;

#[derive(Default)]
pub(crate) struct Batches {
    /// Those under way, and each experiment's last.
    all: Mutex<Vec<Arc<Batch>>>,
    places: Mutex<Weak<Places>>,
    closing: CancellationToken,
}

/// All batches share them. They are one fewer than the queue of runs has, so that Ask never waits for the Lab.
pub(super) struct Places {
    pub count: u32,
    pub free: Semaphore,
}

pub(super) struct Batch {
    pub experiment: Option<ExperimentId>,
    /// The command line's name for it.
    pub job: Option<String>,
    pub stop: CancellationToken,
    standing: Mutex<Standing>,
    ended: Condvar,
    is_untold: AtomicBool,
}

#[derive(Clone)]
pub(super) struct Standing {
    pub progress: Progress,
    /// The keys of the runs in hand.
    pub running: HashSet<String>,
}

impl Batches {
    /// A new setting holds once no batch is under way.
    pub(super) fn places(&self, store: &Store) -> Result<Arc<Places>> {
        let at_once = Config::load(&store.root)?.runs.at_once.map_or(DEFAULT_AT_ONCE, u32::from);
        let (count, mut shared) = ((at_once - 1).clamp(1, MOST_AT_ONCE), self.places.lock());
        let places =
            shared.upgrade().unwrap_or_else(|| Arc::new(Places { count, free: Semaphore::new(count as usize) }));
        *shared = Arc::downgrade(&places);
        Ok(places)
    }

    pub(super) fn begin(
        &self,
        experiment: Option<ExperimentId>,
        job: Option<String>,
        progress: Progress,
    ) -> Result<Arc<Batch>> {
        let mut all = self.all.lock();
        let is_same = |batch: &Batch| experiment.is_some() && batch.experiment == experiment;
        if all.iter().any(|batch| is_same(batch) && batch.is_running()) {
            return Err(Error::new(Code::Conflict, "This experiment is running already. Wait for it, or stop it."));
        }
        all.retain(|batch| batch.is_running() || batch.experiment.is_some() && !is_same(batch));
        let batch = Arc::new(Batch {
            experiment,
            job,
            stop: self.closing.child_token(),
            standing: Mutex::new(Standing { progress, running: HashSet::new() }),
            ended: Condvar::new(),
            is_untold: AtomicBool::new(false),
        });
        all.push(batch.clone());
        Ok(batch)
    }

    pub(super) fn standing(&self, experiment: ExperimentId) -> Option<Standing> {
        self.all.lock().iter().find(|batch| batch.experiment == Some(experiment)).map(|batch| batch.standing())
    }

    pub(super) fn running(&self) -> Vec<Arc<Batch>> {
        self.all.lock().iter().filter(|batch| batch.is_running()).cloned().collect()
    }

    /// Waits until they have ended, and gives how many they were.
    pub(super) fn stop(&self, is_meant: impl Fn(&Batch) -> bool) -> u32 {
        let meant: Vec<_> = self.running().into_iter().filter(|batch| is_meant(batch)).collect();
        meant.iter().for_each(|batch| batch.stop.cancel());
        for batch in &meant {
            batch.ended.wait_while(&mut batch.standing.lock(), |standing| standing.progress.state == State::Running);
        }
        meant.len() as u32
    }

    pub(super) fn close(&self) {
        self.closing.cancel();
        self.stop(|_| true);
    }
}

impl Batch {
    pub fn standing(&self) -> Standing {
        self.standing.lock().clone()
    }

    fn is_running(&self) -> bool {
        self.standing.lock().progress.state == State::Running
    }

    pub fn advance(self: &Arc<Self>, parts: &Parts, change: impl FnOnce(&mut Standing)) {
        change(&mut self.standing.lock());
        if !self.is_untold.swap(true, Ordering::SeqCst) {
            let (batch, store) = (self.clone(), parts.store.clone());
            parts.runtime.spawn(async move {
                tokio::time::sleep(PACE).await;
                batch.is_untold.store(false, Ordering::SeqCst);
                batch.tell(&store);
            });
        }
    }

    pub fn end(&self, store: &Store, state: State, reason: Option<String>) {
        let mut standing = self.standing.lock();
        standing.running.clear();
        (standing.progress.state, standing.progress.reason) = (state, reason);
        drop(standing);
        self.ended.notify_all();
        self.tell(store);
    }

    pub fn tell(&self, store: &Store) {
        if let Some(ExperimentId(experiment)) = self.experiment {
            store.changes.announce(Change::Cells { experiment });
        }
        if let Some(job) = self.job.clone() {
            let Progress { done, total, .. } = self.standing.lock().progress;
            let (doing, percent) = (format!("{done} of {total} runs"), (done * 100 / total.max(1)) as u8);
            store.changes.announce(Change::Progress { job, doing, rows: 0, percent });
        }
    }
}
