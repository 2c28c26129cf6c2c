//! All that the window's toolkit does differently on each system. What needs no toolkit is in `whittle_platform`.
//!
//! `print` and `services` block, so neither may be called on the UI thread.

#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(not(target_os = "linux"), path = "elsewhere/mod.rs")]
mod system;

pub use system::*;
