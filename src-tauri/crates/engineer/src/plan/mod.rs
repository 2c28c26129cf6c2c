//! Plans: a request of several parts, as steps that the person can edit and that run one turn at a time.

pub mod types;

use types::*;

impl StepState {
    /// It will not run again.
    pub fn is_settled(self) -> bool {
        matches!(self, Self::Done | Self::Reverted | Self::Skipped)
    }

    pub fn is_left_out(self) -> bool {
        matches!(self, Self::Reverted | Self::Skipped)
    }
}

impl Plan {
    /// The step that is running, or would run next.
    pub fn current(&self) -> Option<&PlanStep> {
        self.steps.iter().find(|step| !step.state.is_settled())
    }

    pub fn step(&self, id: StepId) -> Option<&PlanStep> {
        self.steps.iter().find(|step| step.id == id)
    }

    pub(crate) fn step_mut(&mut self, id: StepId) -> Option<&mut PlanStep> {
        self.steps.iter_mut().find(|step| step.id == id)
    }

    /// A step's place as the person sees it, from 1.
    pub fn number(&self, id: StepId) -> Option<usize> {
        self.steps.iter().position(|step| step.id == id).map(|index| index + 1)
    }

    /// The steps that need this one, at any remove.
    pub fn dependants(&self, id: StepId) -> Vec<StepId> {
        let mut found = vec![id];
        for step in &self.steps {
            if step.depends_on.iter().any(|needed| found.contains(needed)) {
                found.push(step.id);
            }
        }
        found.split_off(1)
    }

    /// Leaves a step out, with all that need it. The draft is put back before the next one runs.
    pub(crate) fn revert(&mut self, id: StepId) {
        let dependants = self.dependants(id);
        for step in self.steps.iter_mut().filter(|step| step.id == id || dependants.contains(&step.id)) {
            if step.id == id && step.state != StepState::Waiting {
                self.undo = Some(id);
            }
            step.state = if step.id == id { StepState::Reverted } else { StepState::Skipped };
            step.forget();
        }
        self.stop = None;
    }
}

impl PlanStep {
    /// Drops all that was true only of its edits.
    fn forget(&mut self) {
        (self.summary, self.accepted) = (None, Vec::new());
        self.criteria.iter_mut().for_each(|criterion| criterion.state = crate::CriterionState::NotShown);
    }
}
