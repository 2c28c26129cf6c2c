//! Which model runs a step. The tier comes from the step's facts, and the model's opinion of it plays no part.

use whittle_gate::Effect;
use whittle_locale::counted;
use whittle_models::{Cleared, ModelId};
use whittle_store::{
    Code, Result,
    config::{Config, ModelTier},
};

use crate::{Engineer, PlanState, PlanStep, Work};

const MANY_CRITERIA: usize = 5;
const FEW_CRITERIA: usize = 2;
const MANY_DEPENDENCIES: usize = 3;

/// With its reason.
fn tier(step: &PlanStep) -> (ModelTier, String) {
    let having = |effect| step.operations.iter().filter(|operation| operation.effect == effect).count();
    let (criteria, needs) = (step.criteria.len(), step.depends_on.len());
    match having(Effect::Write) {
        _ if step.converts => (ModelTier::Deep, "It converts your stored rows.".into()),
        _ if having(Effect::External) > 0 => (ModelTier::Deep, "It reaches outside the app.".into()),
        _ if criteria >= MANY_CRITERIA => (ModelTier::Deep, format!("It has {criteria} criteria.")),
        _ if needs >= MANY_DEPENDENCIES => (ModelTier::Deep, format!("It builds on {needs} other steps.")),
        0 if criteria <= FEW_CRITERIA => {
            (ModelTier::Light, "It has few criteria, and adds nothing that writes.".into())
        }
        0 => (ModelTier::Standard, format!("It has {criteria} criteria.")),
        writes => (ModelTier::Standard, format!("It adds {}.", counted(writes, "write operation"))),
    }
}

impl Engineer {
    /// Gives each step that is left its tier and its model, by the config as it is now.
    /// A running plan keeps the models that the person was shown.
    pub(crate) fn assign(&self, work: &mut Work) {
        let Some(mut plan) = work.plan.clone().filter(|plan| plan.state != PlanState::Running) else { return };
        // The routing policy reports a config that cannot be read, as each step's refusal.
        let tiers = Config::load(&self.store.root).unwrap_or_default().models;
        for step in plan.steps.iter_mut().filter(|step| !step.state.is_settled()) {
            (step.tier, step.tier_reason) = tier(step);
            step.model = step.chosen_model.as_ref().or(tiers.of_tier(step.tier)).unwrap_or(&work.model).clone();
            step.refusal = self.clear_step(work, step).err();
        }
        work.plan = Some(plan);
    }

    pub(crate) fn clear_step(&self, work: &Work, step: &PlanStep) -> Result<Cleared> {
        self.clear_for(work, &step.model, false)
    }

    /// `confirmed` is a yes to this model's route, given just now. An earlier yes holds only for its own route.
    pub(super) fn clear_for(&self, work: &Work, model: &ModelId, confirmed: bool) -> Result<Cleared> {
        let clear = |earlier| self.models.resume(Some(model), work.classification, earlier, confirmed);
        let earlier = work.plan.iter().flat_map(|plan| &plan.confirmations).chain(&work.confirmation);
        clear(None).or_else(|error| match error.code {
            Code::Unconfirmed => earlier.into_iter().find_map(|yes| clear(Some(yes)).ok()).ok_or(error),
            _ => Err(error),
        })
    }
}
