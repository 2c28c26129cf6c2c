//! Whether the desktop has a tray and notifications. Asking blocks.

use gtk::gio::{self, BusType, Cancellable, DBusCallFlags};
use x11rb::{protocol::xproto::ConnectionExt, rust_connection::RustConnection};

const PATIENCE_MS: i32 = 2000;

pub fn has_tray() -> bool {
    let watcher = "org.kde.StatusNotifierWatcher";
    answers(watcher, "/StatusNotifierWatcher", "org.freedesktop.DBus.Peer", "Ping") || has_older_tray() == Some(true)
}

pub fn has_notifications() -> bool {
    let name = "org.freedesktop.Notifications";
    answers(name, "/org/freedesktop/Notifications", name, "GetServerInformation")
}

/// X11's own kind, which the tray's library falls back to.
fn has_older_tray() -> Option<bool> {
    let (server, screen) = RustConnection::connect(None).ok()?;
    let name = format!("_NET_SYSTEM_TRAY_S{screen}");
    let selection = server.intern_atom(false, name.as_bytes()).ok()?.reply().ok()?.atom;
    Some(server.get_selection_owner(selection).ok()?.reply().ok()?.owner != x11rb::NONE)
}

fn answers(name: &str, path: &str, interface: &str, method: &str) -> bool {
    let (flags, never) = (DBusCallFlags::NONE, Cancellable::NONE);
    gio::bus_get_sync(BusType::Session, never)
        .and_then(|bus| bus.call_sync(Some(name), path, interface, method, None, None, flags, PATIENCE_MS, never))
        .is_ok()
}
