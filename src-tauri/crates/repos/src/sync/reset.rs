//! A reset, and what it would lose.

use std::{collections::BTreeMap, fs, path::Path};

use git2::{Commit, ObjectType, Oid, Repository, RepositoryState, ResetType, Status};
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_store::{Code, Error, Result, content_hash};

use super::{Move, edits, failed, head, open, unfinished, upstream};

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
    let (loss, target) = plan(&repository, folder)?;
    if loss.seen != seen {
        let message = "It has changed since you were shown what would be lost, so nothing was reset. Look again.";
        return Err(Error::new(Code::DataLoss, message));
    }
    repository.reset(target.as_object(), ResetType::Hard, None).map_err(failed)?;
    Ok(loss)
}

fn plan<'r>(repository: &'r Repository, folder: &Path) -> Result<(Loss, Commit<'r>)> {
    if !matches!(repository.state(), RepositoryState::Clean | RepositoryState::Merge) {
        return Err(unfinished());
    }
    let head = head(repository)?;
    let target = upstream(repository)?.unwrap_or_else(|| head.clone());
    let mut files: BTreeMap<_, _> = edits(repository)?.into_iter().map(|(path, is)| (path, kind(is))).collect();
    for path in Move::of(repository, &head, &target, &files.keys().cloned().collect())?.in_the_way {
        files.entry(path).or_insert(LostFileKind::Overwritten);
    }
    // A tracked file that the person replaced with a folder comes back in its place.
    let gone: Vec<_> = files.keys().filter(|path| !folder.join(path).is_file()).map(|path| folder.join(path)).collect();
    let replacing = gone.iter().flat_map(|path| {
        let within = walkdir::WalkDir::new(path).follow_root_links(false).min_depth(1).into_iter().flatten();
        let above = path.ancestors().skip(1).take_while(|above| *above != folder).map(Path::to_owned);
        within.map(walkdir::DirEntry::into_path).chain(above)
    });
    for path in replacing.filter(|path| path.symlink_metadata().is_ok_and(|found| !found.is_dir())) {
        let path = path.strip_prefix(folder).unwrap_or(&path).to_string_lossy().into_owned();
        files.entry(path).or_insert(LostFileKind::Overwritten);
    }

    let mut walk = repository.revwalk().map_err(failed)?;
    walk.push(head.id()).and_then(|()| walk.hide(target.id())).map_err(failed)?;
    let commits: Vec<_> = walk.collect::<Result<_, _>>().map_err(failed)?;
    let listed = commits.iter().take(MOST_LISTED).map(|&id| {
        let commit = repository.find_commit(id).map_err(failed)?;
        let summary = String::from_utf8_lossy(commit.summary_bytes().unwrap_or_default()).into();
        Ok(LostCommit { id: format!("{id:.7}"), summary })
    });

    let index = repository.index().map_err(failed)?;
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
    Ok((loss, target))
}

fn kind(status: Status) -> LostFileKind {
    match status {
        _ if status.is_index_new() => LostFileKind::Added,
        Status::WT_DELETED | Status::INDEX_DELETED => LostFileKind::Deleted,
        _ => LostFileKind::Edited,
    }
}
