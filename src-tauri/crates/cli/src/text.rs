//! Results, worded for a terminal.

use jiff::{Timestamp, tz::TimeZone};
use serde_json::Value;
use whittle_api::{Finding, Health, HostStatus, Json, Need, NeedSubject, Presence, Severity};
use whittle_apps::{App, Installed, SqlRows, view::Object};
use whittle_models::Location;
use whittle_store::{AppId, Root};

use crate::output::{indent, one_line, table};

/// In the person's zone, to the minute.
pub fn moment(at: i64) -> String {
    let local = Timestamp::from_millisecond(at).unwrap_or_default().to_zoned_datetime(TimeZone::system());
    format!("{} {:02}:{:02}", local.date(), local.hour(), local.minute())
}

pub(crate) fn size(bytes: u64) -> String {
    match bytes {
        ..1_000_000 => format!("{} kB", bytes.div_ceil(1000)),
        1_000_000..1_000_000_000 => format!("{:.1} MB", bytes as f64 / 1e6),
        _ => format!("{:.1} GB", bytes as f64 / 1e9),
    }
}

pub(crate) fn location(location: Location) -> &'static str {
    match location {
        Location::Local => "local",
        Location::Cloud => "cloud",
    }
}

pub(crate) fn live(name: &str, app: &AppId) -> String {
    format!("{name} is live. See it with `whittle page {app}`, or run `whittle` for the window.")
}

pub(crate) fn installed(installed: &Installed) -> String {
    match installed {
        Installed::Live { app } => live(&app.name, &app.id),
        Installed::Failed { report } => format!("{}\nNothing was installed.", report.to_string().trim_end()),
    }
}

pub(crate) fn result(Json(raw): &Json) -> String {
    serde_json::from_str::<Value>(raw.get()).map_or_else(|_| raw.to_string(), |value| format!("{value:#}"))
}

/// A repeated column name gets a number, as in `id` and `id:2`, so that no value is dropped.
pub(crate) fn row_objects(rows: &SqlRows) -> Vec<Object> {
    let mut names: Vec<String> = Vec::new();
    for column in &rows.columns {
        let numbered = (2..).map(|number| format!("{column}:{number}"));
        let free = std::iter::once(column.clone()).chain(numbered).find(|name| !names.contains(name));
        names.extend(free);
    }
    rows.rows.iter().map(|row| names.iter().cloned().zip(row.iter().cloned()).collect()).collect()
}

pub(crate) fn rows(rows: &SqlRows) -> String {
    let cell = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
    let body = rows.rows.iter().map(|row| row.iter().map(cell).collect());
    table(std::iter::once(rows.columns.clone()).chain(body))
}

pub(crate) fn apps(apps: &[App]) -> String {
    if apps.is_empty() {
        return "No apps yet. Try `whittle build \"a reading log\"`, or `whittle new notes`.".into();
    }
    let row =
        |app: &App| [app.id.as_str(), &app.name, &app.classification.to_string(), &app.description].map(String::from);
    table(apps.iter().map(|app| row(app).to_vec()))
}

pub(crate) fn needs(needs: &[Need]) -> String {
    if needs.is_empty() {
        return "Nothing needs you.".into();
    }
    needs.iter().map(need).collect::<Vec<_>>().join("\n")
}

