//! Runs a program so that it, and all that it starts, ends with the host, however the host goes.
//!
//! [`start`] takes what [`command`] made. Once its [`Lifeline`] is dropped, the program has a second to leave.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

pub use system::{Lifeline, command, is_kept, start};
