//! Where an app's workspace is, whether it can be used, and moving it.

use std::{
    fs,
    path::{Path, PathBuf},
};

use rusqlite::{OptionalExtension, params};
use whittle_gate::Place;
use whittle_store::{AppId, Change, Code, Error, Result, crash_point};

use super::{Workspace, WorkspaceState, disk};
use crate::{Apps, Source, draft::Repository};

/// The workspace's name in an app's folder.
pub(super) const DRAFT: &str = "draft";
/// Holds the key by which a workspace is known. Git leaves it alone, and it moves with the folder.
const KEY_FILE: &str = ".git/whittle-workspace";
/// A copy of the key in an app's folder, which tells of a workspace elsewhere even if `whittle.db` is lost.
const SPARE_KEY: &str = "workspace.key";

pub(crate) struct Location {
    pub folder: PathBuf,
    pub(super) chosen: bool,
    /// Missing until there has been a workspace.
    key: Option<String>,
}

impl Location {
    pub fn is_unmade(&self) -> bool {
        self.key.is_none()
    }

    fn is_at(&self, folder: &Path) -> bool {
        let found = fs::read_to_string(folder.join(KEY_FILE)).ok();
        found.is_some_and(|found| Some(found.trim()) == self.key.as_deref())
    }

    /// An unplugged drive can leave an empty folder behind, so it is the key that counts.
    pub fn require_present(&self, app: &AppId) -> Result<()> {
        if self.is_unmade() || self.is_at(&self.folder) {
            return Ok(());
        }
        let message = format!(
            "The workspace of {app} is no longer at {}. The app keeps running. To change it, connect that drive, \
             locate the workspace, or recreate it from the live release.",
            self.folder.display()
        );
        Err(Error::new(Code::Unavailable, message))
    }

    pub fn require_writable(&self, app: &AppId) -> Result<()> {
        self.require_present(app)?;
        if self.is_unmade() {
            return Ok(());
        }
        let writable =
            disk::require_writable(&self.folder).and_then(|()| disk::require_writable(&self.folder.join(".git")));
        writable.map_err(|error| {
            Error::new(Code::Unavailable, format!("The workspace of {app} cannot be changed. {error}"))
        })
    }
}

impl Apps {
    pub fn workspace(&self, _: Place, app: &AppId) -> Result<Workspace> {
        let location = self.made_location(app)?;
        let (state, problem) = match (location.require_present(app), location.require_writable(app)) {
            (Err(error), _) => (WorkspaceState::Missing, Some(error.message)),
            (_, Err(error)) => (WorkspaceState::ReadOnly, Some(error.message)),
            _ => (WorkspaceState::Here, None),
        };
        Ok(Workspace { path: location.folder.display().to_string(), chosen: location.chosen, state, problem })
    }

    /// Copies the workspace, verifies the copy, points the app at it, and only then removes the original. A folder
    /// that holds anything gets a folder inside it, named for the app.
    pub fn move_workspace(&self, place: Place, app: &AppId, folder: &Path) -> Result<Workspace> {
        self.made_location(app)?;
        let held = self.ownership.workspaces.lock();
        let from = self.location(app)?;
        from.require_present(app)?;
        let to = self.destination(app, folder)?;
        let existed = to.exists();
        let moved = copy_verified(&from.folder, &to).and_then(|()| self.point_at(app, Some(&to)));
        if let Err(error) = moved {
            empty(&to, existed);
            return Err(Error { message: format!("{error} The workspace stays where it was."), ..error });
        }
        crash_point("workspace:repointed");
        if disk::require_writable(&from.folder).and_then(|()| disk::remove_folder(&from.folder)).is_err() {
            tracing::warn!(%app, "the old copy of a moved workspace could not be removed");
        }
        drop(held);
        self.workspace(place, app)
    }

    /// For a workspace that the person moved. `folder` is the workspace, or the folder around it.
    pub fn locate_workspace(&self, place: Place, app: &AppId, folder: &Path) -> Result<Workspace> {
        let held = self.ownership.workspaces.lock();
        let (location, folder) = (self.location(app)?, disk::resolve(folder)?);
        let names = [location.folder.file_name().unwrap_or_default(), app.as_str().as_ref()];
        let mut candidates = [folder.clone()].into_iter().chain(names.map(|name| folder.join(name)));
        let Some(found) = candidates.find(|candidate| location.is_at(candidate)) else {
            let what = if folder.join(KEY_FILE).exists() { "another app's workspace" } else { "not a workspace" };
            let message = format!(
                "{} is {what}. Choose the folder that {app}'s was moved to, with its hidden .git folder in it.",
                folder.display()
            );
            return Err(Error::new(Code::Invalid, message));
        };
        let is_home = disk::resolve(&self.home(app)).is_ok_and(|home| home == found);
        if !is_home {
            self.require_outside_root(&found)?;
        }
        self.point_at(app, Some(&*found).filter(|_| !is_home))?;
        drop(held);
        self.workspace(place, app)
    }

    /// Gives up on a missing workspace, for one in the root: the copy that a restored backup brought, or else a new
    /// one with the live release. The old one can still be located if it turns up.
    pub fn recreate_workspace(&self, place: Place, app: &AppId) -> Result<Workspace> {
        let live = self.live_source(app)?;
        let held = self.ownership.workspaces.lock();
        let location = self.location(app)?;
        if location.require_present(app).is_ok() {
            let message =
                format!("The workspace of {app} is at {}, so it needs no recreating.", location.folder.display());
            return Err(Error::new(Code::Conflict, message));
        }
        let home = self.home(app);
        if !location.is_at(&home) {
            if !disk::is_free(&home) {
                disk::rename(&home, &disk::unused(&home.with_file_name("draft-set-aside")))?;
            }
            self.make_workspace(app, &home, &live, "Start again from the live release")?;
        }
        self.point_at(app, None)?;
        drop(held);
        self.workspace(place, app)
    }

