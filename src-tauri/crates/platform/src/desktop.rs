//! What the core needs to know of the desktop.

use std::env;

/// On macOS, Ctrl+Alt+Space changes the keyboard.
pub const USUAL_SHORTCUT: &str = if cfg!(target_os = "macos") { "Shift+Super+Space" } else { "Ctrl+Alt+Space" };

pub fn has_display() -> bool {
    let named = |variable| env::var_os(variable).is_some_and(|name| !name.is_empty());
    cfg!(any(windows, target_os = "macos")) || named("DISPLAY") || named("WAYLAND_DISPLAY")
}
