//! The plan of a new app. It comes with the spec, and one click approves both.

use std::sync::Arc;

use whittle_gate::Place;
use whittle_runner::Conversation;
use whittle_store::{Code, Error, Result};

use super::{RESUMED, proposal::share_out};
use crate::{
    Approach, Build, BuildId, Criterion, Engineer, LogLevel, Plan, PlanEdit, PlanGo, Retry, Spec, Work, interview,
    mend::mend,
    records::Record,
    state::{Stage, State},
};

/// Mends the spec, and takes its plan out of it, if it is to have one. Also gives the faults of both.
pub fn mend_with_plan(spec: &mut Spec, request: &str, work: &Work) -> (Option<Plan>, Vec<String>) {
    let mut steps = std::mem::take(&mut spec.steps);
    spec.criteria = share_out(&spec.criteria, &mut steps);
    let mut faults = mend(spec, request);
    match (work.approach, steps.len()) {
        (Approach::Direct, _) | (Approach::Either, 0 | 1) => return (None, faults),
        (Approach::Planned, 0) => faults.push("The person asked for a plan, so give `steps`.".into()),
        _ => {}
    }
    let mut plan = Plan::proposed(steps, 1, &work.model);
    plan.has_capability = !spec.capabilities.is_empty();
    faults.extend(plan.faults());
    spec.criteria = plan.criteria().map(|criterion| criterion.text.clone()).collect();
    (Some(plan), faults)
}

impl Engineer {
    pub(super) fn edit_build_plan(&self, id: BuildId, edit: PlanEdit) -> Result<()> {
        self.builds.update(id.0, |state| {
            let build = &mut state.build;
            let before = build.work.resting_plan()?.clone();
            self.apply_edit(&mut build.work, edit)?;
            let plan = build.work.resting_plan()?;
            if let Some(spec) = &mut build.spec {
                spec.follow(&before, plan);
                plan.has_capability = !spec.capabilities.is_empty();
            }
            if state.stage == Stage::Construction {
                let shown = plan.criteria().cloned();
                build.criteria =
                    shown.map(|it| Criterion { number: it.number, text: it.text, state: it.state }).collect();
            }
            build.word_reach();
            // The model's own conversation would undo the edit at the next feedback.
            (state.interview, state.yes) = (Conversation::new(interview::recap(state, self)?), None);
            Ok(())
        })
    }

    pub(crate) fn run_build_plan(self: &Arc<Self>, place: Place, id: BuildId, go: &PlanGo) -> Result<Build> {
        self.go_on(id, Some(place), &Retry::default(), |state| {
            if !state.build.work.has_stopped_plan() {
                state.approve()?;
            }
            state.yes = None;
            self.set_going(&mut state.build.work, place, go)
        })
    }

    /// A reply to a stopped plan is a hint for the step at hand. A new spec would cost the steps that are done.
    pub(crate) fn hint_build_plan(self: &Arc<Self>, id: BuildId, text: &str) -> Result<Option<Build>> {
        let work = self.builds.load(id.0)?.build.work;
        let Some(place) = work.plan.as_ref().and_then(|plan| plan.place).filter(|_| work.has_stopped_plan()) else {
            return Ok(None);
        };
        let hear = |state: &mut State| {
            if !state.build.work.resting_plan()?.hear(text) {
                return Err(Error::new(Code::Conflict, "The plan has no step left to hear that. Add it as a step."));
            }
            state.yes = None;
            self.set_going(&mut state.build.work, place, &PlanGo::default())
        };
        self.go_on(id, Some(place), &Retry::default(), hear).map(Some)
    }

    pub(super) fn resume_build_plans(self: &Arc<Self>) -> Result<()> {
        for State { build, .. } in self.builds.open()? {
            let Some(plan) = build.work.running_plan().filter(|_| !build.work.working) else { continue };
            let resumed = self.go_on(build.id, plan.place, &Retry::default(), |state| {
                state.build.work.note(self.store.clock.now_ms(), LogLevel::Info, RESUMED);
                Ok(())
            });
            if let Err(error) = resumed {
                self.builds.update(build.id.0, |state| {
                    state.build.work.halt_plan();
                    state.fail(&error);
                    Ok(())
                })?;
            }
        }
        Ok(())
    }
}
