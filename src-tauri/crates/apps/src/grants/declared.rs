//! `[capabilities]` and `[[schedules]]`, as a manifest or a spec has them.
//! The comments on these types are the model's instructions too, by way of the spec's schema.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use url::Url;
use whittle_net::Site;
use whittle_store::Cadence;

use super::{Asked, Capability};
use crate::{Source, manifest::Manifest};

/// Each reason tells the person what it is for, in a few words.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[ts(rename = "DeclaredCapabilities")]
pub struct Declared {
    pub hosts: Vec<HostUse>,
    /// Fetch the addresses that the person types into the app.
    pub addresses: Option<PlainUse>,
    pub secrets: Vec<SecretUse>,
    pub folders: Vec<FolderUse>,
    pub notify: Option<PlainUse>,
    pub model: Option<ModelUse>,
    pub apps: Vec<AppUse>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct HostUse {
    /// Such as api.example.com, with no path.
    pub host: String,
    pub reason: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PlainUse {
    pub reason: String,
}

/// A key that the person enters later. Whittle adds it to requests to its host, in `header` or `query`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SecretUse {
    /// snake_case.
    pub name: String,
    /// Such as "API key".
    pub label: String,
    pub host: String,
    pub header: Option<String>,
    /// Before the key in the header, such as "Bearer ".
    pub prefix: Option<String>,
    pub query: Option<String>,
    pub reason: String,
}

/// The person picks it later.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FolderUse {
    /// snake_case.
    pub name: String,
    #[serde(default)]
    pub write: bool,
    pub reason: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ModelUse {
    pub daily_tokens: u32,
    pub reason: String,
}

/// An operation of another of the person's apps.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AppUse {
    pub app: String,
    pub operation: String,
    pub reason: String,
}

/// It is off until the person turns it on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ProposedSchedule {
    /// The name of an operation that needs no input.
    pub operation: String,
    /// Like "30 minutes", "daily 08:00", "weekdays 08:30", "friday 17:00" or "day 1 09:00".
    pub every: String,
}

impl HostUse {
    pub fn covers(&self, url: &Url) -> bool {
        self.host.parse::<Site>().is_ok_and(|site| site.covers(url))
    }

    /// `host` is spelled as in a manifest.
    pub fn matches(&self, host: &str) -> bool {
        let address = if host.contains("://") { host.to_owned() } else { format!("https://{host}") };
        address.parse().is_ok_and(|url| self.covers(&url))
    }
}

impl ProposedSchedule {
    /// Such as "refresh: Every 30 minutes".
    pub fn words(&self) -> String {
        let every = self.every.parse::<Cadence>().map_or_else(|_| self.every.clone(), |cadence| cadence.words());
        format!("{}: {every}", self.operation)
    }
}

impl Declared {
    /// A manifest that cannot be read declares nothing, and fails its check.
    pub fn of(source: &Source) -> Self {
        Manifest::read(source).map(|manifest| manifest.capabilities).unwrap_or_default()
    }

    pub fn all(&self) -> Vec<Capability> {
        let Self { hosts, addresses, secrets, folders, notify, model, apps } = self.clone();
        (hosts.into_iter().map(Capability::Host))
            .chain(addresses.map(Capability::Addresses))
            .chain(secrets.into_iter().map(Capability::Secret))
            .chain(folders.into_iter().map(Capability::Folder))
            .chain(notify.map(Capability::Notify))
            .chain(model.map(Capability::Model))
            .chain(apps.into_iter().map(Capability::App))
            .collect()
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Those that `other` lacks, or has in a narrower form.
    pub fn beyond(&self, other: &Self) -> Vec<Capability> {
        let others = other.all();
        self.all().into_iter().filter(|wanted| !others.iter().any(|other| other.covers(wanted))).collect()
    }

    pub fn asked(&self) -> Vec<Asked> {
        self.all().iter().map(Capability::asked).collect()
    }
}
