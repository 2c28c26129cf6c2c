//! What an app asks to reach, and what the person has granted. Grants are in `whittle.db` and never in the app, so no
//! archive or snapshot brings one with it. Whatever grants takes a [`Place`], because only the person may.

mod capability;
mod check;
mod declared;
mod granted;
mod keys;
mod permissions;
mod rules;

use std::{
    path::Path,
    sync::{Arc, Weak},
};

use rusqlite::{OptionalExtension, params};
use url::Url;
use whittle_gate::{Effect, Gate, Place};
use whittle_store::{AppId, Change, Code, Error, Result, Store, content_hash, files::real_path};

pub use capability::{Asked, Capability, CapabilityKind};
pub(crate) use check::{problems, shape_at};
pub use declared::*;
pub use granted::{Granted, GrantedFolder, GrantedModel};
pub use permissions::{KeyPlace, Lack, Permission, PermissionDetail};
pub use whittle_net::Site;

use crate::{Apps, problem::suggest};

/// It takes no app's lock, so it can be asked in the middle of a call.
#[derive(Clone)]
pub struct Grants {
    store: Arc<Store>,
    /// Weak, as the gate keeps one of these to ask for fingerprints.
    gate: Weak<Gate>,
}

struct Row {
    terms: Capability,
    choice: Option<String>,
    revoked: bool,
}

impl Apps {
    pub fn grants(&self) -> Grants {
        Grants { store: self.store.clone(), gate: Arc::downgrade(&self.gate) }
    }
}

/// What a yes to these capabilities is bound to. There is none where there is nothing to ask.
pub fn terms_of(capabilities: &[Capability]) -> Option<String> {
    (!capabilities.is_empty()).then(|| content_hash(capabilities.iter().map(Capability::terms)))
}

impl Grants {
    /// An app that is not live has nothing.
    pub fn of(&self, app: &AppId) -> Result<Granted> {
        let mut granted = self.own(app)?;
        // One approval covers the calls to other apps too, so their reach is part of this app's.
        let (mut seen, mut uses) = (vec![app.clone()], granted.apps.clone());
        while let Some(AppUse { app, operation, .. }) = uses.pop() {
            let app: AppId = app.parse()?;
            let effect = self.effect(&app, &operation)?;
            granted.beyond.push(format!("effect {app} {operation} {effect:?}"));
            if effect == Some(Effect::External) && !seen.contains(&app) {
                let theirs = self.own(&app)?;
                granted.beyond.push(format!("reach {app} {}", theirs.fingerprint()));
                uses.extend(theirs.apps);
                seen.push(app);
            }
        }
        Ok(granted)
    }

    fn own(&self, app: &AppId) -> Result<Granted> {
        let (declared, rows) = (self.declared(app)?, self.rows(app)?);
        let mut granted = Granted::default();
        for capability in declared.all() {
            let Some(row) = rows.iter().find(|row| !row.revoked && row.terms.covers(&capability)) else { continue };
            let choice = row.choice.clone();
            match capability {
                Capability::Host(used) => granted.hosts.push(used.host),
                Capability::Addresses(_) => (granted.takes_addresses, granted.addresses) = (true, self.addresses(app)?),
                Capability::Secret(secret) => granted.secrets.push(secret),
                Capability::Folder(FolderUse { name, write, .. }) => {
                    granted.folders.extend(choice.map(|path| GrantedFolder { name, write, path: path.into() }));
                }
                Capability::Notify(_) => granted.notify = true,
                Capability::Model(ModelUse { daily_tokens, .. }) => {
                    granted.model = Some(GrantedModel { daily_tokens, confirmed: choice });
                }
                Capability::App(used) => granted.apps.push(used),
            }
        }
        Ok(Granted { declared, ..granted })
    }

    /// The live release's capability with this [`Capability::id`].
    pub fn named(&self, app: &AppId, id: &str) -> Result<Capability> {
        let all = self.declared(app)?.all();
        all.iter().find(|capability| capability.id() == id).cloned().ok_or_else(|| {
            let known = suggest(id, all.iter().map(Capability::id));
            Error::new(Code::NotFound, format!("{app} does not ask for {id}. {known}"))
        })
    }

