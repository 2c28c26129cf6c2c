//! The windows: the main one, and one for each app that is open on its own. They show the embedded UI and nothing else.

use std::{
    cell::RefCell,
    sync::{Arc, Once},
    thread,
    time::Duration,
};

use parking_lot::Mutex;
use tauri::{
    AppHandle, Emitter, Manager, Url, WebviewUrl, WebviewWindow, WebviewWindowBuilder, Wry,
    plugin::TauriPlugin,
    webview::{NewWindowResponse, PageLoadEvent, PermissionKind, PermissionResponse},
};
use tauri_plugin_window_state::{AppHandleExt, StateFlags};
use whittle_api::Destination;
use whittle_host::Host;
use whittle_store::{AppId, Result, Root};

use crate::app::{failed, settle};

pub const MAIN: &str = "main";
/// An app's id follows.
const OF_APP: &str = "app-";
const FOLDER: &str = "window";
const REMEMBERED: StateFlags = StateFlags::SIZE.union(StateFlags::POSITION).union(StateFlags::MAXIMIZED);
/// How long the loaded page has the processor to itself.
const HEAD_START: Duration = Duration::from_millis(750);

/// Kept until the window asks, since one that has only just opened hears no event.
static DESTINATION: Mutex<Option<Destination>> = Mutex::new(None);

thread_local! {
    static ASKING: RefCell<Option<WebviewWindow>> = const { RefCell::new(None) };
}

/// Does a command's work, during which dialogs and printing belong to the window that sent it.
pub fn on_behalf_of<T>(window: WebviewWindow, work: impl FnOnce() -> T) -> T {
    ASKING.set(Some(window));
    let result = work();
    ASKING.set(None);
    result
}

/// The window whose command this thread is doing, or else the main one.
pub fn asking(app: &AppHandle) -> Option<WebviewWindow> {
    ASKING.with_borrow(Clone::clone).or_else(|| app.get_webview_window(MAIN))
}

/// Opens the main window, or brings it to the front.
pub fn raise(app: &AppHandle) -> Result<()> {
    open(app, MAIN, WebviewUrl::default(), |window| {
        window.title("Whittle").inner_size(1200.0, 780.0).min_inner_size(720.0, 480.0)
    })
}

pub fn open_alone(app: &AppHandle, id: &AppId, address: &str) -> Result<()> {
    let title = app.state::<Arc<Host>>().name_of(id).unwrap_or_default();
    let url = WebviewUrl::App(format!("index.html?app={id}#{}", address.trim_start_matches('#')).into());
    open(app, &format!("{OF_APP}{id}"), url, |window| {
        window.title(title).inner_size(900.0, 700.0).min_inner_size(420.0, 360.0)
    })
}

/// An app that has its own window is shown there.
pub fn lead_to(app: &AppHandle, destination: Destination) -> Result<()> {
    if let Destination::App { app: id } = &destination
        && let Some(own) = app.get_webview_window(&format!("{OF_APP}{id}"))
    {
        return to_front(&own);
    }
    *DESTINATION.lock() = Some(destination);
    raise(app)?;
    app.emit_to(MAIN, "destination", ()).map_err(failed)
}

pub fn take_destination() -> Option<Destination> {
    DESTINATION.lock().take()
}

/// An app's window takes its new name, and closes when the app has gone.
pub fn follow_apps(app: &AppHandle) {
    for (label, window) in app.webview_windows() {
        let Some(id) = label.strip_prefix(OF_APP).and_then(|id| id.parse().ok()) else { continue };
        // It fails only if the window has just closed.
        let _ = match app.state::<Arc<Host>>().name_of(&id) {
            Some(name) => window.set_title(&name),
            None => window.close(),
        };
    }
}

/// Gives each window the size and place that it last had. The plugin takes a whole path for a file's name.
pub fn memory(root: &Root) -> TauriPlugin<Wry> {
    let file = root.path().join(FOLDER).join("state.json");
    tauri_plugin_window_state::Builder::new().with_state_flags(REMEMBERED).with_filename(file.to_string_lossy()).build()
}

/// The plugin itself writes only as the application ends, which a logout does not wait for.
pub fn remember(app: &AppHandle) {
    if let Err(error) = app.save_window_state(REMEMBERED) {
        tracing::warn!(%error, "could not remember the windows");
    }
}

type Builder<'a> = WebviewWindowBuilder<'a, Wry, AppHandle>;

fn open(app: &AppHandle, label: &str, url: WebviewUrl, shape: impl FnOnce(Builder<'_>) -> Builder<'_>) -> Result<()> {
    if let Some(window) = app.get_webview_window(label) {
        return to_front(&window);
    }
    let built = shape(WebviewWindowBuilder::new(app, label, url))
        .data_directory(app.state::<Root>().path().join(FOLDER))
        .on_navigation(is_ui)
        .on_new_window(|_, _| NewWindowResponse::Deny)
        // Only Whittle's own code runs here, and it asks when the person presses Dictate.
        .on_permission_request(|_, kind| match kind {
            PermissionKind::Microphone => PermissionResponse::Allow,
            _ => PermissionResponse::Default,
        })
        .on_page_load(|window, load| {
            if load.event() == PageLoadEvent::Finished {
                after_first_paint(window.app_handle().clone());
            }
        })
        .build();
    crate::dock::draw(app);
    match built {
        // Another launch got there first.
        Ok(_) | Err(tauri::Error::WindowLabelAlreadyExists(_) | tauri::Error::WebviewLabelAlreadyExists(_)) => Ok(()),
        Err(cause) => Err(failed(cause)),
    }
}

fn to_front(window: &WebviewWindow) -> Result<()> {
    window.unminimize().and(window.show()).and(window.set_focus()).map_err(failed)
}

fn is_ui(url: &Url) -> bool {
    (url.scheme(), url.host_str()) == crate::platform::UI_ORIGIN && url.port().is_none()
}

fn after_first_paint(app: AppHandle) {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        thread::spawn(move || {
            thread::sleep(HEAD_START);
            settle(&app);
            app.state::<Arc<Host>>().warm();
        });
    });
}
