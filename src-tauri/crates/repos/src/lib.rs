//! What git knows of a folder. It knows nothing of projects or the library.

mod branch;
mod diff;
mod index;
mod log;
mod remote;
mod scratch;
mod status;
pub mod sync;
mod tree;

use std::path::Path;

pub use branch::{NewCommit, NewFile, Tip};
pub use diff::{
    RepoChanges, RepoDiff, RepoFile, RepoFileKind, RepoLine, RepoPatch, changes, diff, patch, patch_between,
};
use git2::{Commit, ErrorCode, Repository, RepositoryInitOptions, RepositoryOpenFlags};
pub use index::index;
pub use log::{RepoCommit, log};
pub use remote::{short_remote, without_secrets};
pub use status::{RepoOperation, RepoState, RepoStatus, RepoUpstream, status};
pub use tree::WorkingTree;
use whittle_store::{Code, Error, Result};

/// The repository at `folder` itself, never one above it.
pub fn open(folder: &Path) -> Result<Repository> {
    open_exactly(folder).map_err(|error| match error.code() {
        ErrorCode::NotFound => Error::new(Code::NotFound, format!("{} is not a git repository.", folder.display())),
        _ => unreadable(folder)(error),
    })
}

/// Its first branch is the person's `init.defaultBranch`, or else `main`.
pub fn init(folder: &Path) -> Result<()> {
    let branch = git2::Config::open_default().and_then(|config| config.get_string("init.defaultBranch"));
    let init = || {
        let mut options = RepositoryInitOptions::new();
        Repository::init_opts(folder, options.initial_head(branch.as_deref().unwrap_or("main"))?).map(drop)
    };
    init().map_err(Error::file("create a git repository in", folder))
}

fn open_exactly(folder: &Path) -> Result<Repository, git2::Error> {
    Repository::open_ext(folder, RepositoryOpenFlags::NO_SEARCH, [""; 0])
}

/// None before the first commit.
fn head_commit(git: &Repository) -> Result<Option<Commit<'_>>, git2::Error> {
    match git.head() {
        Err(error) if error.code() == ErrorCode::UnbornBranch => Ok(None),
        head => head?.peel_to_commit().map(Some),
    }
}

fn unreadable(folder: &Path) -> impl FnOnce(git2::Error) -> Error {
    move |error| {
        let (folder, cause) = (folder.display(), error.message());
        Error::new(
            Code::Unavailable,
            format!("Could not read the repository in {folder}: {cause}. Try `git status` there."),
        )
    }
}

/// Git's names and messages are bytes.
fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}
