//! All that the core does differently on Linux, macOS and Windows. Each job has one interface for the three.

pub mod console;
pub mod desktop;
pub mod files;
pub mod granted;
pub mod identity;
pub mod keeper;
pub mod openers;
pub mod process;
pub mod shell;
pub mod signals;
pub mod socket;
