//! Numbers, dates and text as people write them.

pub mod read;
