//! The commands that edit a plan. They name a step by its place, and the host by its id.

use clap::{Args, Subcommand};
use whittle_engineer::{Plan, PlanEdit, StepForm, StepId, StepOperation};
use whittle_models::ModelId;
use whittle_store::{Code, Error, Result};

use super::{Which, word};

#[derive(Subcommand)]
pub(crate) enum Edit {
    /// Revise a step. A list that you give replaces the step's own
    #[command(name = "edit", alias = "revise")]
    Revise {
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

impl Edit {
    pub fn which(&self) -> &Which {
        let (Self::Revise { which, .. }
        | Self::Add { which, .. }
        | Self::Move { which, .. }
        | Self::Remove { which, .. }
        | Self::Split { which, .. }
        | Self::Model { which, .. }
        | Self::KeepGoing { which, .. }) = self;
        which
    }

    pub fn of(self, plan: &Plan) -> Result<PlanEdit> {
        let id = |number| step_id(plan, number);
        Ok(match self {
            Self::Revise { step, form, .. } => PlanEdit::Revise { step: id(step)?, to: form.of(plan)? },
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

fn step_id(plan: &Plan, number: usize) -> Result<StepId> {
    let step = number.checked_sub(1).and_then(|index| plan.steps.get(index));
    let none = || format!("There is no step {number}. Give one from 1 to {}.", plan.steps.len());
    Ok(step.ok_or_else(|| Error::new(Code::NotFound, none()))?.id)
}

fn operation(text: &str) -> Result<StepOperation, String> {
    let (name, effect) = text.split_once(':').ok_or("give its effect too, as in lend:write")?;
    Ok(StepOperation { name: name.into(), effect: word(effect).map_err(|error| error.to_string())? })
}
