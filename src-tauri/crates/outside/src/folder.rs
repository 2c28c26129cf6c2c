//! A granted folder. Every path is opened relative to its handle, so neither a link nor a race leads out of it.

use std::{
    io::{self, ErrorKind, Read, Write},
    path::{Path, PathBuf},
};

use cap_std::{
    ambient_authority,
    fs::{Dir, OpenOptions},
};
use whittle_apps::{FolderEntry, MAX_BODY_BYTES, grants::GrantedFolder, ownership::is_whittles};
use whittle_platform::granted::{copy_access, reading};
use whittle_store::{Code, Error, Result, files::real_path};

const MAX_ENTRIES: usize = 10_000;
const MAX_PATH_BYTES: usize = 1_000;
const MAX_DEPTH: usize = 16;

pub(crate) struct Folder {
    dir: Dir,
    path: PathBuf,
    name: String,
    is_writable: bool,
}

impl Folder {
    /// The folder may have been replaced by a link since it was picked, or the data root moved into it.
    pub fn open(granted: GrantedFolder, root: &Path) -> Result<Self> {
        let GrantedFolder { name, write, path } = granted;
        let refuse = |code, why: &str| {
            Error::new(code, format!("The folder {name} {why}. Choose it again in the app's Permissions."))
        };
        let dir = Dir::open_ambient_dir(&path, ambient_authority());
        let dir = dir.map_err(|_| refuse(Code::Unavailable, "is missing or cannot be opened"))?;
        if !real_path(&path).is_ok_and(|now| now == path) {
            return Err(refuse(Code::Denied, "now leads elsewhere"));
        }
        let root = real_path(root).map_err(Error::file("find", root))?;
        if path.starts_with(&root) || root.starts_with(&path) {
            return Err(refuse(Code::Denied, "would let the app reach Whittle's own data"));
        }
        Ok(Self { dir, path, name, is_writable: write })
    }

    pub fn read(&self, path: &str) -> Result<Vec<u8>> {
        let inside = self.shown(path)?;
        let read = || {
            let file = self.dir.open_with(&inside, &reading())?;
            if !file.metadata()?.is_file() {
                return Err(not_a_file());
            }
            let mut bytes = Vec::new();
            file.take(MAX_BODY_BYTES as u64 + 1).read_to_end(&mut bytes)?;
            fits(&bytes).map(|()| bytes)
        };
        read().map_err(|cause| self.failure("read", path, &cause))
    }

    /// The file is whole, old or new, whenever anyone looks.
    pub fn write(&self, path: &str, bytes: &[u8]) -> Result<()> {
        if !self.is_writable {
            let message = format!("This app may only read the folder {}. It has to ask for `write = true`.", self.name);
            return Err(Error::new(Code::Denied, message));
        }
        let inside = self.shown(path)?;
        let write = || {
            fits(bytes)?;
            let (parent, name) = inside.parent().zip(inside.file_name()).ok_or_else(not_a_file)?;
            if self.dir.open_dir(parent).is_err_and(|cause| cause.kind() == ErrorKind::NotFound) {
                self.dir.create_dir_all(parent)?;
            }
            replace(&self.dir.open_dir(parent)?, name.as_ref(), bytes)
        };
        write().map_err(|cause| self.failure("write", path, &cause))
    }

    /// Leaves out hidden names, links that lead out, and whatever is neither a file nor a folder.
    pub fn list(&self, path: &str) -> Result<Vec<FolderEntry>> {
        let inside = self.shown(path)?;
        let list = || {
            let mut entries = Vec::new();
            for (count, entry) in self.dir.read_dir(&inside)?.enumerate() {
                if count == MAX_ENTRIES {
                    return Err(io::Error::new(ErrorKind::InvalidInput, "it holds more than 10,000 entries"));
                }
                let entry = entry?;
                let Some(name) = entry.file_name().into_string().ok().filter(|name| is_name(name)) else { continue };
                if entry.file_type()?.is_symlink() && self.is_hidden(&inside.join(&name)) {
                    continue;
                }
                let Ok(about) = self.dir.metadata(inside.join(&name)) else { continue };
                if about.is_dir() || about.is_file() {
                    let size = if about.is_dir() { 0 } else { about.len() };
                    entries.push(FolderEntry { name, is_folder: about.is_dir(), size });
                }
            }
            entries.sort_by(|a, b| a.name.cmp(&b.name));
            Ok(entries)
        };
        list().map_err(|cause| self.failure("list", path, &cause))
    }

