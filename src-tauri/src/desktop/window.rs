//! The one window, which shows the embedded UI and nothing else.

use std::{
    sync::{Arc, Once},
    thread,
    time::Duration,
};

use tauri::{
    AppHandle, Manager, Url, WebviewUrl, WebviewWindow, WebviewWindowBuilder,
    webview::{NewWindowResponse, PageLoadEvent},
};
use whittle_host::Host;
use whittle_store::{Result, Root};

use crate::{app::failed, tray};

const LABEL: &str = "main";
/// How long the loaded page has the processor to itself.
const HEAD_START: Duration = Duration::from_millis(750);

pub fn get(app: &AppHandle) -> Option<WebviewWindow> {
    app.get_webview_window(LABEL)
}

/// Opens the window, or brings it to the front.
pub fn raise(app: &AppHandle) -> Result<()> {
    if let Some(window) = get(app) {
        return window.unminimize().and(window.show()).and(window.set_focus()).map_err(failed);
    }
    let built = WebviewWindowBuilder::new(app, LABEL, WebviewUrl::default())
        .title("Whittle")
        .inner_size(1200.0, 780.0)
        .min_inner_size(720.0, 480.0)
        .data_directory(app.state::<Root>().path().join("window"))
        .on_navigation(is_ui)
        .on_new_window(|_, _| NewWindowResponse::Deny)
        .on_page_load(|window, load| {
            if load.event() == PageLoadEvent::Finished {
                after_first_paint(window.app_handle().clone());
            }
        })
        .build();
    match built {
        // Another launch got there first.
        Ok(_) | Err(tauri::Error::WindowLabelAlreadyExists(_) | tauri::Error::WebviewLabelAlreadyExists(_)) => Ok(()),
        Err(cause) => Err(failed(cause)),
    }
}

/// For event handlers, which run on the UI thread and so must not wait for a window.
pub fn raise_soon(app: &AppHandle) {
    let app = app.clone();
    thread::spawn(move || raise(&app).inspect_err(|error| tracing::error!(%error, "could not raise the window")));
}

fn is_ui(url: &Url) -> bool {
    let origin = if cfg!(windows) { ("http", Some("tauri.localhost")) } else { ("tauri", Some("localhost")) };
    (url.scheme(), url.host_str()) == origin && url.port().is_none()
}

fn after_first_paint(app: AppHandle) {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        thread::spawn(move || {
            thread::sleep(HEAD_START);
            tray::show(&app);
            app.state::<Arc<Host>>().warm();
        });
    });
}
