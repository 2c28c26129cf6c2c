//! Finding the clones in the person's folders, and reading each one. It uses no network.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
    time::UNIX_EPOCH,
};

use rusqlite::params;
use walkdir::WalkDir;
use whittle_repos::RepoState;
use whittle_store::{Classification, Result, side_by_side};

use crate::{AT_ONCE, Clones, clone::Stored, suggest};

/// Enough for `github.com/owner/name`.
const DEEPEST: usize = 3;
const MOST_IN_A_FOLDER: usize = 2000;

impl Clones {
    /// Brings the list up to date with the disk. Each row is announced as it is read.
    pub fn scan(&self) -> Result<()> {
        let _alone = self.scanning.lock();
        let mut present = HashSet::new();
        let (mut changes, mut unreachable) = (0, Vec::new());
        for folder in self.folders()? {
            let found = within(folder.path.as_ref());
            // An unplugged disk leaves no folder, or an empty one to be mounted on.
            if !Path::new(&folder.path).read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
                unreachable.push(folder.path.clone());
            }
            let mut db = self.store.db.lock();
            let adding = db.transaction()?;
            for path in &found {
                changes += adding.execute(
                    "insert into clones (folder, path, name, classification) select ?1, ?2, ?3, ?4
                     where not exists (select 1 from clones where path = ?2)",
                    params![folder.id.0, path.to_str(), name(path, folder.path.as_ref()), Classification::default()],
                )?;
            }
            adding.commit()?;
            present.extend(found);
        }
        // It stays as Missing if it is indexed, or if its whole folder is away and the person has settled anything.
        let stays = |clone: &Stored| {
            let is_settled = clone.kind.is_some() || clone.classification != Classification::default();
            let is_away = unreachable.iter().any(|folder| clone.path.starts_with(folder));
            clone.corpus.is_some() || present.contains(&clone.path) || is_settled && is_away
        };
        let (all, gone): (Vec<_>, Vec<_>) = self.stored_where("true")?.into_iter().partition(stays);
        for clone in gone {
            changes += self.store.db.lock().execute("delete from clones where id = ?", [clone.id.0])?;
        }
        if changes > 0 {
            self.changed();
        }
        side_by_side(AT_ONCE, &all, |clone| self.read(clone)).map(drop)
    }

    /// Asks git about it, and brings its suggestion and its index after any change.
    pub(crate) fn read(&self, before: &Stored) -> Result<()> {
        let git = before.path.join(".git");
        let (stamp, status) = (modified_ns(&git), whittle_repos::status(&before.path));
        // A fetch that fails leaves this file empty.
        let fetched = Some(git.join("FETCH_HEAD")).filter(|file| file.metadata().is_ok_and(|it| it.len() > 0));
        let fetched_at = fetched.and_then(|file| modified_ns(&file)).map(|at| at / 1_000_000);
        let moved = before.status.as_ref() != Some(&status) || before.suggestion.is_none();
        if !moved && stamp == before.stamp && fetched_at <= before.checked_at {
            return Ok(());
        }
        let is_there = status.state != RepoState::Missing;
        let suggestion = (moved && is_there).then(|| serde_json::to_string(&suggest::of(&before.path))).transpose()?;
        let is_behind = status.upstream.as_ref().is_some_and(|upstream| upstream.behind > 0);
        self.store.db.lock().execute(
            "update clones set status = ?2, stamp = ?3, suggestion = coalesce(?4, suggestion),
               behind_since = iif(?5, coalesce(behind_since, ?6), null), ignored = iif(?5, ignored, null),
               problem = iif(?7 > coalesce(checked_at, 0), null, problem),
               checked_at = iif(?7 > coalesce(checked_at, 0), ?7, checked_at)
             where id = ?1",
            params![
                before.id.0,
                serde_json::to_string(&status)?,
                stamp,
                suggestion,
                is_behind,
                self.store.clock.now_ms(),
                fetched_at
            ],
        )?;
        if moved && let Some(corpus) = self.corpus_of(before)? {
            self.library.refresh(&[corpus.id])?;
        }
        self.changed();
        Ok(())
    }
}

/// Links are not followed, and a repository inside another is not listed.
fn within(folder: &Path) -> Vec<PathBuf> {
    let (mut walk, mut found) = (WalkDir::new(folder).max_depth(DEEPEST).sort_by_file_name().into_iter(), Vec::new());
    while found.len() < MOST_IN_A_FOLDER
        && let Some(entry) = walk.next()
    {
        let Some(entry) = entry.ok().filter(|entry| entry.file_type().is_dir()) else { continue };
        let is_listed = |name: &str| !name.starts_with('.') && name != "node_modules";
        if entry.depth() > 0 && !entry.file_name().to_str().is_some_and(is_listed) {
            walk.skip_current_dir();
        } else if entry.path().join(".git").exists() {
            walk.skip_current_dir();
            found.push(entry.into_path());
        }
    }
    found
}

/// Its own, after its owner's where clones are kept by owner.
fn name(path: &Path, folder: &Path) -> String {
    let depth = path.strip_prefix(folder).map_or(1, |below| below.iter().count());
    let mut parts: Vec<_> = path.iter().rev().take(depth.clamp(1, 2)).map(|part| part.to_string_lossy()).collect();
    parts.reverse();
    parts.join("/")
}

/// That of `.git` changes with every commit, checkout and pull.
pub(crate) fn modified_ns(path: &Path) -> Option<i64> {
    path.metadata().ok()?.modified().ok()?.duration_since(UNIX_EPOCH).ok()?.as_nanos().try_into().ok()
}
