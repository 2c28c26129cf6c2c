//! What the host needs of the desktop, which the shell supplies.

use std::path::{Path, PathBuf};

use whittle_api::Destination;
use whittle_apps::ownership::Backup;
use whittle_store::{Change, Result};

/// Called from any thread but the UI's.
pub trait Desktop: Send + Sync {
    /// Opens the window, or brings it to the front.
    fn raise(&self) -> Result<()>;
    /// Blocks until the person has chosen or cancelled.
    fn choose(&self, dialog: Dialog<'_>) -> Option<PathBuf>;
    /// Blocks until the person has answered.
    fn confirm_restore(&self, backup: &Backup) -> bool;
    /// Starts another Whittle, which stops this one, restores the root and opens its window.
    fn relaunch_restoring(&self, backup: &Backup) -> Result<()>;
    /// Opens it in the file manager.
    fn show_folder(&self, folder: &Path) -> Result<()>;
    fn open_link(&self, url: &str) -> Result<()>;
    /// Opens the print dialog. `html` is what the window shows, as one file.
    fn print(&self, html: String) -> Result<()>;
    /// Whether it can make a PDF without that dialog.
    fn saves_pdf(&self) -> bool;
    fn save_pdf(&self, html: String, file: &Path) -> Result<()>;
    /// Tells the window what went stale.
    fn changed(&self, change: &Change);
    /// Whether the person is looking at the window.
    fn focused(&self) -> bool;
    fn notify(&self, notice: &Notice);
    /// Where the notification that was last clicked leads, unless that has been taken already.
    fn take_destination(&self) -> Option<Destination>;
}

/// A native dialog that asks for a path.
#[derive(Clone, Copy, Debug)]
pub enum Dialog<'a> {
    Folder {
        title: &'a str,
    },
    /// An exported app, to import.
    Archive,
    Spreadsheet,
    Save {
        title: &'a str,
        name: &'a str,
    },
}

/// News for a person who is looking elsewhere. Both texts are plain.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Notice {
    pub title: String,
    pub body: String,
    pub destination: Destination,
}
