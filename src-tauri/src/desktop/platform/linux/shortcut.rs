//! Keys taken from X11. Tauri's plugin would wake twenty times a second; this thread sleeps until they are pressed.

use std::{env, sync::OnceLock, thread};

use tauri::AppHandle;
use whittle_store::{Code, Error, Result};
use x11rb::{
    connection::Connection,
    protocol::{
        Event,
        xproto::{ConnectionExt, GrabMode, Keycode, ModMask, Window},
    },
    rust_connection::RustConnection,
};

use crate::{
    app::failed,
    shortcut::{Keys, pressed},
};

static SERVER: OnceLock<(RustConnection, Window)> = OnceLock::new();

pub fn take(app: &AppHandle, keys: &Keys) -> Result<()> {
    if env::var_os("WAYLAND_DISPLAY").is_some_and(|display| !display.is_empty()) {
        let message = "Wayland lets no program take keys for itself. \
                       In your desktop's keyboard settings, add a shortcut that runs `whittle palette`.";
        return Err(Error::new(Code::Unavailable, message));
    }
    let (server, root) = connect(app)?;
    let code = code_of(server, keys)?;
    for mask in masks(keys) {
        let grab = server.grab_key(false, *root, mask, code, GrabMode::ASYNC, GrabMode::ASYNC).map_err(failed)?;
        if grab.check().is_err() {
            release(app, keys);
            return Err(keys.taken());
        }
    }
    Ok(())
}

pub fn release(_: &AppHandle, keys: &Keys) {
    let Some((server, root)) = SERVER.get() else { return };
    let Ok(code) = code_of(server, keys) else { return };
    for mask in masks(keys) {
        let _ = server.ungrab_key(code, *root, mask).map(|sent| sent.check());
    }
}

/// The caller holds the lock on the keys, so there is no race to be first.
fn connect(app: &AppHandle) -> Result<&'static (RustConnection, Window)> {
    if let Some(connected) = SERVER.get() {
        return Ok(connected);
    }
    let (server, screen) = RustConnection::connect(None).map_err(failed)?;
    let root = server.setup().roots[screen].root;
    let (connected, app) = (SERVER.get_or_init(|| (server, root)), app.clone());
    thread::spawn(move || {
        while let Ok(event) = connected.0.wait_for_event() {
            if matches!(event, Event::KeyPress(_)) {
                pressed(&app);
            }
        }
    });
    Ok(connected)
}

fn code_of(server: &RustConnection, keys: &Keys) -> Result<Keycode> {
    let (first, last) = (server.setup().min_keycode, server.setup().max_keycode);
    let map = server.get_keyboard_mapping(first, last - first + 1).map_err(failed)?.reply().map_err(failed)?;
    let mut all = (first..=last).zip(map.keysyms.chunks(map.keysyms_per_keycode.into()));
    let missing = || Error::new(Code::Invalid, format!("This keyboard has no {}. Choose other keys.", keys.key));
    all.find(|(_, symbols)| symbols.contains(&symbol(&keys.key))).map(|(code, _)| code).ok_or_else(missing)
}

/// X11's number for the key.
fn symbol(key: &str) -> u32 {
    match key.strip_prefix('F').and_then(|number| number.parse::<u32>().ok()) {
        Some(number) => 0xffbd + number,
        None if key == "Space" => b' '.into(),
        None => key.as_bytes()[0].to_ascii_lowercase().into(),
    }
}

/// X11 counts Caps Lock and Num Lock as modifiers, so the keys are taken with and without each.
fn masks(keys: &Keys) -> [ModMask; 4] {
    let mask = |name: &&str| match *name {
        "Ctrl" => ModMask::CONTROL,
        "Alt" => ModMask::M1,
        "Shift" => ModMask::SHIFT,
        _ => ModMask::M4,
    };
    let held = keys.modifiers.iter().map(mask).fold(ModMask::default(), |all, one| all | one);
    [held, held | ModMask::LOCK, held | ModMask::M2, held | ModMask::LOCK | ModMask::M2]
}