fn need(need: &Need) -> String {
    let status = match need.severity {
        Severity::Fail => FAIL,
        Severity::NeedsYou => "● needs you",
        Severity::Warn => WARN,
        Severity::Off => OFF,
    };
    let next = match &need.subject {
        NeedSubject::Approval { approval } => {
            let id = approval.id.0;
            format!("whittle approvals shows it in full. Then whittle approvals approve {id}, or deny {id}")
        }
        NeedSubject::LapsedRun { run } => {
            format!("whittle approvals resume {id}, or whittle needs acknowledge {id}", id = run.id.0)
        }
        NeedSubject::Automation { schedule } => {
            format!("whittle automations resume {schedule}, or whittle automations off {schedule}")
        }
        NeedSubject::AutomationFailed { schedule } => {
            format!("whittle automations run {schedule}, or whittle automations dismiss {schedule}")
        }
        NeedSubject::AutomationOff { schedule } => {
            format!("whittle automations resume {schedule}, or whittle automations dismiss {schedule}")
        }
        NeedSubject::RouteFailing { route } => format!("whittle systems try {route}, or dismiss {route}"),
        NeedSubject::ConnectionFailing { name, .. } => format!("whittle connections test {name:?}, or off {name:?}"),
        NeedSubject::ChannelFailing { channel } => format!("whittle pings test {channel:?}"),
        NeedSubject::FeedFailing { feed, .. } => {
            format!("whittle feed refresh {id}, pause {id} or remove {id}", id = feed.0)
        }
        NeedSubject::Clone { name, diverged, .. } => {
            format!("whittle clones {} {name:?}, or ignore {name:?}", if *diverged { "reset" } else { "update" })
        }
        NeedSubject::UnknownRun { run } => format!("whittle needs acknowledge {}", run.id.0),
        NeedSubject::Item { item } => format!("{}\n{}", crate::items::origin(item), crate::items::next(item)),
        NeedSubject::Task { task } => format!("{}\n{}", crate::items::origin(&task.item), crate::tasks::next(task)),
        NeedSubject::Bot { name, .. } => format!("whittle bot resume {name:?}"),
        NeedSubject::SignedOut { name, .. } => format!("whittle connections sign-in {name:?}, or off {name:?}"),
        NeedSubject::BrokenConfig => String::new(),
        NeedSubject::ChangeReview { app } | NeedSubject::BuildReview { app, .. } => format!("whittle review {app}"),
        NeedSubject::ChangePlan { app } => format!("whittle change {app} --resume"),
        NeedSubject::ChangeFailed { app } => format!("whittle change {app} --resume, or whittle discard {app}"),
        NeedSubject::Permissions { app } => format!("whittle grants {app}"),
        NeedSubject::Budget { .. } => "whittle budget, or whittle budget --dismiss".into(),
        NeedSubject::Backups => "whittle backup now, or whittle backup folder DIR".into(),
        NeedSubject::BuildFailed { build }
        | NeedSubject::BuildQuestion { build }
        | NeedSubject::BuildSpec { build } => {
            format!("whittle build --resume {build}, or whittle needs discard {build}")
        }
    };
    format!("{status}  {}\n{}", one_line(&need.title), indent(&format!("{}\n{next}", need.detail)))
}

pub(crate) const OK: &str = "✓ ok";
pub(crate) const WARN: &str = "! warn";
pub(crate) const FAIL: &str = "✗ fail";
pub(crate) const OFF: &str = "⊘ off";
pub(crate) const NOT_RUN: &str = "○ not run";
pub(crate) const RUNNING: &str = "… running";

pub(crate) fn findings(findings: &[Finding]) -> String {
    table(findings.iter().map(|finding| {
        let status = match finding.health {
            Health::Ok => OK,
            Health::Warn => WARN,
            Health::Fail => FAIL,
        };
        vec![status.into(), finding.subject.clone(), finding.detail.replace('\n', " ")]
    }))
}

pub(crate) fn status(root: &Root, host: Option<&HostStatus>) -> String {
    let Some(HostStatus {
        version,
        pid,
        root,
        presence,
        apps,
        builds_running,
        changes_running,
        answers_running,
        evaluations_running,
        batches_running,
        ..
    }) = host
    else {
        return format!("Whittle is not running on {}.", root.path().display());
    };
    let presence = match presence {
        Presence::Desktop => "on the desktop",
        Presence::Serving => "with no window, until it is stopped",
        Presence::Transient => "with no window, until it is idle",
    };
    format!(
        "Whittle {version} is running {presence}.\n\
         Data root: {root}\nProcess: {pid}\nApps: {apps}\nBuilds running: {builds_running}\n\
         Changes running: {changes_running}\nAnswers running: {answers_running}\nEvaluations running: {evaluations_running}\n\
         Lab batches running: {batches_running}"
    )
}
