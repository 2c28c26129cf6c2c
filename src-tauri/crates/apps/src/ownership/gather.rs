//! Copying a root that is in use into a backup, and checking each copy. What is wrong with one app is noted, and does
//! not keep the others out.

use std::{
    fs,
    path::{Path, PathBuf},
};

use rusqlite::Connection;
use whittle_store::{AppId, Code, Error, Result, Root, crash_point};

use super::{
    disk::{self, failed},
    shelf::Shelved,
    transfer::SCRATCH,
    trash::TRASH,
    workspace::DRAFT,
};
use crate::{
    Apps,
    data::{self, Data},
};

const SNAPSHOTS: &str = "snapshots";

pub(super) struct Gathering<'a> {
    apps: &'a Apps,
    from: &'a Path,
    to: &'a Path,
    previous: Option<&'a Shelved>,
    problems: Vec<String>,
}

impl<'a> Gathering<'a> {
    /// Gives the apps whose data is in the copy, and what had to be left out.
    pub fn run(apps: &'a Apps, to: &'a Path, previous: Option<&'a Shelved>) -> Result<(Vec<AppId>, Vec<String>)> {
        let mut gathering = Self { apps, from: apps.store.root.path(), to, previous, problems: Vec::new() };
        let held = gathering.root()?;
        Ok((held, gathering.problems))
    }

    fn root(&mut self) -> Result<Vec<AppId>> {
        self.database("whittle.db", "Whittle's own database", is_sound)?;
        let apart = |path: &str| ["apps", TRASH, SCRATCH].contains(&path) || path.starts_with("whittle.db");
        disk::copy_folder(self.from, self.to, |path| !apart(path) && Root::is_content(path))?;
        crash_point("backup:begun");
        let mut held = Vec::new();
        for app in self.apps.ids()? {
            let folder = format!("apps/{app}");
            if self.apps.find(&app)?.is_some() && self.app(&folder, app.as_str())? {
                held.push(app.clone());
            }
            let copied = self.workspace(&app, &folder);
            self.note(copied, &format!("The workspace of {app}"));
        }
        for name in names(&self.from.join(TRASH)) {
            let (folder, what) = (format!("{TRASH}/{name}"), format!("{name} in the trash"));
            if self.from.join(&folder).join("data.db").exists() {
                self.app(&folder, &what)?;
            }
            if self.from.join(&folder).join(DRAFT).is_dir() {
                let copied = self.files(&self.from.join(&folder).join(DRAFT), &folder);
                self.note(copied, &format!("The workspace of {what}"));
            }
        }
        let upper = disk::walk(self.to, |path| path.matches('/').count() < 3)?;
        disk::sync_folders(&Vec::from_iter(upper.into_iter().map(|(_, entry)| entry.into_path())))?;
        Ok(held)
    }

    /// Its data and snapshots. False if the backup is without the data.
    fn app(&mut self, folder: &str, name: &str) -> Result<bool> {
        let clock = self.apps.store.clock.clone();
        let is_sound = |path: &Path| {
            Data::open(path, clock.clone())
                .is_ok_and(|data| data.is_sound() && data.live().is_ok_and(|live| live.is_some()))
        };
        let is_held = self.database(&format!("{folder}/data.db"), &format!("The data of {name}"), is_sound)?;
        let snapshots = names(&self.from.join(folder).join(SNAPSHOTS)).filter(|file| file.ends_with(".db"));
        let copied = snapshots.into_iter().try_for_each(|file| self.snapshot(&format!("{folder}/{SNAPSHOTS}/{file}")));
        self.note(copied, &format!("A snapshot of {name}"));
        Ok(is_held)
    }

