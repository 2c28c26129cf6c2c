//! What going from one commit to another does to a folder, and the moves that only `git` itself would make rightly.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use git2::{AttrCheckFlags, AttrValue, Commit, Delta, FileMode, Index, Repository, Tree};
use git2::{IndexEntryExtendedFlag, IndexEntryFlag};
use whittle_store::Result;

use super::{conflict, failed, only_git};

pub(super) struct Move {
    pub changed: BTreeSet<String>,
    /// What git does not track, ignored or not, where the new commit puts a file.
    pub in_the_way: BTreeSet<String>,
    /// The folders where it puts one. libgit2 stops halfway at one that holds anything untracked.
    replaced: Vec<PathBuf>,
}

impl Move {
    /// `undone` are the files that are written besides those that the commits differ in.
    pub fn of(repository: &Repository, from: &Commit<'_>, to: &Commit<'_>, undone: &BTreeSet<String>) -> Result<Self> {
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
        let folder = repository.workdir().unwrap_or(repository.path());
        let (from, to) = (from.tree().map_err(failed)?, to.tree().map_err(failed)?);
        let diff = repository.diff_tree_to_tree(Some(&from), Some(&to), None).map_err(failed)?;
        let (mut changed, mut added) = (BTreeSet::new(), Vec::new());
        for delta in diff.deltas() {
            let file = delta.new_file();
            let path = str::from_utf8(file.path_bytes().unwrap_or_default());
            let path = path.map_err(|_| only_git("The name of one of its files is not UTF-8"))?;
            if (delta.old_file().mode() == FileMode::Commit) != (file.mode() == FileMode::Commit) {
                spare_submodule(folder, path)?;
            }
            if delta.old_file().mode() == FileMode::Commit && has_file(&to, path.as_ref()) {
                return Err(only_git(&format!("The submodule {path} would become a file")));
            }
            if delta.status() != Delta::Deleted && file.mode() != FileMode::Commit && !objects.exists(file.id()) {
                return Err(only_git("It is a partial clone, which lacks the new files"));
            }
            added.extend((delta.status() == Delta::Added).then(|| path.to_owned()));
            changed.insert(path.to_owned());
        }
        changed.extend(undone.iter().cloned());
        refuse_conversions(repository, &to, &changed)?;
        let (mut in_the_way, mut replaced) = (BTreeSet::new(), Vec::new());
        for path in added.iter().chain(undone).map(Path::new) {
            let is_file = |part: &&Path| folder.join(part).symlink_metadata().is_ok_and(|found| !found.is_dir());
            // From the top, so that no link is followed.
            let mut there: Vec<_> = path.ancestors().filter(is_file).last().map(Path::to_owned).into_iter().collect();
            if there.is_empty() && folder.join(path).is_dir() {
                replaced.extend(has_file(&to, path).then(|| folder.join(path)));
                let within = walkdir::WalkDir::new(folder.join(path)).into_iter().flatten();
                let files = within.filter(|entry| !entry.file_type().is_dir());
                there.extend(files.filter_map(|entry| Some(entry.path().strip_prefix(folder).ok()?.to_owned())));
            }
            let untracked = there.iter().filter(|path| !has_file(&from, path));
            in_the_way.extend(untracked.map(|path| path.to_string_lossy().into_owned()));
        }
        Ok(Self { changed, in_the_way, replaced })
    }

    pub fn remove_empty_folders(&self) {
        let within =
            self.replaced.iter().flat_map(|folder| walkdir::WalkDir::new(folder).min_depth(1).contents_first(true));
        within.flatten().for_each(|entry| _ = std::fs::remove_dir(entry.path()));
    }
}

/// In memory.
pub(super) fn index_of(tree: &Tree<'_>) -> Result<Index> {
    let mut index = Index::new_ext(tree.id().object_format()).map_err(failed)?;
    index.read_tree(tree).map_err(failed)?;
    Ok(index)
}

fn has_file(tree: &Tree<'_>, path: &Path) -> bool {
    tree.get_path(path).is_ok_and(|entry| entry.kind() == Some(git2::ObjectType::Blob))
}

/// Where a submodule comes or goes, libgit2 deletes all that is there, commits that were never pushed too.
pub(super) fn spare_submodule(folder: &Path, path: &str) -> Result<()> {
    let place = folder.join(path);
    if place.symlink_metadata().is_err() || place.read_dir().is_ok_and(|mut within| within.next().is_none()) {
        return Ok(());
    }
    Err(only_git(&format!("The submodule {path} would be added or removed, and all that is there deleted")))
}

/// libgit2 would write such a file as it is stored. The attributes count as they are now, and as `to` has them.
fn refuse_conversions(repository: &Repository, to: &Tree<'_>, paths: &BTreeSet<String>) -> Result<()> {
    let afterwards = Repository::open(repository.path()).map_err(failed)?;
    afterwards.set_index(&mut index_of(to)?).map_err(failed)?;
    for path in paths {
        for (git, from) in [(repository, AttrCheckFlags::default()), (&afterwards, AttrCheckFlags::INDEX_ONLY)] {
            let set = |name| git.get_attr(path.as_ref(), name, from).map(AttrValue::from_string).map_err(failed);
            let why = match (set("filter")?, set("working-tree-encoding")?) {
                (AttrValue::String(filter), _) => format!("needs the filter program {filter}, and Whittle runs none"),
                (_, AttrValue::String(name)) if !name.eq_ignore_ascii_case("utf-8") => format!("is kept in {name}"),
                _ => continue,
            };
            return Err(only_git(&format!("{path} {why}")));
        }
    }
    Ok(())
}
