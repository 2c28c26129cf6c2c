//! Restoring a whole root from a backup. It needs no host, since a root that needs it may not start one.

use std::path::Path;

use whittle_store::{Clock, Code, Error, Result, Root, Store, crash_point};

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
    update schedules set state = 'changed', reason = 'It came back with a backup.' where state in ('on', 'offline')";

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
    stage(&backup, &staged, clock).inspect_err(|_| drop(disk::remove_folder(&staged)))?;
    crash_point("restore-root:staged");
    let set_aside = root.replace_with_staged(&disk::stamp(clock.now_ms()))?;
    Ok(RestoredRoot { backup: backup.summary(), set_aside: set_aside.map(|folder| folder.display().to_string()) })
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

fn stage(backup: &Shelved, staged: &Path, clock: &Clock) -> Result<()> {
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
    store.db.lock().execute("update backups set last_at = ?, tried_at = null, failure = null", [backup.contents.at])?;
    store.db.lock().execute_batch(TAKE_BACK_EVERY_YES)?;
    Ok(())
}
