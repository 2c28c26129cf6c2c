//! Schedules as the person sees them, beside those that apps propose.

use serde_json::json;
use whittle_api::{
    Need, NeedSubject, Severity,
    commands::{Automation, AutomationStatus as Status, ScheduledWork},
};
use whittle_schedule::{Cause, Firing, Outcome, Schedule, State};
use whittle_store::Result;

use super::{title, work};
use crate::Host;

const NEXT_SHOWN: usize = 3;

pub(crate) fn all(host: &Host) -> Result<Vec<Automation>> {
    let own = host.scheduler.list()?.into_iter().filter(|it| whittle_checkins::bot_of(&it.subject).is_none());
    let mut all: Vec<_> = own.map(|it| one(host, it)).collect::<Result<_>>()?;
    for app in host.apps.list()? {
        for proposed in &app.schedules {
            let work = ScheduledWork::Operation { app: app.id.clone(), operation: proposed.operation.clone() };
            let Ok(cadence) = proposed.every.parse::<whittle_store::Cadence>() else { continue };
            if all.iter().all(|it| it.work != work) {
                all.push(Automation {
                    id: None,
                    work,
                    input: json!({}),
                    title: title(&app, &proposed.operation),
                    words: cadence.words(),
                    cadence,
                    state: State::Off,
                    status: Status::Off,
                    note: Some(format!("{} proposes this. It runs only once you turn it on.", app.name)),
                    next: Vec::new(),
                    last: None,
                });
            }
        }
    }
    all.sort_by_cached_key(|it| it.title.to_lowercase());
    Ok(all)
}

pub(crate) fn one(host: &Host, schedule: Schedule) -> Result<Automation> {
    // Missed and skipped firings each fold into one entry, so a run is among the last few.
    let last = host.scheduler.history(schedule.id, 4)?.into_iter().find(Firing::ran);
    let (status, note) = standing(&schedule, last.as_ref());
    Ok(Automation {
        id: Some(schedule.id),
        work: work(&schedule.subject)?,
        next: schedule.next(&host.store.clock.local(), NEXT_SHOWN),
        words: schedule.cadence.words(),
        title: schedule.title,
        input: schedule.input,
        cadence: schedule.cadence,
        state: schedule.state,
        status,
        note,
        last,
    })
}

pub(crate) fn needs(host: &Host) -> Result<Vec<Need>> {
    let mut needs = Vec::new();
    for schedule in host.scheduler.list()? {
        // A lone feed that fails is listed by name, which says more than its schedule can.
        if matches!((work(&schedule.subject), schedule.state), (Ok(ScheduledWork::Feeds), State::On | State::Offline))
            && host.research.failing()?.iter().any(|feed| !feed.paused)
        {
            continue;
        }
        match need(&schedule) {
            // Bots are on the scheduler too, and tell of themselves.
            None if work(&schedule.subject).is_ok() => needs.extend(unacknowledged(host, &schedule)?),
            halted => needs.extend(halted),
        }
    }
    Ok(needs)
}

/// That its last run failed, or that it is off, until the person has dismissed that.
fn unacknowledged(
    host: &Host,
    Schedule { id, title, state, reason, cadence, acknowledged, .. }: &Schedule,
) -> Result<Option<Need>> {
    if *state != State::On {
        // It has a reason if what it ran was removed, and then there is nothing to turn on.
        return Ok((acknowledged.is_none() && reason.is_none()).then(|| Need {
            severity: Severity::Off,
            title: format!("“{title}” is off"),
            detail: format!("{}, once you turn it on again.", cadence.words()),
            subject: NeedSubject::AutomationOff { schedule: id.0 },
        }));
    }
    let last = host.scheduler.history(*id, 4)?.into_iter().find(|it| it.ran() && it.outcome != Outcome::Running);
    Ok(last.filter(|last| last.outcome == Outcome::Failed && Some(last.id) > *acknowledged).map(|last| Need {
        severity: Severity::Fail,
        title: format!("“{title}” failed"),
        detail: last.error.unwrap_or_default(),
        subject: NeedSubject::AutomationFailed { schedule: id.0 },
    }))
}

pub(super) fn need(schedule: &Schedule) -> Option<Need> {
    let (title, reason) = (&schedule.title, schedule.reason.as_deref().unwrap_or_default());
    let (severity, detail) = match schedule.state {
        State::On | State::Paused | State::Off => return None,
        State::Failing => (Severity::Fail, format!("It failed three times in a row. {reason}")),
        State::Offline => {
            (Severity::Warn, format!("It failed three times in a row, and is tried hourly until it works. {reason}"))
        }
        State::Changed => (Severity::NeedsYou, format!("{reason} Resume it if you agree.")),
        State::Gone => (Severity::NeedsYou, format!("{reason} Turn the schedule off, or bring that back.")),
    };
    let subject = NeedSubject::Automation { schedule: schedule.id.0 };
    Some(Need { severity, title: format!("“{title}” is paused"), detail, subject })
}

fn standing(schedule: &Schedule, last: Option<&Firing>) -> (Status, Option<String>) {
    let said = |status, note: &str| (status, Some(note.to_owned()));
    match (schedule.state, last.map(|last| last.outcome), need(schedule)) {
        (_, Some(Outcome::Running), _) => (Status::Running, None),
        (State::Failing, _, Some(need)) => (Status::Fail, Some(format!("Paused. {}", need.detail))),
        (State::Offline, _, Some(need)) => (Status::Warn, Some(format!("Paused. {}", need.detail))),
        (.., Some(need)) => (Status::NeedsYou, Some(need.detail)),
        (State::Paused, ..) => said(Status::Off, "You paused it."),
        (State::Off, ..) => (Status::Off, schedule.reason.clone()),
        (_, None, _) => (Status::NotRun, None),
        (_, Some(Outcome::Failed), _) => (Status::Fail, last.and_then(|last| last.error.clone())),
        (_, Some(Outcome::Held), _) => (Status::Warn, last.and_then(|last| last.error.clone())),
        (_, Some(Outcome::Unknown), _) => {
            said(Status::Warn, "Whittle stopped during its last run, and did not repeat it.")
        }
        (_, Some(Outcome::Cancelled), _) => said(Status::Warn, "Its last run was stopped."),
        _ if last.is_some_and(|last| last.cause == Cause::CatchUp) => {
            said(Status::Ok, "Its last run caught up on what was missed.")
        }
        _ => (Status::Ok, None),
    }
}
