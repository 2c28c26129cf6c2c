//! A hundred rows of a million.

pub fn beside_datasette() {}
