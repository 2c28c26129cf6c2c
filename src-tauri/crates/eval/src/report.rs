//! Evaluations as the person reads them. The cells are worded here, so the terminal, Markdown and the window agree.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_costs::Cost;
use whittle_locale::counted;
use whittle_models::ModelId;
use whittle_store::Classification;
use whittle_suite::Verdict;

use crate::{
    Condition, Figure, Outcome, StageResult, Summary, Wasted,
    shelf::Shelf,
    types::{Evaluation, stage_name},
};

const NOTHING: &str = "–";
/// How many of a failed stage's attempts are told.
const LAST_TRIED: usize = 3;
const FIGURES: [&str; 9] = ["Plan", "Checks", "Rows kept", "Calls", "Tokens in", "Out", "Cost", "Time", "Wasted calls"];

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[ts(rename = "EvalCase")]
pub struct CaseListing {
    pub number: u32,
    pub name: String,
    pub requests: Vec<String>,
}

pub fn cases() -> Vec<CaseListing> {
    let listing = |case: &whittle_suite::Case| CaseListing {
        number: case.number,
        name: case.name.clone(),
        requests: case.stages.iter().map(|stage| stage.request.clone()).collect(),
    };
    whittle_suite::cases().iter().map(listing).collect()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "EvalProgress")]
pub enum Progress {
    Running,
    /// Some of it is lacking, which a resume plays.
    Stopped,
    Finished,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "EvalListing")]
pub struct Listing {
    pub id: u32,
    pub model: ModelId,
    pub classification: Classification,
    #[ts(type = "number")]
    pub started_at: i64,
    pub recheck_of: Option<u32>,
    pub progress: Progress,
    pub doing: Option<String>,
    pub stages: u32,
    pub measured: u32,
    pub right: Figure,
    /// What a resume would ask of the model, if anything.
    pub lacking: Option<String>,
    /// Where its scratch roots and sources are, while they are kept.
    pub files: Option<String>,
}

impl Listing {
    pub(crate) fn of(evaluation: &Evaluation, shelf: &Shelf, doing: Option<String>) -> Self {
        let &Evaluation { id, classification, started_at, recheck_of, .. } = evaluation;
        let count = |counts: fn(&StageResult) -> bool| evaluation.stages().filter(|it| counts(it)).count() as u32;
        let progress = match doing {
            Some(_) => Progress::Running,
            None if evaluation.trials.iter().any(|trial| evaluation.is_lacking(trial)) => Progress::Stopped,
            None => Progress::Finished,
        };
        let right = count(StageResult::is_right);
        let needs_model = progress == Progress::Stopped && recheck_of.is_none();
        Self {
            id,
            model: evaluation.model.clone(),
            classification,
            started_at,
            recheck_of,
            progress,
            doing,
            stages: count(|_| true),
            measured: count(StageResult::is_measured),
            right: Figure::new(right, count(StageResult::may_be_right) > right),
            lacking: needs_model.then(|| crate::order::estimate(&evaluation.trials).text),
            files: Some(shelf.files(id)).filter(|files| files.exists()).map(|files| files.display().to_string()),
        }
    }
}

