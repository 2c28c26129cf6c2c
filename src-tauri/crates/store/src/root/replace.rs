//! Putting a restored copy in place of a root's contents. The root itself stays, as it holds the lock and may be a
//! mount point. Each stage is the name of a folder, so whoever takes the lock next finishes what a crash cut short.

use std::{
    fs,
    path::{Path, PathBuf},
};

use super::Root;
use crate::{Error, Result, crash_point};

/// The copy while it is being written.
const STAGING: &str = "restore.partial";
/// The copy, whole, while the old contents leave.
const READY: &str = "restore.ready";
/// What is left of the copy while it moves in.
const ARRIVING: &str = "restore.arriving";
const SET_ASIDE: &str = "set-aside";
/// In the copy: the name of the folder that the old contents go to.
const DESTINATION: &str = "restore.destination";

impl Root {
    /// Whether a name in the root is the person's, and not the host's own or an earlier root set aside.
    pub fn is_content(name: &str) -> bool {
        let of_the_host = ["host.lock", "host.log", "host.old.log", "run", "cache"];
        !of_the_host.contains(&name) && ![STAGING, READY, ARRIVING, SET_ASIDE, DESTINATION].contains(&name)
    }

    pub fn staging(&self) -> PathBuf {
        self.0.join(STAGING)
    }

    /// The caller holds the lock. Gives the folder that the old contents are in, if there were any.
    pub fn replace_with_staged(&self, name: &str) -> Result<Option<PathBuf>> {
        let mut names = [name.to_owned()].into_iter().chain((2..).map(|number| format!("{name}-{number}")));
        let name = names.find(|name| !self.0.join(SET_ASIDE).join(name).exists()).unwrap_or_default();
        let note = self.staging().join(DESTINATION);
        let written = fs::write(&note, &name).and_then(|()| fs::File::options().write(true).open(&note)?.sync_all());
        written.map_err(Error::file("write", &note))?;
        rename(&self.staging(), &self.0.join(READY))?;
        self.finish_replacing()?;
        Ok(Some(self.0.join(SET_ASIDE).join(name)).filter(|folder| folder.exists()))
    }

    pub(super) fn finish_replacing(&self) -> Result<()> {
        let (ready, arriving) = (self.0.join(READY), self.0.join(ARRIVING));
        if ready.exists() {
            let name = fs::read_to_string(ready.join(DESTINATION)).map_err(Error::file("read", &ready))?;
            move_contents(&self.0, &self.0.join(SET_ASIDE).join(name), "restore-root:leaving")?;
            rename(&ready, &arriving)?;
        }
        if arriving.exists() {
            move_contents(&arriving, &self.0, "restore-root:arriving")?;
            fs::remove_dir_all(&arriving).map_err(Error::file("remove", &arriving))?;
        }
        Ok(())
    }
}

fn move_contents(from: &Path, to: &Path, point: &str) -> Result<()> {
    let entries: Vec<_> = fs::read_dir(from).and_then(Iterator::collect).map_err(Error::file("read", from))?;
    for entry in entries.iter().filter(|entry| Root::is_content(&entry.file_name().to_string_lossy())) {
        fs::create_dir_all(to).map_err(Error::file("create", to))?;
        rename(&entry.path(), &to.join(entry.file_name()))?;
        crash_point(point);
    }
    Ok(())
}

fn rename(from: &Path, to: &Path) -> Result<()> {
    fs::rename(from, to).map_err(Error::file("move", from))?;
    // Not every system can make a folder durable.
    for folder in [to, from].into_iter().filter_map(Path::parent) {
        whittle_platform::files::sync_folder(folder).ok();
    }
    Ok(())
}
