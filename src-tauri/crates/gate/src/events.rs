//! The timeline of a run: spans with a start and an end. None holds a prompt, an input or a result.

use rusqlite::{Row, params};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;
use whittle_store::{Error, Result, RunId, sql_as_serde_text};

use crate::{Ledger, Status, ledger::Commit};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EventId(pub i64);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "RunEventKind")]
pub enum EventKind {
    /// The wait for a place among the runs that go on at once.
    Queue,
    Model,
    /// The wait before a model is asked again.
    Retry,
    /// A model's use of a tool, which may hold gated calls.
    Tool,
    /// The wait for the person's answer.
    Approval,
    /// A call that passed the gate, or was stopped by it.
    Call,
    /// What an app's external did on its way.
    Errand,
}

sql_as_serde_text!(EventKind);

#[derive(Clone, Debug)]
pub struct Event {
    pub kind: EventKind,
    pub name: String,
    pub detail: Value,
    pub status: Status,
    pub error: Option<String>,
}

impl EventKind {
    /// What can change something or leave the machine is on the disk first.
    fn commit(self) -> Commit {
        match self {
            Self::Model | Self::Call | Self::Errand => Commit::Durable,
            Self::Queue | Self::Retry | Self::Tool | Self::Approval => Commit::Quick,
        }
    }
}

impl Ledger {
    /// Begins an errand. Durable before it returns.
    pub fn begin_event(&self, run: RunId, name: &str, detail: &Value) -> Result<EventId> {
        self.begin_span(run, EventKind::Errand, name, detail)
    }

    pub fn begin_span(&self, run: RunId, kind: EventKind, name: &str, detail: &Value) -> Result<EventId> {
        let sql = "insert into run_events (run, kind, name, detail, status, started_at) values (?, ?, ?, ?, ?, ?)";
        let values = params![run.0, kind, name, detail.to_string(), Status::Running, self.store.clock.now_ms()];
        self.write(kind.commit(), |db| Ok(EventId(db.prepare_cached(sql)?.insert(values)?)))
    }

    /// Durable before it returns.
    pub fn end_event(&self, event: EventId, error: Option<&Error>) -> Result<()> {
        self.close(event, &json!({}), error, Commit::Durable)
    }

    /// For a span whose outcome nobody has to know after a power cut. `more` joins its detail.
    pub fn end_span(&self, event: EventId, more: &Value, error: Option<&Error>) -> Result<()> {
        self.close(event, more, error, Commit::Quick)
    }

    /// Adds to the detail of a run's latest model call, for what is known only once its tools have run.
    pub fn note_reply(&self, run: RunId, more: &Value) -> Result<()> {
        let sql = "update run_events set detail = json_patch(detail, ?)
                   where id = (select max(id) from run_events where run = ? and kind = ?)";
        let values = params![more.to_string(), run.0, EventKind::Model];
        self.write(Commit::Quick, |db| Ok(db.prepare_cached(sql)?.execute(values).map(drop)?))
    }

    pub fn events(&self, run: RunId) -> Result<Vec<Event>> {
        let db = self.store.db.lock();
        let mut events =
            db.prepare("select kind, name, detail, status, error from run_events where run = ? order by id")?;
        let read = |row: &Row<'_>| {
            let (kind, name, detail) = (row.get(0)?, row.get(1)?, row.get(2)?);
            Ok(Event { kind, name, detail, status: row.get(3)?, error: row.get(4)? })
        };
        Ok(events.query_map([run.0], read)?.collect::<Result<_, _>>()?)
    }

    fn close(&self, event: EventId, more: &Value, error: Option<&Error>, commit: Commit) -> Result<()> {
        let sql = "update run_events set status = ?, ended_at = ?, error = ?, detail = json_patch(detail, ?)
                   where id = ? and status = 'running'";
        let end = self.ending(error);
        let values = params![end.status, end.at, end.error, more.to_string(), event.0];
        self.write(commit, |db| Ok(db.prepare_cached(sql)?.execute(values).map(drop)?))
    }
}
