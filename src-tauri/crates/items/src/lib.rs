//! Items: what bots and apps have found that needs the person, each raised once.

mod types;

pub use types::*;
