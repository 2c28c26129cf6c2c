//! What became of each firing.

use rusqlite::{Connection, params};
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_store::{Result, RunId, sql_as_serde_text};

use crate::ScheduleId;

/// How many rows each schedule keeps. The ledger keeps every run.
pub const HISTORY_KEPT: u32 = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "FiringCause")]
pub enum Cause {
    Clock,
    /// In place of the firings that were missed.
    CatchUp,
    /// Run now.
    Person,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "FiringOutcome")]
pub enum Outcome {
    Running,
    Succeeded,
    Failed,
    Cancelled,
    /// The run before it was still going.
    Skipped,
    /// A budget or a cap held it back, which is no failure.
    Held,
    /// Nothing was there to fire it.
    Missed,
    /// The host stopped during it. It is never repeated.
    Unknown,
}

sql_as_serde_text!(Cause, Outcome);

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Firing {
    pub id: u32,
    pub cause: Cause,
    pub outcome: Outcome,
    /// Missed or skipped firings in a row are one entry, and `at` is the first of them.
    pub count: u32,
    pub at: i64,
    pub ended_at: Option<i64>,
    pub run: Option<RunId>,
    pub error: Option<String>,
}

impl Firing {
    /// Whether it started, as opposed to being missed or skipped.
    pub fn ran(&self) -> bool {
        !matches!(self.outcome, Outcome::Missed | Outcome::Skipped)
    }
}

/// Newest first.
pub(crate) fn recent(db: &Connection, schedule: ScheduleId, count: u32) -> Result<Vec<Firing>> {
    let mut rows = db.prepare_cached("select * from firings where schedule = ? order by id desc")?;
    let firings = rows.query_map([schedule.0], |row| {
        Ok(Firing {
            id: row.get("id")?,
            cause: row.get("cause")?,
            outcome: row.get("outcome")?,
            count: row.get("count")?,
            at: row.get("at")?,
            ended_at: row.get("ended_at")?,
            run: row.get::<_, Option<u32>>("run")?.map(RunId),
            error: row.get("error")?,
        })
    })?;
    // With a bound `limit`, SQLite would plan the statement again for every schedule.
    Ok(firings.take(count as usize).collect::<Result<_, _>>()?)
}

pub(crate) fn add(db: &Connection, id: ScheduleId, cause: Cause, outcome: Outcome, count: u32, at: i64) -> Result<u32> {
    if let Some(last) = recent(db, id, 1)?.pop().filter(|last| last.outcome == outcome && !last.ran()) {
        db.execute("update firings set count = count + ? where id = ?", [count, last.id])?;
        return Ok(last.id);
    }
    let added = db.query_row(
        "insert into firings (schedule, cause, outcome, count, at) values (?, ?, ?, ?, ?) returning id",
        params![id.0, cause, outcome, count, at],
        |row| row.get(0),
    )?;
    db.execute(
        "delete from firings where schedule = ?1
           and id <= (select id from firings where schedule = ?1 order by id desc limit 1 offset ?2)",
        [id.0, HISTORY_KEPT],
    )?;
    Ok(added)
}
