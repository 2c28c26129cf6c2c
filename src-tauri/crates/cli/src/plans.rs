//! `whittle backlog` and `whittle plan`: reading, editing and starting plans.

mod deciding;
mod editing;
pub(crate) mod text;

use std::process::ExitCode;

use clap::{Args, Subcommand};
use whittle_api::{Client, commands::*};
use whittle_engineer::{Approach, BuildStatus, OpenPlan, PlanDecision, PlanOwner};
use whittle_models::ModelId;
use whittle_store::{Code, Error, Result, Root, config::ModelTier};

use crate::{args::word, build, change, follow::Follower, launch::reach, output::Output, spec};

#[derive(Args)]
pub(crate) struct ApproachArgs {
    /// Make a plan first, however small the request
    #[arg(long, conflicts_with_all = ["direct", "resume"])]
    plan: bool,
    /// Do it in one turn, however large the request
    #[arg(long, conflicts_with = "resume")]
    direct: bool,
}

impl ApproachArgs {
    pub fn chosen(&self) -> Option<Approach> {
        self.plan.then_some(Approach::Planned).or(self.direct.then_some(Approach::Direct))
    }
}

#[derive(Subcommand)]
pub(crate) enum PlanVerb {
    /// List the open plans, and how far each has come
    Backlog,
    /// Read, edit or start a plan, or decide on one that has stopped
    Plan {
        #[command(subcommand)]
        action: Option<Action>,
    },
}

#[derive(Subcommand)]
pub(crate) enum Action {
    /// Show a plan, with each step's criteria, operations and model
    Show(Which),
    #[command(flatten)]
    Edit(editing::Edit),
    /// Start a plan and follow it. For a new app, this approves the spec too
    Start(Go),
    /// Give the step at which it stopped two more attempts
    Retry(Go),
    /// Revert the step at which it stopped, and go on with those that do not need it
    Revert(Go),
    /// Accept the earlier examples that the step has changed, and go on
    Accept(Go),
    /// Stop a running plan. What is done is kept
    Stop(Which),
    /// Show the model of each tier, or set one
    Tier {
        /// light, standard or deep
        #[arg(value_parser = word::<ModelTier>)]
        tier: Option<ModelTier>,
        /// With none, the tier's steps use the model of their build or change
        #[arg(value_name = "ROUTE:MODEL")]
        model: Option<ModelId>,
    },
}

#[derive(Args)]
pub(crate) struct Which {
    /// The app of a change, or the number of a build, as `whittle backlog` lists it
    plan: String,
}

#[derive(Args)]
pub(crate) struct Go {
    #[command(flatten)]
    which: Which,
    /// Activate it at the end, unless something in it needs your review
    #[arg(long, short)]
    yes: bool,
    /// Say yes to sending the request and the app's source to this cloud route
    #[arg(long, value_name = "ROUTE")]
    confirm: Vec<String>,
}

pub(crate) fn run(root: &Root, verb: PlanVerb, output: Output) -> Result<ExitCode> {
    let PlanVerb::Plan { action: Some(action) } = verb else {
        return output.done(&reach(root)?.call(Backlog {})?, |plans| text::backlog(plans));
    };
    let host = &mut reach(root)?;
    let plan = match action {
        Action::Show(which) => which.find(host)?,
        Action::Edit(edit) => {
            let OpenPlan { owner, plan, .. } = edit.which().find(host)?;
            host.call(EditPlan { owner, edit: edit.of(&plan)? })?
        }
        Action::Start(go) | Action::Retry(go) => return go.run(root, PlanDecision::Run, output),
        Action::Revert(go) => return go.run(root, PlanDecision::Revert, output),
        Action::Accept(go) => return go.run(root, PlanDecision::Accept, output),
        Action::Stop(which) => {
            let owner = which.find(host)?.owner;
            match owner.clone() {
                PlanOwner::Build { build } => drop(host.call(BuildStop { build })?),
                PlanOwner::Change { app } => drop(host.call(ChangeStop { app })?),
            }
            host.call(GetPlan { owner })?
        }
        Action::Tier { tier, model } => {
            tier.map(|tier| host.call(TierModelSet { tier, model })).transpose()?;
            return output.done(&host.call(GetModelSettings {})?.tiers, |tiers| text::tiers(tiers));
        }
    };
    let unapproved = match plan.owner {
        PlanOwner::Build { build } => Some(host.call(GetBuild { build })?).filter(|it| it.status == BuildStatus::Ready),
        PlanOwner::Change { .. } => None,
    };
    output.done(&plan, |open| match unapproved.and_then(|build| build.spec) {
        Some(it) => format!("{}\n{}", spec::spec(&it, Some(&open.plan)).trim_start(), text::next_moves(open)),
        None => text::whole(open),
    })
}

impl Which {
    fn find(&self, host: &mut Client) -> Result<OpenPlan> {
        // A number may be a build's or an app's, so it is looked for among them all.
        let found = match self.plan.parse().ok().filter(|_| self.plan.parse::<u32>().is_err()) {
            Some(app) => match host.call(GetPlan { owner: PlanOwner::Change { app } }) {
                Err(error) if error.code == Code::NotFound => None,
                found => Some(found?),
            },
            None => host.call(Backlog {})?.into_iter().find(|plan| text::handle(&plan.owner) == self.plan),
        };
        let none = || format!("{} has no open plan. `whittle backlog` lists those that there are.", self.plan);
        found.ok_or_else(|| Error::new(Code::NotFound, none()))
    }
}

impl Go {
    fn run(self, root: &Root, decision: PlanDecision, output: Output) -> Result<ExitCode> {
        let mut follower = Follower::open(root, self.yes)?;
        let plan = self.which.find(&mut follower.host)?;
        match plan.owner.clone() {
            PlanOwner::Build { build } => {
                let mut before = follower.host.call(GetBuild { build })?;
                follower.logged = before.work.log.pop();
                // Capabilities are approved only with the spec in sight, which following the build sees to.
                if before.status != BuildStatus::Ready
                    || before.capabilities.is_empty()
                    || decision != PlanDecision::Run
                {
                    follower.run_plan(&plan, decision, self.confirm)?;
                }
                let build = follower.host.call(GetBuild { build })?;
                build::finish(follower, build, output)
            }
            PlanOwner::Change { app } => {
                let mut change = change::last(&mut follower.host, &app)?;
                follower.logged = change.work.log.pop();
                follower.run_plan(&plan, decision, self.confirm)?;
                change = change::last(&mut follower.host, &app)?;
                change::finish(follower, change, output)
            }
        }
    }
}
