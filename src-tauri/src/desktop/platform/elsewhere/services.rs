//! A tray and notifications are part of the system.

pub fn has_tray() -> bool {
    true
}

pub fn has_notifications() -> bool {
    true
}
