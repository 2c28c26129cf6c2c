//! Keeping clones fresh: checking their remotes, updating, resetting, and which of them need the person.

use std::sync::atomic::Ordering;

use rusqlite::params;
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_repos::sync::{self, Loss};
use whittle_store::{Code, Error, Result, side_by_side};

use crate::{AT_ONCE, CloneId, CloneWork, Clones, clone::Stored, scan::modified_ns};

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct CloneOutcome {
    pub clone: CloneId,
    pub name: String,
    /// How many a check found it to lack, or an update gave it.
    pub commits: u32,
    pub problem: Option<String>,
}

/// A clone that is behind. If it is ahead too, it has diverged.
#[derive(Clone, Debug)]
pub struct CloneNeed {
    pub id: CloneId,
    pub name: String,
    pub ahead: u32,
    pub behind: u32,
    pub since: i64,
}

impl Clones {
    /// Fetches each one's upstream. No file changes. One that fails does not stop the others.
    pub fn check(&self, clones: &[CloneId]) -> Result<Vec<CloneOutcome>> {
        self.outcomes(clones, |clone, stopped| {
            self.alone(clone, CloneWork::Checking, || self.fetch(clone, stopped))?;
            Ok(self.stored(clone.id)?.ahead_and_behind().1)
        })
    }

    /// For the schedule. It fails only if no remote could be reached, as one dead remote should not pause it.
    pub fn check_all(&self) -> Result<()> {
        self.scan()?;
        let follows = |clone: &Stored| clone.status.as_ref().is_some_and(|status| status.upstream.is_some());
        let all: Vec<_> = self.stored_where("true")?.into_iter().filter(follows).map(|clone| clone.id).collect();
        let problems = self.check(&all)?.into_iter().map(|it| Some(format!("{}: {}", it.name, it.problem?)));
        let first = problems.collect::<Option<Vec<_>>>().and_then(|all| all.into_iter().next());
        first.map_or(Ok(()), |problem| Err(Error::new(Code::Unavailable, problem)))
    }

    /// Fetches, and then fast-forwards. With the remote out of reach, it applies what was fetched before.
    pub fn update(&self, clones: &[CloneId]) -> Result<Vec<CloneOutcome>> {
        self.outcomes(clones, |clone, stopped| {
            self.alone(clone, CloneWork::Updating, || match self.fetch(clone, stopped) {
                Err(error) if error.code == Code::Cancelled || clone.ahead_and_behind().1 == 0 => Err(error),
                _ => sync::fast_forward(&clone.path),
            })
        })
    }

    /// Ends the checks and updates that are under way. A clone whose files are being changed is finished first.
    pub fn stop(&self) {
        self.stops.fetch_add(1, Ordering::Relaxed);
    }

    pub fn loss(&self, clone: CloneId) -> Result<Loss> {
        sync::loss(&self.stored(clone)?.path)
    }

    /// `seen` is that of the [`Loss`] that the person was shown.
    pub fn reset(&self, clone: CloneId, seen: &str) -> Result<Loss> {
        let clone = self.stored(clone)?;
        self.alone(&clone, CloneWork::Resetting, || sync::reset(&clone.path, seen))
    }

    /// Leaves it out of Needs you until it falls further behind.
    pub fn ignore(&self, clone: CloneId) -> Result<()> {
        let behind = self.stored(clone)?.ahead_and_behind().1;
        self.store.db.lock().execute("update clones set ignored = ? where id = ?", [behind, clone.0])?;
        self.changed();
        Ok(())
    }

    /// The diverged first. Git is asked only about one that has been worked in since it was read.
    pub fn needs(&self) -> Result<Vec<CloneNeed>> {
        const BEHIND: &str = "behind_since is not null and status ->> '$.upstream.behind' > coalesce(ignored, 0)";
        let mut behind = self.stored_where(BEHIND)?;
        let mut stale = behind.iter().filter(|it| it.stamp != modified_ns(&it.path.join(".git"))).peekable();
        if stale.peek().is_some() {
            stale.try_for_each(|clone| self.read(clone))?;
            behind = self.stored_where(BEHIND)?;
        }
        let need = |clone: Stored| {
            let (ahead, behind) = clone.ahead_and_behind();
            CloneNeed { id: clone.id, name: clone.name, ahead, behind, since: clone.behind_since.unwrap_or_default() }
        };
        let mut needs: Vec<_> = behind.into_iter().map(need).collect();
        needs.sort_by_key(|need| need.ahead == 0);
        Ok(needs)
    }

    fn fetch(&self, clone: &Stored, stopped: &dyn Fn() -> bool) -> Result<()> {
        let fetched = sync::fetch(&clone.path, stopped);
        let (at, problem) = match &fetched {
            Ok(fetched) => (fetched.then(|| self.store.clock.now_ms()), None),
            Err(error) if error.code == Code::Cancelled => return fetched.map(drop),
            Err(error) => (None, Some(&error.message)),
        };
        let note = "update clones set checked_at = coalesce(?, checked_at), problem = ? where id = ?";
        self.store.db.lock().execute(note, params![at, problem, clone.id.0])?;
        fetched.map(drop)
    }

    /// Those that Stop cut off have none.
    fn outcomes(
        &self,
        clones: &[CloneId],
        work: impl Fn(&Stored, &dyn Fn() -> bool) -> Result<u32> + Sync,
    ) -> Result<Vec<CloneOutcome>> {
        let began = self.stops.load(Ordering::Relaxed);
        let stopped = || self.stops.load(Ordering::Relaxed) != began;
        let outcomes = side_by_side(AT_ONCE, &self.all_stored(clones)?, |clone| {
            let (commits, problem) = match (!stopped()).then(|| work(clone, &stopped)) {
                Some(Ok(commits)) => (commits, None),
                Some(Err(error)) if error.code != Code::Cancelled => (0, Some(error.message)),
                _ => return Ok(None),
            };
            Ok(Some(CloneOutcome { clone: clone.id, name: clone.name.clone(), commits, problem }))
        })?;
        Ok(outcomes.into_iter().flatten().collect())
    }

    /// Shows `doing` on its row meanwhile, and reads it again afterwards.
    fn alone<T>(&self, clone: &Stored, doing: CloneWork, work: impl FnOnce() -> Result<T>) -> Result<T> {
        struct Working<'a>(&'a Clones, CloneId);
        impl Drop for Working<'_> {
            fn drop(&mut self) {
                self.0.working.lock().remove(&self.1);
                self.0.changed();
            }
        }
        let _working = match self.working.lock().entry(clone.id) {
            std::collections::hash_map::Entry::Vacant(free) => (free.insert(doing), Working(self, clone.id)).1,
            _ => return Err(Error::new(Code::Conflict, "It is being checked or updated. Try again once that ends.")),
        };
        self.changed();
        let result = work();
        self.read(&self.stored(clone.id)?)?;
        result
    }
}
