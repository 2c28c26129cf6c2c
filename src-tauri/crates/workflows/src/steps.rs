//! Carrying out the steps of one run, in order, each through the gate.

use std::time::Duration;

use serde_json::Value;
use whittle_apps::view::Object;
use whittle_gate::{Caller, Effect};
use whittle_store::{Code, Error, Result, RunId, crash_point};

use crate::{
    OnFailure, Source, Step, StepAbout, StepRun, StepState, Workflows,
    launch::Halt,
    record::Record,
    source::{self, Known},
};

/// A larger result serves the later steps, but is not kept.
const MAX_KEPT_BYTES: usize = 32 << 10;
/// Before the first retry. It doubles each time.
const PAUSE: Duration = Duration::from_millis(250);

pub(crate) struct Runner<'a> {
    workflows: &'a Workflows,
    run: RunId,
    record: Record,
    fingerprint: &'a str,
    halt: &'a Halt,
    results: Object,
}

enum Plan {
    Call(Value),
    Skip(String),
}

impl StepRun {
    pub(crate) fn new(name: String, about: StepAbout) -> Self {
        Self { name, about, state: StepState::NotRun, attempts: 0, result: None, too_large: false, note: None }
    }
}

impl<'a> Runner<'a> {
    pub fn new(workflows: &'a Workflows, run: RunId, record: Record, fingerprint: &'a str, halt: &'a Halt) -> Self {
        let done = record.steps.iter().filter(|step| step.state == StepState::Succeeded);
        let results = done.map(|step| (step.name.clone(), step.result.clone().unwrap_or_default())).collect();
        Self { workflows, run, record, fingerprint, halt, results }
    }

    pub fn all(mut self) -> Result<()> {
        for (index, step) in self.record.definition.steps.clone().iter().enumerate() {
            if self.record.steps[index].state != StepState::NotRun {
                continue;
            }
            let outcome = self.one(index, step);
            let kept = &mut self.record.steps[index];
            if let Err(error) = &outcome {
                kept.state = match error.code {
                    Code::Denied if self.halt.within(Duration::ZERO) => StepState::NotRun,
                    Code::Cancelled if kept.attempts == 0 => StepState::NotRun,
                    Code::Cancelled => StepState::Cancelled,
                    Code::Denied if self.workflows.gate.approvals.expired(self.run)? => StepState::Expired,
                    Code::Denied => StepState::Denied,
                    _ => StepState::Failed,
                };
                kept.note = (kept.state != StepState::NotRun).then(|| error.message.clone());
            }
            let state = kept.state;
            self.workflows.keep(self.run, &self.record)?;
            match (outcome, state) {
                (Ok(()), _) => {}
                (Err(_), StepState::NotRun) => return Err(stopped()),
                (Err(error), StepState::Failed | StepState::Denied)
                    if step.failure == OnFailure::Continue && !matches!(error.code, Code::Unconfirmed | Code::Held) => {
                }
                (Err(error), _) => {
                    // Busy would say that the whole run was skipped, though earlier steps may be done.
                    let code = if error.code == Code::Busy { Code::Conflict } else { error.code };
                    return Err(Error::new(code, format!("{}: {error}", step.title(index))));
                }
            }
        }
        Ok(())
    }

    fn one(&mut self, index: usize, step: &Step) -> Result<()> {
        if self.halt.within(Duration::ZERO) {
            return Err(stopped());
        }
        let input = match self.plan(step).map_err(|why| Error::new(Code::Invalid, why))? {
            Plan::Call(input) => input,
            Plan::Skip(why) => {
                let kept = &mut self.record.steps[index];
                (kept.state, kept.note) = (StepState::Skipped, Some(why));
                return Ok(());
            }
        };
        let result = loop {
            if self.workflows.reach(&self.record.definition)?.fingerprint != self.fingerprint {
                let message =
                    "An app changed what it can do or reach while this ran. Look at the steps, and run it again.";
                return Err(Error::new(Code::Unconfirmed, message));
            }
            let kept = &mut self.record.steps[index];
            (kept.state, kept.attempts) = (StepState::Running, kept.attempts + 1);
            let (attempts, effect) = (kept.attempts, kept.about.effect);
            self.workflows.keep(self.run, &self.record)?;
            match self.workflows.apps.call(Caller::Workflow(self.run), &step.app, &step.operation, &input) {
                Ok(result) => break result,
                Err(error) if attempts > step.retries || !may_retry(effect, error.code) => return Err(error),
                Err(_) if self.halt.within(PAUSE * (1 << (attempts - 1))) => return Err(stopped()),
                Err(_) => {}
            }
        };
        crash_point("workflow-step-done");
        let value: Value = serde_json::from_str(result.get())?;
        let kept = &mut self.record.steps[index];
        kept.state = StepState::Succeeded;
        kept.too_large = result.get().len() > MAX_KEPT_BYTES;
        kept.result = (!kept.too_large).then(|| value.clone());
        self.results.insert(step.name.clone(), value);
        Ok(())
    }

    fn plan(&self, step: &Step) -> Result<Plan, String> {
        let known = Known { today: self.record.today, parameters: &self.record.parameters, results: &self.results };
        if step.skip.as_ref().map_or(Ok(false), |skip| skip.holds(&known))? {
            return Ok(Plan::Skip("Its condition held.".into()));
        }
        // A null in place of the result could empty a stored value.
        if let Some(name) = step.input.values().flat_map(Source::steps).find(|name| !self.results.contains_key(*name)) {
            return Ok(Plan::Skip(format!("It needs the result of {name}, which has none.")));
        }
        Ok(Plan::Call(source::values(&step.input, &known)?.into()))
    }
}

/// Only a call that is known to have done nothing. A failed write is rolled back, but an external may have sent
/// something first, so only the app's own refusal counts.
fn may_retry(effect: Option<Effect>, code: Code) -> bool {
    match code {
        Code::Refused => true,
        Code::Invalid
        | Code::AppFault
        | Code::Constraint
        | Code::NotFound
        | Code::Conflict
        | Code::Limit
        | Code::Unavailable => effect != Some(Effect::External),
        _ => false,
    }
}

fn stopped() -> Error {
    Error::new(Code::Cancelled, "It was stopped.")
}
