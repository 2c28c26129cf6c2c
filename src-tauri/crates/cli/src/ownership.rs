//! The commands for workspaces, archives, the trash and backups.

use std::{path::PathBuf, process::ExitCode};

use clap::{Args, Subcommand};
use serde_json::json;
use whittle_api::{Client, commands::*};
use whittle_apps::{
    Installed,
    ownership::{ArchiveReview, Backup, BackupStatus, ExportedApp, RestoredRoot, Trashed, Workspace},
};
use whittle_store::{AppId, Code, Error, Result};

use crate::{
    output::{Output, indent, table, tell},
    text::{self, moment, size},
    whole,
};

#[derive(Subcommand)]
pub(crate) enum OwnershipVerb {
    /// Print the folder that holds an app's source, or move it
    Workspace {
        app: AppId,
        #[command(subcommand)]
        action: Option<WorkspaceAction>,
    },
    /// Write an app to one file
    Pack {
        app: AppId,
        file: PathBuf,
        /// Include its data
        #[arg(long)]
        data: bool,
    },
    /// Add the app that a packed file holds
    Unpack(UnpackArgs),
    /// Move an app to the trash
    Remove { app: AppId },
    /// List the removed apps, or restore or delete one
    Trash {
        #[command(subcommand)]
        action: Option<TrashAction>,
    },
    /// List the backups, choose their folder, or make one
    Backup {
        #[command(subcommand)]
        action: Option<BackupAction>,
    },
}

#[derive(Subcommand)]
pub(crate) enum WorkspaceAction {
    /// Copy it to a folder, verify it, and use it there
    Move { dir: PathBuf },
    /// Say where a moved workspace is now
    Locate { dir: PathBuf },
    /// Start a missing workspace again from the live release
    Recreate,
    /// Open it in the file manager
    Show,
}

#[derive(Args)]
pub(crate) struct UnpackArgs {
    pub file: PathBuf,
    /// The id to give it [default: its own, or a free one like it]
    #[arg(long = "as", value_name = "APP")]
    pub id: Option<AppId>,
    /// Only show what the file holds
    #[arg(long)]
    pub inspect: bool,
    /// Grant the capabilities that the app lists. Otherwise it goes live without them
    #[arg(long)]
    pub grant: bool,
}

#[derive(Subcommand)]
pub(crate) enum TrashAction {
    /// Bring an app back
    Restore { number: u32 },
    /// Delete an app and its data for good
    Delete {
        number: u32,
        /// Delete it
        #[arg(long, short)]
        yes: bool,
    },
}

#[derive(Subcommand)]
pub(crate) enum BackupAction {
    /// Back up to this folder each day
    Folder { dir: PathBuf },
    /// Back up now, and verify it
    Now,
    /// Stop making backups, and keep those made
    Off,
}

pub(crate) fn run(host: &mut Client, verb: OwnershipVerb, output: Output) -> Result<ExitCode> {
    match verb {
        OwnershipVerb::Workspace { app, action } => workspace(host, app, action, output),
        OwnershipVerb::Pack { app, file, data } => {
            let packed = unasked(host.call(AppExport { app, with_data: data, file: Some(whole(&file)?) })?)?;
            let with = if data { "with its data" } else { "without its data" };
            output.done(&packed, |ExportedApp { path, bytes, .. }| {
                format!("{path} holds the app, {with} ({}).", size(*bytes))
            })
        }
        OwnershipVerb::Unpack(args) => unpack(host, args, output),
        OwnershipVerb::Remove { app } => {
            output.done(&host.call(AppRemove { app })?, |Trashed { name, number, .. }| {
                format!("{name} is in the trash. To bring it back, run `whittle trash restore {number}`.")
            })
        }
        OwnershipVerb::Trash { action } => trash(host, action, output),
        OwnershipVerb::Backup { action } => backup(host, action, output),
    }
}

/// A command that is given its path opens no dialog, so it has a result.
fn unasked<T>(result: Option<T>) -> Result<T> {
    result.ok_or_else(|| Error::new(Code::Cancelled, "It was cancelled."))
}

fn workspace(host: &mut Client, app: AppId, action: Option<WorkspaceAction>, output: Output) -> Result<ExitCode> {
    let workspace = match action {
        None => host.call(GetWorkspace { app })?,
        Some(WorkspaceAction::Move { dir }) => unasked(host.call(WorkspaceMove { app, folder: Some(whole(&dir)?) })?)?,
        Some(WorkspaceAction::Locate { dir }) => {
            unasked(host.call(WorkspaceLocate { app, folder: Some(whole(&dir)?) })?)?
        }
        Some(WorkspaceAction::Recreate) => host.call(WorkspaceRecreate { app })?,
        Some(WorkspaceAction::Show) => {
            host.call(WorkspaceShow { app: app.clone() })?;
            host.call(GetWorkspace { app })?
        }
    };
    let Workspace { path, problem, .. } = &workspace;
    match problem {
        None => output.done(&workspace, |_| path.clone()),
        Some(problem) => output.stopped(&workspace, path, &Error::new(Code::Unavailable, problem)),
    }
}

