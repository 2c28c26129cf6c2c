//! Cases of a failure and its repair, and the lessons drawn from them.
//! A case is the person's and stays with its app. A lesson holds nothing of theirs, as any route may be sent it.

mod cases;
mod learner;
mod lessons;
mod mistake;
mod privacy;
mod search;
mod turns;
mod types;
mod words;

use std::sync::Arc;

pub use cases::{Files, NewCase, Scene, Stored, no_case};
pub use learner::{Learner, Repair, worded};
pub use lessons::no_lesson;
pub use mistake::mistake;
pub use privacy::{Impersonal, masked};
use rusqlite::{Connection, Params, Row};
use serde::de::DeserializeOwned;
pub use turns::NewTurn;
pub use types::*;
use whittle_gate::Place;
use whittle_store::{Change, Result, Store};

pub struct Lessons(pub Arc<Store>);

impl Lessons {
    /// While it is off no lesson is served, and cases are still kept.
    pub fn turn(&self, _: Place, on: bool) -> Result<()> {
        self.write(|db| Ok(db.execute("update lesson_settings set serving = ?", [on]).map(drop)?))
    }

    pub fn is_on(&self) -> Result<bool> {
        Ok(self.0.db.lock().query_row("select serving from lesson_settings", [], |row| row.get(0))?)
    }

    /// All or nothing.
    fn write<T>(&self, change: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let mut db = self.0.db.lock();
        let transaction = db.transaction()?;
        let outcome = change(&transaction)?;
        transaction.commit()?;
        drop(db);
        self.0.changes.announce(Change::Lessons);
        Ok(outcome)
    }

    fn rows<T>(&self, sql: &str, values: impl Params, read: impl Fn(&Row<'_>) -> Result<T>) -> Result<Vec<T>> {
        self.0.db.lock().prepare_cached(sql)?.query_and_then(values, read)?.collect()
    }
}

fn json<T: DeserializeOwned>(row: &Row<'_>, column: &str) -> Result<T> {
    Ok(serde_json::from_str(&row.get::<_, String>(column)?)?)
}
