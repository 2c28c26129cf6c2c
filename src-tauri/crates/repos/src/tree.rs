//! What is uncommitted, counted as `git status` counts it.

use std::path::Path;

use git2::{Config, Repository, Status, StatusOptions};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::index::{flags, index, is_what_lfs_holds};

/// The edits whose times are looked at.
const MOST_DATED: u32 = 200;

/// A file can be both staged and unstaged. A folder that is wholly untracked counts as one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct WorkingTree {
    /// The lines of `git status --short`.
    pub files: u32,
    pub staged: u32,
    pub unstaged: u32,
    pub untracked: u32,
    pub conflicted: u32,
}

impl WorkingTree {
    /// Also gives the time of the latest edit.
    pub(crate) fn read(git: &Repository, config: &Config, folder: &Path) -> Result<(Self, Option<i64>), git2::Error> {
        let index = index(git)?;
        let mut options = StatusOptions::new();
        options.include_untracked(shows_untracked(config)).renames_head_to_index(true).no_refresh(true);
        // Left to itself it saves the index, under a lock that would fail the person's own git.
        options.update_index(false);
        options.recurse_untracked_dirs(config.get_str("status.showUntrackedFiles") == Ok("all"));
        let in_index = Status::INDEX_NEW
            | Status::INDEX_MODIFIED
            | Status::INDEX_DELETED
            | Status::INDEX_RENAMED
            | Status::INDEX_TYPECHANGE;
        let on_disk = Status::WT_MODIFIED | Status::WT_DELETED | Status::WT_TYPECHANGE;
        let (mut tree, mut edited_at) = (Self::default(), None);
        for entry in git.statuses(Some(&mut options))?.iter() {
            let delta = entry.index_to_workdir().or_else(|| entry.head_to_index());
            let Some(path) = delta.and_then(|delta| delta.new_file().path()) else { continue };
            let (status, flags) = (entry.status(), flags(&index, path));
            let conflicted = status.is_conflicted();
            let staged = !conflicted && status.intersects(in_index) && !flags.is_intent_to_add();
            let differs = status.intersects(on_disk)
                && !flags.is_skip_worktree()
                && !entry.index_to_workdir().is_some_and(|delta| is_what_lfs_holds(git, &index, &delta));
            let unstaged = !conflicted && (flags.is_intent_to_add() || differs);
            tree.conflicted += u32::from(conflicted);
            tree.staged += u32::from(staged);
            tree.unstaged += u32::from(unstaged);
            tree.untracked += u32::from(status.is_wt_new());
            // After `git rm --cached`, one file is two lines.
            let lines = u32::from(conflicted || staged || unstaged) + u32::from(status.is_wt_new());
            tree.files += lines;
            if lines > 0 && tree.files <= MOST_DATED {
                // A deletion dates its folder.
                edited_at = edited_at.max(folder.join(path).ancestors().find_map(modified_ms));
            }
        }
        Ok((tree, edited_at))
    }

    pub(crate) fn words(self) -> String {
        let changed = self.files - self.untracked - self.conflicted;
        let counts = [(self.conflicted, "conflicted"), (changed, "changed"), (self.untracked, "untracked")];
        let said = counts.iter().filter(|(count, _)| *count > 0).map(|(count, word)| format!("{count} {word}"));
        said.collect::<Vec<_>>().join(", ")
    }
}

pub(crate) fn shows_untracked(config: &Config) -> bool {
    config.get_bool("status.showUntrackedFiles").unwrap_or(true)
}

pub(crate) fn modified_ms(path: &Path) -> Option<i64> {
    let modified = path.symlink_metadata().ok()?.modified().ok()?;
    modified.duration_since(std::time::UNIX_EPOCH).ok()?.as_millis().try_into().ok()
}
