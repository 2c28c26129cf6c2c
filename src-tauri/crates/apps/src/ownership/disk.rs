//! Copying and comparing folders, durably and without following links.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{self, ErrorKind},
    path::{Path, PathBuf},
};

use sha2::{Digest, Sha256};
use walkdir::{DirEntry, WalkDir};
use whittle_platform::files;
use whittle_store::{Code, Error, Result, files::real_path, side_by_side};

/// A drive makes several files durable in about the time of one.
const AT_ONCE: usize = 8;

/// Each file's SHA-256, or a link's target, by its path within a folder.
pub(super) type Listing = BTreeMap<String, String>;

/// For `map_err`: like [`Error::file`], with the next move for the causes that have one.
pub(crate) fn failed<E: Into<io::Error>>(verb: &str, path: &Path) -> impl FnOnce(E) -> Error {
    move |cause| {
        let cause = cause.into();
        let advice = match cause.kind() {
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded => "the disk is full. Free some space, then try again",
            ErrorKind::ReadOnlyFilesystem => "it is read-only. Make it writable, or choose another folder",
            ErrorKind::PermissionDenied => "permission was denied. Allow it, or choose another folder",
            ErrorKind::NotFound => "it is not there. Check the path, and that its drive is connected",
            _ => return Error::file(verb, path)(cause),
        };
        Error::file(verb, path)(advice)
    }
}

/// Fails unless a file can be made in the folder. One marked read-only counts as such even for the superuser.
pub(super) fn require_writable(folder: &Path) -> Result<()> {
    let probe = || match files::is_read_only_folder(&fs::metadata(folder)?) {
        true => Err(io::Error::from(ErrorKind::ReadOnlyFilesystem)),
        false => tempfile::tempfile_in(folder).map(drop),
    };
    probe().map_err(failed("write to", folder))
}

/// The path with no links or `..` in it. Its last part need not exist.
pub(super) fn resolve(path: &Path) -> Result<PathBuf> {
    let absolute = std::path::absolute(path).map_err(failed("use", path))?;
    let resolved = match (real_path(&absolute), absolute.parent(), absolute.file_name()) {
        (Err(_), Some(parent), Some(name)) => real_path(parent).map_err(failed("use", parent))?.join(name),
        (resolved, ..) => resolved.map_err(failed("use", path))?,
    };
    match resolved.to_str() {
        Some(_) => Ok(resolved),
        None => Err(Error::new(Code::Invalid, format!("The name of {} is not Unicode. Rename it.", path.display()))),
    }
}

pub(super) fn is_free(path: &Path) -> bool {
    fs::symlink_metadata(path).is_err() || fs::read_dir(path).is_ok_and(|mut entries| entries.next().is_none())
}

/// What is in a folder, parents first, each with its path within it. `wanted` sees that path.
pub(super) fn walk(folder: &Path, wanted: impl Fn(&str) -> bool) -> Result<Vec<(String, DirEntry)>> {
    let within = |entry: &DirEntry| {
        let parts = entry.path().strip_prefix(folder).unwrap_or(entry.path()).iter();
        parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
    };
    let entries = WalkDir::new(folder).min_depth(1).into_iter().filter_entry(|entry| wanted(&within(entry)));
    entries.map(|entry| entry.map(|entry| (within(&entry), entry)).map_err(failed("read", folder))).collect()
}

/// `to` is made if its parent exists.
pub(super) fn copy_folder(from: &Path, to: &Path, wanted: impl Fn(&str) -> bool) -> Result<()> {
    if !to.is_dir() {
        fs::create_dir(to).map_err(failed("create", to))?;
    }
    let (folders, others): (Vec<_>, Vec<_>) =
        walk(from, wanted)?.into_iter().map(|(_, entry)| entry).partition(|entry| entry.file_type().is_dir());
    let target = |entry: &DirEntry| to.join(entry.path().strip_prefix(from).unwrap_or(entry.path()));
    folders.iter().try_for_each(|entry| copy_entry(entry, &target(entry)))?;
    side_by_side(AT_ONCE, &others, |entry| copy_entry(entry, &target(entry)))?;
    sync_folders(&Vec::from_iter(folders.iter().map(target).chain([to.into()])))
}

