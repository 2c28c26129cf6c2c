//! Experiments, and the plain files that hold them.

mod types;
mod whole;

pub use types::*;
pub use whole::*;
