//! Workspaces, archives, the trash, backups and bad days.

mod archives;
mod backups;
mod bad_days;
mod crashes;
mod grants;
mod trash;
mod workspaces;

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    process::Command,
    sync::Arc,
};

use serde_json::{Value, json};
use tempfile::TempDir;
use whittle_apps::{Apps, InstallOptions, Source};
use whittle_gate::{Gate, Place};
use whittle_store::{AppId, Clock, Result, Root, Store};

use crate::support::{PERSON, World, source};

const HERE: Place = Place::CommandLine;
const NOTES: &str = "create table notes (id integer primary key, text text not null, day date, photo file text);";

fn notes() -> Source {
    source(NOTES, "")
}

fn id(text: &str) -> AppId {
    text.parse().unwrap()
}

fn open(root: &Path, clock: &Clock) -> Result<(Arc<Apps>, Arc<Gate>)> {
    let store = Store::open(Root::locate(Some(root.to_owned()))?, clock.clone())?;
    let gate = Gate::open(store.clone())?;
    let cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache");
    Ok((Apps::open_with_cache(store, gate.clone(), cache)?, gate))
}

/// A root with no host.
struct Stopped {
    folder: TempDir,
    clock: Clock,
}

impl Stopped {
    /// Waits for the lock, which the ledger's thread or another test's forked child can hold a moment longer.
    fn root(&self) -> Root {
        if let Ok(file) = fs::File::open(self.folder.path().join("root/host.lock")) {
            file.lock().and_then(|()| file.unlock()).unwrap();
        }
        Root::locate(Some(self.folder.path().join("root"))).unwrap()
    }

    fn start(self) -> World {
        let (apps, gate) = open(self.root().path(), &self.clock).unwrap();
        World { apps, gate, clock: self.clock, id: id("test"), folder: self.folder }
    }
}

impl World {
    /// The app `test`, with the one note "first".
    fn with_a_note() -> Self {
        let world = Self::with_app(NOTES, "");
        world.add_note("test", "first");
        world
    }

    /// Also the app `other`, with the one note "theirs".
    fn with_two_apps() -> Self {
        Self::with_two_apps_in(&std::env::temp_dir())
    }

    fn with_two_apps_in(folder: &Path) -> Self {
        let world = Stopped { folder: tempfile::tempdir_in(folder).unwrap(), clock: Self::empty().clock }.start();
        fs::rename(world.write(&notes()), world.at("other")).unwrap();
        world.apps.install(HERE, &world.at("other"), InstallOptions::default()).unwrap();
        world.make_live(&notes());
        world.add_note("test", "first");
        world.add_note("other", "theirs");
        world
    }

    fn add_note(&self, app: &str, text: &str) {
        self.apps.call(PERSON, &id(app), "notes.create", &json!({ "text": text })).unwrap();
    }

    fn notes_of(&self, app: &str) -> Value {
        let rows = self.apps.sql(PERSON, &id(app), "select text from notes order by id").unwrap().rows;
        rows.into_iter().flatten().collect()
    }

    fn listed(&self) -> Vec<String> {
        self.apps.list().unwrap().into_iter().map(|app| app.id.to_string()).collect()
    }

    /// A path beside the root.
    fn at(&self, path: &str) -> PathBuf {
        self.folder.path().canonicalize().unwrap().join(path)
    }

    fn shut_down(self) -> Stopped {
        Stopped { folder: self.folder, clock: self.clock }
    }
}

/// Every file in a folder.
fn tree(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let files = walkdir::WalkDir::new(folder).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    files.map(|file| (file.path().strip_prefix(folder).unwrap().to_owned(), fs::read(file.path()).unwrap())).collect()
}

#[cfg(unix)]
fn set_read_only(folder: &Path, read_only: bool) {
    let mut permissions = fs::metadata(folder).unwrap().permissions();
    permissions.set_readonly(read_only);
    fs::set_permissions(folder, permissions).unwrap();
}

/// Overwrites every page but the first, so that the file still opens.
fn corrupt(database: &Path) {
    let mut bytes = fs::read(database).unwrap();
    bytes[4096..].fill(0x5A);
    fs::write(database, bytes).unwrap();
}

/// Gives `command` the arguments that run the calling test again, alone.
fn this_test(command: &mut Command) -> &mut Command {
    command.args(["--exact", std::thread::current().name().unwrap(), "--nocapture"])
}
