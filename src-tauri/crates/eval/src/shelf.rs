//! Where evaluations are kept: a folder for each, with its results, and each trial's scratch root and sources.

use std::{
    fs,
    io::ErrorKind,
    path::{Path, PathBuf},
};

use walkdir::WalkDir;
use whittle_apps::Source;
use whittle_store::{
    AppId, Code, Error, Result,
    files::{remove_folder, replace},
};

use crate::types::{Evaluation, stage_name};

/// For the scratch roots and sources of all evaluations together.
const MOST_BYTES: u64 = 1_000_000_000;

pub(crate) struct Shelf(pub PathBuf);

/// One trial's files.
pub(crate) struct Folder(pub PathBuf);

impl Shelf {
    /// Oldest first.
    pub fn ids(&self) -> Vec<u32> {
        let mut ids: Vec<_> = self.taken().filter(|&id| self.results(id).exists()).collect();
        ids.sort_unstable();
        ids
    }

    pub fn next_id(&self) -> u32 {
        self.taken().max().map_or(1, |last| last.saturating_add(1))
    }

    pub fn load(&self, id: u32) -> Result<Evaluation> {
        let path = self.results(id);
        let text = fs::read(&path).map_err(|cause| match cause.kind() {
            ErrorKind::NotFound => {
                Error::new(Code::NotFound, format!("There is no evaluation {id}. `whittle eval list` shows them."))
            }
            _ => Error::file("read", &path)(cause),
        })?;
        let damaged = |cause| format!("{cause}. Remove it with `whittle eval remove {id}`");
        serde_json::from_slice(&text).map_err(damaged).map_err(Error::file("read", &path))
    }

    /// A crash leaves the old results or the new.
    pub fn save(&self, evaluation: &Evaluation) -> Result<()> {
        let (path, json) = (self.results(evaluation.id), serde_json::to_vec_pretty(evaluation)?);
        fs::create_dir_all(self.folder(evaluation.id))
            .and_then(|()| replace(&path, json))
            .map_err(Error::file("write", &path))
    }

    pub fn files(&self, id: u32) -> PathBuf {
        self.folder(id).join("trials")
    }

    pub fn trial(&self, evaluation: &Evaluation, trial: usize) -> Folder {
        Folder(self.files(evaluation.id).join(format!("{}-{}", trial + 1, evaluation.trials[trial].name)))
    }

    /// Its empty folder stays, so that the number, which Traces shows, is never given out again.
    pub fn remove(&self, id: u32, results_too: bool) -> Result<()> {
        let path = self.results(id);
        if !path.exists() {
            return self.load(id).map(drop);
        }
        clear(&self.files(id))?;
        if results_too { fs::remove_file(&path).map_err(Error::file("remove", &path)) } else { Ok(()) }
    }

    /// Takes the files of the oldest evaluations until the rest fit. Their results stay.
    pub fn prune(&self, in_use: impl Fn(u32) -> bool) -> Result<()> {
        let mut bytes = 0;
        for id in self.ids().into_iter().rev().filter(|&id| !in_use(id)) {
            let files = WalkDir::new(self.files(id)).into_iter().filter_map(|entry| entry.ok()?.metadata().ok());
            bytes += files.map(|file| file.len()).sum::<u64>();
            if bytes > MOST_BYTES {
                self.remove(id, false)?;
            }
        }
        Ok(())
    }

    fn taken(&self) -> impl Iterator<Item = u32> {
        fs::read_dir(&self.0).into_iter().flatten().filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok())
    }

    fn folder(&self, id: u32) -> PathBuf {
        self.0.join(id.to_string())
    }

    fn results(&self, id: u32) -> PathBuf {
        self.folder(id).join("results.json")
    }
}

impl Folder {
    pub fn root(&self) -> PathBuf {
        self.0.join("root")
    }

    /// It has the app's name, so `whittle install` takes it as it is.
    pub fn source(&self, stage: usize, app: &AppId) -> PathBuf {
        self.stage(stage).join(app.as_str())
    }

    pub fn keep(&self, stage: usize, app: &AppId, source: &Source) -> Result<()> {
        clear(&self.stage(stage))?;
        source.files().try_for_each(|(path, text)| {
            let path = self.source(stage, app).join(path);
            let written = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&path, text));
            written.map_err(Error::file("write", &path))
        })
    }

    fn stage(&self, stage: usize) -> PathBuf {
        self.0.join(stage_name(stage).replace(' ', "-"))
    }
}

pub(crate) fn clear(folder: &Path) -> Result<()> {
    remove_folder(folder).map_err(Error::file("remove", folder))
}
