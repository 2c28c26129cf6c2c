//! macOS and Windows, where Tauri does nearly all of it. `linux` says what each item is for.

pub mod menu;
pub mod print;
pub mod services;
pub mod shortcut;

use tauri::{AppHandle, RunEvent, Window};

pub const UI_ORIGIN: (&str, Option<&str>) =
    if cfg!(windows) { ("http", Some("tauri.localhost")) } else { ("tauri", Some("localhost")) };

pub fn choose_drawing() {}

pub fn prepare() {}

pub fn settle(app: &AppHandle) {
    if cfg!(target_os = "macos")
        && let Err(error) = menu::build(app, true).and_then(|menu| app.set_menu(menu))
    {
        tracing::warn!(%error, "there is no menu bar");
    }
}

/// macOS starts no second process for a click on the icon, and tells the first.
pub fn asks_for_window(event: &RunEvent) -> bool {
    match event {
        #[cfg(target_os = "macos")]
        RunEvent::Reopen { has_visible_windows, .. } => !has_visible_windows,
        _ => false,
    }
}

/// Whatever their type says, only Windows counts them in device pixels.
pub fn drop_scale(window: &Window) -> f64 {
    if cfg!(windows) { window.scale_factor().unwrap_or(1.0) } else { 1.0 }
}

pub fn notification_body(text: &str) -> String {
    text.into()
}

/// The entry is a command line on Windows, and XML on macOS.
pub fn login_word(path: &str) -> String {
    if cfg!(windows) { format!("\"{path}\"") } else { path.replace('&', "&amp;").replace('<', "&lt;") }
}
