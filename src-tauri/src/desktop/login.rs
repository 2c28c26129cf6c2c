//! Starting at login: in the tray, on this data root. The system's own entry is the only record of it.

use auto_launch::{AutoLaunch, AutoLaunchBuilder};
use tauri::{AppHandle, Manager};
use whittle_store::{Code, Error, Result, Root, content_hash};

use crate::{app::failed, platform::login_word};

pub fn is_on(app: &AppHandle) -> Result<bool> {
    entry(app)?.is_enabled().map_err(refused)
}

pub fn set(app: &AppHandle, on: bool) -> Result<()> {
    match (on, is_on(app)?) {
        (true, _) => entry(app)?.enable().map_err(refused),
        (false, true) => entry(app)?.disable().map_err(refused),
        (false, false) => Ok(()),
    }
}

fn entry(app: &AppHandle) -> Result<AutoLaunch> {
    let program = tauri::process::current_binary(&app.env()).map_err(failed)?;
    let root = app.state::<Root>().path().to_string_lossy().into_owned();
    // Each root has an entry of its own.
    let is_usual = Root::locate(None).is_ok_and(|usual| *usual.path() == *root);
    let name = if is_usual { "Whittle".into() } else { format!("Whittle-{:.8}", content_hash([&root])) };
    let mut entry = AutoLaunchBuilder::new();
    entry.set_app_name(&name).set_app_path(&login_word(&program.to_string_lossy()));
    entry.set_args(&["--root", &login_word(&root), "--tray"]).build().map_err(refused)
}

fn refused(cause: auto_launch::Error) -> Error {
    let advice = "Add `whittle-desktop --tray` to your desktop's startup programs instead.";
    Error::new(Code::Unavailable, format!("Could not reach the login items: {cause}. {advice}"))
}
