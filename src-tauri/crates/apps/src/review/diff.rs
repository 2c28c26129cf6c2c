//! The difference between two sources, line by line.

use std::{collections::BTreeSet, time::Duration};

use similar::TextDiff;

use super::{DiffLine, FileDiff};
use crate::Source;

const CONTEXT_LINES: usize = 3;
/// After this the diff is still right, only not the shortest.
const PATIENCE: Duration = Duration::from_millis(200);

pub(super) fn files(before: &Source, after: &Source) -> Vec<FileDiff> {
    let paths: BTreeSet<_> = before.files().chain(after.files()).map(|(path, _)| path).collect();
    let diff = |path: &str| FileDiff {
        path: path.to_owned(),
        hunks: hunks(before.get(path).unwrap_or_default(), after.get(path).unwrap_or_default()),
    };
    paths.into_iter().filter(|path| before.get(path) != after.get(path)).map(diff).collect()
}

/// Runs of changed lines, each with a few lines around it.
pub fn hunks(old: &str, new: &str) -> Vec<Vec<DiffLine>> {
    let diff = TextDiff::configure().timeout(PATIENCE).diff_lines(old, new);
    let number = |index: Option<usize>| index.map(|index| index as u32 + 1);
    let line = |change: similar::Change<&str>| DiffLine {
        before: number(change.old_index()),
        after: number(change.new_index()),
        text: change.value().trim_end_matches('\n').to_owned(),
    };
    let hunk = |group: &Vec<_>| group.iter().flat_map(|op| diff.iter_changes(op)).map(line).collect();
    diff.grouped_ops(CONTEXT_LINES).iter().map(hunk).collect()
}
