//! Plans: a request of several parts, as steps that the person can edit and that run one turn at a time.

mod advice;
mod backlog;
mod editing;
mod execute;
pub mod of_build;
pub mod proposal;
pub mod site;
mod starting;
mod step;
mod tier;
pub mod types;
mod validate;
mod verdict;

use types::*;
use whittle_models::ModelId;
use whittle_store::{Code, Error, config::ModelTier};

use crate::{CriterionState, mend::unnumbered};

pub const RESUMED: &str = "Whittle has started again, so the plan goes on.";

fn none_made() -> Error {
    Error::new(Code::NotFound, "That has no open plan. The backlog lists those that there are.")
}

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

    pub fn criteria(&self) -> impl Iterator<Item = &StepCriterion> {
        self.steps.iter().flat_map(|step| &step.criteria)
    }

    fn renumber(&mut self) {
        let criteria = self.steps.iter_mut().flat_map(|step| &mut step.criteria);
        (self.first_number..).zip(criteria).for_each(|(number, criterion)| criterion.number = number);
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
    fn new(id: StepId, model: &ModelId) -> Self {
        Self {
            id,
            title: String::new(),
            criteria: Vec::new(),
            operations: Vec::new(),
            depends_on: Vec::new(),
            converts: false,
            hint: String::new(),
            tier: ModelTier::Standard,
            tier_reason: String::new(),
            chosen_model: None,
            model: model.clone(),
            refusal: None,
            state: StepState::Waiting,
            attempts: 0,
            summary: None,
            accepted: Vec::new(),
            usage: Default::default(),
        }
    }

    /// They have no numbers until the plan is renumbered.
    fn set_criteria(&mut self, texts: impl Iterator<Item = String>) {
        let texts = texts.map(|text| unnumbered(&text).to_owned()).filter(|text| !text.is_empty());
        self.criteria = texts
            .map(|text| StepCriterion { number: 0, text, state: CriterionState::NotShown, already: false })
            .collect();
    }

    fn set_depends_on(&mut self, needed: impl Iterator<Item = StepId>) {
        self.depends_on = needed.collect();
        self.depends_on.sort();
        self.depends_on.dedup();
    }

    /// Drops all that was true only of its edits.
    fn forget(&mut self) {
        (self.summary, self.accepted) = (None, Vec::new());
        self.criteria.iter_mut().for_each(|criterion| criterion.state = CriterionState::NotShown);
    }
}