    /// A link that stays in the folder may still lead to something hidden, as `hooks` might to `.git/hooks`.
    fn shown(&self, path: &str) -> Result<PathBuf> {
        let inside = inside(path)?;
        if self.is_hidden(&inside) {
            let message = format!("{path:?} in the folder {} is a link to something hidden.", self.name);
            return Err(Error::new(Code::Denied, message));
        }
        if [self.real(&inside), inside.clone()].iter().any(|path| is_whittles(&self.path.join(path))) {
            let message = format!("{path:?} in the folder {} is part of a backup or an app's source.", self.name);
            return Err(Error::new(Code::Denied, message));
        }
        Ok(inside)
    }

    fn is_hidden(&self, inside: &Path) -> bool {
        self.real(inside).iter().any(|name| name != "." && name.as_encoded_bytes().starts_with(b"."))
    }

    /// Where as much of the path as exists leads.
    fn real(&self, inside: &Path) -> PathBuf {
        inside.ancestors().find_map(|path| self.dir.canonicalize(path).ok()).unwrap_or_default()
    }

    /// It does not say where the folder is, which is not the app's to know.
    fn failure(&self, verb: &str, path: &str, cause: &io::Error) -> Error {
        let code = match cause.kind() {
            ErrorKind::NotFound => Code::NotFound,
            ErrorKind::PermissionDenied => Code::Denied,
            ErrorKind::InvalidInput => Code::Invalid,
            _ => Code::Storage,
        };
        Error::new(code, format!("Could not {verb} {path:?} in the folder {}: {cause}.", self.name))
    }
}

fn replace(dir: &Dir, name: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = dir.symlink_metadata(name).ok();
    match &old {
        Some(old) if !old.is_file() => return Err(not_a_file()),
        Some(old) if old.permissions().readonly() => return Err(ErrorKind::PermissionDenied.into()),
        _ => {}
    }
    let temporary = format!(".whittle-{:016x}", fastrand::u64(..));
    let mut file = dir.open_with(&temporary, OpenOptions::new().write(true).create_new(true))?;
    let mut fill = || {
        // A private file stays private, and nothing that an app wrote can be run.
        if let Some(old) = &old {
            copy_access(old, &file)?;
        }
        file.write_all(bytes)?;
        file.sync_all()?;
        dir.rename(&temporary, dir, name)
    };
    fill().inspect_err(|_| drop(dir.remove_file(&temporary)))
}

/// A path means the same on every system, and names nothing hidden, such as `.git/hooks` or `.env`.
fn inside(path: &str) -> Result<PathBuf> {
    let parts: Vec<_> = path.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
    let is_short = path.len() <= MAX_PATH_BYTES && parts.len() <= MAX_DEPTH;
    if !is_short || path.starts_with('/') || !parts.iter().copied().all(is_name) {
        let message = "That is not a path inside the folder. Write one like \"2027/march.csv\", \
                       with no \\ or :, and no name that starts with a dot.";
        return Err(Error::new(Code::Denied, message));
    }
    Ok(["."].into_iter().chain(parts).collect())
}

fn is_name(name: &str) -> bool {
    !name.starts_with('.') && !name.contains(|c: char| c.is_control() || matches!(c, '\\' | ':'))
}

fn fits(bytes: &[u8]) -> io::Result<()> {
    let too_large = || io::Error::new(ErrorKind::InvalidInput, format!("it is over {} MB", MAX_BODY_BYTES >> 20));
    (bytes.len() <= MAX_BODY_BYTES).then_some(()).ok_or_else(too_large)
}

fn not_a_file() -> io::Error {
    io::Error::new(ErrorKind::InvalidInput, "it is not an ordinary file")
}

#[cfg(all(test, unix))]
mod tests;
