//! One run in full: its events as a tree of spans, and who allowed each call.

use rusqlite::{Connection, Row};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;
use whittle_gate::{Answer, Decision, EventKind, Status, Tier};
use whittle_store::{Result, RunId};

use crate::{TraceRow, Traces, names, words};

/// How many of a run's spans are shown or sent. An export to a file has them all.
pub(crate) const MAX_SPANS: u32 = 2000;

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Trace {
    pub run: TraceRow,
    /// Of a model's run: reader or actor, and whether it had read untrusted content.
    pub tier: Option<Tier>,
    pub untrusted: bool,
    /// What the routing policy decided, and why.
    pub decision: Option<Decision>,
    /// In the order in which they began.
    pub spans: Vec<TraceSpan>,
    /// How many later spans there are.
    pub left_out: u32,
    /// Its calls whose values are still kept, from which a workflow can be made.
    pub kept_calls: Vec<u32>,
    /// Its address in the collector's viewer, once it has been sent.
    pub link: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct TraceSpan {
    pub id: i64,
    pub parent: Option<i64>,
    pub kind: EventKind,
    pub name: String,
    /// The name, as a person would say it.
    #[serde(default)]
    pub title: String,
    pub status: Status,
    pub started_at: i64,
    pub ended_at: Option<i64>,
    pub error: Option<String>,
    /// Of a call that needed an answer.
    pub answer: Option<SpanAnswer>,
    pub detail: Value,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct SpanAnswer {
    pub allowed: bool,
    /// Who answered, and where.
    pub words: String,
}

impl Traces {
    pub fn get(&self, run: RunId) -> Result<Trace> {
        self.gate.ledger.flush();
        let db = self.reader()?;
        let mut trace = complete(&db, self.row(&db, run)?, MAX_SPANS)?;
        let mut kept = db.prepare("select id from recent_calls where run = ? order by id")?;
        trace.kept_calls = kept.query_map([run.0], |row| row.get(0))?.collect::<Result<_, _>>()?;
        trace.link = self.link(&db, &trace.run)?;
        Ok(trace)
    }
}

pub(crate) fn complete(db: &Connection, run: TraceRow, most: u32) -> Result<Trace> {
    let spans = spans(db, run.id, most)?;
    let mut select = db.prepare_cached(
        "select tier, untrusted, decision, (select count(*) from run_events where run = r.id) from runs r where id = ?",
    )?;
    // Retention may have taken the run since it was listed.
    let found = select.query_map([run.id.0], |row| row.try_into())?.next().transpose()?;
    let (tier, untrusted, decision, all): (_, _, Option<Value>, u32) = found.unwrap_or_default();
    let decision = decision.map(serde_json::from_value).transpose()?;
    let left_out = all.saturating_sub(spans.len() as u32);
    Ok(Trace { run, tier, untrusted, decision, spans, left_out, kept_calls: Vec::new(), link: None })
}

pub(crate) fn spans(db: &Connection, run: RunId, most: u32) -> Result<Vec<TraceSpan>> {
    let mut select = db.prepare_cached("select * from run_events where run = ? order by id")?;
    // With a bound `limit`, SQLite would plan the statement again for every run.
    let mut spans: Vec<_> =
        select.query_map([run.0], TraceSpan::read)?.take(most as usize).collect::<Result<_, _>>()?;
    // The ledger records no parents. A span lies in the last one that can hold it and had not ended.
    let mut open: Vec<usize> = Vec::new();
    for index in 0..spans.len() {
        while open.last().is_some_and(|&outer| !spans[outer].holds(&spans[index])) {
            open.pop();
        }
        spans[index].parent = open.last().map(|&outer| spans[outer].id);
        // The tool ended only because its call was declined.
        if let Some(&tool) = open.last().filter(|&&outer| spans[outer].kind == EventKind::Tool)
            && spans[index].is_declined()
            && spans[tool].status == Status::Failed
        {
            (spans[tool].status, spans[tool].error) = (Status::Skipped, None);
        }
        open.push(index);
    }
    Ok(spans)
}

impl TraceSpan {
    fn read(row: &Row<'_>) -> rusqlite::Result<Self> {
        let (kind, detail): (EventKind, Value) = (row.get("kind")?, row.get("detail")?);
        let name: String = row.get("name")?;
        let mut span = Self {
            id: row.get("id")?,
            parent: None,
            kind,
            title: names::plain(&name).into(),
            name,
            status: row.get("status")?,
            started_at: row.get("started_at")?,
            ended_at: row.get("ended_at")?,
            error: row.get("error")?,
            answer: Answer::deserialize(&detail["allowedBy"]).ok().map(words::answer),
            detail,
        };
        // The ledger has a no as the caller heard it, which is as an error.
        if span.is_declined() {
            (span.status, span.error) = (Status::Skipped, None);
        } else if kind == EventKind::Approval && span.detail["answer"]["kind"] == "denied" {
            (span.status, span.error) = (Status::Succeeded, None);
        }
        Ok(span)
    }

    /// Whether it is a call that the person said no to.
    pub(crate) fn is_declined(&self) -> bool {
        self.detail["allowedBy"]["kind"] == "denied"
    }

    /// A text in its detail.
    pub(crate) fn about(&self, key: &str) -> Option<&str> {
        self.detail[key].as_str()
    }

    pub(crate) fn milliseconds(&self) -> Option<i64> {
        self.ended_at.map(|end| (end - self.started_at).max(0))
    }

    fn holds(&self, inner: &Self) -> bool {
        // Times are whole milliseconds, so they alone cannot tell a quick span within from the one after.
        let can_hold = match (self.kind, inner.kind) {
            (EventKind::Model, kind) => kind == EventKind::Retry,
            (EventKind::Tool, kind) => matches!(kind, EventKind::Call | EventKind::Approval | EventKind::Errand),
            (EventKind::Call, EventKind::Errand) => true,
            (EventKind::Call, EventKind::Call) => {
                self.about("effect") == Some("external") && self.ended_at.is_none_or(|end| inner.started_at < end)
            }
            _ => false,
        };
        can_hold && self.ended_at.is_none_or(|end| inner.ended_at.is_some_and(|inner| inner <= end))
    }
}
