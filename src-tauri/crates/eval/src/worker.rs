//! One evaluation under way: its trials one after another, with the results saved before and after each stage.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc::{Receiver, Sender},
    },
    time::Instant,
};

use parking_lot::Mutex;
use whittle_engineer::Engineer;
use whittle_gate::{Channel, EventKind, NewRun, RunKind, Status};
use whittle_lessons::Lessons;
use whittle_runner::Waste;
use whittle_store::{Change, Code, Error, Result, RunId};

use crate::{
    Evaluations, Outcome, StageResult, Wasted, order,
    person::{PLACE, Person},
    scratch::Scratch,
    types::{Evaluation, stage_name, unchecked},
};

/// After this many trials in a row were cut short, the route is taken to be down.
const MOST_CUT_SHORT: u32 = 2;

/// What others can see of a worker, and how they stop it.
pub(crate) struct Handle {
    stopped: AtomicBool,
    wake: Sender<()>,
    pub run: Mutex<Option<RunId>>,
    pub doing: Mutex<String>,
}

impl Handle {
    pub fn new(wake: Sender<()>) -> Self {
        Self { stopped: AtomicBool::new(false), wake, run: Mutex::default(), doing: Mutex::default() }
    }

    pub fn stop(&self) {
        self.stopped.store(true, Ordering::SeqCst);
        _ = self.wake.send(());
    }

    pub fn is_stopped(&self) -> bool {
        self.stopped.load(Ordering::SeqCst)
    }
}

pub(crate) struct Worker<'a> {
    pub all: &'a Evaluations,
    pub evaluation: Evaluation,
    pub handle: Arc<Handle>,
    pub woken: Receiver<()>,
}

