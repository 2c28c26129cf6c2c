//! GTK's own menus. Tauri's popup holds up every other event while it is open, and for good after Escape in a submenu.

use gtk::{
    AccelLabel, Menu, MenuItem,
    gdk::{Event, EventType, Gravity, ModifierType, Rectangle},
    glib,
    prelude::*,
};
use serde::{Deserialize, Serialize};
use tauri::{AppHandle, Manager, WebviewWindow};

use crate::{
    clicks::{self, Click},
    menu::{InWindow, Item, menus},
};

const CLIPBOARD: [(&str, char); 4] = [("Cut", 'x'), ("Copy", 'c'), ("Paste", 'v'), ("Select All", 'a')];

/// One of WebKit's editing commands.
#[derive(Serialize, Deserialize)]
pub struct Action(String);

pub fn perform(window: &WebviewWindow, Action(command): Action) -> tauri::Result<()> {
    window.with_webview(move |view| webkit2gtk::WebViewExt::execute_editing_command(&view.inner(), &command))
}

pub fn drop_down(window: &WebviewWindow, for_main: bool, x: f64, y: f64) -> tauri::Result<()> {
    let app = window.app_handle().clone();
    window.with_webview(move |view| {
        let (view, all) = (view.inner(), Menu::new());
        let Some(surface) = view.window() else { return };
        for (name, mut items) in menus(for_main) {
            if name == "Edit" {
                let edit = |title: &str| Click::InWindow(InWindow::System(Action(title.replace(' ', ""))));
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
