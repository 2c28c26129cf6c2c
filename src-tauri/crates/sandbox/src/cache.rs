//! Work that is done once: kept in memory, or in files that several processes share.

use std::fs;
use std::io;
use std::path::Path;

use parking_lot::Mutex;

/// A value made on first use. A failure is not remembered, so a full disk does not need a restart.
pub struct Lazy<T>(Mutex<Option<T>>);

impl<T> Default for Lazy<T> {
    fn default() -> Self {
        Self(Mutex::new(None))
    }
}

impl<T: Clone> Lazy<T> {
    pub fn get<E>(&self, make: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        let mut slot = self.0.lock();
        match &*slot {
            Some(value) => Ok(value.clone()),
            None => Ok(slot.insert(make()?).clone()),
        }
    }

    /// Without waiting for it, or making it.
    pub fn ready(&self) -> Option<T> {
        self.0.try_lock()?.clone()
    }
}

/// Replaces `path` in one step, so that a reader sees the old file or the new one, whole.
pub fn replace(path: &Path, write: impl FnOnce(&mut fs::File) -> io::Result<()>) -> io::Result<()> {
    let folder = path.parent().ok_or(io::ErrorKind::InvalidInput)?;
    fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    write(file.as_file_mut())?;
    Ok(file.into_temp_path().persist(path)?)
}
