//! The person's commands on any plan, and the list of those that are open.

use std::{cmp::Reverse, sync::Arc};

use whittle_gate::Place;
use whittle_store::Result;

use super::none_made;
use crate::{AppChange, Build, Engineer, OpenPlan, PlanEdit, PlanGo, PlanOwner, Work};

impl Engineer {
    /// The plan of every open build and change, newest first.
    pub fn backlog(&self) -> Result<Vec<OpenPlan>> {
        let builds = self.builds.open()?.into_iter().filter_map(|state| self.plan_of_build(state.build));
        let changes = self.changes()?.into_iter().filter_map(|change| self.plan_of_change(change));
        let mut plans: Vec<_> = builds.chain(changes).collect();
        plans.sort_by_key(|plan| Reverse(plan.started_at));
        Ok(plans)
    }

    pub fn plan(&self, owner: &PlanOwner) -> Result<OpenPlan> {
        let plan = match owner {
            PlanOwner::Build { build } => self.plan_of_build(self.get(*build)?),
            PlanOwner::Change { app } => self.change(app)?.and_then(|change| self.plan_of_change(change)),
        };
        plan.ok_or_else(none_made)
    }

    /// A yes that was given ahead was not for the edited plan, so it lapses.
    pub fn edit_plan(&self, owner: &PlanOwner, edit: PlanEdit) -> Result<OpenPlan> {
        match owner {
            PlanOwner::Build { build } => self.edit_build_plan(*build, edit)?,
            PlanOwner::Change { app } => self.edit_change_plan(app, edit)?,
        }
        self.plan(owner)
    }

    /// Starts a plan, which for a new app approves its spec too, or takes a stopped one up again.
    pub fn run_plan(self: &Arc<Self>, place: Place, owner: &PlanOwner, go: &PlanGo) -> Result<OpenPlan> {
        let started = match owner {
            PlanOwner::Build { build } => self.plan_of_build(self.run_build_plan(place, *build, go)?),
            PlanOwner::Change { app } => self.plan_of_change(self.run_change_plan(place, app, go)?),
        };
        started.ok_or_else(none_made)
    }

    /// Goes on with the plans that were running when the last host ended. Call it once the host is whole.
    pub fn resume_plans(self: &Arc<Self>) -> Result<()> {
        self.resume_build_plans()?;
        self.resume_change_plans()
    }

    /// Refuses a model that no yes could clear, so that the person hears of it as they choose it.
    pub(crate) fn apply_edit(&self, work: &mut Work, edit: PlanEdit) -> Result<()> {
        let chosen = if let PlanEdit::Model { model, .. } = &edit { model.clone() } else { None };
        let model = work.model.clone();
        let plan = work.resting_plan()?;
        *plan = plan.edited(edit, &model)?;
        chosen.map(|chosen| self.clear_for(work, &chosen, true)).transpose()?;
        self.assign(work);
        Ok(())
    }

    fn plan_of_build(&self, build: Build) -> Option<OpenPlan> {
        let (summary, asking) = (build.summary(), build.question.is_some());
        let names = (summary.title, summary.icon?);
        self.entry(PlanOwner::Build { build: build.id }, names, build.request, asking, summary.note, build.work)
    }

    fn plan_of_change(&self, change: AppChange) -> Option<OpenPlan> {
        let app = self.apps.get(&change.app).ok()?;
        let (request, note) = (change.requests.first()?.request.clone(), change.note().to_owned());
        let (owner, asking) = (PlanOwner::Change { app: change.app }, !change.questions.is_empty());
        self.entry(owner, (app.name, app.icon), request, asking, note, change.work)
    }

    fn entry(
        &self,
        owner: PlanOwner,
        (title, icon): (String, String),
        request: String,
        asking: bool,
        note: String,
        mut work: Work,
    ) -> Option<OpenPlan> {
        self.assign(&mut work);
        let Work { plan, classification, working, usage, started_at, .. } = work;
        Some(OpenPlan {
            owner,
            title,
            icon,
            request,
            classification,
            working,
            asking,
            note,
            usage,
            started_at,
            plan: plan?,
        })
    }
}
