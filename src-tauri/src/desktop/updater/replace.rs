//! Puts a verified package in this program's place, and starts it as this process ends.

use std::{
    fs,
    path::PathBuf,
    process::{Command, Stdio},
};

use parking_lot::Mutex;
use tauri::{
    AppHandle, Manager,
    utils::{
        config::BundleType,
        platform::{bundle_type, current_exe},
    },
};
use tauri_plugin_updater::Update;
use whittle_platform::shell::quoted;
use whittle_store::{Code, Error, Result, Root};

use crate::window;

/// What is left to do once the host has stopped.
#[derive(Default)]
pub struct Successor {
    /// Windows' installer ends this process, so it runs last of all.
    installer: Mutex<Option<(Update, Vec<u8>)>>,
    restart: Mutex<Option<Command>>,
}

/// `APPIMAGE` counts only in an AppImage, as any program that another one starts inherits it.
pub fn program(app: &AppHandle) -> Option<PathBuf> {
    match bundle_type() {
        Some(BundleType::AppImage) => tauri::process::current_binary(&app.env()).ok().filter(|image| {
            // An unpacked one has no image to replace.
            current_exe().is_ok_and(|inside| inside != *image)
        }),
        _ => current_exe().ok(),
    }
}

pub fn install(app: &AppHandle, update: &Update, package: Vec<u8>, releases: &str) -> Result<()> {
    match bundle_type() {
        Some(BundleType::Deb) => as_root(app, "update.deb", &package, ["apt-get", "install", "--yes"]),
        Some(BundleType::Rpm) => as_root(app, "update.rpm", &package, ["rpm", "--upgrade", "--verbose"]),
        Some(BundleType::Nsis) => {
            *app.state::<Successor>().installer.lock() = Some((update.clone(), package));
            Ok(())
        }
        _ => update.install(package).map_err(|cause| {
            let advice = format!("Move it to a folder that you can write to, or install the package from {releases}.");
            Error::new(Code::Storage, format!("Could not replace Whittle: {cause}. {advice}"))
        }),
    }
}

/// The desktop's own dialog asks for the password, or nothing does. The plugin would go on to ask on a terminal.
fn as_root(app: &AppHandle, name: &str, package: &[u8], installer: [&str; 3]) -> Result<()> {
    let folder = app.state::<Root>().cache();
    let file = folder.join(name);
    fs::create_dir_all(&folder).and_then(|()| fs::write(&file, package)).map_err(Error::file("write", &file))?;
    let mut pkexec = Command::new("pkexec");
    pkexec.arg("--disable-internal-agent").args(installer).arg(&file).stdin(Stdio::null());
    let why = match pkexec.output().map(|ended| ended.status.code()) {
        Ok(Some(0)) => {
            // What is left over is only replaced by the next.
            let _ = fs::remove_file(&file);
            return Ok(());
        }
        Ok(Some(126 | 127)) => "An administrator's password was not given".into(),
        Ok(_) => format!("{} did not install it", installer[0]),
        Err(_) => "There is no pkexec to ask for an administrator's password".into(),
    };
    let by_hand = format!("sudo {} {}", installer.join(" "), quoted(&file.to_string_lossy()));
    let advice = format!("The download is verified. To install it yourself, run `{by_hand}` and then `whittle stop`.");
    Err(Error::new(Code::Unavailable, format!("{why}. {advice}")))
}

/// Whittle comes back as it is now: on this root, in the window or in the tray.
pub fn restart_at_exit(app: &AppHandle) {
    *app.state::<Successor>().restart.lock() = program(app).map(|program| {
        let mut next = Command::new(program);
        next.arg("--root").arg(app.state::<Root>().path()).args(tray_flag(app));
        next
    });
}

/// The same, as Windows' installer is told it. It passes the text on as it is.
pub fn installer_args(app: &AppHandle) -> Vec<String> {
    let root = app.state::<Root>().path().display().to_string();
    // A last backslash would escape the quote.
    let root = format!("\"{root}{}\"", if root.ends_with('\\') { "\\" } else { "" });
    ["/R", "/ARGS", "--root", &root].into_iter().chain(tray_flag(app)).map(String::from).collect()
}

fn tray_flag(app: &AppHandle) -> Option<&'static str> {
    app.get_webview_window(window::MAIN).is_none().then_some("--tray")
}

/// For after the host has stopped. The next one waits for the root's lock, which goes with this process.
pub fn hand_over(app: &AppHandle) {
    let successor = app.state::<Successor>();
    let Some(mut next) = successor.restart.lock().take() else { return };
    // It returns only if it fails, and then this version starts again.
    if let Some(Err(error)) = successor.installer.lock().take().map(|(update, package)| update.install(package)) {
        tracing::error!(%error, "could not start the installer");
    }
    if let Err(error) = next.spawn() {
        tracing::error!(%error, "could not start the new version");
    }
}
