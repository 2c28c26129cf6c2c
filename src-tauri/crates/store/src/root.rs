//! The data root: where each thing lives in it, and the lock that makes one host its owner.

mod replace;

use std::{
    fs::{File, TryLockError},
    path::{Path, PathBuf},
};

use crate::{AppId, Code, Error, Result};

#[derive(Clone, Debug)]
pub struct Root(PathBuf);

impl Root {
    /// The chosen folder, or else the platform's place for application data.
    pub fn locate(chosen: Option<PathBuf>) -> Result<Self> {
        let path = chosen.or_else(|| Some(dirs::data_dir()?.join("whittle"))).ok_or_else(|| {
            Error::new(Code::Config, "There is no home folder to keep data in. Pass --root or set WHITTLE_ROOT.")
        })?;
        // Keys are filed under the root's text, so `data/` must be spelled as `data` is.
        Ok(Self(std::path::absolute(&path).map_err(Error::file("use", &path))?.components().collect()))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn database(&self) -> PathBuf {
        self.0.join("whittle.db")
    }

    pub fn config(&self) -> PathBuf {
        self.0.join("config.toml")
    }

    pub fn local_routing(&self) -> PathBuf {
        self.0.join("routing.local.toml")
    }

    /// Holds only what can be made again.
    pub fn cache(&self) -> PathBuf {
        self.0.join("cache")
    }

    pub fn app(&self, app: &AppId) -> PathBuf {
        self.0.join("apps").join(app.as_str())
    }

    /// Makes the root if it is missing, for this OS user alone.
    pub fn create(&self) -> Result<()> {
        whittle_platform::files::create_private_folder(&self.0).map_err(Error::file("create", &self.0))
    }

    /// The system releases the lock when its holder ends, however it ends.
    pub fn lock(&self) -> Result<File> {
        self.create()?;
        let path = self.0.join("host.lock");
        let file = File::create(&path).map_err(|cause| {
            Error::file("write to", &self.0)(format!("{cause}. Make it writable, or pass another --root"))
        })?;
        match file.try_lock() {
            Ok(()) => self.finish_replacing().map(|()| file),
            Err(TryLockError::WouldBlock) => Err(Error::new(
                Code::Busy,
                format!("Whittle is already running on {}. Use it, or end it with `whittle stop`.", self.0.display()),
            )),
            Err(TryLockError::Error(cause)) => Err(Error::file("lock", &path)(cause)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trailing_slash_does_not_change_how_a_root_is_spelled() {
        let spelled = |path: &str| Root::locate(Some(path.into())).unwrap().path().display().to_string();
        assert_eq!([spelled("data/"), spelled("./data/.")], [spelled("data"), spelled("data")]);
    }

    #[test]
    fn a_root_has_one_owner_at_a_time() {
        let folder = tempfile::tempdir().unwrap();
        let root = Root::locate(Some(folder.path().join("new"))).unwrap();
        let first = root.lock().unwrap();
        assert_eq!(root.lock().unwrap_err().code, Code::Busy);
        drop(first);
        root.lock().unwrap();
    }
}
