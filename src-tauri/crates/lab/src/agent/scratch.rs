//! The folders that one run lives in. They are in the root's cache, so the host that holds the root's lock knows that
//! whatever it finds there at its start was left by a crash.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use walkdir::WalkDir;
use whittle_platform::files::make_private;
use whittle_store::{
    Error, Result, Root,
    files::{real_path, remove_folder},
};

use crate::experiment::{Experiment, HeldFile};

/// Within the fixtures.
const SEEDS: &str = "files/";
const MOST_BYTES: u64 = 256 << 20;
const MOST_FILES: usize = 10_000;
pub(super) const OVERFULL: &str =
    "The run ended here, as its folders came to hold over 256 MB or 10,000 files, or could not be measured.";

/// What the working folder starts with, each with its path there.
pub fn seeds(experiment: &Experiment) -> impl Iterator<Item = (&str, &HeldFile)> {
    experiment.fixture_files.iter().filter_map(|file| Some((file.path.strip_prefix(SEEDS)?, file)))
}

pub struct Scratch(PathBuf);

/// Removed when it is dropped. Its paths are canonical.
pub(super) struct Folders {
    whole: PathBuf,
    pub home: PathBuf,
    pub work: PathBuf,
    /// The shell's `/tmp`.
    pub temporary: PathBuf,
}

impl Scratch {
    /// Touches no file.
    pub fn new(root: &Root) -> Self {
        Self(root.cache().join("lab"))
    }

    /// Call it before the first run.
    pub fn sweep(&self) {
        remove(&self.0);
    }

    pub(super) fn fresh<'a>(&self, seeds: impl Iterator<Item = (&'a str, &'a HeldFile)>) -> Result<Folders> {
        let make = || {
            fs::create_dir_all(&self.0)?;
            let whole = tempfile::Builder::new().prefix("run-").tempdir_in(real_path(&self.0)?)?.keep();
            let [home, work, temporary] = ["home", "work", "tmp"].map(|name| whole.join(name));
            let folders = Folders { whole, home, work, temporary };
            [&folders.home, &folders.work, &folders.temporary].into_iter().try_for_each(fs::create_dir)?;
            // Claude Code's Grep obeys the ignore files of every folder above, such as a home that is a repository.
            fs::write(folders.whole.join(".rgignore"), "!*\n")?;
            Ok::<_, io::Error>(folders)
        };
        let folders = make().map_err(Error::file("create", &self.0))?;
        for (path, file) in seeds {
            put(&folders.work.join(path), &file.bytes, file.is_executable)?;
        }
        Ok(folders)
    }
}

impl Folders {
    /// Of those that a command can write to. A folder that cannot be read could hold anything.
    pub fn is_overfull(&self) -> bool {
        let mut bytes = 0;
        let entries = [&self.work, &self.temporary].into_iter().flat_map(WalkDir::new);
        entries.enumerate().any(|(count, entry)| {
            match entry.and_then(|entry| entry.metadata()) {
                Ok(about) => bytes += about.len(),
                Err(error) if error.io_error().is_some_and(is_gone) => {}
                Err(_) => return true,
            }
            bytes > MOST_BYTES || count > MOST_FILES
        })
    }
}

/// A command may be moving things while they are counted.
fn is_gone(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}

impl Drop for Folders {
    fn drop(&mut self) {
        remove(&self.whole);
    }
}

pub(super) fn put(path: &Path, bytes: &[u8], is_executable: bool) -> Result<()> {
    let write = || {
        path.parent().map(fs::create_dir_all).transpose()?;
        fs::write(path, bytes)?;
        if is_executable { make_private(path) } else { Ok(()) }
    };
    write().map_err(Error::file("write", path))
}

fn remove(folder: &Path) {
    // A command may have taken away the right to empty a folder.
    let mut waiting = vec![folder.to_owned()];
    while let Some(next) = waiting.pop() {
        let entries = make_private(&next).and_then(|()| fs::read_dir(next)).into_iter().flatten().flatten();
        waiting.extend(entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir())).map(|it| it.path()));
    }
    if let Err(error) = remove_folder(folder) {
        tracing::warn!(%error, "could not remove a Lab run's folder");
    }
}
