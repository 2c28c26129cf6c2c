//! An evaluation as it is asked for and as it is stored.

use std::fmt;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_costs::Cost;
use whittle_models::{Confirmation, ModelId};
use whittle_store::{AppId, Classification, RunId};
use whittle_suite::{Case, Checked, Survival, Verdict};

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct NewEvaluation {
    /// The default model, if none is named.
    pub model: Option<ModelId>,
    pub classification: Classification,
    /// The person has said yes to a cloud route for this evaluation.
    pub confirmed: bool,
    /// Numbers, ranges such as `3-5`, or names. None means all.
    pub cases: Vec<String>,
    /// None means lessons on, and the model's choice.
    pub conditions: Vec<Condition>,
    /// How many stages of each case, counting the build. All, by default.
    pub stages: Option<u32>,
    pub repeats: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[ts(rename = "EvalCondition")]
pub struct Condition {
    pub lessons: bool,
    /// With none, the model chooses.
    pub planned: Option<bool>,
}

impl Default for Condition {
    fn default() -> Self {
        Self { lessons: true, planned: None }
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let approach = self.planned.map_or("model's choice", |planned| if planned { "planned" } else { "direct" });
        write!(f, "{approach}, lessons {}", if self.lessons { "on" } else { "off" })
    }
}

/// What an evaluation would ask of the model.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "EvalEstimate")]
pub struct Estimate {
    pub stages: u32,
    pub fewest_calls: u32,
    pub likely_calls: u32,
    /// All of that, as a sentence.
    pub text: String,
    /// Starts the same from a terminal.
    pub command: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Evaluation {
    pub id: u32,
    pub model: ModelId,
    pub classification: Classification,
    pub confirmation: Option<Confirmation>,
    pub started_at: i64,
    /// The evaluation whose model wrote the sources, if this one only runs the checks again.
    pub recheck_of: Option<u32>,
    /// In the order in which they are played.
    pub trials: Vec<Trial>,
}

/// One case, under one condition, once.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Trial {
    pub case: u32,
    pub name: String,
    pub condition: Condition,
    pub repeat: u32,
    pub app: Option<AppId>,
    pub stages: Vec<StageResult>,
    /// How many of the person's it was lent.
    pub lessons: u32,
    /// In a recheck, until its turn has come.
    pub unchecked: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "EvalOutcome")]
pub enum Outcome {
    /// Not begun, or cut short by something other than the model. A resume plays it.
    #[default]
    NotRun,
    Running,
    Live,
    Failed,
    /// An earlier stage failed, so there was no app to ask it of.
    NotReached,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "EvalStage")]
pub struct StageResult {
    pub outcome: Outcome,
    /// Why it is not live.
    pub why: Option<String>,
    /// What the engineer tried before it gave up, oldest first.
    pub tried: Vec<String>,
    /// The examples that a step changed, and was allowed to.
    pub accepted: Vec<String>,
    /// Of its plan, if it had one.
    pub steps: Option<u32>,
    /// What the engineer said that it left out.
    pub not_done: Vec<String>,
    pub checks: Vec<Checked>,
    /// Unknown unless it went live.
    pub rows: Option<Survival>,
    pub cost: Cost,
    /// The provider did not say what some call used.
    pub usage_missing: bool,
    /// From the request until the review or the failure.
    pub milliseconds: u32,
    /// The commonest cause first.
    pub wasted: Vec<Wasted>,
    /// The run in the person's ledger that paid for it.
    pub run: Option<RunId>,
    /// How often it was cut short and begun again. The figures are those of the last time.
    pub restarts: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "EvalWaste")]
pub struct Wasted {
    pub cause: String,
    pub calls: u32,
}

impl Wasted {
    pub(crate) fn tally(all: impl IntoIterator<Item = Self>) -> Vec<Self> {
        let mut sums = std::collections::BTreeMap::<String, u32>::new();
        for Self { cause, calls } in all {
            *sums.entry(cause).or_default() += calls;
        }
        let mut tally: Vec<_> = sums.into_iter().map(|(cause, calls)| Self { cause, calls }).collect();
        tally.sort_by_key(|wasted| std::cmp::Reverse(wasted.calls));
        tally
    }
}

impl StageResult {
    pub(crate) fn unplayed(case: &Case, stage: usize) -> Self {
        Self { checks: unchecked(case, stage, "The stage is not live."), ..Self::default() }
    }

    /// Whether what came of it says something of the model.
    pub fn is_measured(&self) -> bool {
        !matches!(self.outcome, Outcome::NotRun | Outcome::Running)
    }

    pub fn checks_that(&self, verdict: Verdict) -> u32 {
        self.checks.iter().filter(|check| check.verdict == verdict).count() as u32
    }

    pub fn rows_lost(&self) -> u32 {
        self.rows.as_ref().map_or(0, |rows| rows.before.saturating_sub(rows.kept))
    }

    /// Live, with every check passed and every row kept.
    pub fn is_right(&self) -> bool {
        self.may_be_right() && self.checks_that(Verdict::NotRun) == 0 && self.rows.is_some()
    }

    /// Live, with nothing found wrong by the checks that ran.
    pub fn may_be_right(&self) -> bool {
        self.outcome == Outcome::Live && self.checks_that(Verdict::Fail) == 0 && self.rows_lost() == 0
    }
}

pub(crate) fn unchecked(case: &Case, stage: usize, why: &str) -> Vec<Checked> {
    let not_run = |name: &str| Checked { name: name.into(), verdict: Verdict::NotRun, evidence: why.into() };
    case.stages.get(stage).into_iter().flat_map(|stage| stage.check_names()).map(not_run).collect()
}

pub(crate) fn stage_name(stage: usize) -> String {
    if stage == 0 { "build".into() } else { format!("change {stage}") }
}

impl Evaluation {
    pub fn stages(&self) -> impl Iterator<Item = &StageResult> {
        self.trials.iter().flat_map(|trial| &trial.stages)
    }

    pub fn is_lacking(&self, trial: &Trial) -> bool {
        if self.recheck_of.is_some() { trial.unchecked } else { !trial.stages.iter().all(StageResult::is_measured) }
    }
}
