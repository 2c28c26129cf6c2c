//! Where you left off: the projects and apps that changed last.

use std::cmp::Reverse;

use whittle_api::commands::{LeftOff, LeftOffSubject};
use whittle_apps::App;
use whittle_engineer::AppChange;
use whittle_projects::Project;
use whittle_repos::RepoState;
use whittle_store::{ProjectId, Result};

use crate::Host;

const MOST: usize = 6;
const MAX_NOTE: usize = 160;

pub(crate) fn list(host: &Host, project: Option<ProjectId>) -> Result<Vec<LeftOff>> {
    let ((projects, apps), changes) = (super::in_scope(host, project)?, host.engineer.changes()?);
    let apps = apps.into_iter().map(|app| of_app(changes.iter().find(|change| change.app == app.id), app));
    let mut all: Vec<_> = projects.into_iter().filter_map(of_project).chain(apps).collect();
    all.sort_by_key(|it| Reverse(it.changed_at));
    all.truncate(MOST);
    Ok(all)
}

/// Nothing until it has been read, or while it is missing.
fn of_project(Project { id, name, summary, status, .. }: Project) -> Option<LeftOff> {
    let status = status?;
    let note = match status.last_commit {
        Some(commit) if status.state == RepoState::Clean => commit.summary,
        _ => summary,
    };
    Some(LeftOff {
        subject: LeftOffSubject::Project { project: id, branch: status.branch },
        name,
        note: whittle_locale::line(&note, MAX_NOTE),
        changed_at: status.touched_at?,
    })
}

/// No app is opened for this, so it goes by the listing and the engineer's open change.
fn of_app(change: Option<&AppChange>, App { id, name, icon, activated_at, .. }: App) -> LeftOff {
    let (note, changed_at) = match change {
        None => ("Went live".into(), activated_at),
        Some(change) => {
            let asked = change.requests.iter().map(|it| it.request.as_str()).rfind(|it| !it.is_empty());
            let worked_at = change.work.log.last().map_or(change.work.started_at, |entry| entry.at);
            (format!("Draft: {}", asked.unwrap_or(change.note())), worked_at.max(activated_at))
        }
    };
    let note = whittle_locale::line(&note, MAX_NOTE);
    LeftOff { subject: LeftOffSubject::App { app: id, icon }, name, note, changed_at }
}
