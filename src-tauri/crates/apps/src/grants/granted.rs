//! What an app may reach at one moment.

use std::path::PathBuf;

use whittle_net::Site;
use whittle_store::content_hash;

use super::{AppUse, Declared, SecretUse};

/// What is both declared by the live release and granted now.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Granted {
    /// All that the release asks for, to tell "not granted" from "not declared".
    pub declared: Declared,
    /// Each spelled as a [`Site`].
    pub hosts: Vec<String>,
    /// Typing an address into the app grants it.
    pub takes_addresses: bool,
    /// Likewise. There are none unless it `takes_addresses`.
    pub addresses: Vec<String>,
    /// Their keys come from [`super::Grants::key`], and may not have been entered yet.
    pub secrets: Vec<SecretUse>,
    /// Only those that have been picked.
    pub folders: Vec<GrantedFolder>,
    pub notify: bool,
    pub model: Option<GrantedModel>,
    pub apps: Vec<AppUse>,
    /// What those operations of other apps can do and reach in their turn. Only the fingerprint reads it.
    pub(super) beyond: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct GrantedFolder {
    pub name: String,
    pub write: bool,
    /// With no link in it when it was picked.
    pub path: PathBuf,
}

#[derive(Clone, Debug, PartialEq)]
pub struct GrantedModel {
    pub daily_tokens: u32,
    /// The cloud model, as `route:model`, that the person said may see this app's data.
    pub confirmed: Option<String>,
}

impl Granted {
    /// Its hosts and its typed addresses.
    pub fn sites(&self) -> Vec<Site> {
        self.hosts.iter().chain(&self.addresses).filter_map(|site| site.parse().ok()).collect()
    }

    /// Changes whenever the app's reach does. Typed addresses are left out: each is the person's own doing, and adding
    /// a feed must not stop the schedule that reads it.
    pub fn fingerprint(&self) -> String {
        let secret = |it: &SecretUse| format!("secret {:?}", (&it.name, &it.host, &it.header, &it.prefix, &it.query));
        let mut parts: Vec<_> = (self.hosts.iter().map(|host| format!("host {host}")))
            .chain(self.secrets.iter().map(secret))
            .chain(self.folders.iter().map(|it| format!("folder {} {} {}", it.name, it.write, it.path.display())))
            .chain(self.model.iter().map(|model| format!("model {}", model.daily_tokens)))
            .chain(self.apps.iter().map(|it| format!("app {} {}", it.app, it.operation)))
            .chain(self.beyond.iter().cloned())
            .chain(self.takes_addresses.then(|| "addresses".into()))
            .chain(self.notify.then(|| "notify".into()))
            .collect();
        parts.sort();
        content_hash(parts)
    }
}
