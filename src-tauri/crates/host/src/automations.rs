//! Gives the scheduler its jobs: an app's operation, a workflow, the feeds, or a bot's check-in.

pub(crate) mod listing;

use std::{sync::Arc, thread, time::Duration};

use serde_json::Value;
use whittle_api::{Destination, Presence, commands::ScheduledWork};
use whittle_apps::{App, Apps};
use whittle_checkins::{Bots, bot_of};
use whittle_gate::{Caller, Gate, StandingAnswer};
use whittle_schedule::{Cause, Job, Schedule, ScheduleId, Terms, Turn};
use whittle_store::{Change, Code, Error, Result, content_hash};
use whittle_workflows::{WorkflowId, Workflows};

use crate::{Host, Notice, notices::Notifier};

/// Catching up waits until the window has been painted.
const FIRST_PAUSE: Duration = Duration::from_secs(2);

pub(crate) struct Jobs {
    pub gate: Arc<Gate>,
    pub apps: Arc<Apps>,
    pub workflows: Arc<Workflows>,
    pub bots: Arc<Bots>,
    pub research: Arc<whittle_research::Research>,
    pub clones: Arc<whittle_clones::Clones>,
    pub notifier: Notifier,
}

/// A transient host fires nothing, but what is installed or removed through it still stops schedules.
pub(crate) fn start(host: &Host) {
    let scheduler = Arc::downgrade(&host.scheduler);
    host.store.changes.listen(move |change| {
        let matters = matches!(change, Change::Apps | Change::Grants { .. } | Change::Workflows);
        !matters || scheduler.upgrade().map(|scheduler| scheduler.reconsider()).is_some()
    });
    let (scheduler, fire) = (host.scheduler.clone(), host.presence != Presence::Transient);
    thread::spawn(move || scheduler.keep_time(fire.then_some(FIRST_PAUSE)));
}

pub(crate) fn subject(work: &ScheduledWork) -> Result<String> {
    Ok(serde_json::to_string(work)?)
}

/// Refuses a bot's schedule, which only its bot changes.
pub(crate) fn own(host: &Host, id: ScheduleId) -> Result<ScheduleId> {
    match bot_of(&host.scheduler.get(id)?.subject) {
        Some(_) => Err(Error::new(Code::NotFound, format!("Schedule {} is a bot's. Use `whittle bot`.", id.0))),
        None => Ok(id),
    }
}

fn work(subject: &str) -> Result<ScheduledWork> {
    Ok(serde_json::from_str(subject)?)
}

/// Such as "Feeds: Fetch new articles".
fn title(app: &App, operation: &str) -> String {
    let described = app.operations.iter().find(|it| it.name == operation && !it.description.is_empty());
    format!("{}: {}", app.name, described.map_or(operation, |it| &it.description))
}

fn unless_removed<T>(found: Result<T>) -> Result<Option<T>> {
    match found {
        Err(error) if error.code == Code::NotFound => Ok(None),
        found => found.map(Some),
    }
}

impl Job for Jobs {
    fn terms(&self, subject: &str) -> Result<Option<Terms>> {
        if let Some(bot) = bot_of(subject) {
            return Ok(unless_removed(self.bots.name(bot))?.map(|title| Terms { title, ..Terms::default() }));
        }
        match work(subject)? {
            ScheduledWork::Operation { app, operation } => {
                let Some(app) = unless_removed(self.apps.get(&app))? else { return Ok(None) };
                let gone = || Error::new(Code::NotFound, format!("{} no longer has {operation}.", app.name));
                let effect = app.operations.iter().find(|it| it.name == operation).ok_or_else(gone)?.effect;
                let reach = self.gate.standing.fingerprint(&app.id)?;
                Ok(Some(Terms {
                    title: title(&app, &operation),
                    fingerprint: content_hash([reach, serde_json::to_string(&effect)?]),
                    classification: Some(app.classification),
                    app: Some(app.id),
                }))
            }
            ScheduledWork::Workflow { workflow } => {
                let Some(title) = unless_removed(self.workflows.name(WorkflowId(workflow)))? else { return Ok(None) };
                let fingerprint = self.workflows.fingerprint(WorkflowId(workflow))?;
                Ok(Some(Terms { title, fingerprint, ..Terms::default() }))
            }
            ScheduledWork::Clones => Ok(Some(Terms { title: "Check clones".into(), ..Terms::default() })),
            ScheduledWork::Feeds => Ok(Some(Terms { title: "Refresh feeds".into(), ..Terms::default() })),
        }
    }

    fn check(&self, subject: &str, input: &Value) -> Result<()> {
        if bot_of(subject).is_some() {
            return Ok(());
        }
        match work(subject)? {
            ScheduledWork::Operation { app, operation } => self.apps.check_input(&app, &operation, input),
            ScheduledWork::Workflow { workflow } => self.workflows.check_unattended(WorkflowId(workflow), input),
            ScheduledWork::Feeds | ScheduledWork::Clones => Ok(()),
        }
    }

    fn run(&self, &Turn { schedule, run, cause }: &Turn<'_>) -> Result<()> {
        let Schedule { input, place, fingerprint, .. } = schedule;
        match work(&schedule.subject)? {
            // The answer lasts for this run, whose one call has the input that the person set.
            ScheduledWork::Operation { app, operation } => {
                // This waits out an activation, which may have changed what the person agreed to.
                self.apps.check_input(&app, &operation, input)?;
                if self.terms(&schedule.subject)?.is_none_or(|terms| terms.fingerprint != *fingerprint) {
                    return Err(Error::new(Code::Cancelled, "The app changed as this began, so it did not run."));
                }
                let reason = if cause == Cause::Person { "Chose Run now" } else { "Turned on the schedule" };
                self.gate.stand(&StandingAnswer {
                    run,
                    app: &app,
                    operations: &[&operation],
                    reason,
                    place: *place,
                })?;
                self.apps.call(Caller::Scheduled(run), &app, &operation, input).map(drop)
            }
            ScheduledWork::Workflow { workflow } => {
                let is_by_hand = cause == Cause::Person;
                self.workflows.run_unattended(WorkflowId(workflow), input, Some((*place, fingerprint)), is_by_hand)
            }
            ScheduledWork::Feeds => self.research.refresh_due(),
            ScheduledWork::Clones => self.clones.check_all(),
        }
    }

    fn keeps_own_runs(&self, subject: &str) -> bool {
        bot_of(subject).is_some()
    }

    fn run_alone(&self, schedule: &Schedule) {
        if let Some(bot) = bot_of(&schedule.subject)
            && let Err(error) = crate::contained("check-in", || self.bots.check_in(bot))
        {
            tracing::error!(code = ?error.code, "could not record a check-in");
        }
    }

    fn halted(&self, schedule: &Schedule) {
        if let Some(need) = listing::need(schedule) {
            self.notifier.send(Notice { title: need.title, body: need.detail, destination: Destination::Today });
        }
    }
}
