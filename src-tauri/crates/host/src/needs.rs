//! Needs you: everything that waits for the person, folded from the features each time it is asked for.

use std::collections::HashSet;

use whittle_api::{Need, NeedSubject, Severity, Task, TaskState};
use whittle_apps::ownership::BackupStatus;
use whittle_ask::{ConversationId, Owner};
use whittle_clones::CloneNeed;
use whittle_connections::{Connection, State};
use whittle_engineer::{AppChange, Build, BuildStatus, ChangeStatus, Work};
use whittle_gate::{Approval, Run};
use whittle_items::{BotId, Item};
use whittle_locale::{clip, counted};
use whittle_store::{Code, Result};

use crate::Host;

const MAX_NAME_CHARACTERS: usize = 60;

/// Its length is the count on the rail, in the tray and on the dock.
pub(crate) fn fold(host: &Host) -> Result<Vec<Need>> {
    // Within one severity this order holds, and approvals lead because they expire.
    let mut approvals = host.gate.approvals.pending();
    // A task counts once: as its first approval while it waits on any.
    let mut asking = HashSet::new();
    approvals.retain(|approval| !approval.task || asking.insert(approval.conversation));
    let mut needs: Vec<_> = approvals.into_iter().map(of_approval).collect();
    let (settings, connections) = (host.models.settings(), host.connections.list()?);
    let failing = crate::today::systems::needs(host, &settings, &connections)?;
    needs.extend(of_config(settings));
    needs.extend(host.gate.ledger.unknown()?.into_iter().map(of_unknown_run));
    needs.extend(host.gate.ledger.lapsed()?.into_iter().map(of_lapsed_run));
    let resting = host.engineer.list()?.into_iter().filter(|build| !build.working);
    needs.extend(resting.filter_map(|build| of_build(&host.engineer.get(build.id).ok()?)));
    needs.extend(host.engineer.changes()?.iter().filter_map(|change| of_change(host, change)));
    needs.extend(host.lacking_permissions()?);
    needs.extend(crate::handler::mcp::reviews(host)?);
    needs.extend(crate::automations::listing::needs(host)?);
    needs.extend(of_backups(host.apps.backup_status()?));
    needs.extend(crate::bots::needs(host)?);
    needs.extend(crate::spending::needs(host)?);
    needs.extend(failing);
    needs.extend(connections.into_iter().filter_map(of_connection));
    let tasks = crate::tasks::unfinished(host)?.into_iter();
    needs.extend(tasks.filter(|task| !asking.contains(&Some(task.conversation.0))).filter_map(of_task));
    needs.extend(host.items.open()?.into_iter().rev().map(of_item));
    needs.extend(host.clones.needs()?.into_iter().map(of_clone));
    needs.sort_by_key(|need| need.severity);
    Ok(needs)
}

/// A bot's are its items and tasks, and what it asks in a conversation.
pub(crate) fn bot_of(host: &Host, need: &Need) -> Option<BotId> {
    match &need.subject {
        NeedSubject::Item { item } => item.bot(),
        NeedSubject::Task { task } => task.item.bot(),
        NeedSubject::Approval { approval } => {
            let owner = host.ask.get(ConversationId(approval.conversation?)).ok()?.owner?;
            if let Owner::Bot { bot } = owner { Some(BotId(bot)) } else { None }
        }
        NeedSubject::Bot { bot, .. } => Some(*bot),
        _ => None,
    }
}

fn of_item(item: Item) -> Need {
    let (title, detail) = (item.title.clone(), item.why.clone());
    Need { severity: Severity::NeedsYou, title, detail, subject: NeedSubject::Item { item: item.into() } }
}

/// Nothing while it works.
fn of_task(task: Task) -> Option<Need> {
    let severity = if matches!(task.state, TaskState::Failed { .. }) { Severity::Fail } else { Severity::NeedsYou };
    let (title, detail) = (task.item.title.clone(), task.state.text()?.into());
    Some(Need { severity, title, detail, subject: NeedSubject::Task { task: task.into() } })
}

fn of_connection(connection: Connection) -> Option<Need> {
    (connection.state == State::SignedOut).then(|| Need {
        severity: Severity::NeedsYou,
        title: format!("{} is signed out", connection.name),
        detail: "Neither Ask nor a bot can use it. Sign in or give it a valid key, or turn it off.".into(),
        subject: NeedSubject::SignedOut { connection: connection.id, name: connection.name },
    })
}

fn of_clone(CloneNeed { id, name, ahead, behind, .. }: CloneNeed) -> Need {
    let commits = |count| counted(count, "commit");
    let (theirs, diverged) = (commits(behind), ahead > 0);
    let (severity, title, detail) = if diverged {
        let detail =
            format!("It has {} of its own and lacks {theirs} from upstream. Merge, or reset it.", commits(ahead));
        (Severity::NeedsYou, format!("{name} has diverged"), detail)
    } else {
        (Severity::Warn, format!("{name} has fallen behind"), format!("It lacks {theirs} from upstream."))
    };
    Need { severity, title, detail, subject: NeedSubject::Clone { clone: id, name, diverged } }
}