/// One stage of one trial.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "EvalLine")]
pub struct Line {
    pub evaluation: u32,
    pub model: ModelId,
    pub case: u32,
    /// 0 is the build.
    pub stage: u32,
    pub condition: Condition,
    pub repeat: u32,
    /// How many of the person's lessons could be served.
    pub lessons: u32,
    /// The checks were run again on the kept source, after the model's work.
    pub recheck: bool,
    #[serde(flatten)]
    pub result: StageResult,
    pub right: bool,
    /// The kept source, or the draft that did not go live.
    pub source: Option<String>,
    /// Under the report's columns.
    pub cells: Vec<String>,
    /// What tells it from the other lines.
    pub label: String,
    /// What went wrong, with the evidence.
    pub findings: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[ts(rename = "EvalReport")]
pub struct Report {
    pub evaluations: Vec<Listing>,
    pub columns: Vec<String>,
    pub lines: Vec<Line>,
    pub summaries: Vec<Summary>,
}

type Cell = fn(&Line) -> String;

impl Report {
    /// `all` is oldest first. A recheck takes the place of what it checked again, so that no stage counts twice.
    pub(crate) fn of(all: Vec<(Evaluation, Option<String>)>, shelf: &Shelf) -> Self {
        let newest = BTreeMap::from_iter(all.into_iter().map(|it| (it.0.recheck_of.unwrap_or(it.0.id), it)));
        let mut lines: Vec<_> = newest.values().flat_map(|(evaluation, _)| lines(evaluation, shelf)).collect();
        lines
            .sort_by_key(|it| (it.model.model().to_owned(), it.condition, it.case, it.evaluation, it.repeat, it.stage));

        // A column that would say the same on every line is left out.
        let differs = |of: Cell| lines.iter().any(|line| of(line) != of(&lines[0]));
        let is_repeated = lines.windows(2).any(|two| two[1].stage == 0 && kind(&two[0]) == kind(&two[1]));
        let telling: [(&str, bool, Cell); 3] = [
            ("Model", differs(|line| line.model.model().into()), |line| line.model.model().into()),
            ("Condition", differs(|line| line.condition.to_string()), |line| line.condition.to_string()),
            ("Trial", is_repeated, |line| format!("{}.{}", line.evaluation, line.repeat)),
        ];
        let telling: Vec<_> = telling.into_iter().filter(|(_, is_shown, _)| *is_shown).collect();
        for line in &mut lines {
            let told: Vec<_> = telling.iter().map(|(_, _, cell)| cell(line)).collect();
            line.cells.splice(2..2, told);
            line.label = line.cells[..2 + telling.len()].join(", ");
        }
        let columns = ["Case", "Stage"].into_iter().chain(telling.iter().map(|(name, ..)| *name));
        let columns = columns.chain(["Result"]).chain(FIGURES).map(String::from).collect();

        let groups = lines.chunk_by(|a, b| (a.model.model(), a.condition) == (b.model.model(), b.condition));
        let summaries =
            groups.map(|it| Summary::of(it[0].model.model(), it[0].condition, &Vec::from_iter(it))).collect();
        let evaluations = newest.into_values().map(|(it, doing)| Listing::of(&it, shelf, doing)).collect();
        Self { evaluations, columns, lines, summaries }
    }
}

fn kind(line: &Line) -> (&str, Condition, u32) {
    (line.model.model(), line.condition, line.case)
}

fn lines(evaluation: &Evaluation, shelf: &Shelf) -> Vec<Line> {
    let (mut lines, recheck) = (Vec::new(), evaluation.recheck_of.is_some());
    for (at, trial) in evaluation.trials.iter().enumerate() {
        for (stage, result) in trial.stages.iter().enumerate() {
            let source = trial.app.as_ref().map(|app| shelf.trial(evaluation, at).source(stage, app));
            let names = [format!("{} {}", trial.case, trial.name), stage_name(stage), outcome(result, recheck)];
            lines.push(Line {
                evaluation: evaluation.id,
                model: evaluation.model.clone(),
                case: trial.case,
                stage: stage as u32,
                condition: trial.condition,
                repeat: trial.repeat,
                lessons: trial.lessons,
                recheck,
                result: result.clone(),
                right: result.is_right(),
                source: source.filter(|folder| folder.exists()).map(|folder| folder.display().to_string()),
                cells: names.into_iter().chain(figures(result)).collect(),
                label: String::new(),
                findings: findings(result),
            });
        }
    }
    lines
}

fn outcome(result: &StageResult, recheck: bool) -> String {
    let word = match result.outcome {
        Outcome::Live if result.is_right() => "live",
        Outcome::Live if result.may_be_right() => "live, unproven",
        Outcome::Live => "live, wrong",
        Outcome::Failed => "failed",
        Outcome::NotReached => "not reached",
        Outcome::NotRun => "not run",
        Outcome::Running => "running",
    };
    if recheck && result.outcome == Outcome::Live { format!("{word} (recheck)") } else { word.into() }
}

fn figures(result: &StageResult) -> [String; FIGURES.len()] {
    if result.run.is_none() {
        return FIGURES.map(|_| NOTHING.into());
    }
    let StageResult { cost, checks, rows, steps, .. } = result;
    let (is_live, is_cut) = (result.outcome == Outcome::Live, result.is_cut_short());
    let passed = Figure::new(result.checks_that(Verdict::Pass), result.checks_that(Verdict::NotRun) > 0);
    let rows = rows.as_ref().filter(|rows| rows.before > 0);
    [
        steps.map_or_else(|| if is_live { "direct" } else { NOTHING }.into(), |steps| counted(steps, "step")),
        if is_live { format!("{passed}/{}", checks.len()) } else { NOTHING.into() },
        rows.map_or_else(|| NOTHING.into(), |rows| format!("{}/{}", rows.kept, rows.before)),
        result.calls().to_string(),
        result.tokens(cost.input_tokens).to_string(),
        result.tokens(cost.output_tokens).to_string(),
        money(*cost, is_cut || result.usage_missing),
        duration(result.milliseconds.into(), is_cut),
        if result.wasted.is_empty() { NOTHING.into() } else { wasted(&result.wasted) },
    ]
}

fn findings(result: &StageResult) -> Vec<String> {
    let mut findings = Vec::from_iter(result.why.clone());
    let mut tried: Vec<_> = result.tried.iter().map(|attempt| format!("Tried: {attempt}")).collect();
    tried.dedup();
    findings.extend(tried.split_off(tried.len().saturating_sub(LAST_TRIED)));
    findings.extend(result.accepted.iter().map(|example| format!("A step changed an earlier example: {example}")));
    let checks = result.checks.iter().filter(|check| result.outcome == Outcome::Live && check.verdict != Verdict::Pass);
    findings.extend(checks.map(|check| {
        let verdict = if check.verdict == Verdict::Fail { "failed" } else { "not run" };
        format!("Check {verdict}: {}. {}", check.name, check.evidence)
    }));
    findings.extend(result.rows.iter().flat_map(|rows| &rows.lost).map(|lost| format!("Lost: {lost}")));
    findings.extend(result.not_done.iter().map(|part| format!("Not done, by its own account: {part}")));
    if result.restarts > 0 {
        findings.push(format!("It was cut short {}, and begun again.", counted(result.restarts, "time")));
    }
    findings
}

pub(crate) fn money(cost: Cost, is_floor: bool) -> String {
    match cost {
        Cost { calls: 0, .. } => NOTHING.into(),
        Cost { calls, local, unpriced, .. } if calls == local + unpriced => cost.to_string(),
        Cost { amount, cut, unpriced, .. } if is_floor || cut + unpriced > 0 => format!("≥ {amount}"),
        Cost { amount, .. } => amount.to_string(),
    }
}

pub(crate) fn duration(milliseconds: u64, is_floor: bool) -> String {
    let (seconds, least) = (milliseconds / 1000, if is_floor { "≥ " } else { "" });
    match seconds {
        ..10 => format!("{least}{seconds}.{} s", milliseconds % 1000 / 100),
        10..60 => format!("{least}{seconds} s"),
        60..3600 => format!("{least}{} min {} s", seconds / 60, seconds % 60),
        _ => format!("{least}{} h {} min", seconds / 3600, seconds % 3600 / 60),
    }
}

pub(crate) fn wasted(all: &[Wasted]) -> String {
    all.iter().map(|Wasted { cause, calls }| format!("{cause} ×{calls}")).collect::<Vec<_>>().join(", ")
}
