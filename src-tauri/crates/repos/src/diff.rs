//! What is uncommitted, or what one commit did, file by file.

use std::path::Path;

use git2::{Delta, Diff, DiffDelta, DiffFindOptions, DiffOptions, Patch, Repository};
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_store::{Code, Error, Result, content_hash};

use crate::{head_commit, index, open, text, tree, unreadable};

const MOST_FILES: usize = 500;
const MOST_BYTES: u64 = 2 << 20;
const MOST_LINES: usize = 5000;
const MOST_LINE_BYTES: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum RepoFileKind {
    Added,
    Modified,
    Deleted,
    Renamed,
    Untracked,
    Conflicted,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct RepoFile {
    /// Names it to [`patch`].
    pub id: String,
    pub path: String,
    /// Its path before a rename.
    pub from: Option<String>,
    pub kind: RepoFileKind,
    pub added: u32,
    pub removed: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct RepoChanges {
    /// By path, with the untracked last.
    pub files: Vec<RepoFile>,
    /// How many more there are than are listed.
    pub more: u32,
}

/// An added line has no `before`, and a removed one no `after`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct RepoLine {
    pub before: Option<u32>,
    pub after: Option<u32>,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct RepoPatch {
    pub file: RepoFile,
    pub hunks: Vec<Vec<RepoLine>>,
    /// Why some or all of its lines are not shown.
    pub note: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct RepoDiff {
    pub patches: Vec<RepoPatch>,
    /// How many more files differ.
    pub more: u32,
}

/// What `commit` did to its first parent. With none, all that differs from the last commit, staged or not.
pub fn changes(folder: &Path, commit: Option<&str>) -> Result<RepoChanges> {
    let RepoDiff { patches, more } = read(folder, commit, |_| true, 0)?;
    Ok(RepoChanges { files: patches.into_iter().map(|patch| patch.file).collect(), more })
}

/// The lines of one of the files that [`changes`] lists.
pub fn patch(folder: &Path, commit: Option<&str>, file: &str) -> Result<RepoPatch> {
    let unchanged = || Error::new(Code::NotFound, "That file no longer differs. Refresh the list of changes.");
    read(folder, commit, |delta| id_of(delta) == file, MOST_LINES)?.patches.pop().ok_or_else(unchanged)
}

/// The lines of every file that [`changes`] lists.
pub fn diff(folder: &Path, commit: Option<&str>) -> Result<RepoDiff> {
    read(folder, commit, |_| true, MOST_LINES)
}

/// What writing `after` at `path` would do.
pub fn patch_between(path: &str, before: Option<&[u8]>, after: &[u8]) -> Result<RepoPatch> {
    let kind = if before.is_some() { RepoFileKind::Modified } else { RepoFileKind::Added };
    let file = RepoFile { id: content_hash([path]), path: path.into(), from: None, kind, added: 0, removed: 0 };
    let mut shown = RepoPatch { file, hunks: Vec::new(), note: None };
    Patch::from_buffers(before.unwrap_or_default(), None, after, None, Some(&mut options()))
        .and_then(|patch| shown.fill(&patch, MOST_LINES))
        .map_err(Error::file("compare", Path::new(path)))?;
    Ok(shown)
}

fn read(
    folder: &Path,
    commit: Option<&str>,
    wanted: impl Fn(&DiffDelta<'_>) -> bool,
    lines: usize,
) -> Result<RepoDiff> {
    let git = open(folder)?;
    let commit = commit.map(|name| {
        let unknown = |_| Error::new(Code::NotFound, format!("{} has no commit {name:?}.", folder.display()));
        git.revparse_single(name).and_then(|found| found.peel_to_commit()).map_err(unknown)
    });
    let commit = commit.transpose()?;
    let listed = || {
        // A commit's diff needs it only for attributes.
        let index = index(&git);
        let index = if commit.is_none() { Some(index?) } else { None };
        let diff = compare(&git, commit.as_ref())?;
        let is_left_out = |delta: &DiffDelta<'_>| match (&index, delta.status(), delta.new_file().path()) {
            (Some(index), Delta::Deleted, Some(path)) => index::flags(index, path).is_skip_worktree(),
            (Some(index), Delta::Modified, _) => index::is_what_lfs_holds(&git, index, delta),
            _ => false,
        };
        let mut deltas: Vec<_> = diff.deltas().enumerate().filter(|(_, it)| wanted(it) && !is_left_out(it)).collect();
        deltas.sort_by_key(|(_, delta)| delta.status() == Delta::Untracked);
        let more = deltas.len().saturating_sub(MOST_FILES) as u32;
        let patches = deltas.iter().take(MOST_FILES).map(|(at, delta)| patch_of(&git, &diff, *at, delta, lines));
        Ok(RepoDiff { patches: patches.collect(), more })
    };
    listed().map_err(unreadable(folder))
}

fn compare<'g>(git: &'g Repository, commit: Option<&git2::Commit<'_>>) -> Result<Diff<'g>, git2::Error> {
    let mut options = options();
    let mut diff = match commit {
        Some(commit) => {
            let before = commit.parents().next().map(|parent| parent.tree()).transpose()?;
            git.diff_tree_to_tree(before.as_ref(), Some(&commit.tree()?), Some(&mut options))?
        }
        None => {
            let untracked = tree::shows_untracked(&git.config()?);
            options.include_untracked(untracked).recurse_untracked_dirs(untracked).show_untracked_content(untracked);
            let before = head_commit(git)?.map(|head| head.tree()).transpose()?;
            git.diff_tree_to_workdir_with_index(before.as_ref(), Some(&mut options))?
        }
    };
    diff.find_similar(Some(DiffFindOptions::new().renames(true)))?;
    Ok(diff)
}

/// Through the index, a conflicted file has no lines.
fn with_markers<'g>(git: &'g Repository, delta: &DiffDelta<'_>) -> Result<Diff<'g>, git2::Error> {
    let mut options = options();
    options.pathspec(delta.new_file().path_bytes().unwrap_or_default())?.disable_pathspec_match(true);
    options.show_untracked_content(true).recurse_untracked_dirs(true);
    let before = head_commit(git)?.map(|head| head.tree()).transpose()?;
    git.diff_tree_to_workdir(before.as_ref(), Some(&mut options))
}

fn options() -> DiffOptions {
    let mut options = DiffOptions::new();
    options.max_size(MOST_BYTES as i64).include_typechange(true).indent_heuristic(true).update_index(false);
    options
}

fn id_of(delta: &DiffDelta<'_>) -> String {
    content_hash([delta.new_file().path_bytes().unwrap_or_default()])
}

/// A file that cannot be read says so, and does not hide the others.
fn patch_of(git: &Repository, diff: &Diff<'_>, at: usize, delta: &DiffDelta<'_>, lines: usize) -> RepoPatch {
    let kind = match delta.status() {
        Delta::Added | Delta::Copied => RepoFileKind::Added,
        Delta::Deleted => RepoFileKind::Deleted,
        Delta::Renamed => RepoFileKind::Renamed,
        Delta::Untracked => RepoFileKind::Untracked,
        Delta::Conflicted => RepoFileKind::Conflicted,
        _ => RepoFileKind::Modified,
    };
    let path = delta.new_file().path_bytes().map(text).unwrap_or_default();
    let from = delta.old_file().path_bytes().filter(|_| kind == RepoFileKind::Renamed).map(text);
    let file = RepoFile { id: id_of(delta), path, from, kind, added: 0, removed: 0 };
    let mut shown = RepoPatch { file, hunks: Vec::new(), note: None };
    let mut fill = |diff: &Diff<'_>, at| Patch::from_diff(diff, at)?.map_or(Ok(()), |patch| shown.fill(&patch, lines));
    let filled = match kind {
        RepoFileKind::Conflicted => {
            with_markers(git, delta).and_then(|diff| if diff.deltas().len() > 0 { fill(&diff, 0) } else { Ok(()) })
        }
        _ => fill(diff, at),
    };
    if let Err(error) = filled {
        shown.note = Some(format!("It could not be read: {}.", error.message()));
    }
    shown
}

impl RepoPatch {
    fn fill(&mut self, patch: &Patch<'_>, mut room: usize) -> Result<(), git2::Error> {
        let (context, added, removed) = patch.line_stats()?;
        (self.file.added, self.file.removed) = (added as u32, removed as u32);
        let (before, after) = (patch.delta().old_file(), patch.delta().new_file());
        self.note = if before.size().max(after.size()) > MOST_BYTES {
            Some("It is larger than 2 MB.".into())
        } else if before.is_binary() || after.is_binary() {
            Some("It is not text.".into())
        } else if added + removed > 0 {
            (context + added + removed > room).then(|| "Only the first 5,000 lines are shown.".into())
        } else if before.exists() && after.exists() && before.mode() != after.mode() {
            Some("Only its mode or type changed.".into())
        } else {
            Some("No line differs.".into())
        };
        for hunk in 0..patch.num_hunks() {
            let mut lines = Vec::new();
            for at in 0..patch.num_lines_in_hunk(hunk)? {
                let line = patch.line_in_hunk(hunk, at)?;
                if lines.len() == room {
                    break;
                }
                // The others are git's remarks about the last line break.
                if matches!(line.origin(), ' ' | '+' | '-') {
                    let text = line_text(line.content());
                    lines.push(RepoLine { before: line.old_lineno(), after: line.new_lineno(), text });
                }
            }
            if lines.is_empty() {
                break;
            }
            room -= lines.len();
            self.hunks.push(lines);
        }
        Ok(())
    }
}

fn line_text(bytes: &[u8]) -> String {
    match bytes.split_at_checked(MOST_LINE_BYTES) {
        Some((start, rest)) if !rest.is_empty() => format!("{}…", text(start).trim_end_matches('\u{fffd}')),
        _ => text(bytes).trim_start_matches('\u{feff}').trim_end_matches(['\r', '\n']).to_owned(),
    }
}
