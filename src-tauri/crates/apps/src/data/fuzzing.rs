//! The fuzzer's way in to the reading of SQL, without the cost of a sandbox.

use std::time::Duration;

use whittle_gate::Effect;
use whittle_store::{Clock, Result};

use super::{Data, Sql, SqlRows, migrate::Migration};

/// Runs a migration and then a statement, as an app would, on a database in memory.
#[doc(hidden)]
pub fn try_sql(migration: &str, statement: &str, clock: Clock) -> Result<SqlRows> {
    let mut data = Data::scratch(clock)?;
    data.migrate(&[Migration { file: "migrations/001.sql", sql: migration }], Duration::from_secs(2))?;
    data.atomically(|| data.rows(&Sql::new(statement, []), Effect::Write, 100))
}
