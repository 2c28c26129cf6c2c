//! Plans and their steps.

use whittle_api::commands::*;
use whittle_engineer::OpenPlan;
use whittle_store::Result;

use super::Session;

impl PlanCommands for Session<'_> {
    fn backlog(&self, _: Backlog) -> Result<Vec<OpenPlan>> {
        self.host.engineer.backlog()
    }

    fn plan(&self, GetPlan { owner }: GetPlan) -> Result<OpenPlan> {
        self.host.engineer.plan(&owner)
    }

    fn plan_edit(&self, EditPlan { owner, edit }: EditPlan) -> Result<OpenPlan> {
        self.place()?;
        self.host.engineer.edit_plan(&owner, edit)
    }

    fn plan_go(&self, RunPlan { owner, go }: RunPlan) -> Result<OpenPlan> {
        self.host.engineer.run_plan(self.place()?, &owner, &go)
    }

    fn tier_model_set(&self, TierModelSet { tier, model }: TierModelSet) -> Result<()> {
        self.host.models.set_tier(tier, model.as_ref())
    }
}
