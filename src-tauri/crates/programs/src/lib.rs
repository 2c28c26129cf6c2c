//! Finds and starts other programs. None outlives the host.

mod child;
#[cfg_attr(windows, path = "keeper_windows.rs")]
mod keeper;
mod shell;

pub use child::{Child, Started, any_running, spawn, started_here};
pub use shell::{Variables, environment, find};
