//! The Lab.

mod agent;
mod batches;
mod checks;
mod experiments;
mod grid_window;
mod promote;
mod stand_ins;
mod ways_in;
mod window;
