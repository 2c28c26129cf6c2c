//! What came of one check on one run.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_costs::Cost;
use whittle_models::ModelId;
use whittle_store::RunId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "CheckOutcome")]
pub enum Outcome {
    Pass,
    Fail,
    NotRun,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "CheckVerdict", optional_fields)]
pub struct Verdict {
    pub outcome: Outcome,
    /// One line, safe for a terminal: what was found, or why it was not run.
    pub evidence: String,
    /// The index in the transcript of the moment that decided it, or that came nearest.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub moment: Option<u32>,
    /// Present if a model was asked, whether or not it gave a score.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub grading: Option<Grading>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "RubricGrading")]
pub struct Grading {
    pub model: ModelId,
    pub run: RunId,
    pub score: Option<u32>,
    pub cost: Cost,
}

impl Verdict {
    pub fn not_run(reason: impl Into<String>) -> Self {
        Self { outcome: Outcome::NotRun, evidence: reason.into(), moment: None, grading: None }
    }

    pub(super) fn of(passed: bool, evidence: impl Into<String>) -> Self {
        Self { outcome: if passed { Outcome::Pass } else { Outcome::Fail }, ..Self::not_run(evidence) }
    }

    pub(super) fn at(self, moment: usize) -> Self {
        Self { moment: Some(moment as u32), ..self }
    }
}
