//! Starting, resuming and stopping a run. Each has a thread of its own, and a workflow has one run at a time.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Arc, mpsc},
    thread::{self, JoinHandle},
    time::Duration,
};

use parking_lot::{Condvar, Mutex};
use serde_json::Value;
use whittle_gate::{Channel, Effect, NewRun, Place, RunKind, StandingAnswer};
use whittle_store::{Change, Code, Error, Result, RunId};

use crate::{
    Arguments, Definition, StepRun, StepState, WorkflowId, Workflows, reach::Reach, record::Record, steps::Runner,
    validate,
};

/// How long a step under way gets to finish when the host ends.
const GRACE: Duration = Duration::from_secs(5);

/// A call that was only about to begin misses a Stop, so that is repeated this often until the run ends.
const STOP_AGAIN: Duration = Duration::from_millis(50);

/// The runs under way.
#[derive(Default)]
pub(crate) struct Active {
    runs: Mutex<Vec<(WorkflowId, RunId, Arc<Halt>)>>,
    ended: Condvar,
}

/// Raised by Stop.
#[derive(Default)]
pub(crate) struct Halt {
    raised: Mutex<bool>,
    changed: Condvar,
    /// Whether the person started the run, and not a schedule.
    is_by_hand: bool,
}

impl Halt {
    fn raise(&self) {
        *self.raised.lock() = true;
        self.changed.notify_all();
    }

    /// Whether it is raised, by the end of the pause.
    pub fn within(&self, pause: Duration) -> bool {
        let mut raised = self.raised.lock();
        self.changed.wait_while_for(&mut raised, |raised| !*raised, pause);
        *raised
    }

    fn wait(&self) {
        self.changed.wait_while(&mut self.raised.lock(), |raised| !*raised);
    }
}

