//! GTK, X11 and the freedesktop formats.

mod drawing;
pub mod menu;
pub mod print;
pub mod services;
pub mod shortcut;
#[cfg(deferred_toolkit)]
pub mod toolkit;

pub use drawing::choose_drawing;
use tauri::{AppHandle, RunEvent, Window};

/// The scheme and host that the UI is served from.
pub const UI_ORIGIN: (&str, Option<&str>) = ("tauri", Some("localhost"));

/// On the UI thread, before any window.
pub fn prepare() {
    use gtk::prelude::GtkSettingsExt;
    // WebKitGTK redraws the window for each blink of the caret, and is as busy with blinking off. So it never comes.
    if let Some(settings) = gtk::Settings::default() {
        settings.set_gtk_cursor_blink(true);
        settings.set_gtk_cursor_blink_time(2_000_000_000);
    }
}

/// After the first paint.
pub fn settle(_: &AppHandle) {}

/// Never, as opening Whittle again starts a second process, which asks the host.
pub fn asks_for_window(_: &RunEvent) -> bool {
    false
}

/// What to divide a drop's position by, to get the page's pixels.
pub fn drop_scale(_: &Window) -> f64 {
    1.0
}

/// A notification's body is markup.
pub fn notification_body(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// A path, to be pasted into a login entry. That is unescaped twice: as a value, and then as a command line.
pub fn login_word(path: &str) -> String {
    let argument =
        ["\\", "\"", "`", "$"].iter().fold(path.to_owned(), |text, mark| text.replace(mark, &format!("\\{mark}")));
    format!("\"{}\"", argument.replace('\\', r"\\").replace('\n', r"\n").replace('%', "%%"))
}
