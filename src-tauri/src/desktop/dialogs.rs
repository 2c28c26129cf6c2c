//! The native dialogs. Each blocks until it is answered, so none may be called on the UI thread.

use std::path::PathBuf;

use tauri::{AppHandle, Manager};
use tauri_plugin_dialog::{DialogExt, MessageDialogButtons, MessageDialogKind};
use whittle_api::HostStatus;
use whittle_apps::ownership::{Backup, RestoredRoot};
use whittle_cli::{moment, restored_root};
use whittle_host::Dialog;
use whittle_store::{Code, Error};

use crate::window;

pub fn take_over(app: &AppHandle, other: &HostStatus) -> bool {
    let mut message = format!(
        "Whittle is running with no window on {}. Taking over stops it and opens the window on the same apps.",
        other.root
    );
    if other.working() {
        message += "\n\nA model is at work there. That will stop, and you can retry it from the window.";
    }
    let buttons = MessageDialogButtons::OkCancelCustom("Take over".into(), "Leave it running".into());
    app.dialog().message(message).title("Whittle is already running").buttons(buttons).blocking_show()
}

/// True if the person would rather quit.
pub fn still_running(app: &AppHandle) -> bool {
    let message = "Whittle keeps running with its window closed, for your schedules and for other programs that use \
                   your apps. This desktop has no tray to show it in.\n\n\
                   Start Whittle again to open the window. To end it, choose Quit in its menu or in Commands, or run \
                   `whittle stop`.";
    // The first button is Quit, so that dismissing the dialog ends nothing.
    let buttons = MessageDialogButtons::OkCancelCustom("Quit now".into(), "Keep running".into());
    app.dialog().message(message).title("Whittle is still running").buttons(buttons).blocking_show()
}

/// True if the person wants to restore a backup, which is offered where the root's storage is at fault.
pub fn cannot_open(app: &AppHandle, error: &Error) -> bool {
    let dialog = app.dialog().message(&error.message).title("Whittle cannot open").kind(MessageDialogKind::Error);
    if error.code != Code::Storage {
        dialog.blocking_show();
        return false;
    }
    dialog.buttons(MessageDialogButtons::OkCancelCustom("Restore a backup…".into(), "Close".into())).blocking_show()
}

pub fn confirm_restore(app: &AppHandle, backup: &Backup) -> bool {
    let message = format!(
        "Whittle will close, go back to the backup of {}, and open again. Apps in it: {}.\n\n\
         Everything that is here now is set aside, not deleted.",
        moment(backup.at),
        backup.apps.len()
    );
    let buttons = MessageDialogButtons::OkCancelCustom("Restore".into(), "Cancel".into());
    let dialog = app.dialog().message(message).title("Restore this backup?").kind(MessageDialogKind::Warning);
    dialog.buttons(buttons).blocking_show()
}

pub fn restored(app: &AppHandle, restored: &RestoredRoot) {
    app.dialog().message(restored_root(restored)).title("Backup restored").blocking_show();
}

pub fn choose(app: &AppHandle, dialog: Dialog<'_>) -> Option<PathBuf> {
    let home = app.path().home_dir().unwrap_or_default();
    let downloads = app.path().download_dir().unwrap_or_else(|_| home.clone());
    let mut chooser = app.dialog().file();
    if let Some(window) = window::asking(app) {
        chooser = chooser.set_parent(&window);
    }
    let chosen = match dialog {
        Dialog::Folder { title } => chooser.set_title(title).set_directory(home).blocking_pick_folder(),
        Dialog::Archive => {
            let chooser = chooser.set_title("Import an app").add_filter("Whittle app", &["whittle"]);
            chooser.set_directory(downloads).blocking_pick_file()
        }
        Dialog::Spreadsheet => {
            // A filter minds case on Linux, and banks like capitals.
            let kinds = ["csv", "tsv", "txt", "xlsx", "ods", "json", "CSV", "TSV", "TXT", "XLSX"];
            let chooser = chooser.set_title("Choose a spreadsheet").add_filter("Spreadsheets", &kinds);
            chooser.set_directory(downloads).blocking_pick_file()
        }
        Dialog::Feeds => chooser.set_title("Choose an OPML file").set_directory(downloads).blocking_pick_file(),
        Dialog::McpConfig => chooser.set_title("Choose an MCP config").set_directory(home).blocking_pick_file(),
        Dialog::Save { title, name } => {
            chooser.set_title(title).set_directory(downloads).set_file_name(name).blocking_save_file()
        }
    };
    chosen?.into_path().ok()
}
