//! The last few calls, with their inputs and results, which the ledger does not keep. Only the person can list them.

use std::{collections::VecDeque, sync::Arc, time::Duration};

use parking_lot::Mutex;
use rusqlite::{Connection, Row, params};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;
use whittle_apps::witness::Seen;
use whittle_gate::{Channel, Effect};
use whittle_store::{AppId, Change, Result, RunId, Store};

const MAX_CALLS: usize = 200;
const MAX_BYTES: usize = 16 << 10;
const MAX_AGE_MS: i64 = 7 * 24 * 60 * 60 * 1000;
/// How long calls gather before they are written together, so that none of them waits for a second commit.
const DELAY: Duration = Duration::from_secs(1);

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RecentCall {
    pub id: u32,
    pub at: i64,
    pub channel: Channel,
    /// The run that it was part of, if that has several calls.
    pub run: Option<RunId>,
    pub app: AppId,
    pub operation: String,
    pub input: Value,
    /// Null, if it was too large to keep.
    pub result: Value,
}

struct Gathered {
    at: i64,
    channel: Channel,
    run: Option<RunId>,
    app: AppId,
    operation: String,
    input: String,
    result: String,
}

pub(crate) struct Recent {
    store: Arc<Store>,
    gathered: Mutex<VecDeque<Gathered>>,
}

impl Recent {
    pub fn new(store: Arc<Store>) -> Arc<Self> {
        Arc::new(Self { store, gathered: Mutex::default() })
    }

    pub fn note(self: &Arc<Self>, seen: Seen<'_>) {
        let channel = seen.caller.channel();
        if !matches!(
            (channel, seen.effect),
            (Channel::Ai | Channel::Mcp, _) | (Channel::User, Effect::Write | Effect::External)
        ) {
            return;
        }
        let input = seen.input.to_string();
        if input.len() > MAX_BYTES {
            return;
        }
        let call = Gathered {
            at: self.store.clock.now_ms(),
            channel,
            run: seen.caller.run(),
            app: seen.target.app.clone(),
            operation: seen.operation.to_owned(),
            input,
            result: if seen.result.len() > MAX_BYTES { "null" } else { seen.result }.to_owned(),
        };
        let mut gathered = self.gathered.lock();
        if gathered.is_empty() {
            let recent = Arc::downgrade(self);
            std::thread::spawn(move || {
                std::thread::sleep(DELAY);
                recent.upgrade().inspect(|recent| recent.flush());
            });
        }
        if gathered.len() == MAX_CALLS {
            gathered.pop_front();
        }
        gathered.push_back(call);
    }

    pub fn flush(&self) {
        if self.gathered.lock().is_empty() {
            return;
        }
        let written = self.write(&mut self.store.db.lock());
        match written {
            Ok(()) => self.store.changes.announce(Change::Workflows),
            Err(error) => tracing::error!(code = ?error.code, "could not keep the recent calls"),
        }
    }

    /// Newest first.
    pub fn list(&self) -> Result<Vec<RecentCall>> {
        let mut db = self.store.db.lock();
        self.write(&mut db)?;
        let read = |row: &Row<'_>| {
            Ok(RecentCall {
                id: row.get("id")?,
                at: row.get("at")?,
                channel: row.get("channel")?,
                run: row.get::<_, Option<u32>>("run")?.map(RunId),
                app: row.get("app")?,
                operation: row.get("operation")?,
                input: row.get("input")?,
                result: row.get("result")?,
            })
        };
        Ok(db.prepare("select * from recent_calls order by id desc")?.query_map([], read)?.collect::<Result<_, _>>()?)
    }

    pub fn forget(&self) -> Result<()> {
        self.gathered.lock().clear();
        self.store.db.lock().execute("delete from recent_calls", [])?;
        self.store.changes.announce(Change::Workflows);
        Ok(())
    }

    /// Drops the old, and leaves out those whose app was removed while they gathered.
    fn write(&self, db: &mut Connection) -> Result<()> {
        let gathered = std::mem::take(&mut *self.gathered.lock());
        let transaction = db.transaction()?;
        for Gathered { at, channel, run, app, operation, input, result } in gathered {
            transaction
                .prepare_cached(
                    "insert into recent_calls (at, channel, run, app, operation, input, result)
                     select ?1, ?2, ?3, id, ?5, ?6, ?7 from apps where id = ?4 and created_at <= ?1",
                )?
                .execute(params![at, channel, run.map(|run| run.0), app, operation, input, result])?;
        }
        transaction.execute(
            "delete from recent_calls where id <= (select max(id) from recent_calls) - ? or at < ?",
            params![MAX_CALLS as u32, self.store.clock.now_ms() - MAX_AGE_MS],
        )?;
        Ok(transaction.commit()?)
    }
}
