//! Numbers, dates and text as people write them.

mod fold;
mod formats;
pub mod read;
mod region;

pub use fold::fold;
pub use region::Region;
