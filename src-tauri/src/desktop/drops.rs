//! Files dragged onto the window. The page is told of them by handle.

use std::sync::Arc;

use serde_json::json;
use tauri::{DragDropEvent, Emitter, Manager, PhysicalPosition, Window, WindowEvent};
use whittle_host::Host;

pub fn relay(window: &Window, event: &WindowEvent) {
    let (WindowEvent::DragDrop(drag), Some(host)) = (event, window.try_state::<Arc<Host>>()) else { return };
    let (phase, at, paths) = match drag {
        DragDropEvent::Enter { position, .. } | DragDropEvent::Over { position } => ("over", *position, &[][..]),
        DragDropEvent::Drop { position, paths } => ("drop", *position, &paths[..]),
        _ => ("leave", PhysicalPosition::default(), &[][..]),
    };
    let scale = crate::platform::drop_scale(window);
    let files: Vec<_> =
        paths.iter().filter(|path| path.is_file()).map(|path| host.chosen.admit(path.clone())).collect();
    let news = json!({ "phase": phase, "x": at.x / scale, "y": at.y / scale, "files": files });
    if let Err(error) = window.emit_to(window.label(), "files", news) {
        tracing::warn!(%error, "could not tell the window of a drop");
    }
}
