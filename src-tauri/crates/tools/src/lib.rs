//! Whittle's own tools for a model: the person's apps, and the runs.

mod apps;
mod describe;
mod runs;

pub use apps::{AppTools, known, trust_of};
pub use describe::describe;
pub use runs::RunTools;
pub use whittle_runner::read;
