//! Restoring a whole root from a backup. It needs no host, since a root that needs it may not start one.

use std::{collections::HashMap, path::Path};

use rusqlite::{Connection, OpenFlags, params};
use whittle_store::{AppId, Classification, Clock, Code, Error, Result, Root, Store, config::Config, crash_point};

use super::{
    Backup, RestoredRoot, disk,
    shelf::{self, ROOT, SHELF, Shelved},
};
use crate::data::ensure_room;

/// The person may have taken any of them back since the backup.
const TAKE_BACK_EVERY_YES: &str = "
    delete from grants;
    delete from granted_addresses;
    delete from lasting_answers;
    update mcp_clients set sees_internal = 0, trusts_prompts = 0;
    update workflows set allowed_flows = null;
    update connections set is_on = 0;
    update connection_tools set reviewed_hash = null;
    update schedules set state = 'changed', reason = 'It came back with a backup.' where state in ('on', 'offline')";

/// The tables whose rows have a number and a classification that the person chose.
const CLASSIFIED: [&str; 7] = ["facts", "connections", "corpora", "feeds", "clones", "captures", "experiments"];

/// A feed's notes lie in the corpus of the classification that it had, so that corpus rises with it.
const ENTRIES_FOLLOW_FEEDS: &str = "
    update corpora set classification = raised.new
    from (select e.classification as old, max(f.classification) as new
          from research_entries e join feeds f on f.id = e.feed where e.classification != f.classification group by 1) raised
    where origin = 'own' and kind = 'research' and classification = raised.old;
    update research_entries set classification = f.classification from feeds f where f.id = feed";

/// Reads every file of a backup. Given the folder that holds the backups, it takes the newest.
pub fn verify_backup(path: &Path) -> Result<Backup> {
    verified(path).map(|backup| backup.summary())
}

/// What was in the root is set aside, whole, and nothing is moved until the backup has been copied and verified.
/// Fails with [`Code::Busy`] while a host owns the root.
pub fn restore_root(root: &Root, backup: &Path, clock: &Clock) -> Result<RestoredRoot> {
    let backup = verified(backup)?;
    let _lock = root.lock()?;
    let staged = root.staging();
    disk::remove_folder(&staged)?;
    ensure_room(root.path(), backup.contents.bytes)?;
    let (made_stricter, narrowed_routes) =
        stage(root, &backup, &staged, clock).inspect_err(|_| drop(disk::remove_folder(&staged)))?;
    crash_point("restore-root:staged");
    let set_aside = root.replace_with_staged(&disk::stamp(clock.now_ms()))?;
    let set_aside = set_aside.map(|folder| folder.display().to_string());
    Ok(RestoredRoot { backup: backup.summary(), set_aside, made_stricter, narrowed_routes })
}

fn verified(path: &Path) -> Result<Shelved> {
    let path = disk::resolve(path)?;
    let found: Vec<_> = [path.join(SHELF), path.clone()].iter().flat_map(|shelf| shelf::all(shelf)).collect();
    if found.iter().any(|backup| backup.contents.root_key != found[0].contents.root_key) {
        let message =
            format!("{} holds backups of several data roots. Choose one of the dated folders.", path.display());
        return Err(Error::new(Code::Invalid, message));
    }
    let backup = found.into_iter().next().map_or_else(|| Shelved::read(&path), Ok)?;
    backup.verify(&backup.folder.join(ROOT))?;
    Ok(backup)
}

/// Gives the apps and the routes that it made stricter than they are in the backup.
fn stage(root: &Root, backup: &Shelved, staged: &Path, clock: &Clock) -> Result<(Vec<AppId>, Vec<String>)> {
    // Files that have been added since, such as the log of a database that someone opened, are no part of it.
    let from = backup.folder.join(ROOT);
    disk::copy_folder(&from, staged, |path| backup.contents.files.contains_key(path) || from.join(path).is_dir())?;
    backup.verify(staged)?;
    // Opening it refuses one from a newer Whittle while nothing has been moved.
    let store = Store::open(Root::locate(Some(staged.to_owned()))?, clock.clone()).map_err(|error| {
        let said = error.message.replace(&staged.display().to_string(), &from.display().to_string());
        Error { message: said, ..error }
    })?;
    // Its copy of `whittle.db` was taken before it was finished.
    let db = store.db.lock();
    db.execute("update backups set last_at = ?, tried_at = null, failure = null", [backup.contents.at])?;
    db.execute_batch(TAKE_BACK_EVERY_YES)?;
    Ok((keep_stricter(root, &db)?, Config::narrow_restored(&store, root)?))
}

/// Raises each app of `restored`, in the trash or not, and whatever else is classified, to the classification that
/// it has in the root now. Gives the apps.
fn keep_stricter(root: &Root, restored: &Connection) -> Result<Vec<AppId>> {
    // Without `CREATE`, and not read-only, as that would leave its log files behind.
    let open = || Connection::open_with_flags(root.database(), OpenFlags::SQLITE_OPEN_READ_WRITE);
    let present = open().and_then(|db| Ok([classified(&db, "apps")?, classified(&db, "trash")?].concat()));
    let is_new = !root.database().exists() && !root.path().join("apps").exists();
    for table in CLASSIFIED.into_iter().filter(|_| !is_new) {
        raise_numbered(table, open().and_then(|db| numbered(&db, table)).ok(), restored)?;
    }
    restored.execute_batch(ENTRIES_FOLLOW_FEEDS)?;
    let now = |app: &AppId, created_at: i64| match &present {
        // One that came back from the trash may have another id.
        Ok(present) => {
            present.iter().filter(|other| other.0 == *app || other.1 == created_at).map(|other| other.2).max()
        }
        Err(_) if is_new => None,
        // What the person chose is lost, so it may have been the strictest.
        Err(_) => Some(Classification::PrivateSensitive),
    };
    let mut raised = Vec::new();
    for table in ["apps", "trash"] {
        for (app, created_at, then) in classified(restored, table)? {
            let Some(stricter) = now(&app, created_at).filter(|now| *now > then) else { continue };
            let update = format!("update {table} set classification = ? where id = ? and created_at = ?");
            restored.execute(&update, params![stricter, app, created_at])?;
            raised.push(app);
        }
    }
    raised.sort();
    raised.dedup();
    Ok(raised)
}

/// With no `present`, what the person chose is lost, so it may have been the strictest.
fn raise_numbered(table: &str, present: Option<HashMap<u32, Classification>>, restored: &Connection) -> Result<()> {
    for (id, then) in numbered(restored, table)? {
        let now = present.as_ref().map_or(Some(Classification::PrivateSensitive), |all| all.get(&id).copied());
        let update = format!("update {table} set classification = ? where id = ?");
        restored.execute(&update, params![now.max(Some(then)), id])?;
    }
    Ok(())
}

fn numbered(db: &Connection, table: &str) -> rusqlite::Result<HashMap<u32, Classification>> {
    let mut rows = db.prepare(&format!("select id, classification from {table}"))?;
    rows.query_map([], |row| row.try_into())?.collect()
}

fn classified(db: &Connection, table: &str) -> rusqlite::Result<Vec<(AppId, i64, Classification)>> {
    let mut rows = db.prepare(&format!("select id, created_at, classification from {table}"))?;
    rows.query_map([], |row| row.try_into())?.collect()
}
