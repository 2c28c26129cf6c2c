//! A stored schedule, and how it stands.

use jiff::ZonedDateTime;
use rusqlite::{Connection, Row};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;
use whittle_gate::Place;
use whittle_store::{Cadence, Code, Error, Result, sql_as_serde_text};

use crate::timeline;

/// How long a schedule that could not reach a service waits between tries.
const RETRY_MS: i64 = 60 * 60 * 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
pub struct ScheduleId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "ScheduleState")]
pub enum State {
    On,
    /// By the person.
    Paused,
    Off,
    /// Paused by failures in a row.
    Failing,
    /// Likewise, but the last could not reach a service. It is tried hourly, and goes on once a try succeeds.
    Offline,
    /// Its subject can reach something else than when the person set it.
    Changed,
    /// Its subject is no longer there.
    Gone,
}

sql_as_serde_text!(State);

impl State {
    pub fn fires(self) -> bool {
        matches!(self, Self::On | Self::Offline)
    }
}

#[derive(Clone, Debug)]
pub struct Schedule {
    pub id: ScheduleId,
    /// What runs. Only the [`crate::Job`] reads it.
    pub subject: String,
    pub input: Value,
    pub title: String,
    pub cadence: Cadence,
    pub state: State,
    /// Why Whittle stopped it.
    pub reason: Option<String>,
    pub fingerprint: String,
    /// Where the person set it.
    pub place: Place,
    pub failures: u32,
    /// The newest firing when the person last looked. Nothing, from their stopping it until they say to keep it so.
    pub acknowledged: Option<u32>,
    pub(crate) claimed: i64,
    failed_at: i64,
}

impl Schedule {
    /// When it runs next. One that is overdue runs now.
    pub fn next(&self, now: &ZonedDateTime, count: usize) -> Vec<i64> {
        if !self.state.fires() {
            return Vec::new();
        }
        let earliest = self.rests_until(now).unwrap_or(now.timestamp().as_millisecond());
        let mut all = timeline::upcoming(&self.cadence, self.claimed, now).peekable();
        let overdue = all.peek().is_some_and(|at| *at <= earliest).then_some(earliest);
        let count = if self.state == State::Offline { count.min(1) } else { count };
        overdue.into_iter().chain(all.skip_while(|at| *at <= earliest)).take(count).collect()
    }

    pub(crate) fn rests_until(&self, now: &ZonedDateTime) -> Option<i64> {
        let rest = self.failed_at..self.failed_at + RETRY_MS;
        (self.state == State::Offline && rest.contains(&now.timestamp().as_millisecond())).then_some(rest.end)
    }

    pub(crate) fn all(db: &Connection) -> Result<Vec<Self>> {
        let mut rows = db.prepare_cached("select * from schedules order by id")?;
        Ok(rows.query_map([], Self::read)?.collect::<Result<_, _>>()?)
    }

    pub(crate) fn of(db: &Connection, subject: &str) -> Result<Vec<Self>> {
        let mut rows = db.prepare_cached("select * from schedules where subject = ?")?;
        Ok(rows.query_map([subject], Self::read)?.collect::<Result<_, _>>()?)
    }

    pub(crate) fn get(db: &Connection, id: ScheduleId) -> Result<Self> {
        let found = db.prepare_cached("select * from schedules where id = ?")?.query_map([id.0], Self::read)?.next();
        let missing = || format!("There is no schedule {}. `whittle automations` lists them.", id.0);
        found.transpose()?.ok_or_else(|| Error::new(Code::NotFound, missing()))
    }

    fn read(row: &Row<'_>) -> rusqlite::Result<Self> {
        Ok(Self {
            id: ScheduleId(row.get("id")?),
            subject: row.get("subject")?,
            input: row.get("input")?,
            title: row.get("title")?,
            cadence: row.get("cadence")?,
            state: row.get("state")?,
            reason: row.get("reason")?,
            fingerprint: row.get("fingerprint")?,
            place: row.get("place")?,
            failures: row.get("failures")?,
            acknowledged: row.get("acknowledged")?,
            claimed: row.get("claimed")?,
            failed_at: row.get("failed_at")?,
        })
    }
}
