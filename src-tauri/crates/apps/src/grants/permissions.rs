//! What the person is shown of an app's capabilities, and what it still lacks.

use std::path::Path;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_store::{AppId, Result};

use super::{Asked, Capability, Grants, keys};

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Permission {
    #[serde(flatten)]
    pub asked: Asked,
    pub granted: bool,
    /// The person took it back, so it is nothing to remind them of.
    pub revoked: bool,
    /// What keeps it from working, if anything does.
    pub lacks: Option<Lack>,
    pub detail: PermissionDetail,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "PermissionLack")]
pub enum Lack {
    Grant,
    Key,
    Folder,
    /// The person's yes to a cloud model.
    Confirmation,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub enum PermissionDetail {
    None,
    Addresses { sites: Vec<String> },
    Secret { name: String, label: String, kept: Option<KeyPlace> },
    Folder { name: String, path: Option<String> },
    Model { daily_tokens: u32, tokens_today: u32, confirmed: Option<String> },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum KeyPlace {
    Keychain,
    Environment,
}

impl Permission {
    /// What is missing, to follow "It needs".
    pub fn missing(&self) -> Option<String> {
        Some(match (self.lacks?, &self.detail) {
            (Lack::Key, PermissionDetail::Secret { label, .. }) => format!("your {label}"),
            (Lack::Folder, PermissionDetail::Folder { name, .. }) => format!("a {} folder", name.replace('_', " ")),
            (Lack::Confirmation, _) => "your yes to a cloud model".into(),
            _ => format!("permission to {}{}", self.asked.title[..1].to_lowercase(), &self.asked.title[1..]),
        })
    }
}

impl Grants {
    /// Every capability of the live release. Asks neither the keychain nor the routing policy.
    pub fn permissions(&self, app: &AppId) -> Result<Vec<Permission>> {
        let (declared, rows) = (self.declared(app)?, self.rows(app)?);
        let permission = |capability: Capability| {
            let row = rows.iter().find(|row| row.terms.covers(&capability));
            let choice = row.and_then(|row| row.choice.clone());
            let (detail, lacks) = match &capability {
                Capability::Addresses(_) => (PermissionDetail::Addresses { sites: self.addresses(app)? }, None),
                Capability::Secret(secret) => {
                    let kept = self.account(app, secret)?.map(|_| KeyPlace::Keychain);
                    let kept = kept.or(keys::in_environment(app, secret).map(|_| KeyPlace::Environment));
                    let (name, label) = (secret.name.clone(), secret.label.clone());
                    (PermissionDetail::Secret { name, label, kept }, kept.is_none().then_some(Lack::Key))
                }
                Capability::Folder(folder) => {
                    let is_there = choice.as_ref().is_some_and(|path| Path::new(path).is_dir());
                    let detail = PermissionDetail::Folder { name: folder.name.clone(), path: choice };
                    (detail, (!is_there).then_some(Lack::Folder))
                }
                Capability::Model(model) => {
                    let (daily_tokens, tokens_today) = (model.daily_tokens, self.tokens_today(app)?);
                    (PermissionDetail::Model { daily_tokens, tokens_today, confirmed: choice }, None)
                }
                _ => (PermissionDetail::None, None),
            };
            let (granted, revoked) = (row.is_some_and(|row| !row.revoked), row.is_some_and(|row| row.revoked));
            let lacks = lacks.or((!granted).then_some(Lack::Grant));
            Ok(Permission { asked: capability.asked(), granted, revoked, lacks, detail })
        };
        declared.all().into_iter().map(permission).collect()
    }
}
