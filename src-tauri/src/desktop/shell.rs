//! The desktop, as the host asks for it.

use std::{
    path::{Path, PathBuf},
    process::Command,
};

use tauri::{AppHandle, Emitter, Manager};
use whittle_api::Destination;
use whittle_apps::{App, ownership::Backup};
use whittle_gate::ApprovalId;
use whittle_host::{Desktop, Dialog, Notice, Question, Updater};
use whittle_store::{Change, Code, Error, Result, Root};

use crate::{
    app::failed,
    dialogs, login, menu, notifications,
    platform::{print, services},
    shortcut, tray, window,
};

pub struct Shell(pub AppHandle);

impl Shell {
    fn window(&self) -> Result<tauri::WebviewWindow> {
        window::asking(&self.0)
            .ok_or_else(|| Error::new(Code::Unavailable, "The window is closed. Open the page in it first."))
    }
}

impl Desktop for Shell {
    fn raise(&self) -> Result<()> {
        window::raise(&self.0)
    }

    fn lead_to(&self, destination: Destination) -> Result<()> {
        window::lead_to(&self.0, destination)
    }

    fn open_alone(&self, app: &App, address: &str) -> Result<()> {
        window::open_alone(&self.0, &app.id, address)
    }

    fn show_menu(&self, x: f64, y: f64) -> Result<()> {
        menu::drop_down(&self.window()?, x, y)
    }

    fn choose(&self, dialog: Dialog<'_>) -> Option<PathBuf> {
        dialogs::choose(&self.0, dialog)
    }

    fn confirm_restore(&self, backup: &Backup) -> bool {
        dialogs::confirm_restore(&self.0, backup)
    }

    fn relaunch_restoring(&self, backup: &Backup) -> Result<()> {
        let mut next = Command::new(tauri::process::current_binary(&self.0.env()).map_err(failed)?);
        next.arg("--root").arg(self.0.state::<Root>().path()).args(["--restore-root", &backup.path]);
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
        print::SAVES_PDF
    }

    fn save_pdf(&self, html: String, file: &Path) -> Result<()> {
        print::save_pdf(&self.window()?, html, file)
    }

    fn changed(&self, change: &Change) {
        if let Err(error) = self.0.emit("change", change) {
            tracing::warn!(%error, "could not tell the windows of a change");
        }
        if *change == Change::Apps {
            window::follow_apps(&self.0);
        }
    }

    fn focused(&self) -> bool {
        self.0.get_webview_window(window::MAIN).is_some_and(|window| window.is_focused().unwrap_or(false))
    }

    fn notify(&self, notice: &Notice) {
        notifications::notify(&self.0, notice);
    }

    fn ask(&self, question: &Question) {
        notifications::ask(&self.0, question);
    }

    fn ask_more(&self, notice: &Notice) {
        notifications::ask_more(&self.0, notice);
    }

    fn withdraw(&self, question: Option<ApprovalId>) {
        notifications::withdraw(&self.0, question);
    }

    fn take_destination(&self) -> Option<Destination> {
        window::take_destination()
    }

    fn has_tray(&self) -> bool {
        !tray::failed() && services::has_tray()
    }

    fn has_notifications(&self) -> bool {
        services::has_notifications()
    }

    fn set_shortcut(&self, keys: Option<&str>) -> Result<()> {
        shortcut::set(&self.0, keys)
    }

    fn starts_at_login(&self) -> Result<bool> {
        login::is_on(&self.0)
    }

    fn set_start_at_login(&self, on: bool) -> Result<()> {
        login::set(&self.0, on)
    }

    fn updater(&self) -> &dyn Updater {
        self
    }
}
