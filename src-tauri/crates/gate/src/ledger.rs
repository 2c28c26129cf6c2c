//! The record of runs, their events and their cost.

use std::{sync::Arc, time::Duration};

use parking_lot::Mutex;
use rusqlite::{Connection, OptionalExtension, Row, params};
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_store::{AppId, Change, Classification, Code, Error, Result, RunId, Store, sql_as_serde_text};

use crate::{Channel, Decision, Tier, Usage};

/// How long the person's own writes gather before they are recorded together.
const NOTE_DELAY: Duration = Duration::from_millis(250);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "RunStatus")]
pub enum Status {
    Running,
    Succeeded,
    Failed,
    Cancelled,
    Skipped,
    /// The host stopped during a call, so it may or may not have happened. It is reported, never repeated.
    Unknown,
}

impl Status {
    fn after(error: Option<&Error>) -> Self {
        match error {
            None => Self::Succeeded,
            Some(error) if error.code == Code::Cancelled => Self::Cancelled,
            Some(error) if matches!(error.code, Code::Busy | Code::Held) => Self::Skipped,
            Some(_) => Self::Failed,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum RunKind {
    Call,
    Interview,
    Build,
    Change,
    Schedule,
    Workflow,
    Ask,
    CheckIn,
    /// A turn of a task. No standing answer covers its calls, and its questions can give none.
    Task,
    /// Distilling a case, or replaying one.
    Lesson,
    Transcription,
    /// One run of a cell of an experiment.
    Lab,
}

sql_as_serde_text!(Status, RunKind);

#[derive(Clone, Debug)]
pub struct NewRun {
    pub kind: RunKind,
    pub title: String,
    pub channel: Channel,
    pub app: Option<AppId>,
    pub classification: Option<Classification>,
    pub route: Option<String>,
    pub model: Option<String>,
}

impl NewRun {
    pub(crate) fn of_call(channel: Channel, operation: &str, app: Option<&AppId>) -> Self {
        let (kind, title, app) = (RunKind::Call, operation.to_owned(), app.cloned());
        Self { kind, title, channel, app, classification: None, route: None, model: None }
    }

    pub(crate) fn insert(
        &self,
        db: &Connection,
        source: Option<u32>,
        started_at: i64,
        end: Option<&Ending>,
    ) -> Result<RunId> {
        let Self { kind, title, channel, app, classification, route, model } = self;
        let status = end.map_or(Status::Running, |end| end.status);
        let (ended_at, error) = (end.map(|end| end.at), end.and_then(|end| end.error.as_ref()));
        db.prepare_cached(
            "insert into runs
               (kind, title, channel, source, app, classification, route, model, status, started_at, ended_at, error)
             values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        )?
        .execute(params![
            kind,
            title,
            channel,
            source,
            app,
            classification,
            route,
            model,
            status,
            started_at,
            ended_at,
            error
        ])?;
        Ok(RunId(db.last_insert_rowid() as u32))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Run {
    pub id: RunId,
    pub kind: RunKind,
    pub title: String,
    pub channel: Channel,
    /// The id of the schedule, workflow or MCP client that it is a run of.
    pub source: Option<u32>,
    pub app: Option<AppId>,
    pub status: Status,
    pub classification: Option<Classification>,
    pub route: Option<String>,
    pub model: Option<String>,
    pub tier: Option<Tier>,
    /// Whether its model has read untrusted content.
    pub untrusted: bool,
    pub decision: Option<Decision>,
    pub conversation: Option<u32>,
    /// The id of the build or change that it works on.
    pub subject: Option<u32>,
    pub usage: Usage,
    pub started_at: i64,
    pub ended_at: Option<i64>,
    pub error: Option<String>,
}

impl Run {
    fn read(row: &Row<'_>) -> rusqlite::Result<Self> {
        Ok(Self {
            id: RunId(row.get("id")?),
            kind: row.get("kind")?,
            title: row.get("title")?,
            channel: row.get("channel")?,
            source: row.get("source")?,
            app: row.get("app")?,
            status: row.get("status")?,
            classification: row.get("classification")?,
            route: row.get("route")?,
            model: row.get("model")?,
            tier: row.get("tier")?,
            untrusted: row.get("untrusted")?,
            decision: row.get::<_, Option<String>>("decision")?.and_then(|json| serde_json::from_str(&json).ok()),
            conversation: row.get("conversation")?,
            subject: row.get("subject")?,
            usage: Usage::read(row)?,
            started_at: row.get("started_at")?,
            ended_at: row.get("ended_at")?,
            error: row.get("error")?,
        })
    }
}

pub(crate) struct Ending {
    pub at: i64,
    pub status: Status,
    pub error: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Commit {
    Durable,
    /// Outlives a crash of the host at once, and a power cut from the next durable commit on.
    Quick,
}

type Notes = Mutex<Vec<(NewRun, i64, Ending)>>;

pub struct Ledger {
    pub(crate) store: Arc<Store>,
    notes: Arc<Notes>,
}

impl Ledger {
    pub(crate) fn open(store: Arc<Store>) -> Result<Self> {
        store.db.lock().execute_batch(
            "begin;
             update runs set status = 'unknown', acknowledged = 0 where status in ('running', 'unknown') and id in (
               select run from run_events where status = 'running' and detail ->> 'effect' in ('write', 'external'));
             update runs set status = 'failed', error = 'Whittle stopped before this finished.'
               where status in ('running', 'unknown') and status = 'running';
             update run_events set status = 'unknown' where status = 'running';
             commit",
        )?;
        Ok(Self { store, notes: Arc::default() })
    }

    pub fn begin(&self, run: &NewRun) -> Result<RunId> {
        self.write_run(Commit::Durable, |db| run.insert(db, None, self.store.clock.now_ms(), None))
    }

    /// Begins a run of the schedule, workflow or MCP client whose id is `source`.
    pub fn begin_for(&self, run: &NewRun, source: u32) -> Result<RunId> {
        self.write_run(Commit::Durable, |db| run.insert(db, Some(source), self.store.clock.now_ms(), None))
    }

    /// Records a run that was due `at` and did not happen.
    pub fn skip(&self, run: &NewRun, source: u32, at: i64, reason: &str) -> Result<RunId> {
        let ending = Ending { at, status: Status::Skipped, error: Some(reason.into()) };
        self.write(Commit::Durable, |db| run.insert(db, Some(source), at, Some(&ending)))
    }

    /// The first ending stands. An error with [`Code::Cancelled`] ends the run as cancelled, and one with
    /// [`Code::Busy`] or [`Code::Held`] as skipped.
    pub fn end(&self, run: RunId, error: Option<&Error>) -> Result<()> {
        let sql = "update runs set status = ?, ended_at = ?, error = ? where id = ? and status = 'running'";
        let Ending { at, status, error } = self.ending(error);
        self.write(Commit::Durable, |db| {
            Ok(db.prepare_cached(sql)?.execute(params![status, at, error, run.0]).map(drop)?)
        })
    }

    pub fn add_usage(&self, run: RunId, usage: Usage) -> Result<()> {
        let sql = "update runs set model_calls = model_calls + ?, input_tokens = input_tokens + ?,
                     cached_tokens = cached_tokens + ?, cache_write_tokens = cache_write_tokens + ?,
                     output_tokens = output_tokens + ? where id = ?";
        let Usage { model_calls, input_tokens, cached_tokens, cache_write_tokens, output_tokens, .. } = usage;
        let values = params![model_calls, input_tokens, cached_tokens, cache_write_tokens, output_tokens, run.0];
        self.write(Commit::Quick, |db| Ok(db.prepare_cached(sql)?.execute(values).map(drop)?))
    }

    pub fn run(&self, run: RunId) -> Result<Run> {
        let db = self.store.db.lock();
        let found = db.prepare_cached("select * from runs where id = ?")?.query_row([run.0], Run::read).optional()?;
        found.ok_or_else(|| Error::new(Code::NotFound, format!("There is no run {}.", run.0)))
    }

    /// Newest first.
    pub fn recent(&self, count: u32) -> Result<Vec<Run>> {
        self.flush();
        let db = self.store.db.lock();
        let mut runs = db.prepare("select * from runs order by id desc limit ?")?;
        Ok(runs.query_map([count], Run::read)?.collect::<Result<_, _>>()?)
    }

    /// Runs of workflows that failed because their question expired, and which the person has not yet dealt with. A later
    /// run of the same workflow takes the place of one, if it succeeded or its own question expired.
    pub fn lapsed(&self) -> Result<Vec<Run>> {
        let db = self.store.db.lock();
        let mut runs = db.prepare_cached(
            "with expired as (select run from approvals where answer ->> 'kind' = 'expired')
             select * from runs r
             where id in expired and channel = 'workflow' and status = 'failed' and not acknowledged
               and not exists (
                 select 1 from runs later where (later.channel, later.source) = (r.channel, r.source)
                   and later.id > r.id and (later.status = 'succeeded' or later.id in expired))",
        )?;
        Ok(runs.query_map([], Run::read)?.collect::<Result<_, _>>()?)
    }

    /// Runs whose outcome a crash left unknown, and which the person has not yet seen.
    pub fn unknown(&self) -> Result<Vec<Run>> {
        let db = self.store.db.lock();
        // The first condition repeats the partial index's, which SQLite needs in order to use it.
        let mut runs = db.prepare(
            "select * from runs where status in ('running', 'unknown') and status = 'unknown' and not acknowledged",
        )?;
        Ok(runs.query_map([], Run::read)?.collect::<Result<_, _>>()?)
    }

    pub fn acknowledge(&self, run: RunId) -> Result<()> {
        self.store.db.lock().execute("update runs set acknowledged = 1 where id = ?", [run.0])?;
        self.store.changes.announce(Change::Approvals);
        self.store.changes.announce(Change::Runs);
        Ok(())
    }

    /// Writes what [`Self::note`] has gathered. Call it before the host ends.
    pub fn flush(&self) {
        write_notes(&self.store, &self.notes);
    }

    /// Records a finished call of the person's own a moment later, so that it costs them no second commit.
    pub(crate) fn note(&self, run: NewRun, started_at: i64, error: Option<&Error>) {
        let mut notes = self.notes.lock();
        notes.push((run, started_at, self.ending(error)));
        if notes.len() == 1 {
            let (store, notes) = (Arc::downgrade(&self.store), self.notes.clone());
            std::thread::spawn(move || {
                std::thread::sleep(NOTE_DELAY);
                if let Some(store) = store.upgrade() {
                    write_notes(&store, &notes);
                }
            });
        }
    }

    pub(crate) fn ending(&self, error: Option<&Error>) -> Ending {
        Ending { at: self.store.clock.now_ms(), status: Status::after(error), error: error.map(Error::to_string) }
    }

    /// What the person did before it is recorded first, as runs are listed in the order of their ids.
    pub(crate) fn write_run(&self, commit: Commit, insert: impl FnOnce(&Connection) -> Result<RunId>) -> Result<RunId> {
        self.flush();
        self.write(commit, insert)
    }

    pub(crate) fn write<T>(&self, commit: Commit, write: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let db = self.store.db.lock();
        if commit == Commit::Quick {
            db.execute_batch("pragma synchronous = normal")?;
        }
        let written = write(&db);
        if commit == Commit::Quick {
            db.execute_batch("pragma synchronous = full")?;
        }
        drop(db);
        self.store.changes.announce(Change::Runs);
        written
    }
}

impl Drop for Ledger {
    fn drop(&mut self) {
        self.flush();
    }
}

fn write_notes(store: &Store, notes: &Notes) {
    let write = || -> Result<bool> {
        let mut db = store.db.lock();
        let gathered = std::mem::take(&mut *notes.lock());
        let transaction = db.transaction()?;
        for (run, started_at, ending) in &gathered {
            run.insert(&transaction, None, *started_at, Some(ending))?;
        }
        transaction.commit()?;
        Ok(!gathered.is_empty())
    };
    match write() {
        Ok(true) => store.changes.announce(Change::Runs),
        Ok(false) => {}
        Err(error) => tracing::error!(%error, "could not record the person's calls"),
    }
}
