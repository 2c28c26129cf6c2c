//! One capability: its name, its words for the person, and whether a yes to one covers another.

use std::fmt;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_net::Site;

use super::{AppUse, FolderUse, HostUse, ModelUse, PlainUse, SecretUse};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Capability {
    Host(HostUse),
    Addresses(PlainUse),
    Secret(SecretUse),
    Folder(FolderUse),
    Notify(PlainUse),
    Model(ModelUse),
    App(AppUse),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum CapabilityKind {
    Host,
    Addresses,
    Secret,
    Folder,
    Notify,
    Model,
    App,
}

/// A capability as the person is shown it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "AskedCapability")]
pub struct Asked {
    pub id: String,
    pub kind: CapabilityKind,
    /// What it allows, in Whittle's words.
    pub title: String,
    /// In the app's.
    pub reason: String,
}

impl fmt::Display for Asked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.title, self.reason)
    }
}

impl Capability {
    /// Names it in commands, and from one release to the next.
    pub fn id(&self) -> String {
        match self {
            Self::Host(HostUse { host, .. }) => format!("host:{host}"),
            Self::Addresses(_) => "addresses".into(),
            Self::Secret(SecretUse { name, .. }) => format!("secret:{name}"),
            Self::Folder(FolderUse { name, .. }) => format!("folder:{name}"),
            Self::Notify(_) => "notify".into(),
            Self::Model(_) => "model".into(),
            Self::App(AppUse { app, operation, .. }) => format!("app:{app}/{operation}"),
        }
    }

    pub fn covers(&self, other: &Self) -> bool {
        self.id() == other.id()
            && match (self, other) {
                (Self::Secret(_), Self::Secret(_)) => self.terms() == other.terms(),
                (Self::Folder(own), Self::Folder(other)) => own.write >= other.write,
                (Self::Model(own), Self::Model(other)) => own.daily_tokens >= other.daily_tokens,
                _ => true,
            }
    }

    /// All of it but its wording.
    pub(super) fn terms(&self) -> String {
        let terms = match self {
            Self::Secret(SecretUse { host, header, prefix, query, .. }) => {
                format!("{:?}", (host, header, prefix, query))
            }
            Self::Folder(folder) => folder.write.to_string(),
            Self::Model(model) => model.daily_tokens.to_string(),
            _ => String::new(),
        };
        format!("{} {terms}", self.id())
    }

    pub fn asked(&self) -> Asked {
        use CapabilityKind as Kind;
        let (kind, title, reason) = match self {
            Self::Host(HostUse { host, reason }) => (Kind::Host, format!("Connect to {}", site(host)), reason),
            Self::Addresses(PlainUse { reason }) => {
                (Kind::Addresses, "Connect to the addresses that you type into it".into(), reason)
            }
            Self::Secret(SecretUse { label, host, reason, .. }) => {
                (Kind::Secret, format!("Send your {label} to {}", site(host)), reason)
            }
            Self::Folder(FolderUse { name, write, reason }) => {
                let verb = if *write { "Read and write" } else { "Read" };
                (Kind::Folder, format!("{verb} a {} folder that you pick", name.replace('_', " ")), reason)
            }
            Self::Notify(PlainUse { reason }) => (Kind::Notify, "Show notifications".into(), reason),
            Self::Model(ModelUse { daily_tokens, reason }) => {
                (Kind::Model, format!("Ask a model, up to {daily_tokens} tokens a day"), reason)
            }
            Self::App(AppUse { app, operation, reason }) => {
                (Kind::App, format!("Call {operation} in the app {app}"), reason)
            }
        };
        Asked { id: self.id(), kind, title, reason: reason.clone() }
    }
}

fn site(host: &str) -> String {
    let warning = match host.parse::<Site>() {
        Ok(site) if site.is_private() => ", on this machine or your own network",
        Ok(site) if !site.is_encrypted() => ", unencrypted",
        _ => "",
    };
    host.split_once("*.").map_or(host.to_owned(), |(_, parent)| format!("any host under {parent}")) + warning
}
