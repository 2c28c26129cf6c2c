//! Plans and their steps.

use whittle_engineer::{OpenPlan, PlanEdit, PlanGo, PlanOwner};
use whittle_models::ModelId;
use whittle_store::config::ModelTier;

use crate::table::commands;

commands! {
    PlanCommands:

    /// The plan of every open build and change, newest first.
    backlog: Backlog {} -> Vec<OpenPlan>;
    plan: GetPlan { owner: PlanOwner } -> OpenPlan;
    plan_edit: EditPlan { owner: PlanOwner, edit: PlanEdit } -> OpenPlan;
    /// Starts it, which for a new app approves the spec too, or takes it up again after a stop.
    plan_go: RunPlan { owner: PlanOwner, go: PlanGo } -> OpenPlan;
    /// With no `model`, the tier's steps use that of their build or change.
    tier_model_set: TierModelSet { tier: ModelTier, model: Option<ModelId> } -> ();
}
