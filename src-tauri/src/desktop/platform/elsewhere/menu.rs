//! Tauri's menus.

use serde::{Deserialize, Serialize};
use tauri::{
    AppHandle, LogicalPosition, Manager, WebviewWindow, Wry,
    menu::{Menu, MenuItem, SubmenuBuilder},
};

/// There is none, as the system performs its own items.
#[derive(Serialize, Deserialize)]
pub enum Action {}

pub fn perform(_: &WebviewWindow, action: Action) -> tauri::Result<()> {
    match action {}
}

pub fn drop_down(window: &WebviewWindow, for_main: bool, x: f64, y: f64) -> tauri::Result<()> {
    window.popup_menu_at(&build(window.app_handle(), for_main)?, LogicalPosition::new(x, y))
}

pub fn build(app: &AppHandle, for_main: bool) -> tauri::Result<Menu<Wry>> {
    let all = Menu::new(app)?;
    for (name, items) in crate::menu::menus(for_main) {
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
