//! The native menus: in the menu bar on macOS, and elsewhere dropped from a button in the window.
//!
//! The keys belong to the page. An item that has some presses them there, so each action is written once.

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tauri::{AppHandle, Emitter, Manager, WebviewWindow};
use whittle_api::Destination;
use whittle_store::Result;

use crate::{app::failed, clicks::Click, platform, window};

/// The window that the menu last dropped from, which has lost the focus to it.
static DROPPED_FROM: Mutex<Option<String>> = Mutex::new(None);

#[derive(Serialize, Deserialize)]
pub enum InWindow {
    Press(char),
    System(platform::menu::Action),
    Minimize,
    Maximize,
    FullScreen,
    Close,
}

/// Its title, what it does, and its key: with Ctrl or Cmd, and with Shift if it is a capital.
pub type Item = (&'static str, Click, Option<char>);

/// Each system adds its own items for the clipboard.
pub fn menus(for_main: bool) -> [(&'static str, Vec<Item>); 4] {
    let here = |title, action| (title, Click::InWindow(action), None);
    let press = |title, key| (title, Click::InWindow(InWindow::Press(key)), Some(key));
    let settings = Click::LeadTo(Destination::Address { address: "#/settings".into() });
    let mut view = vec![press("Commands", 'k'), press("Back", '['), press("Forward", ']')];
    view.extend(for_main.then(|| press("Show or Hide the Sidebar", 'b')));
    view.extend(for_main.then(|| press("Ask", 'l')));
    view.push(here("Full Screen", InWindow::FullScreen));
    let windows = vec![
        here("Minimise", InWindow::Minimize),
        here("Maximise or Restore", InWindow::Maximize),
        ("Main Window", Click::Raise, None),
        here("Close Window", InWindow::Close),
    ];
    [
        ("Whittle", vec![("Settings", settings, Some(',')), ("Quit Whittle", Click::Quit, Some('q'))]),
        ("Edit", vec![press("Undo", 'z'), press("Redo", 'Z')]),
        ("View", view),
        ("Window", windows),
    ]
}

pub fn drop_down(window: &WebviewWindow, x: f64, y: f64) -> Result<()> {
    *DROPPED_FROM.lock() = Some(window.label().into());
    platform::menu::drop_down(window, window.label() == window::MAIN, x, y).map_err(failed)
}

pub fn perform(app: &AppHandle, action: InWindow) -> Result<()> {
    let dropped_from = DROPPED_FROM.lock().clone().and_then(|label| app.get_webview_window(&label));
    let focused = || app.webview_windows().into_values().find(|window| window.is_focused().unwrap_or(false));
    let Some(window) = dropped_from.or_else(focused) else { return Ok(()) };
    let done = match action {
        InWindow::Press(key) => window.emit_to(window.label(), "press", key),
        InWindow::System(action) => platform::menu::perform(&window, action),
        InWindow::Minimize => window.minimize(),
        InWindow::Maximize if window.is_maximized().unwrap_or(false) => window.unmaximize(),
        InWindow::Maximize => window.maximize(),
        InWindow::FullScreen => window.is_fullscreen().and_then(|is| window.set_fullscreen(!is)),
        InWindow::Close => window.close(),
    };
    done.map_err(failed)
}
