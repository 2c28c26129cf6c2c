//! The keys that open the palette from any program.

use parking_lot::Mutex;
use tauri::AppHandle;
use whittle_api::Destination;
use whittle_store::{Code, Error, Result};

#[cfg(not(target_os = "linux"))]
use self::elsewhere::{release, take};
#[cfg(target_os = "linux")]
use self::x11::{release, take};
use crate::clicks::{self, Click};

const MODIFIERS: [&str; 4] = ["Ctrl", "Alt", "Shift", "Super"];

static HELD: Mutex<Option<Keys>> = Mutex::new(None);

#[derive(PartialEq)]
struct Keys {
    /// In the order of [`MODIFIERS`].
    modifiers: Vec<&'static str>,
    key: String,
    /// X11's number for the key.
    symbol: u32,
}

/// The new keys are taken before the old are let go, so a refusal changes nothing.
pub fn set(app: &AppHandle, keys: Option<&str>) -> Result<()> {
    let (wanted, mut held) = (keys.map(Keys::read).transpose()?, HELD.lock());
    if *held != wanted {
        wanted.iter().try_for_each(|keys| take(app, keys))?;
        if let Some(old) = std::mem::replace(&mut *held, wanted) {
            release(app, &old);
        }
    }
    Ok(())
}

fn pressed(app: &AppHandle) {
    clicks::follow(app, &Click::LeadTo(Destination::Palette).id());
}

impl Keys {
    fn read(text: &str) -> Result<Self> {
        let wrong = || {
            let message = "A shortcut is Ctrl, Alt or Super with a letter, a digit, Space or one of F1 to F12.";
            Error::new(Code::Invalid, message)
        };
        let (held, key) = text.rsplit_once('+').ok_or_else(wrong)?;
        let held: Vec<_> = held.split('+').collect();
        let modifiers: Vec<_> = MODIFIERS.into_iter().filter(|name| held.contains(name)).collect();
        let symbol = match (key.as_bytes(), key.strip_prefix('F').and_then(|number| number.parse::<u32>().ok())) {
            (b"Space", _) => u32::from(b' '),
            ([one], _) if one.is_ascii_alphanumeric() => u32::from(one.to_ascii_lowercase()),
            (_, Some(number @ 1..=12)) => 0xffbd + number,
            _ => return Err(wrong()),
        };
        if modifiers.len() != held.len() || modifiers == ["Shift"] {
            return Err(wrong());
        }
        Ok(Self { modifiers, key: if key.len() == 1 { key.to_uppercase() } else { key.into() }, symbol })
    }

    fn spelt(&self) -> String {
        format!("{}+{}", self.modifiers.join("+"), self.key)
    }

    fn taken(&self) -> Error {
        Error::new(Code::Conflict, format!("Another program has {}. Choose other keys.", self.spelt()))
    }
}

#[cfg(not(target_os = "linux"))]
mod elsewhere {
    use tauri::{AppHandle, Manager, Wry};
    use tauri_plugin_global_shortcut::{Builder, GlobalShortcut, GlobalShortcutExt, ShortcutState};
    use whittle_store::Result;

    use super::{Keys, pressed};
    use crate::app::failed;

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
}

/// Tauri's plugin would wake twenty times a second here. This thread sleeps until the keys are pressed.
#[cfg(target_os = "linux")]
mod x11 {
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

    use super::{Keys, pressed};
    use crate::app::failed;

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
        all.find(|(_, symbols)| symbols.contains(&keys.symbol)).map(|(code, _)| code).ok_or_else(missing)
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
}
