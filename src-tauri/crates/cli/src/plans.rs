//! `whittle backlog` and `whittle plan`: reading, editing and starting plans.

mod deciding;
pub(crate) mod text;

use std::process::ExitCode;

use clap::{Args, Subcommand};
use serde::de::DeserializeOwned;
use whittle_api::{Client, commands::*};
use whittle_engineer::{Approach, OpenPlan, Plan, PlanDecision, PlanEdit, PlanOwner, StepForm, StepId, StepOperation};
use whittle_models::ModelId;
use whittle_store::{Code, Error, Result, Root, config::ModelTier};

use crate::{build, change, follow::Follower, launch::reach, output::Output};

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
    Edit(Edit),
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

#[derive(Subcommand)]
pub(crate) enum Edit {
    /// Revise a step. A list that you give replaces the step's own
    #[command(alias = "revise")]
    Edit {
        #[command(flatten)]
        which: Which,
        step: usize,
        #[command(flatten)]
        form: Form,
    },
    /// Add a step at the end
    Add {
        #[command(flatten)]
        which: Which,
        #[command(flatten)]
        form: Form,
    },
    /// Move a step to another place
    Move {
        #[command(flatten)]
        which: Which,
        step: usize,
        to: u32,
    },
    /// Remove a step. A new app's spec loses its criteria
    Remove {
        #[command(flatten)]
        which: Which,
        step: usize,
        /// Also remove the steps that need it
        #[arg(long)]
        dependants: bool,
    },
    /// Split a step in two, each with half of its criteria
    Split {
        #[command(flatten)]
        which: Which,
        step: usize,
    },
    /// Choose the model of the steps that are left, or of one
    Model {
        #[command(flatten)]
        which: Which,
        /// With none, the tier's model is used
        #[arg(value_name = "ROUTE:MODEL")]
        model: Option<ModelId>,
        #[arg(long)]
        step: Option<usize>,
    },
    /// Revert a step that falls short and go on, with no stop
    KeepGoing {
        #[command(flatten)]
        which: Which,
        #[arg(long)]
        off: bool,
    },
}

#[derive(Args)]
pub(crate) struct Which {
    /// The app of a change, or the number of a build, as `whittle backlog` lists it
    plan: String,
}

#[derive(Args)]
#[group(required = true, multiple = true)]
pub(crate) struct Form {
    #[arg(long)]
    title: Option<String>,
    /// Something that an example can assert. Repeat it for each
    #[arg(long = "criterion", value_name = "TEXT")]
    criteria: Option<Vec<String>>,
    /// Those that it adds, such as lend:write
    #[arg(long, value_name = "NAME:EFFECT", num_args = 0.., value_delimiter = ',', value_parser = operation)]
    operations: Option<Vec<StepOperation>>,
    /// The steps that it depends on
    #[arg(long, value_name = "STEP", num_args = 0.., value_delimiter = ',')]
    needs: Option<Vec<usize>>,
    /// Your own words to the model
    #[arg(long)]
    hint: Option<String>,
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
    output.done(&plan, text::whole)
}

impl Which {
    fn find(&self, host: &mut Client) -> Result<OpenPlan> {
        let found = host.call(Backlog {})?.into_iter().find(|plan| text::handle(&plan.owner) == self.plan);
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
                follower.logged = follower.host.call(GetBuild { build })?.work.log.pop();
                follower.run_plan(&plan, decision, self.confirm)?;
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

impl Edit {
    fn which(&self) -> &Which {
        let (Self::Edit { which, .. }
        | Self::Add { which, .. }
        | Self::Move { which, .. }
        | Self::Remove { which, .. }
        | Self::Split { which, .. }
        | Self::Model { which, .. }
        | Self::KeepGoing { which, .. }) = self;
        which
    }

    fn of(self, plan: &Plan) -> Result<PlanEdit> {
        let id = |number| step_id(plan, number);
        Ok(match self {
            Self::Edit { step, form, .. } => PlanEdit::Revise { step: id(step)?, to: form.of(plan)? },
            Self::Add { form, .. } => PlanEdit::Add { step: form.of(plan)? },
            Self::Move { step, to, .. } => PlanEdit::Move { step: id(step)?, to },
            Self::Remove { step, dependants, .. } => PlanEdit::Remove { step: id(step)?, dependants },
            Self::Split { step, .. } => PlanEdit::Split { step: id(step)? },
            Self::Model { model, step, .. } => PlanEdit::Model { step: step.map(id).transpose()?, model },
            Self::KeepGoing { off, .. } => PlanEdit::KeepGoing { on: !off },
        })
    }
}

impl Form {
    fn of(self, plan: &Plan) -> Result<StepForm> {
        let Self { title, criteria, operations, needs, hint } = self;
        let depends_on = needs.map(|needs| needs.into_iter().map(|number| step_id(plan, number)).collect());
        Ok(StepForm { title, criteria, operations, depends_on: depends_on.transpose()?, hint })
    }
}

/// The person names a step by its place.
fn step_id(plan: &Plan, number: usize) -> Result<StepId> {
    let step = number.checked_sub(1).and_then(|index| plan.steps.get(index));
    let none = || format!("There is no step {number}. Give one from 1 to {}.", plan.steps.len());
    Ok(step.ok_or_else(|| Error::new(Code::NotFound, none()))?.id)
}

fn word<T: DeserializeOwned>(text: &str) -> serde_json::Result<T> {
    serde_json::from_value(text.into())
}

fn operation(text: &str) -> Result<StepOperation, String> {
    let (name, effect) = text.split_once(':').ok_or("give its effect too, as in lend:write")?;
    Ok(StepOperation { name: name.into(), effect: word(effect).map_err(|error| error.to_string())? })
}
