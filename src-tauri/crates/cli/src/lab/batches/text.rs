//! An estimate and a report, as the terminal shows them.

use whittle_lab::{
    batch::{Cell, CellRun, Estimate, Report, State, Tally},
    checks::{Finding, Measure, Outcome, Spread},
};
use whittle_locale::counted;
use whittle_models::{Location, RoutingVerdict};

use crate::{
    output::{one_line, table},
    text::{FAIL, NOT_RUN, OK, WARN},
};

const MOST_FAULTS: usize = 40;

pub(super) fn estimate(estimate: &Estimate) -> String {
    let mut lines = Vec::new();
    for model in &estimate.models {
        let (id, routing) = (&model.model, &model.routing);
        let place = routing.location.map_or("", |it| if it == Location::Local { " (local)" } else { " (cloud)" });
        let role = if model.answers { "Model" } else { "Grader" };
        lines.push(format!("{role} {id}{place}, classification {}.", estimate.classification));
        let refusal = routing.reason.as_ref().filter(|_| routing.verdict != RoutingVerdict::Confirm);
        lines.extend(refusal.map(|reason| format!("{FAIL}  {reason}")));
    }
    lines.push(estimate.text.clone());
    let held = estimate.held.iter().map(|alert| format!("{}.", alert.title));
    lines.extend(held.chain(estimate.warnings.clone()).map(|warning| format!("{WARN}  {warning}")));
    lines.join("\n")
}

pub(super) fn report(report: &Report) -> String {
    let heading = ["", "Variant", "Model", "Checks passed", "Over repeats", "Cost", "Time a run"];
    let grid = table([heading.map(String::from).to_vec()].into_iter().chain(report.grid.cells.iter().map(row)));
    let differences = report.grid.cells.iter().flat_map(|cell| {
        let told = cell.differences.iter().filter(|difference| {
            difference.measure == Measure::PassRate || matches!(difference.finding, Finding::Better | Finding::Worse)
        });
        told.map(|it| format!("{} on {}: {}\n", one_line(&cell.variant), cell.model, it.sentence))
    });
    let parts = [grid, differences.collect(), faults(&report.results), summary(report)];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n")
}

fn row(cell: &Cell) -> Vec<String> {
    let Tally { passed, failed, not_run } = cell.tally;
    let status = match () {
        () if failed > 0 => FAIL,
        () if not_run > 0 || cell.answered < cell.runs => NOT_RUN,
        () => OK,
    };
    let checks = match (passed + failed, not_run) {
        (0, _) => String::new(),
        (judged, 0) => format!("{passed} of {judged}"),
        (judged, _) => format!("{passed} of {judged}, {not_run} not run"),
    };
    let range = |rate: Spread| match [rate.low, rate.high].map(|share| (share * 100.0).round()) {
        [low, high] if low == high => format!("{low}%"),
        [low, high] => format!("{low}–{high}%"),
    };
    let time =
        |Spread { mean, .. }| if mean < 1000.0 { format!("{mean:.0} ms") } else { format!("{:.1} s", mean / 1000.0) };
    vec![
        status.into(),
        cell.variant.clone(),
        cell.model.to_string(),
        checks,
        cell.pass_rate.filter(|rate| rate.repeats > 1).map(range).unwrap_or_default(),
        if cell.cost.calls > 0 { cell.cost.to_string() } else { String::new() },
        cell.time.map(time).unwrap_or_default(),
    ]
}

/// Of the runs that fail one check in one cell, the first stands for all. JSON has every one.
fn faults(results: &[CellRun]) -> String {
    // Each with its first run and that one's evidence, and how many runs have it.
    let mut faults: Vec<(String, &CellRun, &str, u32)> = Vec::new();
    for run in results {
        let of_checks =
            run.verdicts.iter().filter(|it| run.failure.is_none() && it.verdict.outcome != Outcome::Pass).map(|it| {
                let status = if it.verdict.outcome == Outcome::Fail { FAIL } else { NOT_RUN };
                (status, it.check.as_str(), &it.verdict.evidence)
            });
        for (status, what, evidence) in
            of_checks.chain(run.failure.iter().map(|failure| (NOT_RUN, "No answer", failure)))
        {
            let title = format!("{status}  {what}: {} on {}", run.variant, run.model);
            match faults.iter().position(|fault| fault.0 == title) {
                Some(at) => faults[at].3 += 1,
                None if faults.len() <= MOST_FAULTS => faults.push((title, run, evidence, 1)),
                None => {}
            }
        }
    }
    let more = if faults.len() > MOST_FAULTS { "There are more. --json has them all.\n" } else { "" };
    let shown = faults.iter().take(MOST_FAULTS).map(|(title, run, evidence, count)| {
        let first = format!("Input “{}”, repeat {}: {evidence}", run.input_name, run.repeat);
        format!("{}, in {}\n    {}\n", one_line(title), counted(*count, "run"), one_line(&first))
    });
    shown.chain([more.into()]).collect()
}

fn summary(Report { grid, .. }: &Report) -> String {
    let (Tally { passed, failed, not_run }, runs) = (grid.tally, counted(grid.runs, "run"));
    let answered: u32 = grid.cells.iter().map(|cell| cell.answered).sum();
    let checks = match grid.checks.is_empty() {
        true => "It has no checks, so nothing was judged.".into(),
        false => format!("Checks: {passed} passed, {failed} failed, {not_run} not run."),
    };
    let ending = grid.batch.iter().map(|batch| match (batch.state, &batch.reason) {
        (_, Some(reason)) => format!("{reason}\n"),
        (State::Stopped, _) => "It was stopped.\n".into(),
        (State::Running, _) => "It is still running.\n".into(),
        _ => String::new(),
    });
    format!("{}{answered} of {runs} answered. {checks} Cost: {}.", ending.collect::<String>(), grid.cost)
}
