//! The folders in `lab/`, and what `whittle.db` holds of each. The folders decide which experiments there are.

use std::{
    collections::{BTreeMap, HashMap},
    fs,
    path::{Path, PathBuf},
};

use rusqlite::{OptionalExtension, params};
use whittle_store::{Classification, Code, Error, ProjectId, Result, config::Config};

use super::{
    ExperimentId,
    files::EXPERIMENT,
    read::{Reading, Setting},
};
use crate::Lab;

const KEY: &str = ".key";
const SELECT: &str = "select id, name, key, project, classification, origin from experiments";

#[derive(Clone)]
pub(super) struct Record {
    pub id: ExperimentId,
    pub name: String,
    key: String,
    pub project: Option<ProjectId>,
    pub classification: Classification,
    pub origin: Option<String>,
}

impl Record {
    fn of(row: &rusqlite::Row<'_>) -> rusqlite::Result<Self> {
        let (id, name, key, project, classification, origin) = row.try_into()?;
        Ok(Self { id, name, key, project, classification, origin })
    }
}

/// Gives a folder a key of its own.
pub(super) fn mark(folder: &Path) -> Result<String> {
    let (key, path) = (format!("{:032x}", fastrand::u128(..)), folder.join(KEY));
    // A copied folder may have a link here, which is not to be written through.
    let _ = fs::remove_file(&path);
    fs::write(&path, &key).map(|()| key).map_err(Error::file("write", &path))
}

impl Lab {
    pub(super) fn shelf(&self) -> PathBuf {
        self.parts.store.root.path().join("lab")
    }

    pub(super) fn folder(&self, record: &Record) -> PathBuf {
        self.shelf().join(&record.name)
    }

    pub(super) fn record(&self, id: ExperimentId) -> Result<Record> {
        let find = || -> Result<_> {
            let found = self.parts.store.db.lock().query_row(&format!("{SELECT} where id = ?"), [id], Record::of);
            Ok(found.optional()?.filter(|record| self.folder(record).is_dir()))
        };
        let found = find()?.map_or_else(|| self.records().and_then(|_| find()), |record| Ok(Some(record)))?;
        found.ok_or_else(|| Error::new(Code::NotFound, "That experiment is gone. Choose another."))
    }

    /// One for each folder, by name. A folder that was put there by hand gets one now.
    pub(super) fn records(&self) -> Result<Vec<Record>> {
        let _held = self.editing.lock();
        let folders = self.folder_names()?;
        let known = self.all_records()?;
        let key_of = |name: &str| super::files::read(&self.shelf().join(name).join(KEY)).unwrap_or_default();
        let keys: BTreeMap<_, _> = folders.iter().map(|name| (name, key_of(name))).collect();
        let by_key: HashMap<_, _> = known.iter().map(|record| (record.key.as_str(), record)).collect();
        let owner = |key: &str| by_key.get(key.trim()).copied();
        let is_home = |record: &Record| keys.get(&record.name).is_some_and(|key| key.trim() == record.key);
        let mut settled = Vec::new();
        // Renames come first, as a new folder may have taken an old name.
        for (name, key) in &keys {
            let moved = owner(key).filter(|record| !is_home(record) && !settled.contains(&record.id));
            if let Some(record) = moved {
                self.set_name(record.id, name)?;
                settled.push(record.id);
            }
        }
        let present: HashMap<_, _> = self.all_records()?.into_iter().map(|it| (it.name.clone(), it)).collect();
        for (name, key) in &keys {
            match (present.get(*name), owner(key)) {
                // A copy is no less sensitive than what it was copied from, and neither is what it replaces.
                (Some(record), Some(original)) => self.hold_at_least(record, original.classification)?,
                (None, original) if self.shelf().join(name).join(EXPERIMENT).exists() => self.adopt(name, original)?,
                _ => {}
            }
        }
        let mut records = self.all_records()?;
        records.retain(|record| keys.contains_key(&record.name));
        records.sort_by_cached_key(|record| record.name.to_lowercase());
        Ok(records)
    }

