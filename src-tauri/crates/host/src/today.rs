//! The briefing on Today. It is read from what the features have stored, and asks no service and no repository.

pub(crate) mod left_off;
pub(crate) mod pins;
pub(crate) mod sentence;
pub(crate) mod systems;

use whittle_api::commands::TodayRuns;
use whittle_apps::App;
use whittle_gate::Status;
use whittle_projects::Project;
use whittle_store::{ProjectId, Result};
use whittle_traces::RunFilter;

use crate::Host;

const RECENT_RUNS: usize = 5;
const MOST_RUNNING: usize = 20;

/// All of them, or one project and the apps that are linked to it.
fn in_scope(host: &Host, project: Option<ProjectId>) -> Result<(Vec<Project>, Vec<App>)> {
    let mut apps = host.apps.list()?;
    let Some(project) = project else { return Ok((host.projects.list()?, apps)) };
    let project = host.projects.get(project)?;
    apps.retain(|app| project.apps.contains(&app.id));
    Ok((vec![project], apps))
}

pub(crate) fn runs(host: &Host, project: Option<ProjectId>) -> Result<TodayRuns> {
    let filter = RunFilter { project, ..RunFilter::default() };
    let mut running = host.traces.running(&filter)?;
    running.truncate(MOST_RUNNING);
    let mut recent = host.traces.list(&filter, None, (RECENT_RUNS + running.len()) as u32)?.runs;
    // A run may have ended between the two looks.
    recent.retain(|run| run.status != Status::Running && running.iter().all(|other| other.id != run.id));
    recent.truncate(RECENT_RUNS);
    Ok(TodayRuns { running, recent })
}
