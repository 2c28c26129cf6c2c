//! What each app may reach. Whatever grants names the `release` that the person was shown.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_apps::grants::Permission;
use whittle_models::{ModelId, RoutingPreview};
use whittle_store::{AppId, ReleaseId};

use crate::table::commands;

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct AppPermissions {
    pub release: ReleaseId,
    pub permissions: Vec<Permission>,
    /// Where the app's questions would go, if it asks for a model.
    pub route: Option<RoutingPreview>,
    /// What it lacks and the person has not revoked, as a sentence.
    pub missing: Option<String>,
}

commands! {
    GrantCommands:

    permissions: GetPermissions { app: AppId } -> AppPermissions;
    grant: Grant { app: AppId, release: ReleaseId, capabilities: Vec<String> } -> ();
    revoke: Revoke { app: AppId, capability: String } -> ();
    address_revoke: AddressRevoke { app: AppId, address: String } -> ();
    /// With no key, forgets it. No command gives a key back.
    secret_set: SecretSet { app: AppId, release: ReleaseId, name: String, key: Option<String> } -> ();
    /// With no folder, the person picks one. False if they cancel.
    folder_set: FolderSet { app: AppId, release: ReleaseId, name: String, folder: Option<PathBuf> } -> bool;
    /// The person's yes to this cloud model seeing the app's data.
    model_confirm: ModelConfirm { app: AppId, release: ReleaseId, model: ModelId } -> ();
}
