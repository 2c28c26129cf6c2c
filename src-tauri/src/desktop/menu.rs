//! The native menus: in the menu bar on macOS, and elsewhere dropped from a button in the window.
//!
//! The keys belong to the page. An item that has some presses them there, so each action is written once.

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tauri::{AppHandle, Emitter, Manager, WebviewWindow};
use whittle_api::Destination;
use whittle_store::Result;

#[cfg(not(target_os = "linux"))]
use self::elsewhere as system;
#[cfg(target_os = "linux")]
use self::linux as system;
use crate::{app::failed, clicks::Click, window};

/// The window that the menu last dropped from, which has lost the focus to it.
static DROPPED_FROM: Mutex<Option<String>> = Mutex::new(None);

#[derive(Serialize, Deserialize)]
pub enum InWindow {
    Press(char),
    /// One of WebKit's editing commands.
    #[cfg(target_os = "linux")]
    Edit(String),
    Minimize,
    Maximize,
    FullScreen,
    Close,
}

/// Its title, what it does, and its key: with Ctrl or Cmd, and with Shift if it is a capital.
type Item = (&'static str, Click, Option<char>);

/// Each system adds its own items for the clipboard.
fn menus(for_main: bool) -> [(&'static str, Vec<Item>); 4] {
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

#[cfg(target_os = "macos")]
pub fn install(app: &AppHandle) {
    if let Err(error) = system::build(app, true).and_then(|menu| app.set_menu(menu)) {
        tracing::warn!(%error, "there is no menu bar");
    }
}

pub fn drop_down(window: &WebviewWindow, x: f64, y: f64) -> Result<()> {
    *DROPPED_FROM.lock() = Some(window.label().into());
    system::drop_down(window, window.label() == window::MAIN, x, y).map_err(failed)
}

pub fn perform(app: &AppHandle, action: InWindow) -> Result<()> {
    let dropped_from = DROPPED_FROM.lock().clone().and_then(|label| app.get_webview_window(&label));
    let focused = || app.webview_windows().into_values().find(|window| window.is_focused().unwrap_or(false));
    let Some(window) = dropped_from.or_else(focused) else { return Ok(()) };
    let done = match action {
        InWindow::Press(key) => window.emit_to(window.label(), "press", key),
        #[cfg(target_os = "linux")]
        InWindow::Edit(command) => {
            window.with_webview(move |view| webkit2gtk::WebViewExt::execute_editing_command(&view.inner(), &command))
        }
        InWindow::Minimize => window.minimize(),
        InWindow::Maximize if window.is_maximized().unwrap_or(false) => window.unmaximize(),
        InWindow::Maximize => window.maximize(),
        InWindow::FullScreen => window.is_fullscreen().and_then(|is| window.set_fullscreen(!is)),
        InWindow::Close => window.close(),
    };
    done.map_err(failed)
}

#[cfg(not(target_os = "linux"))]
mod elsewhere {
    use tauri::{
        AppHandle, LogicalPosition, Manager, WebviewWindow, Wry,
        menu::{Menu, MenuItem, SubmenuBuilder},
    };

    pub fn drop_down(window: &WebviewWindow, for_main: bool, x: f64, y: f64) -> tauri::Result<()> {
        window.popup_menu_at(&build(window.app_handle(), for_main)?, LogicalPosition::new(x, y))
    }

    pub fn build(app: &AppHandle, for_main: bool) -> tauri::Result<Menu<Wry>> {
        let all = Menu::new(app)?;
        for (name, items) in super::menus(for_main) {
            let mut menu = SubmenuBuilder::new(app, name);
            if name == "Whittle" && cfg!(target_os = "macos") {
                menu = menu.about(None).separator().services().hide().hide_others().show_all().separator();
            }
            for (title, click, key) in items {
                let keys = key.map(|key| format!("CmdOrCtrl+{}{key}", if key.is_uppercase() { "Shift+" } else { "" }));
                menu = menu.item(&MenuItem::with_id(app, click.id(), title, true, keys)?);
            }
            if name == "Edit" {
                menu = menu.separator().cut().copy().paste().select_all();
            }
            all.append(&menu.build()?)?;
        }
        Ok(all)
    }
}

/// Tauri's popup holds up every other event while it is open, and for good after Escape in a submenu.
#[cfg(target_os = "linux")]
mod linux {
    use gtk::{
        AccelLabel, Menu, MenuItem,
        gdk::{Event, EventType, Gravity, ModifierType, Rectangle},
        glib,
        prelude::*,
    };
    use tauri::{AppHandle, Manager, WebviewWindow};

    use super::{InWindow, Item};
    use crate::clicks::{self, Click};

    const CLIPBOARD: [(&str, char); 4] = [("Cut", 'x'), ("Copy", 'c'), ("Paste", 'v'), ("Select All", 'a')];

    pub fn drop_down(window: &WebviewWindow, for_main: bool, x: f64, y: f64) -> tauri::Result<()> {
        let app = window.app_handle().clone();
        window.with_webview(move |view| {
            let (view, all) = (view.inner(), Menu::new());
            let Some(surface) = view.window() else { return };
            for (name, mut items) in super::menus(for_main) {
                if name == "Edit" {
                    let edit = |title: &str| Click::InWindow(InWindow::Edit(title.replace(' ', "")));
                    items.extend(CLIPBOARD.map(|(title, key)| (title, edit(title), Some(key))));
                }
                let (heading, menu) = (MenuItem::with_label(name), Menu::new());
                items.into_iter().for_each(|each| menu.append(&item(&app, each)));
                heading.set_submenu(Some(&menu));
                all.append(&heading);
            }
            all.set_property("attach-widget", &view);
            // An item is activated after its menu has closed.
            all.connect_hide(|all| {
                let all = all.clone();
                glib::idle_add_local_once(move || all.set_property("attach-widget", None::<gtk::Widget>));
            });
            all.show_all();
            let corner = Rectangle::new(x as i32, y as i32, 1, 1);
            // GTK wants to know which pointer opened it, and the real click went to the page.
            let mut click = Event::new(EventType::ButtonPress);
            click.set_device(surface.display().default_seat().and_then(|seat| seat.pointer()).as_ref());
            all.popup_at_rect(&surface, &corner, Gravity::SouthEast, Gravity::NorthEast, Some(&click));
        })
    }

    /// Its keys are only written beside it, not taken.
    fn item(app: &AppHandle, (title, click, key): Item) -> MenuItem {
        let (item, app) = (MenuItem::with_label(title), app.clone());
        if let (Some(key), Some(label)) = (key, item.child().and_downcast::<AccelLabel>()) {
            let shift = if key.is_uppercase() { ModifierType::SHIFT_MASK } else { ModifierType::empty() };
            label.set_accel(key.into(), ModifierType::CONTROL_MASK | shift);
        }
        item.connect_activate(move |_| clicks::follow(&app, &click.id()));
        item
    }
}
