//! The keys that open the palette from any program.

use parking_lot::Mutex;
use tauri::AppHandle;
use whittle_api::Destination;
use whittle_store::{Code, Error, Result};

use crate::{
    clicks::{self, Click},
    platform::shortcut::{release, take},
};

const MODIFIERS: [&str; 4] = ["Ctrl", "Alt", "Shift", "Super"];

static HELD: Mutex<Option<Keys>> = Mutex::new(None);

#[derive(PartialEq)]
pub struct Keys {
    /// In the order of [`MODIFIERS`].
    pub modifiers: Vec<&'static str>,
    pub key: String,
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

pub fn pressed(app: &AppHandle) {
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
        let is_known = match key.as_bytes() {
            [one] => one.is_ascii_alphanumeric(),
            _ => key == "Space" || (1..=12).any(|number| key == format!("F{number}")),
        };
        if !is_known || modifiers.len() != held.len() || modifiers == ["Shift"] {
            return Err(wrong());
        }
        Ok(Self { modifiers, key: if key.len() == 1 { key.to_uppercase() } else { key.into() } })
    }

    pub fn spelt(&self) -> String {
        format!("{}+{}", self.modifiers.join("+"), self.key)
    }

    pub fn taken(&self) -> Error {
        Error::new(Code::Conflict, format!("Another program has {}. Choose other keys.", self.spelt()))
    }
}
