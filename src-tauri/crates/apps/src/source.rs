//! An app's files, in memory. Every path is inside the app and every text has one spelling, however it was saved.

use std::{collections::BTreeMap, path::Path};

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;
use whittle_sandbox::compile;
use whittle_store::{Code, Error, ReleaseId, Result, content_hash};

use crate::check::{EXAMPLES, SAMPLE};

const MAX_FILES: usize = 200;
const MAX_FILE_BYTES: usize = 256 * 1024;
/// On disk, where it may be UTF-16.
pub(crate) const MAX_SAVED_BYTES: u64 = 2 * MAX_FILE_BYTES as u64;
const MAX_DEPTH: usize = 6;
/// Stops the walk of a folder that is plainly not an app, such as a home folder.
const MAX_ENTRIES: usize = 5_000;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Source(BTreeMap<String, String>);

impl Source {
    pub fn new(files: impl IntoIterator<Item = (String, String)>) -> Result<Self> {
        let mut source = Self::default();
        files.into_iter().try_for_each(|(path, text)| source.set(&path, text))?;
        Ok(source)
    }

    /// Reads the files of the format from a folder, and passes over any others.
    pub fn read(folder: &Path) -> Result<Self> {
        if !folder.is_dir() {
            return Err(Error::new(
                Code::NotFound,
                format!("{} is not a folder. Name an app's folder.", folder.display()),
            ));
        }
        let wanted = |entry: &walkdir::DirEntry| is_looked_at(&entry.file_name().to_string_lossy());
        let mut source = Self::default();
        let entries = WalkDir::new(folder).min_depth(1).max_depth(MAX_DEPTH).into_iter().filter_entry(wanted);
        for (count, entry) in entries.enumerate() {
            if count == MAX_ENTRIES {
                return Err(limit(format!(
                    "{} holds over {MAX_ENTRIES} files. Name an app's folder.",
                    folder.display()
                )));
            }
            let entry = entry.map_err(Error::file("read", folder))?;
            let parts = entry.path().iter().skip(folder.iter().count()).map(|part| part.to_string_lossy());
            let path = parts.collect::<Vec<_>>().join("/");
            // Passed over, a link to the migrations would read as an app that has none.
            let hides_migrations = path == "migrations" && entry.path_is_symlink();
            if entry.file_type().is_dir() || !(is_of_the_format(&path) || hides_migrations) {
                continue;
            }
            if !entry.file_type().is_file() {
                return Err(Error::new(Code::Invalid, format!("{path} is a link. An app holds only plain files.")));
            }
            within_size(&path, entry.metadata().map_err(Error::file("read", entry.path()))?.len() as usize / 2)?;
            source.set_saved(&path, &std::fs::read(entry.path()).map_err(Error::file("read", entry.path()))?)?;
        }
        Ok(source)
    }

    /// Sets a file from its bytes, as an editor saved them.
    pub(crate) fn set_saved(&mut self, path: &str, bytes: &[u8]) -> Result<()> {
        let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
        if malformed {
            return Err(Error::new(Code::Invalid, format!("{path} is not UTF-8 text. Save it as UTF-8.")));
        }
        self.set(path, text.into_owned())
    }

    pub fn get(&self, path: &str) -> Option<&str> {
        self.0.get(path).map(String::as_str)
    }

    /// By path.
    pub fn files(&self) -> impl Iterator<Item = (&str, &str)> + Clone {
        self.0.iter().map(|(path, text)| (path.as_str(), text.as_str()))
    }

    pub fn set(&mut self, path: &str, text: String) -> Result<()> {
        let plain = |part: &str| {
            !part.is_empty() && is_looked_at(part) && part.chars().all(|c| c.is_alphanumeric() || "._- ".contains(c))
        };
        if !path.split('/').all(plain) || path.split('/').count() > MAX_DEPTH || !is_of_the_format(path) {
            let format = "app.toml, SPEC.md, sample.sql, migrations/*.sql, and .ts or .tsx files";
            return Err(Error::new(
                Code::Invalid,
                format!("{path:?} cannot be a file of an app, which holds {format}."),
            ));
        }
        within_size(path, text.len())?;
        if self.0.len() == MAX_FILES && !self.0.contains_key(path) {
            return Err(limit(format!("An app holds at most {MAX_FILES} files.")));
        }
        self.0.insert(path.to_owned(), text.replace("\r\n", "\n").replace('\r', "\n"));
        Ok(())
    }

    pub fn remove(&mut self, path: &str) -> bool {
        self.0.remove(path).is_some()
    }

    pub(crate) fn code(&self) -> impl Iterator<Item = (&str, &str)> + Clone {
        self.files().filter(|(path, _)| is_code(path))
    }

    /// Whether they differ only in what never runs: comments, spacing, types, the spec, examples and sample rows.
    pub fn runs_like(&self, other: &Self) -> bool {
        let compiled = |path, text| compile(path, text, "whittle").module.map(|module| module.code().to_owned());
        self.files().chain(other.files()).all(|(path, _)| {
            let texts @ [own, others] = [self, other].map(|source| source.get(path).unwrap_or_default());
            match path.rsplit_once('.') {
                _ if own == others || [EXAMPLES, SAMPLE].contains(&path) => true,
                Some((_, "md")) => true,
                Some((_, "toml")) => own.parse::<toml::Table>().is_ok_and(|table| others.parse() == Ok(table)),
                Some((_, "ts" | "tsx")) => {
                    matches!(texts.map(|text| compiled(path, text)), [Some(own), Some(others)] if own == others)
                }
                _ => false,
            }
        })
    }

    pub fn id(&self) -> ReleaseId {
        ReleaseId(content_hash(self.files().flat_map(|(path, text)| [path, text])))
    }
}

/// Whether [`Source::read`] takes in the file at this path.
pub(crate) fn is_source_path(path: &str) -> bool {
    is_of_the_format(path) && path.split('/').all(is_looked_at) && path.split('/').count() <= MAX_DEPTH
}

fn is_looked_at(name: &str) -> bool {
    !name.starts_with('.') && name != "node_modules"
}

fn is_code(path: &str) -> bool {
    (path.ends_with(".ts") || path.ends_with(".tsx")) && !path.ends_with(".d.ts")
}

fn is_of_the_format(path: &str) -> bool {
    let is_migration =
        path.strip_prefix("migrations/").is_some_and(|name| name.ends_with(".sql") && !name.contains('/'));
    matches!(path, "app.toml" | "SPEC.md" | "sample.sql") || is_migration || is_code(path)
}

fn within_size(path: &str, bytes: usize) -> Result<()> {
    if bytes > MAX_FILE_BYTES {
        return Err(limit(format!("{path} is over {} KB. Split it.", MAX_FILE_BYTES / 1024)));
    }
    Ok(())
}

fn limit(message: String) -> Error {
    Error::new(Code::Limit, message)
}
