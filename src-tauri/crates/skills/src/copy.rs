//! The files that lie beside a `SKILL.md`.

use std::{
    fs,
    path::{Path, PathBuf},
};

use walkdir::{DirEntry, WalkDir};
use whittle_store::{Code, Error, Result, files::real_path};

use crate::places::FILE;

const MOST_SHOWN: usize = 40;
const MAX_FILES: usize = 2_000;
const MAX_BYTES: u64 = 100_000_000;

fn walk(folder: &Path) -> impl Iterator<Item = walkdir::Result<DirEntry>> {
    let is_ours =
        |entry: &DirEntry| entry.file_name() != ".git" && (entry.depth(), entry.file_name()) != (1, FILE.as_ref());
    WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter().filter_entry(is_ours)
}

fn within(folder: &Path, entry: &DirEntry) -> PathBuf {
    entry.path().strip_prefix(folder).expect("the walk began there").into()
}

pub(crate) fn other_files(folder: &Path) -> Vec<String> {
    let files = walk(folder).take(MAX_FILES).flatten().filter(|entry| !entry.file_type().is_dir());
    files.take(MOST_SHOWN).map(|entry| within(folder, &entry).display().to_string()).collect()
}

/// A link is copied as the file that it leads to, if that is one of the skill's own.
pub(crate) fn copy_other_files(from: &Path, to: &Path) -> Result<()> {
    let from = &real_path(from).map_err(Error::file("read", from))?;
    let entries = walk(from).take(MAX_FILES + 1).collect::<walkdir::Result<Vec<_>>>();
    let entries = entries.map_err(Error::file("read", from))?;
    let size = |entry: &DirEntry| entry.path().metadata().map_or(0, |about| about.len());
    if entries.len() > MAX_FILES || entries.iter().map(size).sum::<u64>() > MAX_BYTES {
        let message = format!("{} holds over 2,000 files or 100 MB. Copy it by hand.", from.display());
        return Err(Error::new(Code::Limit, message));
    }
    for entry in entries {
        let (path, name) = (entry.path(), within(from, &entry));
        let copied = if entry.file_type().is_dir() {
            fs::create_dir(to.join(name))
        } else if real_path(path).is_ok_and(|real| real.starts_with(from) && real.is_file()) {
            fs::copy(path, to.join(name)).map(drop)
        } else {
            let message = format!("{} is not a file of this skill's own, so nothing was copied.", name.display());
            return Err(Error::new(Code::Denied, format!("{message} Remove that link, or copy the folder by hand.")));
        };
        copied.map_err(Error::file("copy", path))?;
    }
    Ok(())
}
