//! Whether anything is new since the model last looked, found out without it.

use std::time::Duration;

use rusqlite::params;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use whittle_connections::{Call, CallError, FaultKind};
use whittle_items::BotId;
use whittle_runner::Runner;
use whittle_store::{Result, content_hash};

use crate::{Bots, Source, SourceId, check_in::Timer, record::Record};

const FIRST_WINDOW_MS: i64 = 24 * 60 * 60 * 1000;
/// For all the reads of one connection, so that one which hangs leaves time for the rest.
const REPEAT_TIME: Duration = Duration::from_secs(45);

/// How the sources stood when the model looked.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Seen {
    day: String,
    /// A hash of the focus, the model, the sources, and the marks of the workbench's.
    brief: String,
    writes: u32,
    pub reads: Vec<Read>,
    pub left: Left,
}

/// What a look left for the next one to do, even if nothing changes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Left {
    #[default]
    Nothing,
    /// It raised as many items as it may.
    More,
    /// It failed on something new. If the next fails too, nothing is left, or a failing model would be paid every hour.
    Retry,
}

/// One call of a connection's tool.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Read {
    pub connection: u32,
    pub tool: String,
    pub input: Map<String, Value>,
    /// Of the result, if it gave one.
    pub hash: Option<String>,
}

pub(crate) struct News {
    /// In the sources or the brief, or left by the last look.
    pub is_new: bool,
    pub is_new_day: bool,
    /// How things stand now, with what the last look left.
    pub seen: Seen,
    /// The connections that gave no result, and why.
    pub faults: Vec<(SourceId, FaultKind)>,
    /// Where the reading window begins.
    pub read_from: i64,
}

impl Bots {
    pub(crate) fn news(&self, runner: &Runner<'_>, bot: &Record, sources: &[Source]) -> Result<News> {
        let now = self.store.clock.local();
        let (read_from, before): (i64, Option<String>) = self.store.db.lock().query_row(
            "update bots set read_from = min(ifnull(read_from, ?1 - ?2), ?1) where id = ?3
             returning read_from, seen ->> 'look'",
            params![now.timestamp().as_millisecond(), FIRST_WINDOW_MS, bot.id.0],
            |row| Ok((row.get(0)?, row.get(1)?)),
        )?;
        let before: Seen = before.map(|json| serde_json::from_str(&json)).transpose()?.unwrap_or_default();
        let mut ids: Vec<_> = sources.iter().map(|source| &source.id).collect();
        ids.sort();
        let (day, model) = (now.date().to_string(), runner.cleared().model().to_string());
        let marks: Vec<_> = ids.iter().map(|id| self.parts.workbench.mark(id)).collect::<Result<_>>()?;
        let brief = content_hash([&bot.focus, &model, &serde_json::to_string(&ids)?].into_iter().chain(&marks));
        let writes = self.writes.count(bot.id)?;
        let is_new = (&brief, writes) != (&before.brief, before.writes) || before.left != Left::Nothing;
        let (is_new_day, seen) = (day != before.day, Seen { day, brief, writes, ..before });
        let mut news = News { is_new, is_new_day, seen, faults: Vec::new(), read_from };
        news.seen.reads.retain(|read| ids.contains(&&SourceId::Connection { connection: read.connection }));
        for id in ids {
            if let SourceId::Connection { connection } = *id {
                news.faults.extend(
                    self.repeat(runner, connection, &mut news.seen, &mut news.is_new).map(|it| (id.clone(), it)),
                );
                runner.unless_stopped()?;
            }
        }
        Ok(news)
    }

    /// `read_from` moves the reading window.
    pub(crate) fn remember(&self, bot: BotId, seen: &Seen, read_from: Option<i64>) -> Result<()> {
        self.store.db.lock().execute(
            "update bots set seen = json_set(ifnull(seen, '{}'), '$.look', json(?)), read_from = ifnull(?, read_from)
             where id = ?",
            params![serde_json::to_string(seen)?, read_from, bot.0],
        )?;
        Ok(())
    }

    /// Makes a connection's reads again, and gives its fault if it has one. What it gave before a fault is not taken
    /// in, so that it still counts as new once the model can read it.
    fn repeat(&self, runner: &Runner<'_>, connection: u32, seen: &mut Seen, is_new: &mut bool) -> Option<FaultKind> {
        let stop = runner.stop.child_token();
        let _timer = Timer::start(runner, &stop, REPEAT_TIME);
        let (mut results, mut has_reads) = (Vec::new(), false);
        for read in seen.reads.iter_mut().filter(|read| read.connection == connection) {
            let (caller, carries, input) = (runner.caller(), runner.classification(), read.input.clone());
            has_reads = true;
            match self.parts.connections.call(Call {
                caller,
                connection,
                tool: &read.tool,
                input,
                carries,
                stop: &stop,
            }) {
                Ok(text) => results.push((read, Some(content_hash([text])))),
                Err(_) if stop.is_cancelled() => return Some(FaultKind::Silent),
                Err(CallError::Server(fault)) if fault.kind != FaultKind::Tool => return Some(fault.kind),
                // An error is no news: if a message has gone, the list that held it differs too.
                Err(_) => {}
            }
        }
        let fault = (has_reads && results.is_empty()).then_some(FaultKind::Tool);
        for (read, hash) in results {
            *is_new |= read.hash != hash;
            read.hash = hash;
        }
        fault
    }
}
