//! What each app may reach.

use std::{
    io::{self, BufRead, IsTerminal, Read},
    path::PathBuf,
    process::ExitCode,
};

use clap::Subcommand;
use whittle_api::{Client, commands::*};
use whittle_apps::{
    Installed,
    grants::{KeyPlace, Lack, Permission, PermissionDetail},
};
use whittle_store::{AppId, Code, Error, Result, Root};

use crate::{
    launch::reach,
    output::{Output, indent, prompt},
    text, whole,
};

/// More than any key.
const MOST_READ: u64 = 8 << 10;

#[derive(Subcommand)]
pub(crate) enum GrantVerb {
    /// Show what an app asks to reach, and what it has been granted
    Grants { app: AppId },
    /// Grant capabilities, named as `grants` lists them
    Grant {
        app: AppId,
        #[arg(required_unless_present_any = ["all", "cloud"], conflicts_with = "all")]
        capabilities: Vec<String>,
        /// Every one that the app lists
        #[arg(long)]
        all: bool,
        /// Let the app send its data to this cloud model
        #[arg(long, value_name = "ROUTE:MODEL")]
        cloud: Option<whittle_models::ModelId>,
    },
    /// Take back a capability, or one address that was typed into the app
    Revoke { app: AppId, capability: String },
    /// Put an app's key in the keychain. It is read from a prompt or standard input
    Secret {
        app: AppId,
        name: String,
        /// Remove it from the keychain
        #[arg(long)]
        forget: bool,
    },
    /// Grant an app a folder
    Folder { app: AppId, name: String, dir: PathBuf },
}

pub(crate) fn run(root: &Root, verb: GrantVerb, output: Output) -> Result<ExitCode> {
    use GrantVerb as Verb;
    let (Verb::Grants { app }
    | Verb::Grant { app, .. }
    | Verb::Revoke { app, .. }
    | Verb::Secret { app, .. }
    | Verb::Folder { app, .. }) = &verb;
    let (id, mut host) = (app.clone(), reach(root)?);
    let AppPermissions { release, permissions, .. } = host.call(GetPermissions { app: id.clone() })?;
    match verb {
        Verb::Grants { .. } => {}
        Verb::Grant { app, mut capabilities, all, cloud } => {
            capabilities.extend(permissions.into_iter().filter(|_| all).map(|permission| permission.asked.id));
            host.call(Grant { app: app.clone(), release: release.clone(), capabilities })?;
            cloud.map(|model| host.call(ModelConfirm { app, release, model })).transpose()?;
        }
        Verb::Revoke { app, capability: address } if is_address(&address) => {
            host.call(AddressRevoke { app, address })?;
        }
        Verb::Revoke { app, capability } => host.call(Revoke { app, capability })?,
        Verb::Secret { app, name, forget } => {
            // The host refuses a name that the app does not have, so there is nothing to ask for.
            let asked = permissions.iter().find(|permission| permission.asked.id == format!("secret:{name}"));
            let key = asked.filter(|_| !forget).map(|permission| read_key(&permission.asked.title)).transpose()?;
            host.call(SecretSet { app, release, name, key })?;
        }
        Verb::Folder { app, name, dir } => {
            host.call(FolderSet { app, release, name, folder: Some(whole(&dir)?) })?;
        }
    }
    output.done(&host.call(GetPermissions { app: id.clone() })?, |shown| listed(&id, shown))
}

/// A capability's name has no dot or port before its colon.
fn is_address(given: &str) -> bool {
    let kind = given.split(':').next().unwrap_or_default();
    !["host", "secret", "folder", "app"].contains(&kind) && given.contains(['.', ':'])
}

pub(crate) fn read_key(title: &str) -> Result<String> {
    let read = if io::stdin().is_terminal() {
        prompt(&format!("{title}. Paste it here; it will not be shown: "));
        rpassword::read_password()
    } else {
        io::stdin().lock().take(MOST_READ).lines().next().unwrap_or(Ok(String::new()))
    };
    read.map_err(|cause| Error::new(Code::Invalid, format!("The key could not be read: {cause}.")))
}

/// Says how an install ended, and what the app still lacks.
pub(crate) fn installed(host: &mut Client, installed: &Installed, output: Output) -> Result<ExitCode> {
    let Installed::Live { app } = installed else { return output.report(installed, text::installed, false) };
    let lacking = lacking(host, &app.id)?;
    output.done(installed, |installed| text::installed(installed) + &lacking)
}

/// To follow the news that an app is live.
pub(crate) fn lacking(host: &mut Client, app: &AppId) -> Result<String> {
    let shown = host.call(GetPermissions { app: app.clone() })?;
    let lacked = shown.permissions.iter().filter(|permission| permission.lacks.is_some());
    let lines: Vec<_> = lacked.map(|permission| described(app, permission, &shown)).collect();
    Ok(if lines.is_empty() {
        String::new()
    } else {
        format!("\nIt is live without these:\n{}", indent(&lines.join("\n")))
    })
}

fn listed(app: &AppId, shown: &AppPermissions) -> String {
    if shown.permissions.is_empty() {
        return format!("{app} asks for nothing outside its own data.");
    }
    shown.permissions.iter().map(|permission| described(app, permission, shown)).collect::<Vec<_>>().join("\n")
}

fn described(app: &AppId, permission: &Permission, shown: &AppPermissions) -> String {
    let Permission { asked, lacks, detail, revoked, .. } = permission;
    let mut lines = vec![asked.to_string()];
    match detail {
        PermissionDetail::Addresses { sites } => lines.extend(sites.clone()),
        PermissionDetail::Secret { kept: Some(KeyPlace::Keychain), .. } => lines.push("It is in the keychain.".into()),
        PermissionDetail::Secret { kept: Some(_), .. } => lines.push("It is in the environment.".into()),
        PermissionDetail::Folder { path, .. } => lines.extend(path.clone()),
        PermissionDetail::Model { tokens_today, .. } => lines.push(format!("Used today: {tokens_today} tokens.")),
        _ => {}
    }
    let name = asked.id.split_once(':').map_or("", |(_, name)| name);
    let model = shown.route.iter().filter_map(|route| route.model.as_ref()).map(ToString::to_string);
    lines.extend(lacks.map(|lack| match lack {
        Lack::Grant => format!("Not granted. To grant it: whittle grant {app} '{}'", asked.id),
        Lack::Key => format!("To enter the key: whittle secret {app} {name}"),
        Lack::Folder => format!("To pick the folder: whittle folder {app} {name} DIR"),
        Lack::Confirmation => {
            format!("To send its data to the cloud: whittle grant {app} --cloud {}", model.collect::<String>())
        }
    }));
    let status = match lacks {
        None => text::OK,
        Some(_) if *revoked => text::OFF,
        Some(_) => "● needs you",
    };
    format!("{status}  {}\n{}", asked.id, indent(&lines.join("\n")))
}
