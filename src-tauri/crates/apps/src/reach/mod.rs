//! How an `external` reaches outside its app.

pub(crate) mod addresses;
mod capabilities;
pub(crate) mod csv;
mod errands;
mod outings;
mod stay;
mod stubs;
pub(crate) mod web;

pub use capabilities::*;
pub(crate) use errands::Errands;
pub(crate) use outings::Outings;
pub(crate) use stay::Ground;
pub(crate) use stubs::Stubs;
