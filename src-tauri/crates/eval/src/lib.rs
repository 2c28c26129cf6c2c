//! Measures a model on the suite. Each command returns at once, and the work announces `Change::Evaluations`.

mod order;
mod person;
mod report;
mod scratch;
mod shelf;
mod summary;
mod types;
mod worker;

use std::{
    collections::HashMap,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Arc, mpsc},
    thread,
};

use parking_lot::{Condvar, Mutex, MutexGuard};
use whittle_apps::Source;
use whittle_runner::Parts;
use whittle_store::{Change, Code, Error, Result, RunId};

pub use report::{CaseListing, Line, Listing, Progress, Report, cases};
pub use summary::{Figure, Grade, Summary};
pub use types::{Condition, Estimate, NewEvaluation, Outcome, StageResult, Wasted};
pub use whittle_suite::Verdict;

use crate::{
    shelf::Shelf,
    types::{Evaluation, unchecked},
    worker::{Handle, Worker},
};

/// Each holds a scratch root and a sandbox, and none waits in the queue of runs.
const MOST_AT_ONCE: usize = 32;

type Working = HashMap<u32, Arc<Handle>>;

pub struct Evaluations {
    /// The person's own, which the model's calls go through.
    parts: Parts,
    shelf: Shelf,
    working: Mutex<Working>,
    rested: Condvar,
}

impl Evaluations {
    /// Touches no file. One that the last host left in flight never restarts by itself.
    pub fn new(parts: Parts) -> Arc<Self> {
        let shelf = Shelf(parts.store.root.path().join("evaluations"));
        Arc::new(Self { parts, shelf, working: Mutex::default(), rested: Condvar::new() })
    }

    pub fn estimate(&self, new: &NewEvaluation) -> Result<Estimate> {
        Ok(Estimate {
            command: order::command(new, &self.parts.store.root),
            ..order::estimate(&order::trials(new, 1)?)
        })
    }

    /// Fails before anything is stored or sent if the routing policy does not allow the model.
    pub fn start(self: &Arc<Self>, new: &NewEvaluation) -> Result<u32> {
        let cleared = self.parts.models.clear(new.model.as_ref(), new.classification, new.confirmed)?;
        let working = self.working.lock();
        let id = self.shelf.next_id();
        let evaluation = Evaluation {
            id,
            model: cleared.model().clone(),
            classification: new.classification,
            confirmation: cleared.confirmation().cloned(),
            started_at: self.parts.store.clock.now_ms(),
            recheck_of: None,
            trials: order::trials(new, id)?,
        };
        self.launch(working, evaluation).map(|()| id)
    }

    /// Plays only the stages that were not run. If it is running or finished, there is nothing to do.
    pub fn resume(self: &Arc<Self>, id: u32, confirmed: bool) -> Result<()> {
        let working = self.working.lock();
        let mut evaluation = self.load(&working, id)?;
        let lacking: Vec<_> = evaluation.trials.iter().filter(|trial| evaluation.is_lacking(trial)).collect();
        if working.contains_key(&id) || lacking.is_empty() {
            return Ok(());
        }
        if lacking.iter().any(|trial| trial.stages[0].outcome == Outcome::Live) {
            self.needs_files(id)?;
        }
        if evaluation.recheck_of.is_none() {
            let Evaluation { model, classification, confirmation, .. } = &evaluation;
            let cleared = self.parts.models.resume(Some(model), *classification, confirmation.as_ref(), confirmed)?;
            evaluation.confirmation = cleared.confirmation().cloned();
        }
        self.launch(working, evaluation)
    }

    /// Starts a new evaluation that runs today's checks on the sources that `id` kept, with no model.
    pub fn recheck(self: &Arc<Self>, id: u32) -> Result<u32> {
        let working = self.working.lock();
        let before = self.load(&working, id)?;
        at_rest(&working, id)?;
        self.needs_files(id)?;
        let (new, started_at) = (self.shelf.next_id(), self.parts.store.clock.now_ms());
        let mut again =
            Evaluation { id: new, started_at, recheck_of: before.recheck_of.or(Some(id)), ..before.clone() };
        for at in 0..again.trials.len() {
            let (from, to) = (self.shelf.trial(&before, at), self.shelf.trial(&again, at));
            let trial = &mut again.trials[at];
            let Some(app) = &trial.app else { continue };
            for (stage, result) in trial.stages.iter_mut().enumerate() {
                if result.outcome == Outcome::Live {
                    to.keep(stage, app, &Source::read(&from.source(stage, app))?)?;
                    result.checks = unchecked(order::case(trial.case)?, stage, "It has not been checked again yet.");
                    (result.rows, trial.unchecked) = (None, true);
                }
            }
        }
        self.launch(working, again).map(|()| new)
    }