fn unpack(host: &mut Client, UnpackArgs { file, id, inspect, grant }: UnpackArgs, output: Output) -> Result<ExitCode> {
    let file = Some(whole(&file)?);
    let review = unasked(host.call(ArchiveInspect { file: file.clone() })?)?;
    if !review.report.passed() {
        let refusal = Error::new(Code::CheckFailed, "It fails its check, so it cannot be unpacked.");
        return output.stopped(&review, &format!("{}\n{}", archive(&review), review.report), &refusal);
    }
    if inspect {
        return output.done(&review, archive);
    }
    tell(&archive(&review));
    let installed = host.call(AppImport { file, id, reviewed: review.release.clone() })?;
    if let (Installed::Live { app }, true) = (&installed, grant) {
        let capabilities = review.capabilities.into_iter().map(|asked| asked.id).collect();
        host.call(Grant { app: app.id.clone(), release: review.release, capabilities })?;
    }
    crate::grants::installed(host, &installed, output)
}

fn archive(review: &ArchiveReview) -> String {
    let listed = |names: &[String]| if names.is_empty() { "none".into() } else { names.join(", ") };
    let rows: Vec<_> = review.tables.iter().map(|table| format!("{} in {}", table.rows, table.name)).collect();
    let asked: String = review.capabilities.iter().map(|asked| format!("\n  - {asked}")).collect();
    let facts = format!(
        "Capabilities:{}\nOperations that reach outside it: {}\nRows: {}\nClassification: {}",
        if asked.is_empty() { " none" } else { &asked },
        listed(&review.externals),
        listed(&rows),
        review.classification
    );
    format!("{}, packed at {}\n{}", review.name, moment(review.exported_at), indent(&facts))
}

fn trash(host: &mut Client, action: Option<TrashAction>, output: Output) -> Result<ExitCode> {
    match action {
        None => output.done(&host.call(Trash {})?, |trash| {
            let row = |Trashed { number, app, name, removed_at, bytes, .. }: &Trashed| {
                vec![number.to_string(), app.to_string(), name.clone(), moment(*removed_at), size(*bytes)]
            };
            if trash.is_empty() { "The trash is empty.".into() } else { table(trash.iter().map(row)) }
        }),
        Some(TrashAction::Restore { number }) => {
            output.done(&host.call(TrashRestore { number })?, |app| text::live(&app.name, &app.id))
        }
        Some(TrashAction::Delete { yes: false, .. }) => {
            Err(Error::new(Code::Unconfirmed, "That deletes the app and its data for good. To do so, pass --yes."))
        }
        Some(TrashAction::Delete { number, .. }) => {
            host.call(TrashDelete { number })?;
            output.done(&json!({ "status": "deleted" }), |_| "It is deleted.".into())
        }
    }
}

fn backup(host: &mut Client, action: Option<BackupAction>, output: Output) -> Result<ExitCode> {
    let status = match action {
        None => host.call(GetBackupStatus {})?,
        Some(BackupAction::Folder { dir }) => {
            unasked(host.call(BackupFolderSet { folder: Some(whole(&dir)?), off: None })?)?
        }
        Some(BackupAction::Off) => unasked(host.call(BackupFolderSet { folder: None, off: Some(true) })?)?,
        Some(BackupAction::Now) => {
            let made = host.call(BackupNow {})?;
            let text = format!("Backed up and verified: {} ({}).", made.path, size(made.bytes));
            if made.problems.is_empty() {
                return output.done(&made, |_| text);
            }
            return output.stopped(&made, &text, &Error::new(Code::Storage, made.problems.join("\n")));
        }
    };
    let (backups, mut value) = (host.call(Backups {})?, json!(status));
    value["backups"] = json!(backups);
    output.done(&value, |_| shelf(&status, &backups))
}

fn shelf(BackupStatus { folder, failure, .. }: &BackupStatus, backups: &[Backup]) -> String {
    let Some(folder) = folder else { return "Backups are off. Turn them on with `whittle backup folder DIR`.".into() };
    let mut lines = vec![format!("A backup goes to {folder} each day.")];
    lines.extend(failure.iter().map(|failure| format!("{}  {}", text::FAIL, failure.message)));
    lines.push(table(backups.iter().map(|backup| vec![moment(backup.at), size(backup.bytes), backup.path.clone()])));
    lines.join("\n")
}

/// What the person is told after a root is restored, on a terminal or in a dialog.
pub fn restored_root(RestoredRoot { backup, set_aside, made_stricter, narrowed_routes }: &RestoredRoot) -> String {
    let mut lines = vec![format!("The backup of {} is restored. Apps: {}.", moment(backup.at), backup.apps.len())];
    lines.extend(backup.problems.iter().map(|problem| format!("{}  {problem}", text::WARN)));
    lines.push("Grants, standing answers, MCP clients and schedules need your yes again.".into());
    if !made_stricter.is_empty() {
        let apps: Vec<_> = made_stricter.iter().map(|app| app.as_str()).collect();
        lines.push(format!("These have a stricter classification than in the backup: {}.", apps.join(", ")));
    }
    if !narrowed_routes.is_empty() {
        lines.push(format!("These routes may see less than in the backup: {}.", narrowed_routes.join(", ")));
    }
    lines.extend(set_aside.iter().map(|folder| format!("What was here before is now in {folder}.")));
    lines.join("\n")
}
