//! What is told of a batch and its results, and what is given to start one.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_costs::{BudgetAlert, Cost};
use whittle_models::{ModelId, RoutingPreview};
use whittle_store::{Classification, RunId};

use crate::{
    checks::{CheckKind, Difference, Outcome, Spread, Verdict},
    experiment::ExperimentId,
    transcript::Transcript,
};

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "LabSubject")]
pub enum Subject {
    Experiment(ExperimentId),
    /// Unless it is one of the Lab's own, its results are not kept.
    File(PathBuf),
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
#[ts(rename = "BatchOrder")]
pub struct Order {
    /// Every run is made again, in place of the results so far. Otherwise only those that are lacking.
    pub afresh: bool,
    /// The person's yes to its cloud routes, which is kept with the experiment.
    pub confirmed: bool,
    /// Only the first run, which no budget holds. The person has confirmed that.
    pub one: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "BatchEstimate")]
pub struct Estimate {
    /// The N of Run N.
    pub runs: u32,
    /// How many of those have their answer, and are only graded.
    pub only_graded: u32,
    /// Of the whole experiment.
    pub total: u32,
    pub at_once: u32,
    /// With its calls and tokens, grading included.
    pub cost: Cost,
    /// The part of `cost` that grades rubrics.
    pub grading: Cost,
    /// Whether earlier runs of each model gave the length of its answers.
    pub is_measured: bool,
    pub classification: Classification,
    /// Each model that would be called, graders too.
    pub models: Vec<ModelEstimate>,
    /// Why it would be held now.
    pub held: Option<BudgetAlert>,
    pub warnings: Vec<String>,
    /// The figures, and how sure they are.
    pub text: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[ts(rename = "BatchModelEstimate")]
pub struct ModelEstimate {
    pub model: ModelId,
    /// It counts a yes that the experiment already has.
    pub routing: RoutingPreview,
    pub answers: bool,
    pub grades: bool,
    pub cost: Cost,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "BatchState")]
pub enum State {
    Running,
    Finished,
    Stopped,
    Held,
    /// Whittle could not go on, or gave up on a model.
    Failed,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "BatchProgress")]
pub struct Progress {
    pub state: State,
    pub done: u32,
    pub total: u32,
    pub at_once: u32,
    /// Why it was held or failed, and the next move.
    pub reason: Option<String>,
}

/// Verdicts. Those of a run that has not been tried are in none of the three.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "LabTally")]
pub struct Tally {
    pub passed: u32,
    pub failed: u32,
    pub not_run: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "LabGrid")]
pub struct Grid {
    /// The first is the baseline.
    pub variants: Vec<String>,
    pub models: Vec<ModelId>,
    /// Each name once, the inputs' own included.
    pub checks: Vec<CheckHeading>,
    pub inputs: u32,
    pub repeats: u32,
    /// Variant by variant, and in each model by model.
    pub cells: Vec<Cell>,
    pub runs: u32,
    /// The N of Run N.
    pub lacking: u32,
    pub tally: Tally,
    /// Of the results shown, grading included.
    pub cost: Cost,
    /// The batch under way, or else the last one since Whittle started.
    pub batch: Option<Progress>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[ts(rename = "LabCheckHeading")]
pub struct CheckHeading {
    pub name: String,
    pub kind: CheckKind,
    /// The model that grades it.
    pub grader: Option<ModelId>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "LabCell")]
pub struct Cell {
    pub variant: String,
    pub model: ModelId,
    /// Inputs times repeats.
    pub runs: u32,
    pub answered: u32,
    /// Tried and not answered.
    pub unanswered: u32,
    pub running: u32,
    pub lacking: u32,
    /// Those of the lacking runs that had a result before an edit.
    pub outdated: u32,
    pub tally: Tally,
    /// In the order of the grid's checks.
    pub checks: Vec<Tally>,
    /// Of all its runs, without grading.
    pub cost: Cost,
    pub pass_rate: Option<Spread>,
    /// Of one run, as is `time`.
    pub run_cost: Option<Spread>,
    pub time: Option<Spread>,
    /// From the baseline on the same model, for each measure that both have.
    pub differences: Vec<Difference>,
    /// Why one of its runs was not answered.
    pub failure: Option<String>,
}

/// One input and repeat of a cell.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "LabRun")]
pub struct CellRun {
    pub variant: String,
    pub model: ModelId,
    /// From 0.
    pub input: u32,
    pub input_name: String,
    /// From 1.
    pub repeat: u32,
    pub running: bool,
    /// Its worst verdict. Nothing until it has been tried.
    pub outcome: Option<Outcome>,
    pub verdicts: Vec<NamedVerdict>,
    pub run: Option<RunId>,
    pub cost: Cost,
    pub ms: u32,
    /// Why it was not answered.
    pub failure: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[ts(rename = "LabVerdict")]
pub struct NamedVerdict {
    pub check: String,
    #[serde(flatten)]
    pub verdict: Verdict,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[ts(rename = "LabRuns")]
pub struct CellRuns {
    pub runs: Vec<CellRun>,
    pub total: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[ts(rename = "LabEvidence")]
pub struct Evidence {
    pub run: CellRun,
    /// Where it lies among its cell's runs, from 0.
    pub row: u32,
    /// Nothing unless it was answered.
    pub transcript: Option<Transcript>,
    /// The transcript was too long to keep whole. It was judged before it was shortened.
    pub shortened: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[ts(rename = "LabReport")]
pub struct Report {
    pub name: String,
    /// Every run was answered, and every check of each passed.
    pub passed: bool,
    #[serde(flatten)]
    pub grid: Grid,
    pub results: Vec<CellRun>,
}
