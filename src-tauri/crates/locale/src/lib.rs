//! Numbers, dates and text as people write them.

mod count;
mod fold;
mod formats;
mod line;
pub mod read;
mod region;

pub use count::counted;
pub use fold::fold;
pub use line::{clip, fits, is_steering, line};
pub use region::Region;
