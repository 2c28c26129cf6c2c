//! The files of an experiment's folder. No path, and no link, may lead out of it.

use std::{
    fs,
    io::ErrorKind,
    path::{Component, Path, PathBuf},
};

use walkdir::WalkDir;
use whittle_platform::files::{is_executable, make_executable};
use whittle_store::{
    Code, Error, Result, content_hash,
    files::{real_path, replace},
};

use super::{Files, HeldFile};

pub(super) const EXPERIMENT: &str = "experiment.toml";
pub(super) const SKILL: &str = "SKILL.md";
pub(super) const VARIANTS: &str = "variants";
pub(super) const FIXTURES: &str = "fixtures";

pub(super) const MAX_TEXT: u64 = 1 << 20;
/// Of all the files that one experiment names.
pub(super) const MAX_HELD: u64 = 64 << 20;
const MAX_FILES: usize = 2_000;

fn invalid(message: String) -> Error {
    Error::new(Code::Invalid, message)
}

/// Where `named` lies in `folder`. It need not exist.
pub(super) fn within(folder: &Path, named: &str) -> Result<PathBuf> {
    let leaves = || invalid(format!("{named} is outside the experiment's folder. Copy it in, and name it from there."));
    // A file written on Windows is run by CI on Linux.
    let slashed = named.replace('\\', "/");
    let mut path = real_path(folder).map_err(Error::file("find", folder))?;
    let top = path.clone();
    for part in Path::new(&slashed).components() {
        match part {
            Component::CurDir => continue,
            Component::Normal(part) => path.push(part),
            _ => return Err(leaves()),
        }
        if path.is_symlink() {
            path = real_path(&path).ok().filter(|real| real.starts_with(&top)).ok_or_else(leaves)?;
        }
    }
    match path == top {
        true => Err(invalid(format!("{named:?} is the experiment's own folder. Name something in it."))),
        false => Ok(path),
    }
}

/// Fails with [`Code::NotFound`] if it is not there.
pub(super) fn read(path: &Path) -> Result<String> {
    let about = path.metadata().map_err(|cause| match cause.kind() {
        ErrorKind::NotFound => Error::new(Code::NotFound, format!("There is no file {}.", path.display())),
        _ => Error::file("read", path)(cause),
    })?;
    if !about.is_file() {
        return Err(invalid(format!("{} is not a file. Name a file.", path.display())));
    }
    require_small(about.len())?;
    let text = whittle_documents::decode_exactly(&fs::read(path).map_err(Error::file("read", path))?);
    text.map_err(|error| invalid(format!("{}: {}", path.display(), error.message)))
}

/// A missing file is an empty one, so that saving makes it again.
pub(super) fn read_or_empty(path: &Path) -> Result<String> {
    read(path).or_else(|error| if error.code == Code::NotFound { Ok(String::new()) } else { Err(error) })
}

fn require_small(bytes: u64) -> Result<()> {
    (bytes <= MAX_TEXT).then_some(()).ok_or_else(|| Error::new(Code::Limit, "A text holds 1 MB at most. Shorten it."))
}

/// A text as it will be read back.
pub(super) fn tidy(text: &str) -> Result<String> {
    let text = whittle_documents::decode(text.as_bytes())?;
    require_small(text.len() as u64).map(|()| text)
}

/// It is written whole or not at all, as UTF-8 with the line ends that it had.
pub(super) fn write(path: &Path, text: &str) -> Result<()> {
    let had_returns = fs::read(path).is_ok_and(|before| before.contains(&b'\r'));
    let text = tidy(text)?.replace('\n', if had_returns { "\r\n" } else { "\n" });
    require_small(text.len() as u64)?;
    let made = path.parent().map_or(Ok(()), fs::create_dir_all);
    made.and_then(|()| replace(path, &text)).map_err(Error::file("write", path))
}

pub(super) fn version(text: &str) -> String {
    content_hash([text])
}

pub(super) fn require_unchanged(text: &str, since: &str) -> Result<()> {
    let changed = || Error::new(Code::Conflict, "The file was changed elsewhere after you began. Nothing was saved.");
    (version(text) == since).then_some(()).ok_or_else(changed)
}

/// A file that has been found and not yet read.
pub(super) struct Found {
    name: String,
    path: PathBuf,
    pub bytes: u64,
    is_executable: bool,
}

/// Every file in `folder` that is not hidden. A link counts as its file, if that is under `top`.
pub(super) fn find(folder: &Path, top: &Path) -> Result<Vec<Found>> {
    let top = real_path(top).map_err(Error::file("find", top))?;
    let walk = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
    let mut found = Vec::new();
    for (count, entry) in walk.filter_entry(|entry| !entry.file_name().as_encoded_bytes().starts_with(b".")).enumerate()
    {
        let entry = entry.map_err(Error::file("read", folder))?;
        if count >= MAX_FILES {
            return Err(Error::new(Code::Limit, format!("{} holds over 2,000 files. Remove some.", folder.display())));
        }
        if entry.file_type().is_dir() {
            continue;
        }
        let parts = entry.path().strip_prefix(folder).expect("the walk began there").iter();
        let name = parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/");
        let Some(path) = real_path(entry.path()).ok().filter(|real| real.starts_with(&top) && real.is_file()) else {
            return Err(invalid(format!("{name} is not a file of this folder's own. Replace the link with a copy.")));
        };
        let about = path.metadata().map_err(Error::file("read", &path))?;
        found.push(Found { name, path, bytes: about.len(), is_executable: is_executable(&about) });
    }
    Ok(found)
}

/// As [`find`], without the `SKILL.md` that a variant takes the place of.
pub(super) fn find_beside(folder: &Path, top: &Path) -> Result<Vec<Found>> {
    Ok(find(folder, top)?.into_iter().filter(|file| !file.name.eq_ignore_ascii_case(SKILL)).collect())
}

pub(super) fn hold(found: Vec<Found>) -> Result<Files> {
    let hold = |Found { name, path, is_executable, .. }| {
        Ok(HeldFile { path: name, bytes: fs::read(&path).map_err(Error::file("read", &path))?, is_executable })
    };
    found.into_iter().map(hold).collect()
}

pub(super) fn too_much() -> Error {
    Error::new(Code::Limit, "An experiment's files hold 64 MB at most, all together. Remove some.")
}

/// The scripts and references in a skill's folder.
pub fn files_beside(skill: &Path) -> Result<Files> {
    let found = find_beside(skill, skill)?;
    if found.iter().map(|file| file.bytes).sum::<u64>() > MAX_HELD {
        return Err(too_much());
    }
    hold(found)
}

impl HeldFile {
    pub(super) fn write_in(&self, folder: &Path) -> Result<()> {
        let path = folder.join(&self.path);
        let made = path.parent().map_or(Ok(()), fs::create_dir_all);
        made.and_then(|()| fs::write(&path, &self.bytes)).map_err(Error::file("write", &path))?;
        if self.is_executable {
            fs::File::open(&path).and_then(|file| make_executable(&file)).map_err(Error::file("write", &path))?;
        }
        Ok(())
    }
}
