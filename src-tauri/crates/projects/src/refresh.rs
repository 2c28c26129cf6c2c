//! Asking git about the projects. Nothing watches the disk: whoever shows them asks.

use std::{
    path::Path,
    sync::mpsc::{self, Receiver},
    thread,
    time::{Duration, Instant},
};

use rusqlite::params;
use whittle_repos::{RepoState, RepoStatus};
use whittle_store::{ProjectId, Result, busy_threads, side_by_side};

use crate::{Project, ProjectFolderId, Projects};

/// How long a row that has been read waits for others, to be stored and announced with them.
const BATCH: Duration = Duration::from_millis(100);

impl Projects {
    /// Lists the folders again and reads every project, or those of one folder. Rows are announced as they fill.
    pub fn refresh(&self, only: Option<ProjectFolderId>) -> Result<()> {
        self.scan()?;
        let mut projects = self.list()?;
        projects.retain(|project| only.is_none() || project.folder == only);
        let (send, read) = mpsc::channel();
        thread::scope(|scope| {
            let keeping = scope.spawn(move || std::iter::from_fn(|| batch(&read)).try_for_each(|all| self.keep(&all)));
            side_by_side(busy_threads(), &projects, move |project| {
                let status = status_of(&project.path);
                if project.status.as_ref() != Some(&status) {
                    // It fails only once storing has, which is reported below.
                    let _ = send.send((project.id, status));
                }
                Ok(())
            })?;
            keeping.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }

    /// Reads one project afresh.
    pub fn read(&self, id: ProjectId) -> Result<Project> {
        let project = self.get(id)?;
        let status = status_of(&project.path);
        if project.status.as_ref() == Some(&status) {
            return Ok(project);
        }
        self.keep(&[(id, status)])?;
        self.get(id)
    }

    fn keep(&self, read: &[(ProjectId, RepoStatus)]) -> Result<()> {
        let mut db = self.store.db.lock();
        let keeping = db.transaction()?;
        for (id, status) in read {
            let mut update = keeping.prepare_cached("update projects set status = ? where id = ?")?;
            update.execute(params![serde_json::to_string(status)?, id])?;
        }
        keeping.commit()?;
        drop(db);
        self.announce();
        Ok(())
    }
}

fn batch<T>(read: &Receiver<T>) -> Option<Vec<T>> {
    let mut batch = vec![read.recv().ok()?];
    let until = Instant::now() + BATCH;
    batch.extend(std::iter::from_fn(|| read.recv_timeout(until.checked_duration_since(Instant::now())?).ok()));
    Some(batch)
}

fn status_of(path: &Path) -> RepoStatus {
    let mut status = whittle_repos::status(path);
    if status.state == RepoState::Missing && path.to_string_lossy().contains(char::REPLACEMENT_CHARACTER) {
        (status.state, status.fault) = (RepoState::Broken, Some("its name is not Unicode, so rename it".into()));
    }
    status
}
