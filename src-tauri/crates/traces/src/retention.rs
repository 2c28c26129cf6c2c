//! The one rule for how long runs are kept: the oldest go once any limit of age, count or size is passed.
//! A run's own cost goes with it. Totals are kept by the day, so none changes.

use std::{thread, time::Duration};

use rusqlite::{Connection, params};
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_store::{Change, Result};

use crate::{RunSettings, Traces};

const DAY_MS: i64 = 86_400_000;
/// How many runs and events one step deletes, unless a single run has more.
const ROWS_A_STEP: u32 = 500;
/// Between steps, so that whoever waits for the database gets it.
const PAUSE: Duration = Duration::from_millis(3);

/// Runs that are under way, wait for the person, or are shown elsewhere. Each of those lists has a limit of its own.
/// `?1` is the runs whose question lapsed.
const HELD: &str = "status = 'running' or (status = 'unknown' and not acknowledged)
    or id in (select value from json_each(?1)) or id in (select run from workflow_runs)
    or id in (select run from firings where run not null) or id in (select run from recent_calls where run not null)";

#[derive(Clone, Copy, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct LedgerSize {
    pub runs: u32,
    pub bytes: i64,
    pub oldest_at: Option<i64>,
}

impl Traces {
    pub fn size(&self) -> Result<LedgerSize> {
        let db = self.reader()?;
        let (runs, oldest_at) = db.query_row("select count(*), min(started_at) from runs", [], |row| row.try_into())?;
        Ok(LedgerSize { runs, bytes: ledger_bytes(&db)?, oldest_at })
    }

    /// Deletes what the rule no longer keeps, asking `go_on` before each step, and says how many runs went.
    /// While the config cannot be read it deletes nothing, as the defaults may keep less than the person chose.
    pub fn prune(&self, mut go_on: impl FnMut() -> bool) -> Result<u32> {
        let RunSettings { keep_days, keep_count, keep_megabytes, .. } = self.settings()?;
        let db = self.reader()?;
        let lapsed = serde_json::to_string(&self.gate.ledger.lapsed()?.iter().map(|run| run.id).collect::<Vec<_>>())?;
        let too_old = self.store.clock.now_ms() - i64::from(keep_days) * DAY_MS;
        let too_many = "select coalesce((select id from runs order by id desc limit 1 offset ?), 0)";
        let too_many: u32 = db.query_row(too_many, [keep_count], |row| row.get(0))?;
        let most_bytes = i64::from(keep_megabytes) * 1_000_000;
        // Measuring the ledger reads all of it, and it cannot be larger than the database.
        let mut excess = if used_bytes(&db)? > most_bytes { ledger_bytes(&db)? - most_bytes } else { 0 };

        let (mut after, mut deleted) = (0, 0);
        while go_on() {
            let step = next_step(&db, &lapsed, after, if excess > 0 { u32::MAX } else { too_many }, too_old)?;
            let Some(&last) = step.last() else { break };
            let mut writer = self.store.db.lock();
            let before = used_bytes(&writer)?;
            deleted += delete(&mut writer, &lapsed, &serde_json::to_string(&step)?)?;
            excess -= (before - used_bytes(&writer)?).max(0);
            drop(writer);
            after = last;
            thread::sleep(PAUSE);
        }
        if deleted > 0 {
            self.store.changes.announce(Change::Runs);
        }
        Ok(deleted)
    }
}

/// Those of `runs` that are still not held, and how many they were.
fn delete(db: &mut Connection, lapsed: &str, runs: &str) -> Result<u32> {
    let transaction = db.transaction()?;
    let delete = format!("delete from runs where id in (select value from json_each(?2)) and not ({HELD})");
    let deleted = transaction.execute(&delete, [lapsed, runs])?;
    let costs =
        "delete from cost_runs where run in (select value from json_each(?)) and run not in (select id from runs)";
    transaction.execute(costs, [runs])?;
    transaction.commit()?;
    Ok(deleted as u32)
}

/// The oldest runs past `after` that are due to go, found without the database's lock.
fn next_step(db: &Connection, lapsed: &str, after: u32, up_to: u32, too_old: i64) -> Result<Vec<u32>> {
    let mut select = db.prepare_cached(&format!(
        "select id, 1 + (select count(*) from run_events where run = runs.id) from runs
         where id > ?2 and (id <= ?3 or started_at < ?4) and not ({HELD}) order by id"
    ))?;
    let (mut step, mut rows) = (Vec::new(), 0);
    for due in select.query_map(params![lapsed, after, up_to, too_old], |row| <(u32, u32)>::try_from(row))? {
        let (run, its_rows) = due?;
        step.push(run);
        rows += its_rows;
        if rows >= ROWS_A_STEP {
            break;
        }
    }
    Ok(step)
}

/// Pages that are freed stay in the file, and are the first to be used again.
fn used_bytes(db: &Connection) -> Result<i64> {
    let pragma = |name| db.pragma_query_value(None, name, |row| row.get::<_, i64>(0));
    Ok((pragma("page_count")? - pragma("freelist_count")?) * pragma("page_size")?)
}

fn ledger_bytes(db: &Connection) -> Result<i64> {
    let sum = "select sum((select pgsize from dbstat where name = s.name and aggregate = 1)) from sqlite_schema s
        where type in ('table', 'index')
          and tbl_name in ('runs', 'run_events', 'run_apps', 'cost_runs', 'approvals', 'standing_answers')";
    Ok(db.query_row(sum, [], |row| row.get(0))?)
}
