//! Who may use a file, links, names and durability. Windows has no modes: there a file has its folder's access, and
//! the person's profile is theirs alone.

use std::{
    fs::{self, File, Metadata, Permissions},
    io,
    path::{Path, PathBuf},
    thread,
};

#[cfg(unix)]
pub use std::os::unix::fs::symlink as link;

/// Windows allows it only in Developer Mode, and has to be told whether it leads to a folder.
#[cfg(windows)]
pub fn link(target: impl AsRef<Path>, at: impl AsRef<Path>) -> io::Result<()> {
    use std::os::windows::fs::{symlink_dir, symlink_file};
    if at.as_ref().with_file_name("").join(&target).is_dir() {
        symlink_dir(target, at)
    } else {
        symlink_file(target, at)
    }
}

/// The whole path, with every link followed. Use it for `canonicalize`, whose `\\?\C:\` is no use to a person or to git.
pub fn real_path(path: impl AsRef<Path>) -> io::Result<PathBuf> {
    let whole = fs::canonicalize(path)?;
    cfg_select! {
        unix => Ok(whole),
        windows => plainly(&whole),
    }
}

/// `dunce` leaves the mark on a long path, which would then seem to lie outside its own folder. So it gets only the drive.
#[cfg(windows)]
fn plainly(whole: &Path) -> io::Result<PathBuf> {
    let drive: PathBuf = whole.components().take(2).collect();
    let plain: PathBuf = dunce::simplified(&drive).components().chain(whole.components().skip(2)).collect();
    // Without the mark, a name that ends in a dot or a space would be another file's.
    if std::path::absolute(&plain)? == plain { Ok(plain) } else { Err(io::ErrorKind::InvalidFilename.into()) }
}

/// With its parents. Those that it makes are for this OS user alone.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    let mut folder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
    folder.recursive(true).create(path)
}

/// Its owner may do anything with it, running it included, and nobody else may.
pub fn make_private(path: &Path) -> io::Result<()> {
    permissions(0o700).map_or(Ok(()), |all| fs::set_permissions(path, all))
}

pub fn make_executable(file: &File) -> io::Result<()> {
    permissions(0o755).map_or(Ok(()), |all| file.set_permissions(all))
}

pub fn is_executable(about: &Metadata) -> bool {
    mode(about).is_some_and(|mode| mode & 0o100 != 0)
}

/// On Windows a folder's read-only mark means something else.
pub fn is_read_only_folder(about: &Metadata) -> bool {
    mode(about).is_some_and(|mode| mode & 0o222 == 0)
}

/// Makes temporary files that are as open as any new file, and not only their owner's.
pub fn ordinary_temporary() -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    if let Some(usual) = permissions(0o666) {
        builder.permissions(usual);
    }
    builder
}

/// Makes the folder's list of names durable. Windows cannot, and journals them itself.
pub fn sync_folder(folder: &Path) -> io::Result<()> {
    if cfg!(windows) { Ok(()) } else { File::open(folder)?.sync_all() }
}

/// Freeing a large file's blocks is slow, and waits for its last handle, so another thread closes that. On Windows the
/// handle could keep the folder's name taken.
pub fn remove_folder_with(folder: &Path, large_file: &str) -> io::Result<()> {
    let handle = cfg!(unix).then(|| File::open(folder.join(large_file)));
    fs::remove_dir_all(folder)?;
    thread::spawn(move || drop(handle));
    Ok(())
}

/// Replaces what no name may hold here. On Windows a colon would leave the folder.
pub fn allowed_name(name: &str) -> String {
    name.replace(|c: char| c.is_control() || (cfg!(windows) && r#"<>:"|?*\"#.contains(c)), "_")
}

#[cfg(unix)]
pub(crate) fn mode(about: &Metadata) -> Option<u32> {
    Some(std::os::unix::fs::MetadataExt::mode(about))
}

#[cfg(unix)]
fn permissions(mode: u32) -> Option<Permissions> {
    Some(std::os::unix::fs::PermissionsExt::from_mode(mode))
}

#[cfg(windows)]
pub(crate) fn mode(_: &Metadata) -> Option<u32> {
    None
}

#[cfg(windows)]
fn permissions(_: u32) -> Option<Permissions> {
    None
}