impl Worker<'_> {
    pub fn work(mut self) -> Result<()> {
        let mut cut_short = 0;
        for trial in 0..self.evaluation.trials.len() {
            if self.handle.is_stopped() || cut_short == MOST_CUT_SHORT {
                break;
            }
            if !self.is_lacking(trial) {
                continue;
            }
            if self.evaluation.recheck_of.is_some() {
                self.recheck(trial)?;
                continue;
            }
            if let Err(error) = self.play(trial) {
                let stages = &mut self.evaluation.trials[trial].stages;
                if let Some(result) = stages.iter_mut().find(|result| !result.is_measured()) {
                    (result.outcome, result.why) = (Outcome::NotRun, Some(error.message));
                }
                self.save()?;
            }
            cut_short = if self.is_lacking(trial) { cut_short + 1 } else { 0 };
        }
        Ok(())
    }

    pub fn say(&self, doing: String) {
        if std::mem::replace(&mut *self.handle.doing.lock(), doing.clone()) != doing {
            self.all.parts.store.changes.announce(Change::Evaluations);
        }
    }

    fn is_lacking(&self, trial: usize) -> bool {
        self.evaluation.is_lacking(&self.evaluation.trials[trial])
    }

    fn save(&self) -> Result<()> {
        self.all.save(&self.evaluation)
    }

    fn scratch(&self, trial: usize) -> Result<Scratch> {
        let case = order::case(self.evaluation.trials[trial].case)?;
        Scratch::new(&self.all.parts, case, self.all.shelf.trial(&self.evaluation, trial))
    }

    fn recheck(&mut self, at: usize) -> Result<()> {
        self.say(format!("Checking {} again.", self.evaluation.trials[at].name));
        let mut scratch = self.scratch(at)?;
        let trial = &mut self.evaluation.trials[at];
        let (live, mut replayed) = (trial.stages.iter_mut().take_while(|it| it.outcome == Outcome::Live), Ok(()));
        for ((stage, result), app) in live.enumerate().zip(trial.app.iter().cycle()) {
            replayed = replayed.and_then(|()| scratch.replay(stage, app));
            match &replayed {
                Ok(()) => scratch.judge(stage, app, result),
                Err(error) => result.checks = unchecked(scratch.case, stage, &error.message),
            }
        }
        trial.unchecked = false;
        self.save()
    }

    /// An error is none of the model's doing, and leaves the stage not run.
    fn play(&mut self, trial: usize) -> Result<()> {
        let mut scratch = self.scratch(trial)?;
        let (lessons, are_on) = (Lessons(scratch.store.clone()), self.evaluation.trials[trial].condition.lessons);
        lessons.turn(PLACE, are_on)?;
        if are_on {
            self.evaluation.trials[trial].lessons = Lessons(self.all.parts.store.clone()).copy_to(&lessons)? as u32;
        }
        let wake = self.handle.wake.clone();
        scratch.store.changes.listen(move |change| {
            !matches!(change, Change::Build { .. } | Change::Draft { .. }) || wake.send(()).is_ok()
        });
        for stage in 0..self.evaluation.trials[trial].stages.len() {
            let played = &self.evaluation.trials[trial];
            if let (Outcome::Live, Some(app)) = (played.stages[stage].outcome, &played.app) {
                scratch.replay(stage, app)?;
                scratch.judge(stage, app, &mut StageResult::default());
                continue;
            }
            let result = self.stage(&mut scratch, trial, stage)?;
            let (outcome, played) = (result.outcome, &mut self.evaluation.trials[trial]);
            (played.stages[stage], played.app) = (result, scratch.app.clone());
            if outcome == Outcome::Failed {
                played.stages[stage + 1..].iter_mut().for_each(|later| later.outcome = Outcome::NotReached);
            }
            self.save()?;
            if outcome != Outcome::Live || self.handle.is_stopped() {
                break;
            }
        }
        Ok(())
    }

    fn stage(&mut self, scratch: &mut Scratch, trial: usize, stage: usize) -> Result<StageResult> {
        let (parts, Evaluation { id, model, classification, confirmation, .. }) = (&self.all.parts, &self.evaluation);
        let cleared = parts.models.resume(Some(model), *classification, confirmation.as_ref(), false)?;
        let subject = format!("{}, {}", scratch.case.name, stage_name(stage));
        let run = parts.gate.ledger.begin(&NewRun {
            kind: if scratch.app.is_some() { RunKind::Change } else { RunKind::Build },
            title: format!("Evaluation {id}: {subject}"),
            channel: Channel::Ai,
            app: None,
            classification: Some(*classification),
            route: Some(model.route().into()),
            model: Some(model.model().into()),
        })?;
        *self.handle.run.lock() = Some(run);
        let condition = self.evaluation.trials[trial].condition;
        let stored = &mut self.evaluation.trials[trial].stages[stage];
        let restarts = stored.restarts + u32::from(stored.cost.calls > 0);
        let unplayed = StageResult::unplayed(scratch.case, stage);
        *stored = StageResult { outcome: Outcome::Running, run: Some(run), restarts, ..unplayed };
        let (mut result, started) = (stored.clone(), Instant::now());

        let runs = parts.runs.apart(scratch.gate.clone(), run);
        let earlier = scratch.gate.ledger.recent(1).map(|runs| runs.first().map_or(0, |run| run.id.0));
        let played = self.save().and_then(|()| {
            let Scratch { store, gate, apps, .. } = &*scratch;
            let (models, runtime) = (parts.models.clone(), parts.runtime.clone());
            let engineer = Engineer::open(store.clone(), gate.clone(), apps.clone(), models, runs.clone(), runtime)?;
            let person = Person { worker: self, engineer: &engineer, cleared: &cleared, condition, subject: &subject };
            let played = person.play(scratch, stage, &mut result);
            engineer.shutdown();
            played
        });
        result.milliseconds = started.elapsed().as_millis().try_into().unwrap_or(u32::MAX);
        *self.handle.run.lock() = None;
        parts.gate.ledger.end(run, played.as_ref().err())?;
        result.cost = parts.costs.of_run(run)?;
        tally(scratch, earlier?, &mut result)?;

        result.why = played.as_ref().err().map(|error| error.message.clone());
        result.outcome = match &played {
            Ok(()) => Outcome::Live,
            Err(error) if runs.went_unanswered() || is_outside(error) => Outcome::NotRun,
            Err(_) => Outcome::Failed,
        };
        let Some(app) = scratch.app.clone() else { return Ok(result) };
        if result.outcome == Outcome::Live {
            scratch.folder.keep(stage, &app, &scratch.apps.live_source(&app)?)?;
            self.say(format!("{subject}: Running the hidden checks."));
            scratch.judge(stage, &app, &mut result);
        } else if let Ok(draft) = scratch.apps.draft(&app) {
            scratch.folder.keep(stage, &app, &draft)?;
        }
        Ok(result)
    }
}

/// Stop, a budget, the policy or this machine. A fault in Whittle is not among them, so no resume can hide one.
fn is_outside(error: &Error) -> bool {
    use Code::*;
    matches!(error.code, Cancelled | Held | Key | Config | Unconfirmed | Unavailable | Storage)
}

/// Reads the stage's model calls, which are those after the run `earlier`, from the scratch root's ledger.
fn tally(scratch: &Scratch, earlier: u32, result: &mut StageResult) -> Result<()> {
    let (ledger, mut wasted) = (&scratch.gate.ledger, Vec::new());
    for run in ledger.recent(u32::MAX)?.iter().filter(|run| run.id.0 > earlier && run.model.is_some()) {
        for call in ledger.events(run.id)?.iter().filter(|event| event.kind == EventKind::Model) {
            let is_uncounted = call.status == Status::Succeeded && call.detail["usage"]["inputTokens"] == 0;
            result.usage_missing |= is_uncounted || call.detail["cut"] == true;
            wasted.extend(Waste::of(call).map(|cause| Wasted { cause: cause.to_string(), calls: 1 }));
        }
    }
    result.wasted = Wasted::tally(wasted);
    Ok(())
}
