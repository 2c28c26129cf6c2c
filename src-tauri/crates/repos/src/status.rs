//! A folder's row: what `git status`, `git log -1` and `git remote` would say of it.

use std::{fs, io::ErrorKind, path::Path};

use git2::{ErrorCode, Repository, RepositoryState};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{RepoCommit, WorkingTree, open_exactly, remote::remote_of, text, tree::modified_ms};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum RepoState {
    Clean,
    Changed,
    Conflicted,
    /// A repository with no commit yet.
    Empty,
    /// A repository with no working tree.
    Bare,
    /// Not a repository.
    #[default]
    Folder,
    Missing,
    Broken,
}

/// What git was stopped in the middle of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum RepoOperation {
    Merging,
    Rebasing,
    CherryPicking,
    Reverting,
    Bisecting,
    Applying,
}

/// The branch that is followed, as of the last fetch.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct RepoUpstream {
    /// Such as `origin/main`.
    pub name: String,
    pub ahead: u32,
    pub behind: u32,
    /// The remote no longer has it.
    pub gone: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RepoStatus {
    pub state: RepoState,
    /// Why it is broken. What could be read before that is still given.
    pub fault: Option<String>,
    pub branch: Option<String>,
    pub detached: bool,
    /// For a linked worktree, the folder of its main repository.
    pub worktree_of: Option<String>,
    pub operation: Option<RepoOperation>,
    pub tree: WorkingTree,
    pub last_commit: Option<RepoCommit>,
    pub upstream: Option<RepoUpstream>,
    /// Its address, with no password or token.
    pub remote: Option<String>,
    /// The latest of the last commit and the uncommitted edits. For a plain folder, of what is directly in it.
    pub touched_at: Option<i64>,
}

/// Never fails, writes nothing in it and runs nothing of it. A repository above `folder` does not count.
pub fn status(folder: &Path) -> RepoStatus {
    let mut status = RepoStatus::default();
    let read = match open_exactly(folder) {
        Ok(git) => status.read_repository(&git).map_err(|error| error.message().to_owned()),
        Err(error) => status.read_folder(folder, &error),
    };
    if let Err(cause) = read {
        (status.state, status.fault) = (RepoState::Broken, Some(cause));
    }
    status
}

impl RepoStatus {
    fn read_folder(&mut self, folder: &Path, unopened: &git2::Error) -> Result<(), String> {
        let entries = match fs::read_dir(folder) {
            Err(cause) if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
                self.state = RepoState::Missing;
                return Ok(());
            }
            entries => entries.map_err(|cause| format!("the folder cannot be read: {cause}"))?,
        };
        match folder.join(".git").symlink_metadata() {
            Err(_) => {}
            Ok(_) if unopened.code() != ErrorCode::NotFound => return Err(unopened.message().to_owned()),
            Ok(git) if git.is_dir() => return Err("its .git folder lacks HEAD, objects or refs".into()),
            Ok(_) => return Err("its .git points to a repository that is not there".into()),
        }
        let inside = entries.flatten().take(200).map(|entry| entry.path());
        self.touched_at = inside.chain([folder.to_owned()]).filter_map(|path| modified_ms(&path)).max();
        Ok(())
    }

    fn read_repository(&mut self, git: &Repository) -> Result<(), git2::Error> {
        let head = git.find_reference("HEAD")?;
        let branch = head.symbolic_target_bytes().map(text);
        self.branch = branch.as_ref().map(|name| name.strip_prefix("refs/heads/").unwrap_or(name).to_owned());
        self.detached = branch.is_none();
        self.operation = operation(git.state());
        if git.is_worktree() {
            let shared = git.commondir();
            let main = shared.parent().filter(|_| shared.ends_with(".git")).unwrap_or(shared);
            self.worktree_of = Some(main.display().to_string());
        }
        let config = git.config()?.snapshot()?;
        self.remote = remote_of(&config, self.branch.as_deref());
        let commit = match head.resolve() {
            Err(error) if error.code() == ErrorCode::NotFound => None,
            tip => Some(tip?.peel_to_commit()?),
        };
        self.last_commit = commit.as_ref().map(RepoCommit::of);
        self.touched_at = self.last_commit.as_ref().map(|commit| commit.at);
        if let Some((branch, commit)) = branch.as_ref().zip(commit.as_ref()) {
            self.upstream = upstream(git, branch, commit.id())?;
        }
        let Some(folder) = git.workdir() else {
            self.state = RepoState::Bare;
            return Ok(());
        };
        let (tree, edited_at) = WorkingTree::read(git, &config, folder)?;
        self.tree = tree;
        self.touched_at = self.touched_at.max(edited_at).or_else(|| modified_ms(folder));
        self.state = match commit {
            None => RepoState::Empty,
            Some(_) if tree.conflicted > 0 => RepoState::Conflicted,
            Some(_) if tree.files > 0 => RepoState::Changed,
            Some(_) => RepoState::Clean,
        };
        Ok(())
    }

    /// The state in a few words, such as "2 changed, 1 untracked".
    pub fn words(&self) -> String {
        let state = match self.state {
            RepoState::Clean => "Clean".into(),
            RepoState::Changed | RepoState::Conflicted => self.tree.words(),
            RepoState::Empty if self.tree.files > 0 => format!("No commits, {}", self.tree.words()),
            RepoState::Empty => "No commits".into(),
            RepoState::Bare => "Bare".into(),
            RepoState::Folder => "Plain folder".into(),
            RepoState::Missing => "Missing".into(),
            RepoState::Broken => "Broken".into(),
        };
        let doing = match self.operation {
            None => return state,
            Some(RepoOperation::Merging) => "Merging",
            Some(RepoOperation::Rebasing) => "Rebasing",
            Some(RepoOperation::CherryPicking) => "Cherry-picking",
            Some(RepoOperation::Reverting) => "Reverting",
            Some(RepoOperation::Bisecting) => "Bisecting",
            Some(RepoOperation::Applying) => "Applying patches",
        };
        format!("{doing}, {}", state.to_lowercase())
    }
}

fn upstream(git: &Repository, branch: &str, tip: git2::Oid) -> Result<Option<RepoUpstream>, git2::Error> {
    let Ok(followed) = git.branch_upstream_name(branch).map(|name| text(&name)) else { return Ok(None) };
    let name = ["refs/remotes/", "refs/heads/"].iter().find_map(|start| followed.strip_prefix(start));
    let theirs = git.refname_to_id(&followed).ok();
    let (ahead, behind) = match theirs {
        Some(theirs) if theirs != tip => git.graph_ahead_behind(tip, theirs)?,
        _ => (0, 0),
    };
    let name = name.unwrap_or(&followed).to_owned();
    Ok(Some(RepoUpstream { name, ahead: ahead as u32, behind: behind as u32, gone: theirs.is_none() }))
}

fn operation(state: RepositoryState) -> Option<RepoOperation> {
    use RepositoryState::*;
    Some(match state {
        Clean => return None,
        Merge => RepoOperation::Merging,
        Revert | RevertSequence => RepoOperation::Reverting,
        CherryPick | CherryPickSequence => RepoOperation::CherryPicking,
        Bisect => RepoOperation::Bisecting,
        Rebase | RebaseInteractive | RebaseMerge | ApplyMailboxOrRebase => RepoOperation::Rebasing,
        ApplyMailbox => RepoOperation::Applying,
    })
}
