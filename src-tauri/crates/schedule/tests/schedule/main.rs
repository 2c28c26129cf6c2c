//! The scheduler on the injected clock.

mod cadences;
mod clocks;
mod consent;
mod failures;
mod rig;
mod year;
