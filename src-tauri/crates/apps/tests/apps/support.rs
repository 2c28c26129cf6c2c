use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use serde_json::Value;
use tempfile::TempDir;
use whittle_apps::{Apps, InstallOptions, Installed, Source};
use whittle_gate::{Caller, Gate, Place};
use whittle_store::{AppId, Clock, Result, Root, Store};

pub const PERSON: Caller = Caller::Person(Place::CommandLine);
const IMPORTS: &str = r#"import { page, read, write, external, transaction, sql, fail, today, now, format, z, Button, Chart, Detail, Form, Link, Stat, Table, Text } from "whittle";"#;
const HOME: &str = r#"export const home = page("/", "Home", () => "Hello");"#;

pub struct World {
    pub apps: Arc<Apps>,
    pub gate: Arc<Gate>,
    pub clock: Clock,
    pub id: AppId,
    pub folder: TempDir,
}

/// An app of one migration and some code, which starts on line 2. It gets a home page unless it has one.
pub fn source(schema: &str, code: &str) -> Source {
    let home = if code.contains("page(\"/\"") { "" } else { HOME };
    let files = [
        ("app.toml", "name = \"Test\"\ncurrency = \"EUR\"".to_owned()),
        ("migrations/001_tables.sql", schema.to_owned()),
        ("app.tsx", format!("{IMPORTS}\n{code}\n{home}")),
    ];
    Source::new(files.map(|(path, text)| (path.to_owned(), text))).unwrap()
}

pub fn with(mut source: Source, path: &str, text: &str) -> Source {
    source.set(path, text.to_owned()).unwrap();
    source
}

pub fn plants() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/plants")
}

impl World {
    /// It is 22:30 on Saturday 13 March in New York, and already the 14th in UTC. The clocks go forward that night.
    pub fn empty() -> Self {
        let zone = jiff::tz::TimeZone::posix("EST5EDT,M3.2.0,M11.1.0").unwrap();
        let now: jiff::Timestamp = "2027-03-14T03:30:00Z".parse().unwrap();
        Self::open(tempfile::tempdir().unwrap(), Clock::stopped(now.to_zoned_datetime(zone)))
    }

    pub fn with_app(schema: &str, code: &str) -> Self {
        let world = Self::empty();
        world.make_live(&source(schema, code));
        world
    }

    fn open(folder: TempDir, clock: Clock) -> Self {
        let store = Store::open(Root::locate(Some(folder.path().join("root"))).unwrap(), clock.clone()).unwrap();
        if !store.root.config().exists() {
            std::fs::write(store.root.config(), "[display]\nlocale = 'en-GB'\n").unwrap();
        }
        let gate = Gate::open(store.clone()).unwrap();
        gate.approvals.attend_always();
        let cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache");
        Self {
            apps: Apps::open_with_cache(store, gate.clone(), cache).unwrap(),
            gate,
            clock,
            id: "test".parse().unwrap(),
            folder,
        }
    }

    pub fn restart(self) -> Self {
        let Self { apps, gate, clock, folder, .. } = self;
        drop((apps, gate));
        // The ledger's thread may hold the root a moment longer.
        std::fs::File::open(folder.path().join("root/host.lock")).unwrap().lock().unwrap();
        Self::open(folder, clock)
    }

    pub fn write(&self, source: &Source) -> PathBuf {
        let folder = self.folder.path().join("test");
        std::fs::remove_dir_all(&folder).ok();
        for (path, text) in source.files() {
            std::fs::create_dir_all(folder.join(path).parent().unwrap()).unwrap();
            std::fs::write(folder.join(path), text).unwrap();
        }
        folder
    }

    pub fn install(&self, source: &Source, accept_data_loss: bool) -> Result<Installed> {
        self.apps.install(
            Place::CommandLine,
            &self.write(source),
            InstallOptions { accept_data_loss, ..InstallOptions::default() },
        )
    }

    pub fn make_live(&self, source: &Source) {
        if let Installed::Failed { report } = self.install(source, true).unwrap() {
            panic!("{report}");
        }
    }

    pub fn call(&self, operation: &str, input: Value) -> Result<Value> {
        self.apps.call(PERSON, &self.id, operation, &input).map(|json| serde_json::from_str(json.get()).unwrap())
    }

    pub fn select(&self, sql: &str) -> Value {
        self.apps.sql(PERSON, &self.id, sql).unwrap().rows.into()
    }

    pub fn text(&self, path: &str) -> String {
        self.apps.page(PERSON, &self.id, path).unwrap().to_string()
    }

    pub fn app_folder(&self) -> PathBuf {
        self.folder.path().join("root/apps/test")
    }
}

#[track_caller]
pub fn assert_has(text: impl ToString, part: &str) {
    let text = text.to_string();
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}