    /// Grants whatever the live release declares that `accepted` covers, and nothing else.
    pub fn grant(&self, _: Place, app: &AppId, accepted: &[Capability]) -> Result<()> {
        let mut covered = self.declared(app)?.all();
        covered.retain(|capability| accepted.iter().any(|yes| yes.covers(capability)));
        self.alter(app, || covered.iter().try_for_each(|capability| self.record(app, capability, false)))
    }

    /// Also forgets its folder, confirmation or addresses, and erases its key.
    pub fn revoke(&self, _: Place, app: &AppId, id: &str) -> Result<()> {
        let capability = self.named(app, id)?;
        self.alter(app, || self.record(app, &capability, true))?;
        self.give_up_keys(app, |name, _| matches!(&capability, Capability::Secret(secret) if secret.name == name))
    }

    /// For an address that the person typed into the app. False unless the app takes addresses and this is one.
    pub fn grant_address(&self, _: Place, app: &AppId, address: &str) -> Result<bool> {
        let Some(site) = site_of(address) else { return Ok(false) };
        if !self.of(app)?.takes_addresses {
            return Ok(false);
        }
        let insert = "insert or ignore into granted_addresses values (?, ?, ?)";
        if self.store.db.lock().execute(insert, params![app, site, self.store.clock.now_ms()])? > 0 {
            self.changed(app)?;
        }
        Ok(true)
    }

    pub fn revoke_address(&self, _: Place, app: &AppId, address: &str) -> Result<()> {
        let delete = "delete from granted_addresses where app = ? and site = ?";
        if self.store.db.lock().execute(delete, params![app, site_of(address).unwrap_or(address.into())])? == 0 {
            let known = suggest(address, self.addresses(app)?);
            return Err(Error::new(Code::NotFound, format!("{app} has not been granted {address}. {known}")));
        }
        self.changed(app)
    }

    /// Picking a folder grants it.
    pub fn set_folder(&self, _: Place, app: &AppId, name: &str, folder: &Path) -> Result<()> {
        let capability = self.named(app, &format!("folder:{name}"))?;
        let refuse = |why: &str| Error::new(Code::Invalid, format!("{} {why}. Choose another.", folder.display()));
        let path = real_path(folder).ok().filter(|path| path.is_dir()).ok_or_else(|| refuse("is not a folder"))?;
        let root = self.store.root.path();
        let root = real_path(root).map_err(Error::file("find", root))?;
        if path.starts_with(&root) || root.starts_with(&path) {
            return Err(refuse("would let the app reach Whittle's own data"));
        }
        self.choose(app, &capability, path.to_str().ok_or_else(|| refuse("has a name that is not text"))?)
    }

    /// The person's yes to one cloud model, at one address, seeing this app's data. It grants the model too.
    pub fn confirm_model(&self, _: Place, app: &AppId, model: &str) -> Result<()> {
        self.choose(app, &self.named(app, "model")?, model)
    }

    pub fn tokens_today(&self, app: &AppId) -> Result<u32> {
        let (find, day) = ("select tokens from app_tokens where app = ? and day = ?", self.today());
        Ok(self.store.db.lock().query_row(find, params![app, day], |row| row.get(0)).optional()?.unwrap_or_default())
    }

    /// Adds to today's count. A negative number gives back what was set aside and not used.
    pub fn spend_tokens(&self, app: &AppId, tokens: i64) -> Result<()> {
        let add = "insert into app_tokens values (?1, ?2, max(?3, 0))
                   on conflict do update set tokens = max(?3 + iif(day = ?2, tokens, 0), 0), day = ?2";
        self.store.db.lock().execute(add, params![app, self.today(), tokens])?;
        self.changed(app)
    }

