//! Runs the real executables in a world of their own, for the end-to-end tests and the benchmarks.
//! Everything is synchronous, and panics with what it saw when a wait runs out.

#![cfg(target_os = "linux")]

mod bus;
mod display;
mod mailbox;
mod process;
pub mod reading_log;
mod sound;
mod window;
mod world;

use std::{
    thread,
    time::{Duration, Instant},
};

pub use bus::{Notifications, Tray, TrayItem};
pub use display::Display;
pub use mailbox::{Mailbox, node};
pub use process::{Ended, Running};
pub use sound::wav;
pub use window::Window;
pub use world::{World, executable, repository};

/// Far longer than anything takes, so that only a real fault reaches it on a busy machine.
const PATIENCE: Duration = Duration::from_secs(120);

/// Looks until `look` finds something.
#[track_caller]
pub fn wait_for<T>(what: &str, look: impl FnMut() -> Option<T>) -> T {
    match try_wait(look) {
        Some(found) => found,
        None => panic!("gave up waiting for {what}"),
    }
}

#[track_caller]
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    wait_for(what, || holds().then_some(()));
}

fn try_wait<T>(mut look: impl FnMut() -> Option<T>) -> Option<T> {
    let start = Instant::now();
    while start.elapsed() < PATIENCE {
        if let Some(found) = look() {
            return Some(found);
        }
        // Short waits end promptly, and long ones leave the processor alone.
        thread::sleep((start.elapsed() / 10).clamp(Duration::from_millis(2), Duration::from_millis(200)));
    }
    None
}
