//! Finds and starts other programs. None outlives the host.

mod child;
mod shell;

pub use child::{Child, Started, any_running, spawn, started_here};
pub use shell::{Variables, environment, find, own_variables};
