//! The requests that an engineer is measured on, with rows to keep and checks that it never sees.
//!
//! The engineer chooses every name. So a case speaks of roles (`role`), which are found in the app (`bind`) and filled
//! through its own operations (`put`, `act`). A check then reads the pages as a person would (`sight`, `pattern`).

mod act;
mod bank;
mod bind;
mod case;
mod judge;
mod lines;
mod pattern;
mod put;
mod role;
mod serve;
mod sight;
mod steps;
mod stop;
mod survival;

pub use case::{Case, Stage, cases};
pub use judge::{Checked, Judgement, Seeded, Verdict};
pub use survival::Survival;
use whittle_store::Clock;

/// The day that the cases are written around, which is also that of an app's examples.
pub fn clock() -> Clock {
    Clock::stopped("2027-03-15T09:00[UTC]".parse().expect("this is a valid time"))
}