    /// Returns once what was done so far is saved.
    pub fn stop(&self, id: u32) -> Result<()> {
        let mut working = self.working.lock();
        let Some(handle) = working.get(&id).cloned() else { return self.shelf.load(id).map(drop) };
        handle.stop();
        self.rested.wait_while(&mut working, |working| working.get(&id).is_some_and(|now| Arc::ptr_eq(now, &handle)));
        Ok(())
    }

    /// Stops the evaluation that `run` is a stage of. False if there is none.
    pub fn stop_run(&self, run: RunId) -> bool {
        self.working.lock().values().find(|handle| *handle.run.lock() == Some(run)).map(|it| it.stop()).is_some()
    }

    pub fn remove(&self, id: u32, results_too: bool) -> Result<()> {
        let working = self.working.lock();
        at_rest(&working, id)?;
        self.shelf.remove(id, results_too)?;
        self.parts.store.changes.announce(Change::Evaluations);
        Ok(())
    }

    /// Newest first. One whose results cannot be read is left out.
    pub fn list(&self) -> Vec<Listing> {
        let working = self.working.lock();
        let all = self.shelf.ids().into_iter().rev().filter_map(|id| self.load(&working, id).ok());
        all.map(|evaluation| Listing::of(&evaluation, &self.shelf, doing(&working, evaluation.id))).collect()
    }

    /// Joins them in one table. With none named, it is of the newest.
    pub fn report(&self, ids: &[u32]) -> Result<Report> {
        let working = self.working.lock();
        let mut ids = if ids.is_empty() { Vec::from_iter(self.shelf.ids().pop()) } else { ids.to_vec() };
        ids.sort_unstable();
        ids.dedup();
        if ids.is_empty() {
            return Err(Error::new(Code::NotFound, "There is no evaluation yet. Start one with `whittle eval`."));
        }
        let all = ids.iter().map(|&id| Ok((self.load(&working, id)?, doing(&working, id))));
        Ok(Report::of(all.collect::<Result<_>>()?, &self.shelf))
    }

    pub fn running(&self) -> usize {
        self.working.lock().len()
    }

    /// Stops all work and waits for it to be saved. Call it before the runtime ends.
    pub fn shutdown(&self) {
        let mut working = self.working.lock();
        while !working.is_empty() {
            working.values().for_each(|handle| handle.stop());
            self.rested.wait(&mut working);
        }
    }

    /// A stage that is marked as running with nobody at work was cut short by a crash.
    fn load(&self, working: &Working, id: u32) -> Result<Evaluation> {
        let mut evaluation = self.shelf.load(id)?;
        for result in evaluation.trials.iter_mut().flat_map(|trial| &mut trial.stages) {
            let (Outcome::Running, Some(run)) = (result.outcome, result.run) else { continue };
            result.cost = self.parts.costs.of_run(run)?;
            if !working.contains_key(&id) {
                (result.outcome, result.why) = (Outcome::NotRun, Some("Whittle stopped before this finished.".into()));
            }
        }
        Ok(evaluation)
    }

    fn save(&self, evaluation: &Evaluation) -> Result<()> {
        self.shelf.save(evaluation)?;
        self.parts.store.changes.announce(Change::Evaluations);
        Ok(())
    }

    fn needs_files(&self, id: u32) -> Result<()> {
        let gone = || Error::new(Code::NotFound, format!("Evaluation {id} has no kept sources. Start a new one."));
        self.shelf.files(id).exists().then_some(()).ok_or_else(gone)
    }

    fn launch(self: &Arc<Self>, mut working: MutexGuard<'_, Working>, evaluation: Evaluation) -> Result<()> {
        if working.len() >= MOST_AT_ONCE {
            let message = format!("{MOST_AT_ONCE} evaluations are running, which is the most. Wait, or stop one.");
            return Err(Error::new(Code::Limit, message));
        }
        let (id, (wake, woken), all) = (evaluation.id, mpsc::channel(), self.clone());
        self.shelf.prune(|other| other == id || working.contains_key(&other))?;
        self.save(&evaluation)?;
        let handle = Arc::new(Handle::new(wake));
        working.insert(id, handle.clone());
        thread::spawn(move || {
            let worker = Worker { all: &all, evaluation, handle, woken };
            if let Ok(Err(error)) = catch_unwind(AssertUnwindSafe(|| worker.work())) {
                tracing::error!(%error, "an evaluation could not go on");
            }
            all.working.lock().remove(&id);
            all.rested.notify_all();
            all.parts.store.changes.announce(Change::Evaluations);
        });
        Ok(())
    }
}

fn doing(working: &Working, id: u32) -> Option<String> {
    working.get(&id).map(|handle| handle.doing.lock().clone())
}

fn at_rest(working: &Working, id: u32) -> Result<()> {
    let running = format!("Evaluation {id} is running. Wait for it, or run `whittle eval stop {id}`.");
    if working.contains_key(&id) { Err(Error::new(Code::Conflict, running)) } else { Ok(()) }
}
