//! What each app may reach.

use whittle_api::{Need, NeedSubject, Severity, commands::*};
use whittle_apps::{
    App,
    grants::{Grants, Lack, PermissionDetail},
};
use whittle_models::RoutingVerdict;
use whittle_store::{AppId, Code, Error, ReleaseId, Result};

use super::Session;
use crate::{Dialog, Host};

impl GrantCommands for Session<'_> {
    fn permissions(&self, GetPermissions { app }: GetPermissions) -> Result<AppPermissions> {
        self.place()?;
        self.host.permissions(&self.host.apps.get(&app)?)
    }

    fn grant(&self, Grant { app, release, capabilities }: Grant) -> Result<()> {
        let grants = self.as_shown(&app, &release)?;
        let accepted: Vec<_> = capabilities.iter().map(|id| grants.named(&app, id)).collect::<Result<_>>()?;
        grants.grant(self.place()?, &app, &accepted)
    }

    fn revoke(&self, Revoke { app, capability }: Revoke) -> Result<()> {
        self.host.apps.get(&app)?;
        self.host.apps.grants().revoke(self.place()?, &app, &capability)
    }

    fn address_revoke(&self, AddressRevoke { app, address }: AddressRevoke) -> Result<()> {
        self.host.apps.grants().revoke_address(self.place()?, &app, &address)
    }

    fn secret_set(&self, SecretSet { app, release, name, key }: SecretSet) -> Result<()> {
        self.as_shown(&app, &release)?.set_key(self.place()?, &app, &name, key.map(TryInto::try_into).transpose()?)
    }

    fn folder_set(&self, FolderSet { app, release, name, folder }: FolderSet) -> Result<bool> {
        self.as_shown(&app, &release)?.named(&app, &format!("folder:{name}"))?;
        let title = &format!("Pick the {} folder for {}", name.replace('_', " "), self.host.apps.get(&app)?.name);
        let picked = self.at_path(folder, Dialog::Folder { title }, |folder| {
            self.as_shown(&app, &release)?.set_folder(self.place()?, &app, &name, &folder)
        });
        Ok(picked?.is_some())
    }

    fn model_confirm(&self, ModelConfirm { app, release, model }: ModelConfirm) -> Result<()> {
        let grants = self.as_shown(&app, &release)?;
        // A yes that nothing asked for must not cover a route that turns cloud later.
        let cleared = self.host.models.clear(Some(&model), self.host.apps.get(&app)?.classification, true)?;
        if !cleared.confirmed() {
            return Err(Error::new(Code::Conflict, format!("{model} needs no confirmation for this app.")));
        }
        grants.confirm_model(self.place()?, &app, &cleared.destination())
    }
}

impl Session<'_> {
    fn as_shown(&self, app: &AppId, release: &ReleaseId) -> Result<Grants> {
        if self.host.apps.get(app)?.release != *release {
            return Err(Error::new(Code::Conflict, "The app has changed meanwhile. Look at its permissions again."));
        }
        Ok(self.host.apps.grants())
    }
}

impl Host {
    /// An entry of Needs you for each app that lacks something.
    pub(crate) fn lacking_permissions(&self) -> Result<Vec<Need>> {
        let mut needs = Vec::new();
        for app in self.apps.list()?.into_iter().filter(|app| !app.capabilities.is_empty()) {
            let Some(detail) = self.permissions(&app)?.missing else { continue };
            let (title, subject) =
                (format!("{} is not set up yet", app.name), NeedSubject::Permissions { app: app.id });
            needs.push(Need { severity: Severity::NeedsYou, title, detail, subject });
        }
        Ok(needs)
    }

    fn permissions(&self, app: &App) -> Result<AppPermissions> {
        let mut permissions = self.apps.grants().permissions(&app.id)?;
        let route = app.capabilities.model.as_ref().map(|_| self.models.preview(None, app.classification));
        let asking = route.as_ref().filter(|route| route.verdict == RoutingVerdict::Confirm);
        let cloud = asking
            .and_then(|_| self.models.clear(None, app.classification, true).ok())
            .map(|cleared| cleared.destination());
        for permission in &mut permissions {
            if matches!(&permission.detail, PermissionDetail::Model { confirmed, .. } if cloud.is_some() && *confirmed != cloud)
            {
                permission.lacks.get_or_insert(Lack::Confirmation);
            }
        }
        let lacked: Vec<_> = permissions.iter().filter(|it| !it.revoked).filter_map(|it| it.missing()).collect();
        let missing = lacked.split_last().map(|(last, rest)| match rest {
            [] => format!("It needs {last}."),
            _ => format!("It needs {} and {last}.", rest.join(", ")),
        });
        Ok(AppPermissions { release: app.release.clone(), permissions, route, missing })
    }
}