    /// A damaged database is replaced by its last good copy, so that it does not age out of the backups. If the
    /// database is sound and its copy is not, the fault is the backup folder's, and the whole backup fails.
    fn database(&mut self, path: &str, what: &str, is_sound: impl Fn(&Path) -> bool) -> Result<bool> {
        let (from, to) = (self.from.join(path), self.target(path)?);
        // Opening an empty file would write to it.
        if from.metadata().is_ok_and(|file| file.len() > 0) {
            match data::copy(&from, &to).and_then(|()| is_sound(&to).then_some(()).ok_or_else(|| unfaithful(&to))) {
                Ok(()) => return Ok(true),
                Err(error) if is_sound(&from) => return Err(error),
                Err(_) => drop(fs::remove_file(&to)),
            }
        }
        let earlier = self.previous.and_then(|previous| previous.intact(path));
        if let Some((earlier, checksum)) = &earlier {
            copy_checked(earlier, &to, checksum)?;
        }
        let instead = if earlier.is_some() { "holds its last good copy" } else { "is without it" };
        self.problems.push(format!(
            "{what} is damaged or cannot be read, so the backup {instead}. Restore a snapshot or a backup."
        ));
        Ok(earlier.is_some())
    }

    /// A snapshot never changes, so backups share one file of it where the drive allows.
    fn snapshot(&self, path: &str) -> Result<()> {
        let (from, to) = (self.from.join(path), self.target(path)?);
        let copied = disk::checksum(&from).and_then(|checksum| {
            let earlier = self.previous.and_then(|previous| previous.intact(path));
            match earlier.is_some_and(|(earlier, same)| same == checksum && fs::hard_link(earlier, &to).is_ok()) {
                true => Ok(()),
                false => copy_checked(&from, &to, &checksum),
            }
        });
        // It may have been pruned meanwhile.
        if from.exists() { copied } else { Ok(()) }
    }

    /// One kept outside the root is copied too, to the place that it would have inside.
    fn workspace(&self, app: &AppId, folder: &str) -> Result<()> {
        let _held = self.apps.ownership.workspaces.lock();
        match self.apps.location(app) {
            Ok(location) if !location.is_unmade() => {
                location.require_present(app)?;
                self.files(&location.folder, folder)
            }
            // A build that has saved nothing, or was discarded just now.
            _ => Ok(()),
        }
    }

    fn files(&self, workspace: &Path, folder: &str) -> Result<()> {
        let to = self.target(&format!("{folder}/{DRAFT}"))?;
        let wanted = |path: &str| !Path::new(path).ends_with("node_modules");
        let copied = disk::copy_folder(workspace, &to, wanted).and_then(|()| {
            let is_same = disk::listing(&to, wanted)? == disk::listing(workspace, wanted)?;
            is_same.then_some(()).ok_or_else(|| Error::new(Code::Conflict, "It changed while it was being copied."))
        });
        copied.inspect_err(|_| drop(disk::remove_folder(&to)))
    }

    fn target(&self, path: &str) -> Result<PathBuf> {
        let target = self.to.join(path);
        let folder = target.parent().unwrap_or(self.to);
        fs::create_dir_all(folder).map_err(failed("create", folder))?;
        Ok(target)
    }

    fn note(&mut self, outcome: Result<()>, what: &str) {
        self.problems.extend(outcome.err().map(|error| format!("{what} was not backed up. {error}")));
    }
}

fn is_sound(path: &Path) -> bool {
    let verdict = Connection::open(path).and_then(|db| db.query_row("pragma integrity_check(1)", [], |row| row.get(0)));
    verdict == Ok("ok".to_owned())
}

fn copy_checked(from: &Path, to: &Path, checksum: &str) -> Result<()> {
    let copied = disk::copy_file(from, to)
        .and_then(|()| (disk::checksum(to)? == checksum).then_some(()).ok_or_else(|| unfaithful(to)));
    copied.inspect_err(|_| drop(fs::remove_file(to)))
}

fn unfaithful(copy: &Path) -> Error {
    Error::new(
        Code::Storage,
        format!("{} did not read back as it was written. Check that drive, or choose another folder.", copy.display()),
    )
}

fn names(folder: &Path) -> impl Iterator<Item = String> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().filter_map(|entry| entry.file_name().into_string().ok())
}
