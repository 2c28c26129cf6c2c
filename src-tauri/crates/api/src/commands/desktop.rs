//! Living on the desktop: windows, the shortcut and starting at login.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_store::AppId;

use crate::table::commands;

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct DesktopSettings {
    pub starts_at_login: bool,
    /// Such as `Ctrl+Alt+Space`.
    pub shortcut: Option<String>,
    /// Why those keys do nothing.
    pub shortcut_problem: Option<String>,
    pub has_tray: bool,
    pub has_notifications: bool,
    /// The path of the log.
    pub log: String,
}

commands! {
    DesktopCommands:

    desktop: GetDesktop {} -> DesktopSettings;
    login_set: LoginSet { on: bool } -> ();
    /// With no keys, there is no shortcut.
    shortcut_set: ShortcutSet { keys: Option<String> } -> ();
    /// Puts it first among the tray's recent apps.
    app_used: AppUsed { app: AppId } -> ();
    /// Opens the app in a window of its own. `address` is the window's, such as `#/apps/plants/`.
    app_window: AppWindow { app: AppId, address: Option<String> } -> ();
    /// For a place that an app's own window does not show.
    main_window: MainWindow { address: String } -> ();
    /// Does what the shortcut does.
    palette: OpenPalette {} -> ();
    menu: ShowMenu { x: f64, y: f64 } -> ();
}
