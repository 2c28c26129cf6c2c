//! The ways of reading, writing and removing a file that every feature needs.

use std::{
    fs::{self, File},
    io::{self, ErrorKind, Read, Write},
    path::Path,
};

pub use whittle_platform::files::real_path;

/// No more than its first `most` bytes. Ask for one more than a limit, to learn whether the file is over it.
pub fn read_start(path: &Path, most: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(most).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// A crash leaves the old file or the new. It writes through a symbolic link, as dotfile managers expect.
pub fn replace(path: &Path, contents: impl AsRef<[u8]>) -> io::Result<()> {
    let path = real_path(path).unwrap_or_else(|_| path.to_owned());
    let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    file.write_all(contents.as_ref())?;
    if let Ok(old) = fs::metadata(&path) {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.as_file().sync_all()?;
    file.persist(&path)?;
    Ok(())
}

/// It is no error if the file is not there.
pub fn remove_file(path: &Path) -> io::Result<()> {
    fs::remove_file(path).or_else(unless_missing)
}

/// With all that it holds. It is no error if the folder is not there.
pub fn remove_folder(path: &Path) -> io::Result<()> {
    fs::remove_dir_all(path).or_else(unless_missing)
}

fn unless_missing(cause: io::Error) -> io::Result<()> {
    if cause.kind() == ErrorKind::NotFound { Ok(()) } else { Err(cause) }
}
