//! Which apps there are, and what lists show of each.

use std::collections::BTreeSet;

use rusqlite::{Connection, OptionalExtension, params};
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_gate::Place;
use whittle_store::{AppId, Change, Classification, Code, Error, ReleaseId, Result};

use crate::{
    Apps, OperationSummary,
    grants::{Declared, ProposedSchedule},
    problem::suggest,
    running::Running,
};

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct App {
    pub id: AppId,
    pub name: String,
    pub icon: String,
    pub description: String,
    pub release: ReleaseId,
    /// Of its data. Only the person sets it.
    pub classification: Classification,
    /// Those that need no parameter: the home page, then the rest in the order of the source.
    pub pages: Vec<PageLink>,
    pub operations: Vec<OperationSummary>,
    #[serde(default)]
    pub offers: crate::offers::Offered,
    /// What it asks for, granted or not.
    #[serde(default)]
    pub capabilities: Declared,
    #[serde(default)]
    pub schedules: Vec<ProposedSchedule>,
    pub activated_at: i64,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct PageLink {
    pub path: String,
    pub title: String,
}

impl Apps {
    /// The live apps, by name.
    pub fn list(&self) -> Result<Vec<App>> {
        let db = self.store.db.lock();
        let mut rows = db.prepare_cached("select listing, classification from apps where listing not null")?;
        let mut apps: Vec<_> =
            rows.query_map([], |row| row.try_into())?.map(|row| App::read(row?)).collect::<Result<_>>()?;
        apps.sort_by_cached_key(|app| (app.name.to_lowercase(), app.id.clone()));
        Ok(apps)
    }

    /// Of the live apps.
    pub fn count(&self) -> Result<u32> {
        Ok(self.store.db.lock().query_row("select count(*) from apps where listing not null", [], |row| row.get(0))?)
    }

    pub fn get(&self, app: &AppId) -> Result<App> {
        match self.find(app)? {
            Some(found) => Ok(found),
            None => {
                let known = match self.list()?.as_slice() {
                    [] => "There are no apps yet: build one, or add a starter.".into(),
                    all => suggest(app.as_str(), all.iter().map(|app| app.id.as_str())),
                };
                Err(Error::new(Code::NotFound, format!("There is no app {app}. {known}")))
            }
        }
    }

    /// Whether a live app declares a call to this one, granted or not.
    pub fn is_called(&self, app: &AppId) -> Result<bool> {
        // The first condition is the partial index's, so no other app's listing is read.
        let select = "select 1 from apps cross join json_each(listing, '$.capabilities.apps')
                      where listing -> '$.capabilities.apps[0]' not null and value ->> 'app' = ?";
        Ok(self.store.db.lock().prepare_cached(select)?.exists([app])?)
    }

    /// It takes a [`Place`] because only the person may do this.
    pub fn set_classification(&self, _: Place, app: &AppId, classification: Classification) -> Result<()> {
        self.get(app)?;
        self.classify(app, classification)?;
        self.store.changes.announce(Change::Apps);
        Ok(())
    }

    /// Takes the free id nearest to `wanted`, for an app that is about to be built.
    pub fn reserve(&self, wanted: &str, classification: Classification) -> Result<AppId> {
        self.reserve_near(&AppId::nearest(wanted), classification)
    }

    pub(crate) fn reserve_near(&self, wanted: &AppId, classification: Classification) -> Result<AppId> {
        loop {
            let id = self.free_id(&self.store.db.lock(), wanted)?;
            if self.claim(&id, classification)? {
                return Ok(id);
            }
        }
    }

    /// `wanted`, or else the first of `wanted-2`, `wanted-3`… that has neither a row nor a folder.
    pub(crate) fn free_id(&self, db: &Connection, wanted: &AppId) -> Result<AppId> {
        let mut id = wanted.clone();
        for number in 2.. {
            if !self.store.root.app(&id).exists() && !db.prepare("select 1 from apps where id = ?")?.exists([&id])? {
                break;
            }
            id = format!("{}-{number}", AppId::nearest(wanted.as_str())).parse()?;
        }
        Ok(id)
    }

    /// Gives up the id and draft of an app that never went live. A live app is left alone.
    pub fn unreserve(&self, app: &AppId) -> Result<()> {
        let slot = self.open.slot(app);
        let _held = slot.lock();
        if self.find(app)?.is_some() || self.has_release(app)? {
            return Ok(());
        }
        self.close_preview(app);
        let folder = self.store.root.app(app);
        if folder.exists() {
            std::fs::remove_dir_all(&folder).map_err(Error::file("remove", &folder))?;
        }
        self.store.db.lock().execute("delete from apps where id = ?", [app])?;
        Ok(())
    }

    /// False if the id was already in use.
    pub(crate) fn claim(&self, app: &AppId, classification: Classification) -> Result<bool> {
        let claim = "insert or ignore into apps (id, classification, created_at) values (?, ?, ?)";
        Ok(self.store.db.lock().execute(claim, params![app, classification, self.store.clock.now_ms()])? == 1)
    }

    pub(crate) fn classify(&self, app: &AppId, classification: Classification) -> Result<()> {
        self.store
            .db
            .lock()
            .execute("update apps set classification = ? where id = ?", params![classification, app])?;
        Ok(())
    }

    /// Unlike [`Self::get`], it names no other app if this one is not live.
    pub fn find(&self, app: &AppId) -> Result<Option<App>> {
        let sql = "select listing, classification from apps where id = ? and listing not null";
        self.store.db.lock().query_row(sql, [app], |row| row.try_into()).optional()?.map(App::read).transpose()
    }

    /// Its id is taken, and it has never been live.
    pub(crate) fn is_reserved(&self, app: &AppId) -> Result<bool> {
        Ok(self.store.db.lock().prepare_cached("select 1 from apps where id = ? and listing is null")?.exists([app])?)
    }

    /// Every id in use, listed or not.
    pub(crate) fn ids(&self) -> Result<BTreeSet<AppId>> {
        let db = self.store.db.lock();
        Ok(db.prepare("select id from apps")?.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?)
    }

    /// The ids in use that no list shows.
    pub(crate) fn unlisted(&self) -> Result<Vec<AppId>> {
        let db = self.store.db.lock();
        Ok(db
            .prepare("select id from apps where listing is null")?
            .query_map([], |row| row.get(0))?
            .collect::<Result<_, _>>()?)
    }

    /// Brings the listing into line with the release that is live in the app's own database.
    pub(crate) fn relist(&self, id: &AppId, running: &Running, activated_at: i64) -> Result<()> {
        let manifest = &running.release.manifest;
        let listing = serde_json::to_string(&App {
            id: id.clone(),
            name: manifest.name.clone(),
            icon: manifest.icon.clone(),
            description: manifest.description.clone(),
            release: running.release.id.clone(),
            // The column is the one that counts.
            classification: Classification::default(),
            pages: running.page_links(),
            operations: running.summaries(),
            offers: running.offered(),
            capabilities: manifest.capabilities.clone(),
            schedules: manifest.schedules.clone(),
            activated_at,
        })?;
        self.grants().follow(id, &manifest.capabilities)?;
        let update = "update apps set listing = ?1 where id = ?2 and listing is not ?1";
        if self.store.db.lock().execute(update, params![listing, id])? > 0 {
            self.store.changes.announce(Change::Apps);
        }
        Ok(())
    }
}

impl App {
    fn read((listing, classification): (String, Classification)) -> Result<Self> {
        Ok(Self { classification, ..serde_json::from_str(&listing)? })
    }
}
