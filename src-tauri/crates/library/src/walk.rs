//! Which files of a folder belong in its corpus. Only names and sizes decide, so no file is opened but the ignore rules.

use std::{
    fs::Metadata,
    path::{Path, PathBuf},
    time::UNIX_EPOCH,
};

use walkdir::{DirEntry, WalkDir};
use whittle_documents::Format;
use whittle_platform::identity::last_write;
use whittle_store::{Code, Error, Result, Root};

use crate::{CorpusKind, CorpusSelection, EntryCategory, rules::Rules};

/// What package managers write, whether or not a rule ignores it.
const GENERATED: [&str; 6] =
    ["node_modules", "__pycache__", "site-packages", "package-lock.json", "pnpm-lock.yaml", "Cargo.lock"];

pub(crate) struct Listed {
    /// Within the corpus, with `/` between its parts.
    pub path: String,
    pub format: Format,
    pub category: EntryCategory,
    pub bytes: u64,
    pub modified: i64,
    /// Differs after any write, even one that keeps the size and puts the time back.
    pub written: i64,
}

impl Listed {
    pub fn new(path: String, format: Format, about: &Metadata) -> Self {
        let modified = about.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok()).unwrap_or_default();
        let (category, modified) = (category(&path, format), modified.as_millis() as i64);
        Self { path, format, category, bytes: about.len(), modified, written: last_write(about) }
    }
}

/// Links are never followed: one that stays inside leads to a file that is listed, or left out, under its own name.
/// Nothing under `apart` is listed.
pub(crate) fn files(
    folder: &Path,
    selection: &CorpusSelection,
    apart: Vec<PathBuf>,
) -> Result<impl Iterator<Item = Listed> + use<>> {
    folder.read_dir().map_err(unreadable(folder))?;
    let unclear = || unreadable(folder)(std::io::Error::other("its ignore rules are too large, or cannot be read"));
    let mut rules = Rules::at(folder).ok_or_else(unclear)?;
    let is_kept = move |entry: &DirEntry| {
        let (name, path, is_folder) = (entry.file_name(), entry.path(), entry.file_type().is_dir());
        if name.as_encoded_bytes().starts_with(b".")
            || GENERATED.iter().any(|generated| name == *generated)
            || rules.ignore(path, entry.depth(), is_folder)
        {
            return false;
        }
        let is_apart =
            || apart.iter().any(|other| other == path) || path.join("CACHEDIR.TAG").exists() || is_data_root(path);
        !is_folder || !is_apart() && rules.enter(path, entry.depth())
    };
    let walk = WalkDir::new(folder).min_depth(1).into_iter().filter_entry(is_kept);
    let (folder, selection) = (folder.to_owned(), selection.clone());
    Ok(walk.filter_map(move |entry| {
        let entry = entry.ok().filter(|entry| entry.file_type().is_file())?;
        let within = entry.path().strip_prefix(&folder).ok()?;
        let format = Format::of(within)?;
        if !selection.folders.is_empty() && !selection.folders.iter().any(|chosen| within.starts_with(chosen)) {
            return None;
        }
        let listed = Listed::new(slashed(within)?, format, &entry.metadata().ok()?);
        (listed.bytes > 0 && selection.categories.contains(&listed.category)).then_some(listed)
    }))
}

/// This host's or any other, such as a copy, whose private notes are plain Markdown.
pub(crate) fn is_data_root(folder: &Path) -> bool {
    Root::locate(Some(folder.into())).is_ok_and(|root| root.database().exists())
}

fn slashed(path: &Path) -> Option<String> {
    Some(path.to_str()?.replace(std::path::MAIN_SEPARATOR, "/"))
}

pub(crate) fn unreadable(folder: &Path) -> impl FnOnce(std::io::Error) -> Error {
    move |cause| Error::new(Code::NotFound, format!("Could not read the folder {}: {cause}.", folder.display()))
}

fn category(path: &str, format: Format) -> EntryCategory {
    let lower = path.to_lowercase();
    let (folders, name) = lower.rsplit_once('/').unwrap_or(("", &lower));
    let under = |names: &[&str]| folders.split('/').any(|folder| names.contains(&folder));
    if format != Format::Code {
        EntryCategory::Doc
    } else if under(&["example", "examples", "sample", "samples", "demo", "demos", "cookbook", "tutorials"]) {
        EntryCategory::Example
    } else if under(&["test", "tests", "__tests__", "testdata", "fixtures", "spec", "benches"])
        || ["test_", "tests.", "conftest."].iter().any(|start| name.starts_with(start))
        || ["_test.", ".test.", ".spec."].iter().any(|part| name.contains(part))
    {
        EntryCategory::Test
    } else {
        EntryCategory::Source
    }
}

/// By what most of its first files are.
pub(crate) fn likely_kind(files: impl Iterator<Item = Listed>) -> CorpusKind {
    let kind = |file: Listed| match file.format {
        Format::Code => CorpusKind::Code,
        Format::Pdf | Format::Epub => CorpusKind::Books,
        _ => CorpusKind::Notes,
    };
    let kinds: Vec<_> = files.take(500).map(kind).collect();
    let is_most = |wanted: &CorpusKind| 2 * kinds.iter().filter(|kind| *kind == wanted).count() > kinds.len();
    [CorpusKind::Code, CorpusKind::Books].into_iter().find(is_most).unwrap_or(CorpusKind::Notes)
}
