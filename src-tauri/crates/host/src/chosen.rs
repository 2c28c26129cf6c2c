//! The files that the person has chosen or dropped. The window gets a handle for each, and never the path.

use std::path::PathBuf;

use parking_lot::Mutex;
use whittle_api::commands::ChosenFile;
use whittle_store::{Code, Error, Result};

#[derive(Default)]
pub struct Chosen(Mutex<Vec<PathBuf>>);

impl Chosen {
    /// Only for a path that came from the desktop itself.
    pub fn admit(&self, path: PathBuf) -> ChosenFile {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let bytes = path.metadata().map_or(0, |about| about.len());
        let mut paths = self.0.lock();
        paths.push(path);
        ChosenFile { handle: paths.len() as u32, name, bytes }
    }

    pub(crate) fn path(&self, handle: u32) -> Result<PathBuf> {
        let path = self.0.lock().get((handle as usize).wrapping_sub(1)).cloned();
        path.ok_or_else(|| Error::new(Code::NotFound, "That file has not been chosen. Choose it, or drop it, again."))
    }
}
