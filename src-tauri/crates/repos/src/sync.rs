//! Bringing a clone up to date: fetch, fast-forward and reset.
//!
//! Nothing that a repository holds or configures is ever run. Its files are changed by libgit2, which has no hooks,
//! filter programs or monitor, and [`fetch`] keeps the `git` program away from its config.

mod fetch;
mod reset;

use std::{collections::BTreeSet, path::Path};

use git2::{AttrCheckFlags, AttrValue, Commit, Delta, IndexEntryExtendedFlag, IndexEntryFlag, Repository};
use git2::{RepositoryState, StatusOptions, build::CheckoutBuilder};
use whittle_store::{Code, Error, Result};

pub use fetch::fetch;
pub use reset::{Loss, LostCommit, LostFile, LostFileKind, loss, reset};

/// Moves the branch to its upstream as last fetched, and gives the number of commits. Local edits are kept. If one is
/// in the way, nothing changes.
pub fn fast_forward(folder: &Path) -> Result<u32> {
    let repository = open(folder)?;
    let head = head(&repository)?;
    let target = upstream(&repository)?.ok_or_else(|| conflict("It follows no remote branch. Check one out first."))?;
    let (ahead, behind) = repository.graph_ahead_behind(head.id(), target.id()).map_err(failed)?;
    if behind == 0 {
        return Ok(0);
    }
    if ahead > 0 {
        return Err(conflict("It has diverged, so it cannot be fast-forwarded. Merge it yourself, or reset it."));
    }
    if repository.state() != RepositoryState::Clean {
        return Err(unfinished());
    }
    let edited = edits(&repository)?.into_iter().map(|(path, _)| path).collect();
    let Move { changed, mut in_the_way } = Move::of(&repository, &head, &target, &edited)?;
    in_the_way.extend(changed.intersection(&edited).cloned());
    if let Some(first) = in_the_way.first() {
        let others = if in_the_way.len() > 1 { format!(" and {} more", in_the_way.len() - 1) } else { String::new() };
        return Err(conflict(format!("An update would overwrite your {first}{others}. Stash or move that, or reset.")));
    }
    let branch = repository.head().and_then(|head| head.name().map(str::to_owned)).map_err(failed)?;
    let move_to = |id| repository.reference_matching(&branch, id, true, head.id(), "whittle: fast-forward");
    // Going nowhere shows that the branch can be written, before any file is.
    move_to(head.id()).map_err(failed)?;
    if !changed.is_empty() {
        // Only these paths, or a file that the person deleted would come back.
        let mut checkout = CheckoutBuilder::new();
        checkout.safe().overwrite_ignored(false).disable_pathspec_match(true);
        changed.iter().for_each(|path| _ = checkout.path(path));
        repository.checkout_tree(target.as_object(), Some(&mut checkout)).map_err(failed)?;
    }
    move_to(target.id()).map_err(failed)?;
    Ok(behind as u32)
}

/// What going from one commit to another does to the folder.
struct Move {
    changed: BTreeSet<String>,
    /// What git does not track, ignored or not, where the new commit puts a file.
    in_the_way: BTreeSet<String>,
}

