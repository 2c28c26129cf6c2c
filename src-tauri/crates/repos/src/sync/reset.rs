//! A reset, and what it would lose.

use std::{collections::BTreeMap, fs, path::Path};

use git2::{Commit, FileMode, ObjectType, Oid, Repository, RepositoryState, ResetType, Status, build::CheckoutBuilder};
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_store::{Code, Error, Result, content_hash, files::real_path};

use super::{
    Move, edits, failed, head,
    moves::{index_of, spare_submodule},
    only_git, open, unfinished, upstream,
};

const MOST_LISTED: usize = 500;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "ResetLoss")]
pub struct Loss {
    /// The commit that it would then be at, abbreviated: its upstream's, or else its own.
    pub target: String,
    /// Newest first. Both lists may be cut short of their counts.
    pub commits: Vec<LostCommit>,
    pub commit_count: u32,
    pub files: Vec<LostFile>,
    pub file_count: u32,
    /// Stands for exactly this loss, down to each file's content.
    pub seen: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct LostCommit {
    pub id: String,
    pub summary: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct LostFile {
    pub path: String,
    pub kind: LostFileKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum LostFileKind {
    Edited,
    /// Staged, and never committed.
    Added,
    /// It would come back.
    Deleted,
    /// Untracked or ignored, where the upstream has a file. All other such files are kept.
    Overwritten,
}

pub fn loss(folder: &Path) -> Result<Loss> {
    Ok(plan(&open(folder)?, folder)?.0)
}

/// Makes the branch and its files those of its upstream, if the loss is still the one that was `seen`.
pub fn reset(folder: &Path, seen: &str) -> Result<Loss> {
    let repository = open(folder)?;
    let (loss, target, moving) = plan(&repository, folder)?;
    if loss.seen != seen {
        let message = "It has changed since you were shown what would be lost, so nothing was reset. Look again.";
        return Err(Error::new(Code::DataLoss, message));
    }
    // Not a hard reset, which libgit2 can leave half done where a file, a link and a folder trade places.
    repository.reset(target.as_object(), ResetType::Mixed, None).map_err(failed)?;
    let top = real_path(folder).map_err(Error::file("read", folder))?;
    for file in moving.changed.union(&moving.in_the_way).map(|path| top.join(path)) {
        let above = || file.ancestors().skip(1).take_while(|above| *above != top);
        if !above().any(Path::is_symlink) && file.symlink_metadata().is_ok_and(|found| !found.is_dir()) {
            fs::remove_file(&file).map_err(Error::file("remove", &file))?;
            let _ = above().try_for_each(fs::remove_dir);
        }
    }
    moving.remove_empty_folders();
    repository.checkout_head(Some(CheckoutBuilder::new().force())).map_err(failed)?;
    Ok(loss)
}

fn plan<'r>(repository: &'r Repository, folder: &Path) -> Result<(Loss, Commit<'r>, Move)> {
    if !matches!(repository.state(), RepositoryState::Clean | RepositoryState::Merge) {
        return Err(unfinished());
    }
    let head = head(repository)?;
    let target = upstream(repository)?.unwrap_or_else(|| head.clone());
    let edits = edits(repository)?.into_iter().map(|(path, is)| (kind(is, &folder.join(&path)), path));
    let mut files: BTreeMap<_, _> = edits.map(|(kind, path)| (path, kind)).collect();
    let index = repository.index().map_err(failed)?;
    // Submodules are not among the edits.
    let tree = target.tree().map_err(failed)?;
    let afterwards = index_of(&tree)?;
    let submodules = index.iter().chain(afterwards.iter()).filter(|entry| entry.mode == u32::from(FileMode::Commit));
    for path in submodules.map(|entry| crate::text(&entry.path)) {
        let stays = tree.get_path(path.as_ref()).is_ok_and(|it| it.kind() == Some(ObjectType::Commit));
        if !stays || !folder.join(&path).symlink_metadata().is_ok_and(|found| found.is_dir()) {
            spare_submodule(folder, &path)?;
        }
    }
    let moving = Move::of(repository, &head, &target, &files.keys().cloned().collect())?;
    for path in &moving.in_the_way {
        files.entry(path.clone()).or_insert(LostFileKind::Overwritten);
    }
    if let Some(git) = files.keys().flat_map(|path| Path::new(path).ancestors()).find(|part| part.ends_with(".git")) {
        return Err(only_git(&format!("A reset would remove the repository {}", git.display())));
    }

    let mut walk = repository.revwalk().map_err(failed)?;
    walk.push(head.id()).and_then(|()| walk.hide(target.id())).map_err(failed)?;
    let commits: Vec<_> = walk.collect::<Result<_, _>>().map_err(failed)?;
    let listed = commits.iter().take(MOST_LISTED).map(|&id| {
        let commit = repository.find_commit(id).map_err(failed)?;
        let summary = String::from_utf8_lossy(commit.summary_bytes().unwrap_or_default()).into();
        Ok(LostCommit { id: format!("{id:.7}"), summary })
    });

    let contents = files.keys().map(|path| {
        let (staged, file) = (index.get_path(path.as_ref(), 0).map(|entry| entry.id), folder.join(path));
        let is_file = file.symlink_metadata().is_ok_and(|found| found.is_file());
        let content = is_file.then(|| Oid::hash_file(ObjectType::Blob, &file).ok());
        format!("{path} {staged:?} {content:?} {:?}", fs::read_link(&file).ok())
    });
    let loss = Loss {
        seen: content_hash([head.id(), target.id()].map(|id| id.to_string()).into_iter().chain(contents)),
        target: format!("{:.7}", target.id()),
        commits: listed.collect::<Result<_>>()?,
        commit_count: commits.len() as u32,
        file_count: files.len() as u32,
        files: files.into_iter().take(MOST_LISTED).map(|(path, kind)| LostFile { path, kind }).collect(),
    };
    Ok((loss, target, moving))
}

fn kind(status: Status, file: &Path) -> LostFileKind {
    // After `git rm --cached` it is still there, with whatever was written in it.
    let is_gone = !file.symlink_metadata().is_ok_and(|found| !found.is_dir());
    match status {
        _ if status.is_index_new() => LostFileKind::Added,
        Status::WT_DELETED | Status::INDEX_DELETED if is_gone => LostFileKind::Deleted,
        _ => LostFileKind::Edited,
    }
}
