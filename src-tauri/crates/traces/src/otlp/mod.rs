//! Sending ended runs to an OpenTelemetry collector, as OTLP/HTTP JSON. The ledger is the queue, so a run never waits
//! for the collector and a restart loses nothing but prompt text, which is held only in memory.

mod encode;
mod post;
mod sender;

use std::collections::BTreeMap;

use parking_lot::Mutex;
use reqwest::Url;
use rusqlite::Connection;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;
use whittle_gate::EventId;
use whittle_store::{
    Result, RunId,
    config::{Config, Otlp},
    content_hash,
};

use crate::{TraceRow, Traces};

/// How much prompt text may wait. Beyond it the oldest runs go without theirs.
const MAX_PROMPT_BYTES: usize = 8 << 20;

/// How sending to the present endpoint has gone.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "OtlpDelivery")]
pub struct Delivery {
    pub sent: u32,
    pub dropped: u32,
    pub sent_at: Option<i64>,
    pub problem: Option<String>,
}

/// What one model call was sent and what it answered, each in the shape that the GenAI conventions give it.
pub struct Prompt {
    pub system: Value,
    pub input: Value,
    pub output: Value,
}

/// The three texts of each call, by run and event.
#[derive(Default)]
pub(crate) struct Prompts(Mutex<BTreeMap<(u32, i64), [String; 3]>>);

impl Traces {
    pub fn delivery(&self) -> Result<Delivery> {
        Ok(self.store.db.lock().query_row("select sent, dropped, sent_at, problem from otlp", [], |row| {
            Ok(Delivery { sent: row.get(0)?, dropped: row.get(1)?, sent_at: row.get(2)?, problem: row.get(3)? })
        })?)
    }

    /// Holds a model call's text until its run is sent. `prompt` is called only if text may be sent.
    pub fn overhear(&self, run: RunId, event: EventId, prompt: impl FnOnce() -> Prompt) {
        if !Config::load(&self.store.root).is_ok_and(|config| sends_text(&config.otlp)) {
            return;
        }
        let Prompt { system, input, output } = prompt();
        let texts = [system, input, output].map(|text| text.to_string());
        let mut held = self.prompts.0.lock();
        held.insert((run.0, event.0), texts);
        while held.values().flatten().map(String::len).sum::<usize>() > MAX_PROMPT_BYTES {
            held.pop_first();
        }
    }

    pub(crate) fn link(&self, db: &Connection, run: &TraceRow) -> Result<Option<String>> {
        let Some(template) = Config::load(&self.store.root).ok().and_then(|config| config.otlp.link) else {
            return Ok(None);
        };
        let delivered = db.prepare("select 1 from runs where id = ? and delivered")?.exists([run.id.0])?;
        Ok(fill(&template, &trace_id(&salt(db)?, run)).filter(|_| delivered))
    }
}

pub(crate) fn is_local(config: &Otlp) -> bool {
    config.endpoint.as_ref().is_some_and(|endpoint| whittle_net::is_loopback(endpoint.url()))
}

/// Prompts, titles and errors can all hold the person's words.
fn sends_text(config: &Otlp) -> bool {
    config.prompts && is_local(config)
}

/// Nothing, unless the template is a web address with a place for the id.
pub(crate) fn fill(template: &str, trace_id: &str) -> Option<String> {
    let link = Url::parse(&template.replace("{trace_id}", trace_id)).ok()?;
    (template.contains("{trace_id}") && matches!(link.scheme(), "http" | "https")).then(|| link.into())
}

fn salt(db: &Connection) -> Result<String> {
    Ok(db.query_row("select salt from otlp", [], |row| row.get(0))?)
}

/// The start is part of it, because a restored root gives out ids again.
fn trace_id(salt: &str, run: &TraceRow) -> String {
    content_hash([format!("{salt} {} {}", run.id.0, run.started_at)])
}