    /// Ends the grants that a release drops or widens and narrows the rest to it, so no later one finds them again.
    pub(crate) fn follow(&self, app: &AppId, declared: &Declared) -> Result<()> {
        let is_declared = |name: &str, host: &str| declared.secrets.iter().any(|it| it.name == name && it.host == host);
        self.give_up_keys(app, |name, host| !is_declared(name, host))?;
        let (all, mut stale) = (declared.all(), self.rows(app)?);
        stale.retain(|row| !all.contains(&row.terms));
        let follow = |Row { terms, revoked, .. }: &Row| match all.iter().find(|capability| terms.covers(capability)) {
            Some(narrower) => self.record(app, narrower, *revoked),
            None => {
                let delete = "delete from grants where app = ? and capability = ?";
                Ok(self.store.db.lock().execute(delete, params![app, terms.id()]).map(drop)?)
            }
        };
        if stale.is_empty() { Ok(()) } else { self.alter(app, || stale.iter().try_for_each(follow)) }
    }

    /// A standing answer was given for the reach that the app had then, so it ends with it.
    fn alter(&self, app: &AppId, work: impl FnOnce() -> Result<()>) -> Result<()> {
        let before = self.of(app)?.fingerprint();
        work()?;
        let unasked = "delete from granted_addresses where app = ?1 and not exists
                       (select 1 from grants where app = ?1 and capability = 'addresses' and not revoked)";
        self.store.db.lock().execute(unasked, [app])?;
        if self.of(app)?.fingerprint() != before {
            self.gate.upgrade().map(|gate| gate.standing.end_for(app)).transpose()?;
        }
        self.changed(app)
    }

    fn declared(&self, app: &AppId) -> Result<Declared> {
        let db = self.store.db.lock();
        let mut find = db.prepare_cached("select listing -> 'capabilities' from apps where id = ?")?;
        let found: Option<String> = find.query_row([app], |row| row.get(0)).optional()?.flatten();
        Ok(found.map(|text| serde_json::from_str(&text)).transpose()?.unwrap_or_default())
    }

    fn effect(&self, app: &AppId, operation: &str) -> Result<Option<Effect>> {
        let db = self.store.db.lock();
        let mut find = db.prepare_cached(
            "select it.value -> 'effect' from apps, json_each(listing, '$.operations') it
             where apps.id = ? and it.value ->> 'name' = ?",
        )?;
        let found: Option<String> = find.query_row(params![app, operation], |row| row.get(0)).optional()?;
        Ok(found.map(|text| serde_json::from_str(&text)).transpose()?)
    }

    fn rows(&self, app: &AppId) -> Result<Vec<Row>> {
        let db = self.store.db.lock();
        let mut all = db.prepare_cached("select terms, choice, revoked from grants where app = ?")?;
        let read = |row: rusqlite::Result<(String, _, _)>| {
            let (terms, choice, revoked) = row?;
            Ok(Row { terms: serde_json::from_str(&terms)?, choice, revoked })
        };
        all.query_map([app], |row| row.try_into())?.map(read).collect()
    }

    fn addresses(&self, app: &AppId) -> Result<Vec<String>> {
        let db = self.store.db.lock();
        let mut all = db.prepare_cached("select site from granted_addresses where app = ? order by site")?;
        Ok(all.query_map([app], |row| row.get(0))?.collect::<Result<_, _>>()?)
    }

    fn record(&self, app: &AppId, capability: &Capability, revoked: bool) -> Result<()> {
        let upsert = "insert into grants (app, capability, terms, revoked, granted_at) values (?1, ?2, ?3, ?4, ?5)
                      on conflict do update set terms = ?3, revoked = ?4, choice = iif(?4, null, choice)";
        let (terms, now) = (serde_json::to_string(capability)?, self.store.clock.now_ms());
        self.store.db.lock().execute(upsert, params![app, capability.id(), terms, revoked, now])?;
        Ok(())
    }

    fn choose(&self, app: &AppId, capability: &Capability, choice: &str) -> Result<()> {
        self.alter(app, || {
            self.record(app, capability, false)?;
            let update = "update grants set choice = ? where app = ? and capability = ?";
            Ok(self.store.db.lock().execute(update, params![choice, app, capability.id()]).map(drop)?)
        })
    }

    fn today(&self) -> String {
        self.store.clock.local().date().to_string()
    }

    fn changed(&self, app: &AppId) -> Result<()> {
        self.store.changes.announce(Change::Grants { app: app.clone() });
        Ok(())
    }
}

fn site_of(address: &str) -> Option<String> {
    Some(Site::of(&Url::parse(address.trim()).ok()?).ok()?.to_string())
}
