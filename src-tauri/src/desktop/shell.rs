//! The desktop, as the host asks for it.

use std::{
    path::{Path, PathBuf},
    process::Command,
    sync::Arc,
};

use parking_lot::Mutex;
use tauri::{AppHandle, Emitter, Manager};
use tauri_plugin_notification::NotificationExt;
use whittle_api::Destination;
use whittle_apps::ownership::Backup;
use whittle_host::{Desktop, Dialog, Notice};
use whittle_store::{Change, Code, Error, Result, Root};

use crate::{app::failed, dialogs, print, window};

const DESTINATION: &str = "destination";

pub struct Shell {
    app: AppHandle,
    /// Kept until the window asks, since a window that the click has only just opened hears no event.
    destination: Arc<Mutex<Option<Destination>>>,
}

impl Shell {
    pub fn new(app: &AppHandle) -> Result<Self> {
        let shell = Self { app: app.clone(), destination: Arc::default() };
        let (handle, destination) = (app.clone(), shell.destination.clone());
        let on_click = app.notification().on_action(move |click| {
            let named = click.notification().and_then(|notification| notification.extra().get(DESTINATION));
            *destination.lock() = named.and_then(|named| serde_json::from_value(named.clone()).ok());
            window::raise_soon(&handle);
            let _ = handle.emit(DESTINATION, ());
        });
        on_click.map(|_| shell).map_err(failed)
    }

    fn window(&self) -> Result<tauri::WebviewWindow> {
        window::get(&self.app)
            .ok_or_else(|| Error::new(Code::Unavailable, "The window is closed. Open the page in it first."))
    }
}

impl Desktop for Shell {
    fn raise(&self) -> Result<()> {
        window::raise(&self.app)
    }

    fn choose(&self, dialog: Dialog<'_>) -> Option<PathBuf> {
        dialogs::choose(&self.app, dialog)
    }

    fn confirm_restore(&self, backup: &Backup) -> bool {
        dialogs::confirm_restore(&self.app, backup)
    }

    fn relaunch_restoring(&self, backup: &Backup) -> Result<()> {
        let mut next = Command::new(tauri::process::current_binary(&self.app.env()).map_err(failed)?);
        next.arg("--root").arg(self.app.state::<Root>().path()).args(["--restore-root", &backup.path]);
        next.spawn().map(drop).map_err(failed)
    }

    fn show_folder(&self, folder: &Path) -> Result<()> {
        open::that_detached(folder).map_err(|cause| {
            let message = format!("Could not open a file manager: {cause}. The folder is {}.", folder.display());
            Error::new(Code::Unavailable, message)
        })
    }

    fn open_link(&self, url: &str) -> Result<()> {
        open::that_detached(url).map_err(|cause| {
            Error::new(Code::Unavailable, format!("Could not open {url}: {cause}. Copy it into your browser."))
        })
    }

    fn print(&self, html: String) -> Result<()> {
        print::print(&self.window()?, html)
    }

    fn saves_pdf(&self) -> bool {
        cfg!(target_os = "linux")
    }

    fn save_pdf(&self, html: String, file: &Path) -> Result<()> {
        print::save_pdf(&self.window()?, html, file)
    }

    fn changed(&self, change: &Change) {
        if let Err(error) = self.app.emit("change", change) {
            tracing::warn!(%error, "could not tell the window of a change");
        }
    }

    fn focused(&self) -> bool {
        window::get(&self.app).is_some_and(|window| window.is_focused().unwrap_or(false))
    }

    fn notify(&self, Notice { title, body, destination }: &Notice) {
        let notification = self.app.notification().builder().title(title).body(as_body(body));
        if let Err(error) = notification.extra(DESTINATION, destination).show() {
            tracing::warn!(%error, "could not show a notification");
        }
    }

    fn take_destination(&self) -> Option<Destination> {
        self.destination.lock().take()
    }
}

/// A freedesktop notification's body is markup.
fn as_body(text: &str) -> String {
    if cfg!(any(windows, target_os = "macos")) {
        return text.into();
    }
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
