//! Unpacks the embedded checker, and the library declarations that must sit beside it.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::cache::{self, Lazy};

static PROGRAM: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/tsc.zst"));
/// Names and texts in turn, each ended by a NUL.
static LIBRARIES: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/libraries.zst"));

pub struct Installation {
    folder: PathBuf,
    ready: Lazy<()>,
}

impl Installation {
    pub fn new(cache: &Path) -> Self {
        // The checker runs in another folder, where a relative path would name something else.
        let cache = std::path::absolute(cache).unwrap_or_else(|_| cache.into());
        Self { folder: cache.join(concat!("tsc-", env!("TSC_KEY"))), ready: Lazy::default() }
    }

    pub fn program(&self) -> PathBuf {
        self.folder.join(env!("TSC_NAME"))
    }

    /// Hashing the program would take longer than a check, so other damage to it shows only when it fails to run.
    pub fn ensure(&self) -> io::Result<()> {
        self.ready.get(|| {
            let whole = fs::metadata(self.program()).is_ok_and(|file| file.len().to_string() == env!("TSC_SIZE"));
            if whole { self.mend_libraries() } else { self.unpack() }
        })
    }

    pub fn unpack(&self) -> io::Result<()> {
        self.mend_libraries()?;
        cache::replace(&self.program(), |file| {
            whittle_platform::files::make_executable(file)?;
            zstd::stream::copy_decode(PROGRAM, file)
        })
    }

    fn mend_libraries(&self) -> io::Result<()> {
        let bundle = String::from_utf8(zstd::decode_all(LIBRARIES)?).map_err(io::Error::other)?;
        let mut pieces = bundle.split('\0');
        while let (Some(name), Some(text)) = (pieces.next(), pieces.next()) {
            let path = self.folder.join(name);
            if !fs::read(&path).is_ok_and(|found| found == text.as_bytes()) {
                cache::replace(&path, |file| file.write_all(text.as_bytes()))?;
            }
        }
        Ok(())
    }
}