pub(super) fn sync_folders(folders: &[PathBuf]) -> Result<()> {
    let sync = |folder: &PathBuf| {
        sync_folder(folder);
        Ok(())
    };
    side_by_side(AT_ONCE, folders, sync).map(drop)
}

/// A folder is made empty, a link stays a link, and a socket or device is passed over.
fn copy_entry(entry: &DirEntry, to: &Path) -> Result<()> {
    match entry.file_type() {
        kind if kind.is_dir() => fs::create_dir(to).map_err(failed("create", to)),
        kind if kind.is_symlink() => {
            fs::read_link(entry.path()).and_then(|target| files::link(target, to)).map_err(failed("create", to))
        }
        kind if kind.is_file() => copy_file(entry.path(), to),
        _ => Ok(()),
    }
}

/// Never onto a file that exists.
pub(super) fn copy_file(from: &Path, to: &Path) -> Result<()> {
    let mut original = File::open(from).map_err(failed("read", from))?;
    let copied = File::create_new(to).and_then(|mut copy| {
        io::copy(&mut original, &mut copy)?;
        // Some drives keep no permissions.
        copy.set_permissions(original.metadata()?.permissions()).ok();
        copy.sync_all()
    });
    copied.map_err(failed("write", to))
}

pub(super) fn listing(folder: &Path, wanted: impl Fn(&str) -> bool) -> Result<Listing> {
    let mut listing = Listing::new();
    for (path, entry) in walk(folder, wanted)? {
        if entry.file_type().is_symlink() {
            let target = fs::read_link(entry.path()).map_err(failed("read", entry.path()))?;
            listing.insert(path, format!("link to {}", target.display()));
        } else if entry.file_type().is_file() {
            listing.insert(path, checksum(entry.path())?);
        }
    }
    Ok(listing)
}

pub(super) fn checksum(file: &Path) -> Result<String> {
    let mut hash = Sha256::new();
    File::open(file).and_then(|mut file| io::copy(&mut file, &mut hash)).map_err(failed("read", file))?;
    Ok(format!("{:x}", hash.finalize()))
}

pub(super) fn size(folder: &Path) -> u64 {
    let files = WalkDir::new(folder).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    files.filter_map(|entry| entry.metadata().ok()).map(|metadata| metadata.len()).sum()
}

pub(super) fn write(file: &Path, bytes: &[u8]) -> Result<()> {
    let written = File::create(file).and_then(|mut file| io::Write::write_all(&mut file, bytes).and(file.sync_all()));
    written.map_err(failed("write", file))
}

pub(super) fn rename(from: &Path, to: &Path) -> Result<()> {
    fs::rename(from, to).map_err(failed("move", from))?;
    [from, to].into_iter().filter_map(Path::parent).for_each(sync_folder);
    Ok(())
}

/// It is no error if the folder is not there.
pub(super) fn remove_folder(folder: &Path) -> Result<()> {
    whittle_store::files::remove_folder(folder).map_err(failed("remove", folder))
}

/// Makes the names in a folder durable, where the system can.
pub(super) fn sync_folder(folder: &Path) {
    files::sync_folder(folder).ok();
}

/// A time as a folder's name, in UTC.
pub(super) fn stamp(milliseconds: i64) -> String {
    jiff::Timestamp::from_millisecond(milliseconds).unwrap_or_default().strftime("%Y%m%dT%H%M%SZ").to_string()
}

/// The path itself, or else the first of `PATH-2`, `PATH-3`… that does not exist.
pub(super) fn unused(path: &Path) -> PathBuf {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let numbered = (2..).map(|number| path.with_file_name(format!("{name}-{number}")));
    [path.to_owned()].into_iter().chain(numbered).find(|path| !path.exists()).unwrap_or_default()
}
