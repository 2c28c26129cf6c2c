//! How a variant did, as its dialog and its commit tell it.

use super::VariantResult;
use crate::{Lab, batch::Cell, checks::Measure, experiment::ExperimentId};

impl Lab {
    /// An experiment that cannot be run as it stands has none, and its variant can still be promoted.
    pub(super) fn results_of(&self, id: ExperimentId, variant: &str) -> Vec<VariantResult> {
        let Ok(grid) = self.grid(id) else { return Vec::new() };
        let is_graded = grid.checks.iter().any(|check| check.grader.is_some());
        grid.cells.into_iter().filter(|cell| cell.variant == variant).map(|cell| result(cell, is_graded)).collect()
    }
}

fn result(Cell { model, tally, runs, answered, differences, .. }: Cell, is_graded: bool) -> VariantResult {
    let (passed, judged) = (tally.passed, tally.passed + tally.failed);
    let runs = match (answered == runs, runs) {
        (true, 1) => "1 run".into(),
        (true, _) => format!("{runs} runs"),
        (false, _) => format!("{answered} of its {runs} runs"),
    };
    let graded = if is_graded { ", with rubrics graded by a model" } else { "" };
    let mut words = match judged {
        0 => "No check has a verdict.".into(),
        _ => format!("{passed} of {judged} checks passed in {runs}{graded}."),
    };
    let against_baseline = differences.iter().find(|difference| difference.measure == Measure::PassRate);
    words.extend(against_baseline.map(|difference| format!(" {}", difference.sentence)));
    VariantResult { model, passed, judged, words }
}
