//! The commands for going back: undo, releases, snapshots and pruning.

use std::process::ExitCode;

use clap::Subcommand;
use whittle_api::{Client, commands::*};
use whittle_apps::history::{
    Obstacle, Prunable, PrunableKind, Pruning, ReleaseEntry, RestorePreview, Restored, Snapshot, SnapshotReason,
    UndoStep, WentBack,
};
use whittle_store::{AppId, Code, Error, Result};

use crate::{
    args::On,
    output::{Output, indent, table},
    text::{self, moment, size},
};

#[derive(Subcommand)]
pub(crate) enum HistoryVerb {
    /// Take back the last change to an app's rows
    Undo {
        app: AppId,
        #[command(flatten)]
        on: On,
    },
    /// Make an undone change again
    Redo {
        app: AppId,
        #[command(flatten)]
        on: On,
    },
    /// List an app's releases, with the request behind each
    Releases { app: AppId },
    /// Make an earlier release live again, keeping all data
    GoBack {
        app: AppId,
        /// As `releases` lists it
        number: u32,
    },
    /// List an app's snapshots
    Snapshots { app: AppId },
    /// Show what going back to a snapshot would drop, and with --yes go back
    Restore {
        app: AppId,
        /// As `snapshots` lists it
        snapshot: String,
        /// Restore it
        #[arg(long, short)]
        yes: bool,
    },
    /// List old snapshots, releases and unused files, and with --yes delete them
    Prune {
        /// [default: every app]
        app: Option<AppId>,
        /// Delete them
        #[arg(long, short)]
        yes: bool,
    },
}

pub(crate) fn run(host: &mut Client, verb: HistoryVerb, output: Output) -> Result<ExitCode> {
    match verb {
        HistoryVerb::Undo { app, on } => output.done(&host.call(Undo { app, stage: on.stage() })?, step("undo")),
        HistoryVerb::Redo { app, on } => output.done(&host.call(Redo { app, stage: on.stage() })?, step("redo")),
        HistoryVerb::Releases { app } => {
            output.done(&host.call(Releases { app })?, |all| table(all.iter().map(release)))
        }
        HistoryVerb::GoBack { app, number } => go_back(host, &app, number, output),
        HistoryVerb::Snapshots { app } => output.done(&host.call(Snapshots { app })?, |all| snapshots(all)),
        HistoryVerb::Restore { app, snapshot, yes } => restore(host, app, snapshot, yes, output),
        HistoryVerb::Prune { app, yes } => output.done(&host.call(Prune { app, yes })?, pruning),
    }
}

fn step(verb: &str) -> impl FnOnce(&Option<UndoStep>) -> String {
    move |step| step.as_ref().map_or(format!("There is nothing to {verb}."), |step| step.message.clone())
}

fn release(ReleaseEntry { number, at, request, live, rewrote, .. }: &ReleaseEntry) -> Vec<String> {
    let marks = [live.then_some("live"), rewrote.then_some("rewrote values")];
    let marks = marks.into_iter().flatten().collect::<Vec<_>>().join(", ");
    vec![number.to_string(), moment(*at), marks, request.replace('\n', " / ")]
}

fn go_back(host: &mut Client, app: &AppId, number: u32, output: Output) -> Result<ExitCode> {
    let went = host.call(GoBack { app: app.clone(), number })?;
    let WentBack::Blocked { obstacle, reason, repair, snapshot } = &went else {
        return output.done(&went, |_| format!("Release {number} of {app} is live again, with all of today's data."));
    };
    let (code, mut text) = match obstacle {
        Obstacle::CheckFails { report } => (Code::CheckFailed, format!("{}\n\n", report.to_string().trim_end())),
        _ => (Code::Conflict, String::new()),
    };
    text += &format!("To keep today's data, give this request to `whittle change {app}`:\n{}\n", indent(repair));
    if let Some(Snapshot { name, at, .. }) = snapshot {
        text += &format!("To go back to the data of {}, run `whittle restore {app} {name}`.", moment(*at));
    }
    output.stopped(&went, &text, &Error::new(code, reason))
}

fn snapshots(snapshots: &[Snapshot]) -> String {
    if snapshots.is_empty() {
        return "No snapshots yet. One is taken each day that the app changes, and before its schema does.".into();
    }
    table(snapshots.iter().map(|Snapshot { name, at, reason, bytes, release }| {
        let why = match reason {
            _ if release.is_none() => "damaged",
            SnapshotReason::Daily => "daily",
            SnapshotReason::Activation => "before a release",
            SnapshotReason::Restore => "before a restore",
            SnapshotReason::Other => "",
        };
        vec![name.clone(), moment(*at), size(*bytes), why.into()]
    }))
}

fn restore(host: &mut Client, app: AppId, snapshot: String, yes: bool, output: Output) -> Result<ExitCode> {
    let preview = host.call(PreviewRestore { app: app.clone(), snapshot: snapshot.clone() })?;
    if !yes {
        let advice = Error::new(Code::Unconfirmed, "Nothing was restored. To restore it, run this again with --yes.");
        return output.stopped(&preview, &dropped(&preview), &advice);
    }
    let restored = host.call(Restore { app, snapshot, accepted_loss: preview.impact.loss.clone() })?;
    match &restored {
        Restored::Live { app, before } => output.done(&restored, |_| {
            let kept = before.as_ref().map(|before| format!(" What it held is in the snapshot {}.", before.name));
            format!("{}\n{} is restored.{}", dropped(&preview), app.name, kept.unwrap_or_default())
        }),
        Restored::Stopped { preview } => {
            let advice = Error::new(Code::DataLoss, "The data changed meanwhile, so nothing was restored. Try again.");
            output.stopped(&restored, &dropped(preview), &advice)
        }
    }
}

fn dropped(RestorePreview { snapshot, impact, changes_release, unreadable }: &RestorePreview) -> String {
    let mut lines = vec![format!("Going back to the snapshot of {}:", moment(snapshot.at))];
    lines.push(indent(&match unreadable {
        true => "Today's database cannot be read, so nothing could be compared. It is set aside.".into(),
        false => impact.to_string(),
    }));
    lines.extend(changes_release.then(|| indent("The release of that time becomes the live one.")));
    lines.join("\n")
}

fn pruning(Pruning { items, deleted, skipped }: &Pruning) -> String {
    let mut text = table(items.iter().map(|Prunable { app, kind, name, at, bytes }| {
        let kind = match kind {
            PrunableKind::Snapshot => "snapshot",
            PrunableKind::Release => "release",
            PrunableKind::File => "file",
        };
        vec![app.to_string(), kind.into(), name.clone(), moment(*at), size(*bytes)]
    }));
    text.extend(skipped.iter().map(|reason| format!("{}  {reason}\n", text::WARN)));
    let total = size(items.iter().map(|item| item.bytes).sum());
    text + &match (items.is_empty(), deleted) {
        (true, _) => "There is nothing to prune.".into(),
        (false, true) => format!("These are deleted, which freed {total}."),
        (false, false) => format!("Nothing was deleted. To free {total}, run this again with --yes."),
    }
}
