//! Bringing a clone up to date: fetch, fast-forward and reset.
//!
//! Nothing that a repository holds or configures is ever run. Its files are changed by libgit2, which has no hooks,
//! filter programs or monitor, and [`fetch`] keeps the `git` program away from its config.

mod fetch;
mod moves;
mod reset;

use std::{collections::BTreeSet, path::Path};

use git2::{Commit, Repository, RepositoryState, StatusOptions, build::CheckoutBuilder};
use whittle_store::{Code, Error, Result, files::real_path};

pub use fetch::fetch;
use moves::Move;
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
    let edited = edits(&repository)?.into_iter().map(|(path, _)| path);
    let moving = Move::of(&repository, &head, &target, &BTreeSet::new())?;
    let (changed, mut in_the_way) = (&moving.changed, moving.in_the_way.clone());
    in_the_way.extend(edited.filter(|path| changed.contains(path)));
    if let Some(first) = in_the_way.first() {
        let others = if in_the_way.len() > 1 { format!(" and {} more", in_the_way.len() - 1) } else { String::new() };
        return Err(conflict(format!("An update would overwrite your {first}{others}. Stash or move that, or reset.")));
    }
    let branch = repository.head().and_then(|head| head.name().map(str::to_owned)).map_err(failed)?;
    let move_to = |id| repository.reference_matching(&branch, id, true, head.id(), "whittle: fast-forward");
    // Going nowhere shows that the branch can be written, before any file is.
    move_to(head.id()).map_err(failed)?;
    moving.remove_empty_folders();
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

/// The tracked files that differ from the last commit, staged or not.
fn edits(repository: &Repository) -> Result<Vec<(String, git2::Status)>> {
    repository.index().map_err(|_| only_git("Its index is split, sparse or damaged"))?;
    let statuses =
        repository.statuses(Some(StatusOptions::new().exclude_submodules(true).update_index(false))).map_err(failed)?;
    Ok(statuses.iter().map(|entry| (String::from_utf8_lossy(entry.path_bytes()).into(), entry.status())).collect())
}

fn open(folder: &Path) -> Result<Repository> {
    let repository = crate::open(folder)?;
    // `core.worktree` can name any folder.
    if repository.workdir().and_then(|files| real_path(files).ok()) != real_path(folder).ok() {
        return Err(only_git("Its config puts its files in another folder"));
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

fn only_git(why: &str) -> Error {
    conflict(format!("{why}. Use `git` for this one."))
}

fn unfinished() -> Error {
    conflict("A merge, a rebase or the like is under way in it. Finish or abort that first.")
}

fn failed(cause: git2::Error) -> Error {
    Error::new(Code::Storage, format!("Git failed: {}.", cause.message().trim_end_matches('.')))
}
