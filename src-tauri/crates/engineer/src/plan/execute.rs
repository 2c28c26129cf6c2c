//! Runs a plan's steps in order, for a build and a change alike. Each move is stored before the next is made, so after
//! a restart it goes on from wherever it was.

use whittle_apps::Source;
use whittle_gate::Caller;
use whittle_locale::counted;
use whittle_runner::Halt;
use whittle_store::{Code, Error, Result};

use super::{
    advice::advise,
    site::{Base, Planned, Site},
    verdict::Verdict,
};
use crate::{Advice, LogLevel, MOST_ATTEMPTS, Plan, PlanStep, PlanStop, StepId, StepState, losses::Loss};

impl<S: Planned> Site<'_, S> {
    /// Ends once every step is done or left out, and at least one is done. `prepare` comes before each step.
    pub fn run_steps(&self, prepare: impl Fn(&Plan) -> Result<()>) -> Result<Plan> {
        loop {
            self.job.unless_stopped()?;
            self.undo()?;
            let plan = self.plan()?;
            prepare(&plan)?;
            match plan.current() {
                Some(step) => self.run_step(&plan, step)?,
                None if plan.steps.iter().any(|step| step.state == StepState::Done) => return Ok(plan),
                None => return Err(Error::new(Code::Limit, "Every step was left out. Add a step, or discard this.")),
            }
        }
    }

    fn run_step(&self, plan: &Plan, step: &PlanStep) -> Result<()> {
        let name = format!("Step {}", plan.number(step.id).unwrap_or_default());
        let base = self.begin(step)?;
        self.job.log(LogLevel::Info, format!("{name} of {}: {}", plan.steps.len(), step.title), None)?;
        let mut left = self.so_far(&base)?;
        loop {
            if let Some(verdict) = left.take_if(|verdict| verdict.problems.count() == 0) {
                return self.finish(&name, step, verdict);
            }
            let halt = match self.attempt(left.as_ref())? {
                Ok(verdict) => return self.finish(&name, step, verdict),
                Err(halt) => halt,
            };
            let attempts = self.update_step(step.id, |step| {
                step.attempts += 1;
                step.attempts
            })?;
            left = self.so_far(&base)?;
            let stop = advise(step, &halt, left.as_ref());
            // A model that has said that it cannot would only say so again.
            let is_final = matches!(halt, Halt::Failed(_) | Halt::NoTools);
            if is_final || attempts >= Some(MOST_ATTEMPTS) {
                return self.give_up(&name, plan, stop);
            }
            self.job.log(
                LogLevel::Warn,
                format!("{name} fell short, and gets a fresh attempt."),
                Some(&stop.reason),
            )?;
            // A fresh turn would not know what there was to put back.
            if left.take_if(|verdict| !verdict.harm.is_empty()).is_some() {
                self.restore(&base)?;
                self.update_step(step.id, PlanStep::forget)?;
            }
        }
    }

    /// Takes the draft as the step's base, unless the step has begun before. Gives the base.
    fn begin(&self, step: &PlanStep) -> Result<Base> {
        let source = self.source()?;
        self.job.update(|state| {
            let (retired, not_done) = (state.footing().retired.clone(), state.work().not_done.clone());
            let begun = state.footing().base.take();
            if begun.is_none() {
                state.work().tried.clear();
            }
            if let Some(step) = state.work().plan.as_mut().and_then(|plan| plan.step_mut(step.id)) {
                step.state = StepState::Running;
            }
            let base = begun.unwrap_or(Base { step: step.id, source, retired, not_done, already: Vec::new() });
            state.footing().base.insert(base).clone()
        })
    }

    /// The verdict on the step's edits, if it has saved any.
    fn so_far(&self, base: &Base) -> Result<Option<Verdict>> {
        let source = self.source()?;
        (source != base.source).then(|| self.judge(Caller::Person(self.place), &source)).transpose()
    }

    fn finish(&self, name: &str, step: &PlanStep, verdict: Verdict) -> Result<()> {
        if !verdict.asks.is_empty() {
            return self.ask(name, step, verdict);
        }
        let held = verdict.criteria.iter().filter(|criterion| criterion.already);
        let held = held.map(|criterion| format!("Criterion {} was met before this step.", criterion.number));
        let notes: Vec<_> = verdict.notes.into_iter().chain(held).collect();
        self.job.update(|state| {
            let footing = state.footing();
            footing.base = None;
            footing.earned.extend(verdict.earned);
            state.work().tried.clear();
            if let Some(step) = state.work().plan.as_mut().and_then(|plan| plan.step_mut(step.id)) {
                step.state = StepState::Done;
                step.summary = Some(step.summary.iter().chain(&notes).cloned().collect::<Vec<_>>().join(" "));
                step.summary.take_if(|summary| summary.is_empty());
            }
            state.mirror();
        })?;
        notes.iter().try_for_each(|note| self.job.log(LogLevel::Warn, note, None))?;
        self.job.log(LogLevel::Ok, format!("{name} is done: the check passes, and examples show its criteria."), None)
    }

    /// All else is proven, so a yes finishes the step with no call. After any other answer the model must own up anew.
    fn ask(&self, name: &str, step: &PlanStep, Verdict { asks: changed, .. }: Verdict) -> Result<()> {
        self.job.update(|state| {
            for example in &changed {
                let loss = Loss::Example(example.clone());
                state.footing().retired.retain(|given| !loss.answers_to(given));
                let wish = format!("The engineer asked to change the example {:?}.", example.name);
                state.work().tried.push(format!("{wish} Unless that is accepted, it must find another way."));
            }
        })?;
        let reason = format!("It changes {} from earlier steps.", counted(changed.len(), "example"));
        let why = "It is done if those examples still say what you want.".into();
        self.stop(name, PlanStop { step: step.id, reason, advice: Advice::Accept, why, changed })
    }

    fn give_up(&self, name: &str, plan: &Plan, stop: PlanStop) -> Result<()> {
        if !plan.keep_going {
            return self.stop(name, stop);
        }
        self.job.update(|state| {
            state.work().plan.iter_mut().for_each(|plan| plan.revert(stop.step));
            state.mirror();
        })?;
        self.job.log(LogLevel::Warn, format!("{name} fell short, so it is left out."), Some(&stop.reason))
    }

    fn stop(&self, name: &str, stop: PlanStop) -> Result<()> {
        let message = format!("{name} is not done. {} {}", stop.reason, stop.why);
        self.job.update(|state| {
            let Some(plan) = &mut state.work().plan else { return };
            plan.step_mut(stop.step).into_iter().for_each(|step| step.state = StepState::Failed);
            (plan.state, plan.stop) = (crate::PlanState::Stopped, Some(stop));
        })?;
        Err(Error::new(Code::Limit, message))
    }

    /// Takes back the edits of a step that was begun and is no longer the one at hand.
    fn undo(&self) -> Result<()> {
        let (plan, base) = (self.plan()?, self.job.state()?.footing().base.take());
        let begun = plan.current().filter(|step| step.state != StepState::Waiting && plan.undo != Some(step.id));
        let dropped = base.filter(|base| begun.is_none_or(|step| step.id != base.step));
        dropped.iter().try_for_each(|base| self.restore(base))?;
        self.job.update(|state| {
            state.footing().base.take_if(|_| dropped.is_some());
            state.work().plan.iter_mut().for_each(|plan| plan.undo = None);
            state.mirror();
        })
    }

    /// What it replaces stays in the draft's history.
    fn restore(&self, base: &Base) -> Result<()> {
        if self.source()? != base.source {
            self.job.engineer.apps.save_draft(Caller::Person(self.place), self.app, &base.source, "Revert a step")?;
            self.job.log(LogLevel::Info, "Put the draft back as it was before that step.", None)?;
        }
        self.job.update(|state| {
            state.work().not_done.clone_from(&base.not_done);
            let footing = state.footing();
            footing.retired.clone_from(&base.retired);
            footing.base.iter_mut().for_each(|base| base.already.clear());
        })
    }

    pub(super) fn source(&self) -> Result<Source> {
        self.job.engineer.apps.draft(self.app)
    }

    fn plan(&self) -> Result<Plan> {
        self.job.state()?.work().plan.take().ok_or_else(astray)
    }

    /// The step that has begun.
    pub(super) fn underway(&self) -> Result<(Plan, PlanStep, Base)> {
        let (plan, base) = (self.plan()?, self.job.state()?.footing().base.take().ok_or_else(astray)?);
        let step = plan.step(base.step).ok_or_else(astray)?.clone();
        Ok((plan, step, base))
    }

    pub(super) fn update_step<T>(&self, id: StepId, change: impl FnOnce(&mut PlanStep) -> T) -> Result<Option<T>> {
        self.job.update(|state| {
            let outcome = state.work().plan.as_mut().and_then(|plan| plan.step_mut(id)).map(change);
            state.mirror();
            outcome
        })
    }
}

fn astray() -> Error {
    Error::new(Code::Internal, "The plan has lost its place. Retry.")
}
