//! Keys taken through Tauri's plugin.

use tauri::{AppHandle, Manager, Wry};
use tauri_plugin_global_shortcut::{Builder, GlobalShortcut, GlobalShortcutExt, ShortcutState};
use whittle_store::Result;

use crate::{
    app::failed,
    shortcut::{Keys, pressed},
};

pub fn take(app: &AppHandle, keys: &Keys) -> Result<()> {
    if app.try_state::<GlobalShortcut<Wry>>().is_none() {
        // Its hidden window has to belong to the UI thread.
        let ((done, was_done), handle) = (std::sync::mpsc::channel(), app.clone());
        app.run_on_main_thread(move || drop(done.send(handle.plugin(Builder::new().build())))).map_err(failed)?;
        was_done.recv().map_err(failed)?.map_err(failed)?;
    }
    let taken = app.global_shortcut().on_shortcut(keys.spelt().as_str(), |app, _, event| {
        if event.state == ShortcutState::Pressed {
            pressed(app);
        }
    });
    taken.map_err(|_| keys.taken())
}

pub fn release(app: &AppHandle, keys: &Keys) {
    let _ = app.global_shortcut().unregister(keys.spelt().as_str());
}
