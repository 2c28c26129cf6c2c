//! The Tauri application: its start, its one command, and its end.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Arc, Once},
    thread,
};

use tauri::{AppHandle, Manager, RunEvent, State, WebviewWindow, WindowEvent, ipc::Response};
use whittle_api::{Client, HostStatus, Presence, wire::Request};
use whittle_apps::ownership::RestoredRoot;
use whittle_cli::{Output, show_status};
use whittle_host::{Desktop, Host, choose_backup, claim};
use whittle_store::{Code, Error, Result, Root};

use crate::{clicks, dialogs, drops, notifications, own, platform, shell::Shell, shortcut, tray, updater, window};

/// What this launch found, and so how it begins.
pub enum Opening {
    /// With the restore that came just before, if one did.
    Window(Arc<Host>, Option<RestoredRoot>),
    Tray(Arc<Host>),
    /// A host with no window has the root.
    Offer(HostStatus),
    Failure(Error),
}

/// Returns only if the display cannot be used.
pub fn run(root: Root, opening: Opening, output: Output) -> Result<()> {
    #[cfg(deferred_toolkit)]
    platform::toolkit::load().map_err(|error| {
        let cause = error.source().unwrap_or(&*error);
        let message = format!("The window needs WebKitGTK 4.1, which did not load ({cause}). Install it, or mend it.");
        Error::new(Code::Unavailable, message)
    })?;
    let builder = tauri::Builder::default()
        .plugin(tauri_plugin_dialog::init())
        .plugin(tauri_plugin_notification::init())
        .plugin(tauri_plugin_updater::Builder::new().build())
        .plugin(window::memory(&root))
        .on_menu_event(|app, event| clicks::follow(app, event.id().as_ref()))
        .invoke_handler(tauri::generate_handler![command])
        .on_window_event(drops::relay)
        .manage(root)
        .manage(updater::Successor::default())
        .setup(move |app| {
            platform::prepare();
            let app = app.handle().clone();
            match opening {
                Opening::Window(host, restored) => {
                    end_on_error(&app, output, true, present(&app, &host, output, true));
                    if let Some(restored) = restored {
                        thread::spawn(move || dialogs::restored(&app, &restored));
                    }
                }
                Opening::Tray(host) => end_on_error(&app, output, false, present(&app, &host, output, false)),
                Opening::Offer(other) => {
                    thread::spawn(move || end_on_error(&app, output, true, offer(&app, &other, output)));
                }
                Opening::Failure(error) => end_on_error(&app, output, true, Err(error)),
            }
            Ok(())
        });
    // GTK reports a display that is named but not there by a panic.
    let built = catch_unwind(AssertUnwindSafe(|| builder.build(tauri::generate_context!())));
    built.map_err(|_| no_display())?.map_err(failed)?.run(|app, event| match event {
        RunEvent::WindowEvent { event: WindowEvent::Destroyed, .. } => window::remember(app),
        // Closing the last window frees its webview and leaves Whittle in the tray, where the work goes on.
        RunEvent::ExitRequested { code: None, api, .. } => {
            api.prevent_exit();
            let app = app.clone();
            thread::spawn(move || say_if_unseen(&app));
        }
        // The system can also end the application, as Quit in the macOS menu does.
        RunEvent::Exit => {
            if let Some(host) = app.try_state::<Arc<Host>>() {
                host.stop();
                host.run_until_stopped();
                notifications::withdraw_all(app);
                updater::hand_over(app);
            }
        }
        event if platform::asks_for_window(&event) => clicks::follow(app, &clicks::Click::Raise.id()),
        _ => {}
    });
    Ok(())
}

#[tauri::command]
async fn command(window: WebviewWindow, host: State<'_, Arc<Host>>, request: Request<'static>) -> Result<Response> {
    let host = host.inner().clone();
    let work = move || window::on_behalf_of(window, || host.command(&request));
    let result = tauri::async_runtime::spawn_blocking(work).await.map_err(failed)??;
    Ok(Response::new(String::from(Box::<str>::from(result))))
}

fn present(app: &AppHandle, host: &Arc<Host>, output: Output, with_window: bool) -> Result<()> {
    app.manage(host.clone());
    notifications::listen(app)?;
    host.attach(Shell(app.clone()));
    if with_window {
        window::raise(app)?;
    }
    host.listen()?;
    show_status(output, &app.state::<Root>(), Some(&host.status()?))?;
    if !with_window {
        settle(app);
    }
    let (app, host) = (app.clone(), host.clone());
    thread::spawn(move || {
        host.run_until_stopped();
        app.exit(0);
    });
    Ok(())
}

/// Takes Whittle's places on the desktop, once. None of them is needed for the first paint.
pub fn settle(app: &AppHandle) {
    static ONCE: Once = Once::new();
    let app = app.clone();
    ONCE.call_once(|| {
        thread::spawn(move || {
            let keys = app.state::<Arc<Host>>().preferences().shortcut;
            if let Err(error) = shortcut::set(&app, keys.as_deref()) {
                tracing::warn!(%error, "there is no shortcut");
            }
            platform::settle(&app);
            tray::run(&app);
        });
    });
}

/// With no window and no tray, nothing would show that Whittle is there.
fn say_if_unseen(app: &AppHandle) {
    let Some(host) = app.try_state::<Arc<Host>>() else { return };
    // The window may have closed before the tray was due.
    settle(app);
    if host.preferences().told_of_no_tray || Shell(app.clone()).has_tray() {
        return;
    }
    // If this fails, it is only said again.
    let _ = host.prefer(|preferences| preferences.told_of_no_tray = true);
    if dialogs::still_running(app) {
        host.stop();
    }
}

fn offer(app: &AppHandle, other: &HostStatus, output: Output) -> Result<()> {
    let root = app.state::<Root>();
    if !dialogs::take_over(app, other) {
        app.exit(0);
        return show_status(output, &root, Some(other));
    }
    Client::stop(&root)?;
    present(app, &own(claim(&root, Presence::Desktop)?)?, output, true)
}

fn end_on_error(app: &AppHandle, output: Output, with_dialog: bool, outcome: Result<()>) {
    let Err(error) = outcome else { return };
    output.failure(&error);
    let app = app.clone();
    thread::spawn(move || {
        let mut error = error;
        while with_dialog && dialogs::cannot_open(&app, &error) {
            match restore_instead(&app) {
                Ok(()) => break,
                Err(next) => error = Error::new(Code::Storage, next.message),
            }
        }
        std::process::exit(1);
    });
}

fn restore_instead(app: &AppHandle) -> Result<()> {
    let shell = Shell(app.clone());
    choose_backup(&shell)?.map_or(Ok(()), |backup| shell.relaunch_restoring(&backup))
}

pub fn no_display() -> Error {
    let message = "There is no display to open the window on. Commands work without one: see `whittle --help`.";
    Error::new(Code::Unavailable, message)
}

pub fn failed(cause: impl std::fmt::Display) -> Error {
    Error::new(Code::Unavailable, format!("The desktop failed: {cause}."))
}