    pub(crate) fn location(&self, app: &AppId) -> Result<Location> {
        let sql = "select workspace, workspace_key from apps where id = ?";
        let found = self.store.db.lock().query_row(sql, [app], |row| row.try_into()).optional()?;
        let (chosen, key): (Option<String>, _) = found
            .ok_or_else(|| Error::new(Code::NotFound, format!("There is no app {app}. It may be in the trash.")))?;
        Ok(Location { chosen: chosen.is_some(), folder: chosen.map_or_else(|| self.home(app), PathBuf::from), key })
    }

    /// Writes an app's first workspace. The key goes in last, so one that a crash cut short is made again.
    pub(crate) fn make_workspace(&self, app: &AppId, folder: &Path, source: &Source, message: &str) -> Result<()> {
        fs::create_dir_all(folder).map_err(disk::failed("create", folder))?;
        Repository::create(folder)?.save(&Source::read(folder)?, source, message, self.store.clock.now())?;
        let key = match self.location(app)?.key {
            Some(key) => key,
            None => self.store.db.lock().query_row("select lower(hex(randomblob(16)))", [], |row| row.get(0))?,
        };
        disk::write(&folder.join(KEY_FILE), key.as_bytes())?;
        self.store.db.lock().execute("update apps set workspace_key = ? where id = ?", params![key, app])?;
        Ok(())
    }

    /// As the app's own folder has it.
    pub(super) fn key_at_home(&self, app: &AppId) -> Option<String> {
        let files = [self.home(app).join(KEY_FILE), self.store.root.app(app).join(SPARE_KEY)];
        files.iter().find_map(|file| fs::read_to_string(file).ok())
    }

    pub(super) fn require_outside_root(&self, path: &Path) -> Result<()> {
        if path.starts_with(disk::resolve(self.store.root.path())?) {
            let message = format!("{} is inside Whittle's data root. Choose a folder outside it.", path.display());
            return Err(Error::new(Code::Invalid, message));
        }
        Ok(())
    }

    /// A crash can come between an app's first activation and the making of its workspace.
    fn made_location(&self, app: &AppId) -> Result<Location> {
        if self.location(app)?.is_unmade() {
            let live = self.live_source(app)?;
            let _held = self.ownership.workspaces.lock();
            if self.location(app)?.is_unmade() {
                self.make_workspace(app, &self.home(app), &live, "Start from the live release")?;
            }
        }
        self.location(app)
    }

    fn home(&self, app: &AppId) -> PathBuf {
        self.store.root.app(app).join(DRAFT)
    }

    fn destination(&self, app: &AppId, folder: &Path) -> Result<PathBuf> {
        let folder = disk::resolve(folder)?;
        self.require_outside_root(&folder)?;
        require_outside_workspaces(&folder)?;
        if folder.is_file() {
            return Err(Error::new(Code::Invalid, format!("{} is a file. Choose a folder.", folder.display())));
        }
        disk::require_writable(if folder.exists() { &folder } else { folder.parent().unwrap_or(&folder) })?;
        let to = if disk::is_free(&folder) { folder } else { folder.join(app.as_str()) };
        if !disk::is_free(&to) || to.is_symlink() {
            let message = format!("{} holds other files. Choose an empty folder.", to.display());
            return Err(Error::new(Code::Conflict, message));
        }
        Ok(to)
    }

    fn point_at(&self, app: &AppId, folder: Option<&Path>) -> Result<()> {
        let key = self.location(app)?.key.unwrap_or_default();
        disk::write(&self.store.root.app(app).join(SPARE_KEY), key.as_bytes())?;
        let folder = folder.and_then(Path::to_str);
        self.store.db.lock().execute("update apps set workspace = ? where id = ?", params![folder, app])?;
        self.store.changes.announce(Change::Draft { app: app.clone() });
        Ok(())
    }
}

pub(super) fn require_outside_workspaces(folder: &Path) -> Result<()> {
    if let Some(workspace) = folder.ancestors().find(|around| around.join(KEY_FILE).exists()) {
        let message = format!("{} is an app's workspace. Choose a folder outside it.", workspace.display());
        return Err(Error::new(Code::Invalid, message));
    }
    Ok(())
}

/// The key goes last, so a copy that was cut short is never taken for the workspace.
fn copy_verified(from: &Path, to: &Path) -> Result<()> {
    disk::copy_folder(from, to, |path| path != KEY_FILE)?;
    crash_point("workspace:copied");
    let key = from.join(KEY_FILE);
    disk::write(&to.join(KEY_FILE), &fs::read(&key).map_err(disk::failed("read", &key))?)?;
    // The original is read last, so that an edit made during the copy is noticed.
    if disk::listing(to, |_| true)? != disk::listing(from, |_| true)? {
        let message = "The copy differs from the workspace. Close any editor that has it open, then try again.";
        return Err(Error::new(Code::Conflict, message));
    }
    Ok(())
}

/// Undoes a failed copy. The folder was empty before it.
fn empty(folder: &Path, keep: bool) {
    if !keep {
        return drop(fs::remove_dir_all(folder));
    }
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        fs::remove_dir_all(entry.path()).or_else(|_| fs::remove_file(entry.path())).ok();
    }
}

/// Whether a path lies in a backup or a workspace, either of which may be kept among the person's own files.
pub fn is_whittles(path: &Path) -> bool {
    path.ancestors().any(|folder| {
        folder.file_name().is_some_and(|name| name.eq_ignore_ascii_case(super::shelf::SHELF))
            || folder.join(KEY_FILE).exists()
    })
}