    pub(super) fn folder_names(&self) -> Result<Vec<String>> {
        let shelf = self.shelf();
        if !shelf.exists() {
            return Ok(Vec::new());
        }
        let entries = shelf.read_dir().map_err(Error::file("read", &shelf))?.flatten();
        let names =
            entries.filter(|entry| entry.path().is_dir()).filter_map(|entry| entry.file_name().into_string().ok());
        Ok(names.filter(|name| !name.starts_with('.')).collect())
    }

    fn all_records(&self) -> Result<Vec<Record>> {
        Ok(self.parts.store.db.lock().prepare(SELECT)?.query_map([], Record::of)?.collect::<Result<_, _>>()?)
    }

    fn adopt(&self, name: &str, original: Option<&Record>) -> Result<()> {
        let folder = self.shelf().join(name);
        let stated = Reading::of_file(&folder.join(EXPERIMENT), name, &self.setting(false)).experiment.classification;
        let classification = original.map_or(stated, |original| original.classification.max(stated));
        // One that cannot be written to is still listed, and is known by its name alone.
        let key = mark(&folder).unwrap_or_else(|_| format!("{:032x}", fastrand::u128(..)));
        self.insert(name, &key, original.and_then(|original| original.project), classification, None).map(drop)
    }

    pub(super) fn insert(
        &self,
        name: &str,
        key: &str,
        project: Option<ProjectId>,
        classification: Classification,
        origin: Option<&str>,
    ) -> Result<ExperimentId> {
        self.free(name)?;
        let db = self.parts.store.db.lock();
        db.execute("update experiments set origin = null where origin = ?", [origin])?;
        let insert = "insert into experiments (name, key, project, classification, origin) values (?, ?, ?, ?, ?)";
        let values = params![name, key, project, classification, origin];
        Ok(db.query_row(&format!("{insert} returning id"), values, |row| row.get(0))?)
    }

    pub(super) fn set_name(&self, id: ExperimentId, name: &str) -> Result<()> {
        self.free(name)?;
        self.parts.store.db.lock().execute("update experiments set name = ? where id = ?", params![name, id])?;
        Ok(())
    }

    /// A record whose folder has gone gives up its name, and waits under one that no folder can have.
    fn free(&self, name: &str) -> Result<()> {
        self.parts.store.db.lock().execute("update experiments set name = '.' || key where name = ?", [name])?;
        Ok(())
    }

    pub(super) fn classify(&self, id: ExperimentId, classification: Classification) -> Result<()> {
        let update = "update experiments set classification = ? where id = ?";
        self.parts.store.db.lock().execute(update, params![classification, id])?;
        Ok(())
    }

    pub(super) fn hold_at_least(&self, record: &Record, classification: Classification) -> Result<()> {
        if classification > record.classification { self.classify(record.id, classification) } else { Ok(()) }
    }

    pub(super) fn setting(&self, holds_files: bool) -> Setting {
        let config = Config::load(&self.parts.store.root).ok();
        let routes = config.map(|config| config.routes.keys().map(|name| name.as_str().to_owned()).collect());
        Setting { routes, holds_files }
    }

    /// Its files as they are now, at the stricter of their classification and the record's.
    pub(super) fn read(&self, record: &Record, setting: &Setting) -> Result<Reading> {
        let mut reading = Reading::of_file(&self.folder(record).join(EXPERIMENT), &record.name, setting);
        // The default is no reason to raise one whose file is half written.
        if reading.states_classification || reading.setup().is_ok() {
            self.hold_at_least(record, reading.experiment.classification)?;
        }
        let experiment = &mut reading.experiment;
        experiment.classification = experiment.classification.max(record.classification);
        (experiment.id, experiment.project) = (Some(record.id), record.project);
        Ok(reading)
    }

    /// Hold `editing` for as long as the answer must stay true.
    pub(super) fn open(&self, id: ExperimentId, holds_files: bool) -> Result<(Record, Reading)> {
        let _held = self.editing.lock();
        let record = self.record(id)?;
        let reading = self.read(&record, &self.setting(holds_files))?;
        Ok((record, reading))
    }
}
