//! The count of Needs you, as a badge on the dock. Only a window can set it.

use std::sync::atomic::{AtomicUsize, Ordering};

use tauri::{AppHandle, Manager};

static WAITING: AtomicUsize = AtomicUsize::new(0);

pub fn count(app: &AppHandle, waiting: usize) {
    if WAITING.swap(waiting, Ordering::Relaxed) != waiting {
        draw(app);
    }
}

/// Also for a new window, as the count may have changed while there was none.
pub fn draw(app: &AppHandle) {
    let waiting = WAITING.load(Ordering::Relaxed);
    if let Some(window) = app.webview_windows().values().next() {
        // Not every desktop has a dock.
        let _ = window.set_badge_count((waiting > 0).then_some(waiting as i64));
    }
}
