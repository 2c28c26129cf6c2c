//! Importing a million rows.

pub fn beside_sqlite_utils() {}
