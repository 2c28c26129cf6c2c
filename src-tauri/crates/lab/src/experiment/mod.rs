//! Experiments, and the plain files that hold them.

mod anywhere;
mod document;
mod fault;
mod files;
mod fixtures;
mod manage;
pub(crate) mod names;
mod read;
mod setup;
mod shelf;
mod show;
mod typed;
mod types;
mod variants;
mod whole;

pub use files::files_beside;
pub use types::*;
pub use whole::*;