/// Where the person agreed to the steps, and how.
type Consent = Option<(Place, &'static str)>;
type Launched = (RunId, JoinHandle<Result<()>>);

impl Workflows {
    /// Returns at once. `seen` is the fingerprint of the steps that the person was shown: with it they are not asked
    /// again, and without it each write asks.
    pub fn start(
        self: &Arc<Self>,
        place: Place,
        id: WorkflowId,
        given: &Arguments,
        seen: Option<&str>,
    ) -> Result<RunId> {
        let (definition, reach) = self.ready(id)?;
        let (consent, record) = (pressed(place, seen, &reach)?, self.first_record(definition, &reach, given)?);
        Ok(self.launch(id, record, reach, consent, None, true)?.0)
    }

    /// Carries on from the step whose question expired, as a new run.
    pub fn resume(self: &Arc<Self>, place: Place, run: RunId, seen: Option<&str>) -> Result<RunId> {
        let refuse = |why: &str| Err(Error::new(Code::Conflict, format!("That run cannot be resumed, as {why}.")));
        let stopped = self.run(run)?;
        if !stopped.resumable {
            return refuse("no question of it has expired, or it was resumed already");
        }
        let (id, record, _) = self.record(run)?;
        let mut record = Record { steps: stopped.steps, ..record };
        let (definition, reach) = self.ready(id)?;
        if definition != record.definition {
            return refuse("the workflow has been edited since. Run it afresh");
        }
        let is_lost = |name: &str| record.steps.iter().any(|step| step.name == name && step.too_large);
        let left = definition.steps.iter().zip(&record.steps).skip_while(|(_, step)| step.state != StepState::Expired);
        if left.flat_map(|(step, _)| step.sources()).flat_map(|source| source.steps()).any(is_lost) {
            return refuse("a result that it needs was too large to keep. Run it afresh");
        }
        for (step, about) in record.steps.iter_mut().zip(&reach.steps) {
            if matches!(step.state, StepState::Expired | StepState::NotRun) {
                *step = StepRun::new(step.name.clone(), about.clone());
            }
        }
        let consent = pressed(place, seen, &reach)?;
        let (resumed, _) = self.launch(id, record, reach, consent, Some(run), true)?;
        self.gate.ledger.acknowledge(run).map(|()| resumed)
    }

    /// Fails as a run with this input would, before its first step.
    pub fn check_unattended(&self, id: WorkflowId, input: &Value) -> Result<()> {
        self.parameters(&self.ready(id)?.0, &arguments(input)?).map(drop)
    }

    /// Blocks until the run has ended. `consent` is where the person set the schedule, and the fingerprint then.
    pub fn run_unattended(
        self: &Arc<Self>,
        id: WorkflowId,
        input: &Value,
        consent: Option<(Place, &str)>,
        is_by_hand: bool,
    ) -> Result<()> {
        let (definition, reach) = self.ready(id)?;
        let consent =
            consent.filter(|(_, then)| *then == reach.fingerprint).map(|(place, _)| (place, "Set the schedule"));
        let record = self.first_record(definition, &reach, &arguments(input)?)?;
        self.launch(id, record, reach, consent, None, is_by_hand)?.1.join().unwrap_or_else(|_| Err(broke()))
    }

    /// A question is withdrawn, and an external under way is stopped.
    pub fn stop(&self, run: RunId) -> Result<()> {
        self.record(run)?;
        self.active.runs.lock().iter().filter(|(_, id, _)| *id == run).for_each(|(.., halt)| halt.raise());
        Ok(())
    }

    /// Of a run under way.
    pub fn is_by_hand(&self, run: RunId) -> bool {
        self.active.runs.lock().iter().any(|(_, id, halt)| *id == run && halt.is_by_hand)
    }

    pub fn busy(&self) -> bool {
        !self.active.runs.lock().is_empty()
    }

    pub fn shutdown(&self) {
        let mut runs = self.active.runs.lock();
        runs.iter().for_each(|(.., halt)| halt.raise());
        self.active.ended.wait_while_for(&mut runs, |runs| !runs.is_empty(), GRACE);
        drop(runs);
        self.recent.flush();
    }

    /// Does `work` while the workflow has no run, and none can start.
    pub(crate) fn while_idle(&self, id: WorkflowId, work: impl FnOnce() -> Result<()>) -> Result<()> {
        let runs = self.active.runs.lock();
        if runs.iter().any(|(running, ..)| *running == id) { Err(running()) } else { work() }
    }

    fn ready(&self, id: WorkflowId) -> Result<(Definition, Reach)> {
        let (definition, allowed) = self.load(id)?;
        let definition = validate::valid(&self.apps, definition, self.today())?;
        let reach = self.reach(&definition)?;
        if !reach.flows.is_empty() && allowed.as_ref() != Some(&reach.fingerprint) {
            let advice = "Allow this under Agents → Workflows, or with `whittle workflow run --allow-flows`.";
            return Err(Error::new(Code::Unconfirmed, format!("{}\n{advice}", reach.flows.join("\n"))));
        }
        Ok((definition, reach))
    }

    fn first_record(&self, definition: Definition, reach: &Reach, given: &Arguments) -> Result<Record> {
        let steps = definition.steps.iter().zip(&reach.steps);
        Ok(Record {
            today: self.today(),
            parameters: self.parameters(&definition, given)?,
            steps: steps.map(|(step, about)| StepRun::new(step.name.clone(), about.clone())).collect(),
            definition,
        })
    }

    fn launch(
        self: &Arc<Self>,
        id: WorkflowId,
        record: Record,
        reach: Reach,
        consent: Consent,
        from: Option<RunId>,
        is_by_hand: bool,
    ) -> Result<Launched> {
        let apps = record.definition.steps.iter().map(|step| self.apps.get(&step.app).map(|app| app.classification));
        let classification = apps.collect::<Result<Vec<_>>>()?.into_iter().max();
        let mut runs = self.active.runs.lock();
        if runs.iter().any(|(running, ..)| *running == id) {
            return Err(running());
        }
        let run = self.gate.ledger.begin_for(
            &NewRun {
                kind: RunKind::Workflow,
                title: record.definition.name.clone(),
                channel: Channel::Workflow,
                app: None,
                classification,
                route: None,
                model: None,
            },
            id.0,
        )?;
        let begin = || {
            // From here on, an edit finds this run.
            if self.load(id)?.0 != record.definition {
                return Err(Error::new(Code::Conflict, "The workflow was edited as this began. Run it again."));
            }
            self.stand(run, &record, consent)?;
            self.begin_record(run, id, &record, from)
        };
        if let Err(error) = begin() {
            return self.gate.ledger.end(run, Some(&error)).and(Err(error));
        }
        let halt = Arc::new(Halt { is_by_hand, ..Halt::default() });
        runs.push((id, run, halt.clone()));
        let workflows = self.clone();
        Ok((run, thread::spawn(move || workflows.see_through(run, record, &reach.fingerprint, &halt))))
    }

    fn stand(&self, run: RunId, record: &Record, consent: Consent) -> Result<()> {
        let Some((place, reason)) = consent else { return Ok(()) };
        let mut asking = record.definition.steps.iter().zip(&record.steps);
        asking.try_for_each(|(step, StepRun { state, about, .. })| {
            if *state != StepState::NotRun || about.effect == Some(Effect::Read) {
                return Ok(());
            }
            self.gate.stand(&StandingAnswer { run, app: &step.app, operations: &[&step.operation], reason, place })
        })
    }

    fn see_through(&self, run: RunId, record: Record, fingerprint: &str, halt: &Halt) -> Result<()> {
        let withdraw = self.gate.approvals.withdrawal();
        let outcome = thread::scope(|scope| {
            let (_going, ended) = mpsc::channel::<()>();
            scope.spawn(move || {
                halt.wait();
                withdraw();
                self.apps.stop_run(run);
                while ended.recv_timeout(STOP_AGAIN) == Err(mpsc::RecvTimeoutError::Timeout) {
                    self.apps.stop_run(run);
                }
            });
            let steps = || Runner::new(self, run, record, fingerprint, halt).all();
            let outcome = catch_unwind(AssertUnwindSafe(steps)).unwrap_or_else(|_| Err(broke()));
            halt.raise();
            outcome
        });
        // Under the lock, so that whoever sees that it has ended can start the next.
        let mut runs = self.active.runs.lock();
        let ended = self.gate.ledger.end(run, outcome.as_ref().err());
        runs.retain(|(_, other, _)| *other != run);
        drop(runs);
        self.active.ended.notify_all();
        self.store.changes.announce(Change::Workflows);
        outcome.and(ended)
    }
}

fn pressed(place: Place, seen: Option<&str>, reach: &Reach) -> Result<Consent> {
    seen.map(|seen| crate::unchanged(seen, reach).map(|()| (place, "Pressed Run"))).transpose()
}

fn arguments(input: &Value) -> Result<Arguments> {
    match input {
        Value::Null => Ok(Arguments::default()),
        Value::Object(values) => Ok(Arguments { values: values.clone(), ..Arguments::default() }),
        _ => Err(Error::new(Code::Invalid, r#"The parameters must be an object, such as {"name": "Ada"}."#)),
    }
}

fn running() -> Error {
    Error::new(Code::Busy, "This workflow is running. Wait for it to end, or stop it.")
}

fn broke() -> Error {
    Error::new(Code::Internal, "The workflow failed inside Whittle. Please report it.")
}
