//! What the host needs of the desktop, which the shell supplies.

mod glance;
mod preferences;

use std::path::{Path, PathBuf};

use whittle_api::Destination;
use whittle_apps::{App, ownership::Backup};
use whittle_gate::ApprovalId;
use whittle_store::{Change, Result};

pub use glance::{Glance, Question};
pub use preferences::Preferences;

use crate::Updater;

/// Called from any thread but the UI's.
pub trait Desktop: Send + Sync {
    /// Opens the window, or brings it to the front.
    fn raise(&self) -> Result<()>;
    /// Raises the window at that place.
    fn lead_to(&self, destination: Destination) -> Result<()>;
    /// Opens the app in a window of its own, or brings that to the front.
    fn open_alone(&self, app: &App, address: &str) -> Result<()>;
    /// Drops the menu from this point of the window that asked, where the system has no menu bar.
    fn show_menu(&self, x: f64, y: f64) -> Result<()>;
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
    /// Puts the question in a notification, which can answer it.
    fn ask(&self, question: &Question);
    /// One notification, which stands for the questions that get none of their own.
    fn ask_more(&self, notice: &Notice);
    /// Takes back a question's notification, or else the one that stands for more.
    fn withdraw(&self, question: Option<ApprovalId>);
    /// Where the person was last led, unless that has been taken already.
    fn take_destination(&self) -> Option<Destination>;
    /// Whether anything shows tray icons.
    fn has_tray(&self) -> bool;
    fn has_notifications(&self) -> bool;
    /// Takes these keys in every program, in place of those before, which stay if that fails.
    fn set_shortcut(&self, keys: Option<&str>) -> Result<()>;
    fn starts_at_login(&self) -> Result<bool>;
    fn set_start_at_login(&self, on: bool) -> Result<()>;
    fn updater(&self) -> &dyn Updater;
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
    /// Another program's list of MCP servers.
    McpConfig,
    /// An OPML file.
    Feeds,
    Save {
        title: &'a str,
        name: &'a str,
    },
}

/// News for a person who is looking elsewhere. Both texts are plain, never markup.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Notice {
    pub title: String,
    pub body: String,
    pub destination: Destination,
}
