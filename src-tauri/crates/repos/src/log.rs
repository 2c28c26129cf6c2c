//! Commits.

use std::{collections::HashSet, path::Path};

use git2::{Commit, Oid, Repository};
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_store::Result;

use crate::{head_commit, open, text, unreadable};

const MOST_COMMITS: usize = 1000;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct RepoCommit {
    /// The whole hash.
    pub id: String,
    pub summary: String,
    pub author: String,
    /// When it was committed.
    pub at: i64,
}

impl RepoCommit {
    pub fn of(commit: &Commit<'_>) -> Self {
        let line = |bytes: &[u8]| text(bytes).chars().take(300).collect();
        Self {
            id: commit.id().to_string(),
            summary: line(commit.summary_bytes().unwrap_or_default()),
            author: line(commit.author().name_bytes()),
            // A commit may claim any time, and a date cannot show them all.
            at: commit.time().seconds().clamp(0, 99_999_999_999) * 1000,
        }
    }

    pub fn short_id(&self) -> &str {
        self.id.get(..7).unwrap_or(&self.id)
    }
}

/// The latest commits, up to 1,000, in the order of `git log`.
pub fn log(folder: &Path, most: usize) -> Result<Vec<RepoCommit>> {
    latest(&open(folder)?, most.min(MOST_COMMITS)).map_err(unreadable(folder))
}

/// libgit2's own walk reads the whole history before it gives the first commit in this order.
fn latest(git: &Repository, most: usize) -> Result<Vec<RepoCommit>, git2::Error> {
    let (mut waiting, mut seen) = (Vec::from_iter(head_commit(git)?), HashSet::<Oid>::new());
    let mut commits = Vec::new();
    while commits.len() < most
        && let Some(commit) = waiting.pop()
    {
        commits.push(RepoCommit::of(&commit));
        for parent in commit.parents().filter(|parent| seen.insert(parent.id())) {
            let place = waiting.partition_point(|other| other.time().seconds() < parent.time().seconds());
            waiting.insert(place, parent);
        }
    }
    Ok(commits)
}