pub(crate) fn of_approval(approval: Approval) -> Need {
    let (title, detail) = (approval.title.clone(), approval.summary.clone());
    Need { severity: Severity::NeedsYou, title, detail, subject: NeedSubject::Approval { approval: approval.into() } }
}

fn of_lapsed_run(run: Run) -> Need {
    Need {
        severity: Severity::NeedsYou,
        title: format!("“{}” stopped, because nobody answered in time", run.title),
        detail: "What it asked for was not done. Resume it to be asked again.".into(),
        subject: NeedSubject::LapsedRun { run },
    }
}

pub(crate) fn of_build(build: &Build) -> Option<Need> {
    let summary = build.summary();
    let name = clip(&summary.title, MAX_NAME_CHARACTERS);
    let (stopped, stopped_at) = (stopped(&build.work), stopped_at(&build.work));
    let (severity, title, subject) = match (build.status, build.id) {
        (BuildStatus::Failed, build) if let Some(step) = stopped_at => (
            Severity::Fail,
            format!("The plan for “{name}” stopped at step {step}"),
            NeedSubject::BuildFailed { build },
        ),
        (BuildStatus::Failed, build) if !stopped => {
            (Severity::Fail, format!("“{name}” could not be built"), NeedSubject::BuildFailed { build })
        }
        (BuildStatus::Interviewing, build) => {
            (Severity::NeedsYou, format!("A question about “{name}”"), NeedSubject::BuildQuestion { build })
        }
        (BuildStatus::Review, build) => {
            let subject = NeedSubject::BuildReview { build, app: summary.app? };
            (Severity::NeedsYou, format!("“{name}” is ready to review"), subject)
        }
        (BuildStatus::Ready, build) => {
            (Severity::NeedsYou, format!("“{name}” waits for your approval"), NeedSubject::BuildSpec { build })
        }
        _ => return None,
    };
    Some(Need { severity, title, detail: summary.note, subject })
}

pub(crate) fn of_change(host: &Host, change: &AppChange) -> Option<Need> {
    let (app, name) = (change.app.clone(), host.apps.get(&change.app).ok()?.name);
    let (severity, title, detail, subject) = match change.status {
        _ if change.work.working => return None,
        ChangeStatus::Review => {
            let detail = change.summaries.last().map_or(change.note(), String::as_str);
            let title = format!("A change to {name} is ready to review");
            (Severity::NeedsYou, title, detail, NeedSubject::ChangeReview { app })
        }
        ChangeStatus::Planned => {
            let waits = if change.questions.is_empty() { "waits for you to start it" } else { "has a question" };
            (Severity::NeedsYou, format!("The plan for {name} {waits}"), change.note(), NeedSubject::ChangePlan { app })
        }
        ChangeStatus::Failed if let Some(step) = stopped_at(&change.work) => {
            let title = format!("The plan for {name} stopped at step {step}");
            (Severity::Fail, title, change.note(), NeedSubject::ChangeFailed { app })
        }
        ChangeStatus::Failed if !stopped(&change.work) => {
            (Severity::Fail, format!("{name} could not be changed"), change.note(), NeedSubject::ChangeFailed { app })
        }
        _ => return None,
    };
    Some(Need { severity, title, detail: detail.into(), subject })
}

pub(crate) fn of_backups(status: BackupStatus) -> Option<Need> {
    let folder = status.folder?;
    let (severity, title, detail) = match status.failure {
        Some(failure) => (Severity::Fail, "The last backup failed", failure.message),
        None if status.overdue => {
            let detail = format!("{folder} has none from the last two days. Check that it is there, and back up now.");
            (Severity::Warn, "A backup is overdue", detail)
        }
        None => return None,
    };
    Some(Need { severity, title: title.into(), detail, subject: NeedSubject::Backups })
}

/// Work that the person stopped does not need them.
fn stopped(work: &Work) -> bool {
    work.failure.as_ref().is_some_and(|failure| failure.code == Code::Cancelled)
}

/// The number of the step on which the person must decide.
fn stopped_at(work: &Work) -> Option<usize> {
    let plan = work.plan.as_ref()?;
    plan.number(plan.stop.as_ref()?.step)
}

fn of_config(settings: whittle_models::ModelSettings) -> Option<Need> {
    let (title, error) = match settings.config_error {
        Some(error) => ("config.toml cannot be used", error),
        None => ("The routing policy has a mistake", settings.policy_error?),
    };
    Some(Need {
        severity: Severity::Fail,
        title: title.into(),
        detail: error.message,
        subject: NeedSubject::BrokenConfig,
    })
}

fn of_unknown_run(run: Run) -> Need {
    let place = run.app.as_ref().map(|app| format!(" in {app}")).unwrap_or_default();
    let (what, look) = match run.conversation {
        Some(conversation) => ("A call by Ask", format!("Conversation {conversation} shows which call it was.")),
        None => (run.title.as_str(), "Look at the app to see what was done.".into()),
    };
    Need {
        severity: Severity::Warn,
        title: format!("{what}{place} may not have finished"),
        detail: format!("Whittle stopped while it ran, and will not repeat it. {look}"),
        subject: NeedSubject::UnknownRun { run },
    }
}
