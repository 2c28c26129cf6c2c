//! A plan as the person sees it: a large request split into steps, each of which code can find complete.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_gate::{Effect, Place, Usage};
use whittle_models::{Confirmation, ModelId};
use whittle_store::{AppId, Classification, Error, RunId, config::ModelTier};

use crate::{BuildId, CriterionState};

pub const MOST_STEPS: usize = 12;
pub const MOST_ATTEMPTS: u32 = 2;

/// Whether a request becomes a plan.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Approach {
    /// The model chooses.
    #[default]
    Either,
    Planned,
    Direct,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Plan {
    pub state: PlanState,
    /// In the order in which they run.
    pub steps: Vec<PlanStep>,
    /// A step that fails is reverted, and the independent ones go on, with no stop.
    pub keep_going: bool,
    /// Where a step is the cause. A provider's failure or the person's Stop leaves none.
    pub stop: Option<PlanStop>,
    /// What a change must newly reach, in the model's words. It is granted at the review, and not by the start.
    pub capabilities: Vec<String>,
    /// The titles of the steps that the person removed.
    pub removed: Vec<String>,
    /// The app has a capability, or is to get one.
    #[ts(skip)]
    pub(crate) has_capability: bool,
    /// The number of the first criterion. Those of a change follow the app's own.
    #[ts(skip)]
    pub(crate) first_number: u32,
    /// Before anything runs, the draft goes back to where this step began. The step may have left the plan.
    #[ts(skip)]
    pub(crate) undo: Option<StepId>,
    /// Where the person last started it.
    #[ts(skip)]
    pub(crate) place: Option<Place>,
    /// The person's yes to each cloud route.
    #[ts(skip)]
    pub(crate) confirmations: Vec<Confirmation>,
    /// Those since the person last started it, which share the cap for one build.
    #[ts(skip)]
    #[serde(default)]
    pub(crate) runs: Vec<RunId>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum PlanState {
    /// It waits to be edited and started.
    #[default]
    Proposed,
    Running,
    /// By a step, a provider or the person. The steps that are left can be edited.
    Stopped,
    /// Every step is done or left out.
    Finished,
}

/// It stays with a step when that moves. The person is shown the step's place instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, TS)]
pub struct StepId(pub u32);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct PlanStep {
    pub id: StepId,
    pub title: String,
    pub criteria: Vec<StepCriterion>,
    /// Those that it adds.
    pub operations: Vec<StepOperation>,
    /// Each comes earlier in the plan.
    pub depends_on: Vec<StepId>,
    /// It converts or moves stored rows.
    pub converts: bool,
    /// The person's own words to the model. May be empty.
    pub hint: String,
    pub tier: ModelTier,
    pub tier_reason: String,
    /// The person's choice, which comes before the tier's model.
    pub chosen_model: Option<ModelId>,
    /// The one that runs it.
    pub model: ModelId,
    /// Why the routing policy does not clear that model. With the code `unconfirmed`, a yes to its route will do.
    pub refusal: Option<Error>,
    pub state: StepState,
    /// Those that fell short since the person last started it.
    pub attempts: u32,
    /// What it did, in the model's plain words.
    pub summary: Option<String>,
    /// The earlier examples that the person let it change.
    pub accepted: Vec<ChangedExample>,
    pub usage: Usage,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct StepCriterion {
    /// Its example's name starts with this.
    pub number: u32,
    pub text: String,
    pub state: CriterionState,
    /// Its example passed before the step too, as the model said that it would.
    #[serde(default)]
    pub already: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct StepOperation {
    pub name: String,
    pub effect: Effect,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum StepState {
    Waiting,
    /// Begun, so the draft may hold its edits. It stays so through a stop that was not its fault.
    Running,
    Done,
    /// The plan has stopped at it, and the draft holds its edits.
    Failed,
    Reverted,
    /// It depends on a step that was reverted.
    Skipped,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct PlanStop {
    pub step: StepId,
    /// What fell short.
    pub reason: String,
    pub advice: Advice,
    /// One sentence on why that is the advice.
    pub why: String,
    /// Earlier examples that the step has changed. The person may accept them.
    pub changed: Vec<ChangedExample>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Advice {
    Retry,
    Revise,
    Split,
    /// Read the changed examples, and accept them if they are right.
    Accept,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct ChangedExample {
    pub name: String,
    pub before: String,
    /// None, if it was removed.
    pub after: Option<String>,
}

/// The build or the change that a plan belongs to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum PlanOwner {
    Build { build: BuildId },
    Change { app: AppId },
}

/// One entry of the backlog.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct OpenPlan {
    pub owner: PlanOwner,
    /// The app's name.
    pub title: String,
    pub icon: String,
    pub request: String,
    pub classification: Classification,
    pub working: bool,
    /// An open question comes before the start.
    pub asking: bool,
    /// One line: the question, the failure, or the last thing done.
    pub note: String,
    pub usage: Usage,
    pub started_at: i64,
    pub plan: Plan,
}

/// One edit by the person. The whole plan is validated after it, and nothing is saved if that fails.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum PlanEdit {
    /// What is not given stays as it is.
    Revise {
        step: StepId,
        to: StepForm,
    },
    /// At the end.
    Add {
        step: StepForm,
    },
    /// `to` is its new place, from 1.
    Move {
        step: StepId,
        to: u32,
    },
    /// Refused while other steps depend on it, unless `dependants` removes those too.
    Remove {
        step: StepId,
        dependants: bool,
    },
    /// Into two, each with half of the criteria.
    Split {
        step: StepId,
    },
    /// With no `model`, the tier's is used. With no `step`, it holds for each that is left.
    Model {
        step: Option<StepId>,
        model: Option<ModelId>,
    },
    KeepGoing {
        on: bool,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields = nullable)]
pub struct StepForm {
    pub title: Option<String>,
    pub criteria: Option<Vec<String>>,
    pub operations: Option<Vec<StepOperation>>,
    pub depends_on: Option<Vec<StepId>>,
    pub hint: Option<String>,
}

/// How the person starts a plan, or takes a stopped one up again.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct PlanGo {
    pub decision: PlanDecision,
    /// The cloud routes that they have just said yes to, by name.
    pub confirmed: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum PlanDecision {
    /// Starts it, or gives the step at which it stopped two more attempts.
    #[default]
    Run,
    /// Reverts that step, and goes on with those that do not depend on it.
    Revert,
    /// Accepts the earlier examples that the stop shows as changed.
    Accept,
}
