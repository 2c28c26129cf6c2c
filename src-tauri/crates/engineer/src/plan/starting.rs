//! Starting a plan, taking a stopped one up again, and where it rests. The same for a build and a change.

use whittle_gate::Place;
use whittle_store::{Code, Error, Result};

use crate::{Approach, Engineer, LogEntry, LogLevel, Plan, PlanDecision, PlanGo, PlanState, Retry, StepState, Work};

impl Engineer {
    /// Leaves the plan running, if the routing policy clears the model of every step that is left.
    pub(crate) fn set_going(&self, work: &mut Work, place: Place, go: &PlanGo) -> Result<()> {
        let mut next = work.clone();
        next.resting_plan()?.decide(go.decision)?;
        self.assign(&mut next);
        let mut plan = next.resting_plan()?.clone();
        // The record's own yes is kept too, as a retry with another model replaces it.
        let mut given = Vec::from_iter(next.confirmation.clone());
        for step in plan.steps.iter_mut().filter(|step| !step.state.is_settled()) {
            let confirmed = go.confirmed.iter().any(|route| route == step.model.route());
            let cleared = self.clear_for(&next, &step.model, confirmed);
            let cleared = cleared.map_err(|error| Error::new(error.code, format!("“{}”: {error}", step.title)))?;
            given.extend(cleared.confirmation().cloned());
            step.refusal = None;
        }
        for yes in given {
            if !plan.confirmations.contains(&yes) {
                plan.confirmations.push(yes);
            }
        }
        (plan.state, plan.place, plan.runs) = (PlanState::Running, Some(place), Vec::new());
        (work.plan, work.approach) = (Some(plan), Approach::Either);
        Ok(())
    }

    /// Puts a new plan, or none, in place of the last.
    pub(crate) fn offer(&self, work: &mut Work, mut plan: Option<Plan>) {
        if let (Some(plan), Some(earlier)) = (&mut plan, &work.plan) {
            plan.inherit(earlier);
        }
        // The review must still tell of what a finished plan left out.
        let finished = work.plan.iter().filter(|earlier| earlier.state == PlanState::Finished);
        let left_out = finished.flat_map(|earlier| &earlier.steps).filter(|step| step.state.is_left_out());
        work.not_done.extend(left_out.map(|step| format!("{}, which an earlier plan left out.", step.title)));
        work.plan = plan;
        self.assign(work);
    }

    /// For a yes given ahead. False if a step's model is not cleared, which leaves the plan for the person to start.
    pub(crate) fn start_ahead(&self, work: &mut Work, place: Place) -> bool {
        if work.plan.is_none() {
            return true;
        }
        let (at, working) = (self.store.clock.now_ms(), std::mem::replace(&mut work.working, false));
        let started = self.set_going(work, place, &PlanGo::default());
        work.working = working;
        if let Err(error) = started {
            work.note(at, LogLevel::Warn, format!("The plan was not started. {error}"));
            return false;
        }
        let steps = (1..).zip(work.plan.iter().flat_map(|plan| &plan.steps));
        let steps = steps.map(|(n, step)| format!("{n}. {} ({}, {})", step.title, step.tier.as_str(), step.model));
        let (text, detail) = ("Starting the plan.".into(), Some(steps.collect::<Vec<_>>().join("\n")));
        work.log.push(LogEntry { at, level: LogLevel::Info, text, detail });
        true
    }

    /// A retry of a stopped plan. A model that it names takes over the step at hand, and those whose tier has none.
    pub(crate) fn retry_plan(&self, work: &mut Work, place: Place, retry: &Retry) -> Result<()> {
        let Some(plan) = work.plan.as_mut().filter(|plan| plan.state == PlanState::Stopped) else { return Ok(()) };
        if let Some(model) = &retry.model {
            work.model = model.clone();
            if let Some(step) = plan.steps.iter_mut().find(|step| !step.state.is_settled()) {
                step.chosen_model = Some(model.clone());
            }
        }
        let confirmed = Vec::from_iter(retry.confirmed.then(|| work.model.route().to_owned()));
        self.set_going(work, place, &PlanGo { confirmed, ..PlanGo::default() })
    }

    /// For when a job has ended. A plan that Whittle's closing cut off is left running, to resume at the next start.
    pub(crate) fn rest_plan(&self, work: &mut Work) {
        if !self.closing.is_cancelled() {
            work.halt_plan();
        }
    }
}

impl Work {
    pub(crate) fn has_stopped_plan(&self) -> bool {
        self.plan.as_ref().is_some_and(|plan| plan.state == PlanState::Stopped)
    }

    pub(crate) fn halt_plan(&mut self) {
        if let Some(plan) = self.plan.as_mut().filter(|plan| plan.state == PlanState::Running) {
            plan.state = PlanState::Stopped;
        }
    }

    /// The plan, while the person may edit and start it.
    pub(crate) fn resting_plan(&mut self) -> Result<&mut Plan> {
        let conflict = |message| Err(Error::new(Code::Conflict, message));
        match &mut self.plan {
            None => Err(super::none_made()),
            Some(plan) if plan.state == PlanState::Finished => {
                conflict("This plan has finished. Ask for more at its review.")
            }
            Some(plan) if self.working || plan.state == PlanState::Running => {
                conflict("The engineer is working on this plan. Wait for it, or stop it first.")
            }
            Some(plan) => Ok(plan),
        }
    }
}

impl Plan {
    fn decide(&mut self, decision: PlanDecision) -> Result<()> {
        let conflict = |message: &str| Err(Error::new(Code::Conflict, message));
        let changed = self.stop.take().map(|stop| stop.changed).unwrap_or_default();
        let at = self.current().map(|step| step.id).filter(|_| self.state == PlanState::Stopped);
        match (decision, at.and_then(|id| self.step_mut(id))) {
            (PlanDecision::Run, None) => {}
            (_, None) => return conflict("The plan has not stopped at a step. Start it."),
            (PlanDecision::Accept, _) if changed.is_empty() => {
                return conflict("This step has changed no earlier example, so there is nothing to accept. Retry it.");
            }
            (PlanDecision::Revert, Some(step)) => {
                let id = step.id;
                self.revert(id);
                if self.steps.iter().all(|step| step.state.is_left_out()) {
                    return conflict("No step can go on without this one. Revise it, or discard the plan.");
                }
            }
            (_, Some(step)) => {
                if decision == PlanDecision::Accept {
                    step.accepted.extend(changed);
                }
                if step.state == StepState::Failed {
                    (step.state, step.attempts) = (StepState::Running, 0);
                }
            }
        }
        Ok(())
    }

    /// Adds what the person says of a stopped plan to the step at hand. False if there is none.
    pub(crate) fn hear(&mut self, text: &str) -> bool {
        let step = self.steps.iter_mut().find(|step| !step.state.is_settled());
        step.map(|step| step.hint = format!("{}\n{text}", step.hint).trim().to_owned()).is_some()
    }
}
