//! Removing an app moves its folder to the trash. `whittle.db` says so before the folder moves, either way, so after
//! a crash the app is whole, in the list or in the trash.

use std::{fs, path::PathBuf};

use rusqlite::{Connection, OptionalExtension, params};
use whittle_gate::{Effect, Place};
use whittle_store::{AppId, Change, Code, Error, Result, crash_point};

use super::{Trashed, disk};
use crate::{App, Apps};

/// What `apps` and `trash` have in common, apart from the id.
const KEPT: &str = "classification, created_at, listing, workspace, workspace_key";
pub(super) const TRASH: &str = "trash";

impl Apps {
    /// Works on a damaged app too. A workspace outside the root is left where it is.
    pub fn remove_app(&self, place: Place, app: &AppId) -> Result<Trashed> {
        let _folders = self.ownership.folders.lock();
        self.get(app)?;
        self.close_preview(app);
        let number = self.on_record(place, app, "app:remove", Effect::Write, || {
            let slot = self.open.slot(app);
            let mut held = slot.lock();
            let _workspaces = self.ownership.workspaces.lock();
            // Held throughout, so that nobody takes the id while its folder is still there.
            let mut db = self.store.db.lock();
            let transaction = db.transaction()?;
            let insert = format!(
                "insert into trash (folder, removed_at, in_transit, id, {KEPT})
                 select id || '-' || lower(hex(randomblob(4))), ?, id, id, {KEPT} from apps where id = ?
                 returning number, folder"
            );
            let (number, folder): (u32, String) =
                transaction.query_row(&insert, params![self.store.clock.now_ms(), app], |row| row.try_into())?;
            transaction.execute("update app_keys set trashed = ? where app = ?", params![number, app])?;
            let links = "insert into project_trash select project, ? from project_apps where app = ?";
            transaction.execute(links, params![number, app])?;
            // Leave to call this app must not pass to the next one that takes its id.
            transaction.execute("delete from grants where instr(capability, 'app:' || ? || '/') = 1", [app])?;
            transaction.execute("delete from apps where id = ?", [app])?;
            transaction.commit()?;
            *held = None;
            crash_point("remove:recorded");
            if let Err(error) = self.move_to_trash(app, &folder) {
                relist(&mut db, number, app)?;
                return Err(error);
            }
            crash_point("remove:moved");
            arrived(&db, number)?;
            Ok(number)
        })?;
        self.announce_moved(app);
        self.gate.standing.end_for(app)?;
        self.trash(place)?.into_iter().find(|entry| entry.number == number).ok_or_else(|| not_in_trash(number))
    }

    /// The most recently removed first.
    pub fn trash(&self, _: Place) -> Result<Vec<Trashed>> {
        let sql = "select number, id, listing ->> 'name', listing ->> 'icon', removed_at, workspace, folder
                   from trash order by number desc";
        let rows: Vec<(_, _, _, _, _, _, String)> =
            self.store.db.lock().prepare(sql)?.query_map([], |row| row.try_into())?.collect::<Result<_, _>>()?;
        let entry = |(number, app, name, icon, removed_at, workspace, folder): (_, _, _, _, _, _, String)| Trashed {
            number,
            app,
            name,
            icon,
            removed_at,
            workspace,
            bytes: disk::size(&self.in_trash(&folder)),
        };
        Ok(rows.into_iter().map(entry).collect())
    }

    /// If its id has been taken since, it gets the nearest free one.
    pub fn restore_from_trash(&self, _: Place, number: u32) -> Result<App> {
        let _folders = self.ownership.folders.lock();
        let mut db = self.store.db.lock();
        let (wanted, folder) = self.trashed(&db, number)?;
        let app = self.free_id(&db, &wanted)?;
        let home = self.store.root.app(&app);
        db.execute("update trash set in_transit = ? where number = ?", params![app, number])?;
        crash_point("untrash:recorded");
        let restored = disk::rename(&folder, &home).and_then(|()| {
            crash_point("untrash:moved");
            relist(&mut db, number, &app)
        });
        if let Err(error) = restored {
            self.settle_trash(&db)?;
            return Err(error);
        }
        drop(db);
        self.announce_moved(&app);
        self.get(&app)
    }