impl Move {
    /// Refuses a move that only `git` itself would make rightly.
    fn of(repository: &Repository, from: &Commit<'_>, to: &Commit<'_>, edited: &BTreeSet<String>) -> Result<Self> {
        let only_git = |why: &str| conflict(format!("{why}. Use `git` for this one."));
        let (index, objects) = (repository.index().map_err(failed)?, repository.odb().map_err(failed)?);
        if repository.path().join("index.lock").exists() {
            return Err(conflict("Git is at work in it, or left .git/index.lock behind. Try again once that is gone."));
        }
        let unwatched = |entry: git2::IndexEntry| {
            entry.flags & IndexEntryFlag::VALID.bits() != 0
                || entry.flags_extended & IndexEntryExtendedFlag::SKIP_WORKTREE.bits() != 0
        };
        if index.iter().any(unwatched) {
            return Err(only_git("It is sparse, or has files whose edits git is told not to see"));
        }
        let (from, to) = (from.tree().map_err(failed)?, to.tree().map_err(failed)?);
        let diff = repository.diff_tree_to_tree(Some(&from), Some(&to), None).map_err(failed)?;
        let (mut changed, mut added) = (BTreeSet::new(), Vec::new());
        for delta in diff.deltas() {
            let file = delta.new_file();
            let path = str::from_utf8(file.path_bytes().unwrap_or_default());
            let path = path.map_err(|_| only_git("The name of one of its files is not UTF-8"))?;
            if delta.status() != Delta::Deleted && file.mode() != git2::FileMode::Commit {
                if !objects.exists(file.id()) {
                    return Err(only_git("It is a partial clone, which lacks the new files"));
                }
                added.extend((delta.status() == Delta::Added).then(|| path.to_owned()));
            }
            changed.insert(path.to_owned());
        }
        for path in changed.union(edited) {
            let filter = repository.get_attr(path.as_ref(), "filter", AttrCheckFlags::default()).map_err(failed)?;
            if let AttrValue::String(filter) = AttrValue::from_string(filter) {
                return Err(only_git(&format!("{path} needs the filter program {filter}, and Whittle runs none")));
            }
        }
        let folder = repository.workdir().unwrap_or(repository.path());
        let mut in_the_way = BTreeSet::new();
        for path in added.iter().map(Path::new) {
            let is_file = |part: &&Path| folder.join(part).symlink_metadata().is_ok_and(|found| !found.is_dir());
            // From the top, so that no link is followed.
            let mut there: Vec<_> = path.ancestors().filter(is_file).last().map(Path::to_owned).into_iter().collect();
            if there.is_empty() {
                let within = walkdir::WalkDir::new(folder.join(path)).into_iter().flatten();
                let files = within.filter(|entry| !entry.file_type().is_dir());
                there.extend(files.filter_map(|entry| Some(entry.path().strip_prefix(folder).ok()?.to_owned())));
            }
            let untracked = there.iter().filter(|path| from.get_path(path).is_err());
            in_the_way.extend(untracked.map(|path| path.to_string_lossy().into_owned()));
        }
        Ok(Self { changed, in_the_way })
    }
}

/// The tracked files that differ from the last commit, staged or not.
fn edits(repository: &Repository) -> Result<Vec<(String, git2::Status)>> {
    let statuses =
        repository.statuses(Some(StatusOptions::new().exclude_submodules(true).update_index(false))).map_err(failed)?;
    Ok(statuses.iter().map(|entry| (String::from_utf8_lossy(entry.path_bytes()).into(), entry.status())).collect())
}

fn open(folder: &Path) -> Result<Repository> {
    let repository = crate::open(folder)?;
    // `core.worktree` can name any folder.
    if repository.workdir().and_then(|files| files.canonicalize().ok()) != folder.canonicalize().ok() {
        return Err(conflict("Its config puts its files in another folder. Use `git` for this one."));
    }
    Ok(repository)
}

fn head(repository: &Repository) -> Result<Commit<'_>> {
    repository.head().and_then(|head| head.peel_to_commit()).map_err(|_| conflict("It has no commits yet."))
}

/// None on a detached head, and on a branch that follows none or one that is gone.
fn upstream(repository: &Repository) -> Result<Option<Commit<'_>>> {
    let head = repository.head().map_err(failed)?;
    let upstream = head.is_branch().then(|| git2::Branch::wrap(head).upstream().ok()).flatten();
    upstream.map(|branch| branch.get().peel_to_commit().map_err(failed)).transpose()
}

fn conflict(message: impl Into<String>) -> Error {
    Error::new(Code::Conflict, message)
}

fn unfinished() -> Error {
    conflict("A merge, a rebase or the like is under way in it. Finish or abort that first.")
}

fn failed(cause: git2::Error) -> Error {
    Error::new(Code::Storage, format!("Git failed: {}.", cause.message().trim_end_matches('.')))
}