    /// Deletes the app's data for good. Nothing but the person does this.
    pub fn delete_from_trash(&self, place: Place, number: u32) -> Result<()> {
        let _folders = self.ownership.folders.lock();
        let (app, folder) = self.trashed(&self.store.db.lock(), number)?;
        // Renamed first, so that half an app is never restored. The row goes last, so that this frees a full disk.
        let going = folder.with_extension("deleted");
        if folder.exists() {
            disk::rename(&folder, &going)?;
        }
        self.on_record(place, &app, "app:delete", Effect::Write, || disk::remove_folder(&going))?;
        self.store.db.lock().execute("delete from trash where number = ?", [number])?;
        self.store.changes.announce(Change::Copies);
        self.grants().erase_unowned_keys()
    }

    /// Puts in the trash any folder that was on its way in or out.
    pub(super) fn settle_trash(&self, db: &Connection) -> Result<()> {
        let mut moving = db.prepare("select number, in_transit, folder from trash where in_transit not null")?;
        let moving: Vec<(u32, AppId, String)> =
            moving.query_map([], |row| row.try_into())?.collect::<Result<_, _>>()?;
        for (number, app, folder) in moving {
            let is_anothers = db.prepare("select 1 from apps where id = ?")?.exists([&app])?;
            if !is_anothers && !self.in_trash(&folder).exists() {
                self.move_to_trash(&app, &folder)?;
            }
            arrived(db, number)?;
        }
        Ok(())
    }

    fn move_to_trash(&self, app: &AppId, folder: &str) -> Result<()> {
        let (from, trash) = (self.store.root.app(app), self.store.root.path().join(TRASH));
        // An app whose folder has vanished can be removed like any other.
        [&from, &trash]
            .into_iter()
            .try_for_each(|path| fs::create_dir_all(path).map_err(disk::failed("create", path)))?;
        disk::rename(&from, &self.in_trash(folder))
    }

    fn trashed(&self, db: &Connection, number: u32) -> Result<(AppId, PathBuf)> {
        let found = db.query_row("select id, folder from trash where number = ?", [number], |row| row.try_into());
        let (app, folder): (AppId, String) = found.optional()?.ok_or_else(|| not_in_trash(number))?;
        Ok((app, self.in_trash(&folder)))
    }

    fn in_trash(&self, folder: &str) -> PathBuf {
        self.store.root.path().join(TRASH).join(folder)
    }

    fn announce_moved(&self, app: &AppId) {
        let changes =
            [Change::Apps, Change::Copies, Change::AppData { app: app.clone() }, Change::Draft { app: app.clone() }];
        changes.into_iter().for_each(|change| self.store.changes.announce(change));
    }
}

/// Moves a row of the trash back to the list of apps.
fn relist(db: &mut Connection, number: u32, app: &AppId) -> Result<()> {
    let transaction = db.transaction()?;
    let insert = format!("insert into apps (id, {KEPT}) select ?, {KEPT} from trash where number = ?");
    transaction.execute(&insert, params![app, number])?;
    transaction.execute("update apps set listing = json_set(listing, '$.id', id) where id = ?", [app])?;
    transaction.execute("update app_keys set app = ? where trashed = ?", params![app, number])?;
    let links = "insert into project_apps (project, app) select project, ? from project_trash where trashed = ?";
    transaction.execute(links, params![app, number])?;
    transaction.execute("delete from trash where number = ?", [number])?;
    Ok(transaction.commit()?)
}

fn arrived(db: &Connection, number: u32) -> Result<()> {
    db.execute("update trash set in_transit = null where number = ?", [number])?;
    Ok(())
}

fn not_in_trash(number: u32) -> Error {
    Error::new(Code::NotFound, format!("The trash holds no number {number}. List it to see what it holds."))
}
