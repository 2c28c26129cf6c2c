//! The thread that sends. It wakes only when the ledger or the config has changed.

use std::{
    sync::{
        Arc,
        mpsc::{self, Receiver, TrySendError},
    },
    thread,
    time::{Duration, Instant},
};

use rusqlite::params;
use tokio::runtime::Handle;
use whittle_net::Net;
use whittle_store::{
    Change, Code, Result, RunId,
    config::{BaseUrl, Config, Otlp},
};

use super::{
    encode,
    post::{Outcome, post},
    salt, sends_text,
};
use crate::{Traces, trace};

/// The least time between looks, so that a burst of runs shares a request.
const PACE: Duration = Duration::from_millis(500);
const RUNS_A_REQUEST: u32 = 200;
/// A request takes no more runs once it is this large. With its last run's prompts it stays under the 20 MiB allowed.
const BYTES_A_REQUEST: usize = 1 << 20;
/// How far behind a collector may fall before the oldest runs are dropped.
const MAX_BACKLOG: u32 = 10_000;
/// After this many tries the runs wait for the next one to end, so that an idle host stays asleep.
const TRIES: u32 = 6;
const FIRST_WAIT: Duration = Duration::from_secs(1);
const LONGEST_WAIT: Duration = Duration::from_secs(3600);

struct Sender {
    traces: Arc<Traces>,
    runtime: Handle,
    net: Net,
    woken: Receiver<()>,
    /// The last run of before the previous look. Runs from before sending was turned on are never sent.
    seen: u32,
    /// The endpoint in the `otlp` table.
    endpoint: Option<String>,
}

impl Traces {
    pub fn start_sending(self: &Arc<Self>, runtime: Handle) -> Result<()> {
        let (wake, woken) = mpsc::sync_channel(1);
        self.store.changes.listen(move |change| {
            !matches!(change, Change::Runs | Change::Config) || wake.try_send(()) != Err(TrySendError::Disconnected(()))
        });
        let endpoint = self.store.db.lock().query_row("select endpoint from otlp", [], |row| row.get(0))?;
        let sender =
            Sender { traces: self.clone(), runtime, net: Net::default(), woken, seen: self.last_run()?, endpoint };
        thread::spawn(move || sender.run());
        Ok(())
    }

    fn last_run(&self) -> Result<u32> {
        Ok(self.store.db.lock().query_row("select coalesce(max(id), 0) from runs", [], |row| row.get(0))?)
    }
}

impl Sender {
    fn run(mut self) {
        loop {
            // A broken config shows in Needs you.
            if let Some(error) = self.send_all().err().filter(|error| error.code != Code::Config) {
                tracing::error!(code = ?error.code, "could not send runs to the collector");
            }
            thread::sleep(PACE);
            if self.woken.recv().is_err() {
                return;
            }
        }
    }

    fn send_all(&mut self) -> Result<()> {
        let mut tries = 0;
        // The config is read again for every request, so that turning it off holds at once.
        while let Some((endpoint, config)) = self.look()? {
            let (runs, spans) = self.batch(&config)?;
            if runs.is_empty() {
                break;
            }
            let now = self.traces.store.clock.now();
            match self.runtime.block_on(post(&self.net, &endpoint, encode::request(&spans), now)) {
                Outcome::Taken { remark } => self.settle(&runs, true, remark)?,
                Outcome::Refused { why } => self.settle(&runs, false, Some(why))?,
                Outcome::TryAgain { why, after } => {
                    self.settle(&[], false, Some(why))?;
                    let backoff = (FIRST_WAIT * (1 << tries)).mul_f64(0.5 + fastrand::f64() / 2.0);
                    self.wait(after.unwrap_or_default().clamp(backoff, LONGEST_WAIT), &config);
                    tries += 1;
                    if tries == TRIES {
                        break;
                    }
                    continue;
                }
            }
            tries = 0;
        }
        Ok(())
    }

    /// Follows the config, and gives it unless sending is off.
    fn look(&mut self) -> Result<Option<(BaseUrl, Otlp)>> {
        let (store, last) = (&self.traces.store, self.traces.last_run()?);
        let config = Config::load(&store.root)?.otlp;
        let endpoint = config.endpoint.as_ref().map(|endpoint| endpoint.as_str().to_owned());
        if endpoint != self.endpoint {
            store.db.lock().execute(
                "update otlp set endpoint = ?, settled = ?, sent = 0, dropped = 0, sent_at = null, problem = null",
                params![endpoint, self.seen],
            )?;
            self.endpoint = endpoint;
            store.changes.announce(Change::Runs);
        }
        self.seen = last;
        if !sends_text(&config) {
            self.traces.prompts.0.lock().clear();
        }
        Ok(config.endpoint.clone().map(|endpoint| (endpoint, config)))
    }

    /// The oldest ended runs that are yet to be sent, and their spans.
    fn batch(&self, config: &Otlp) -> Result<(Vec<u32>, Vec<String>)> {
        let traces = &self.traces;
        traces.store.db.lock().execute(
            "update otlp set settled = ?1,
               dropped = dropped + (select count(*) from runs where id > settled and id <= ?1 and delivered is null)
             where settled < ?1",
            [self.seen.saturating_sub(MAX_BACKLOG)],
        )?;
        let reader = traces.reader()?;
        let db = reader.unchecked_transaction()?;
        let mut due = db.prepare(
            "select id from runs where id > (select settled from otlp) and delivered is null and status <> 'running'
             order by id limit ?",
        )?;
        let (salt, mut runs, mut spans) = (salt(&db)?, Vec::new(), Vec::new());
        for run in due.query_map([RUNS_A_REQUEST], |row| row.get(0).map(RunId))? {
            let trace = trace::complete(&db, traces.row(&db, run?)?, trace::MAX_SPANS)?;
            spans.extend(encode::spans(&trace, &salt, config, &traces.prompts));
            runs.push(trace.run.id.0);
            if spans.iter().map(String::len).sum::<usize>() >= BYTES_A_REQUEST {
                break;
            }
        }
        Ok((runs, spans))
    }

    fn settle(&self, runs: &[u32], taken: bool, problem: Option<String>) -> Result<()> {
        let store = &self.traces.store;
        let (sent, dropped) = if taken { (runs.len() as u32, 0) } else { (0, runs.len() as u32) };
        {
            let mut db = store.db.lock();
            let transaction = db.transaction()?;
            transaction.execute(
                "update runs set delivered = ? where id in (select value from json_each(?))",
                params![taken, serde_json::to_string(runs)?],
            )?;
            transaction.execute(
                "update otlp set sent = sent + ?, dropped = dropped + ?, sent_at = coalesce(?, sent_at), problem = ?,
                   settled = coalesce(
                     (select min(id) - 1 from runs where id > settled and delivered is null),
                     (select max(id) from runs), settled)",
                params![sent, dropped, taken.then(|| store.clock.now_ms()), problem],
            )?;
            transaction.commit()?;
        }
        self.traces.prompts.0.lock().retain(|(run, _), _| !runs.contains(run));
        store.changes.announce(Change::Runs);
        Ok(())
    }

    /// Only a change to the `[otlp]` section cuts it short. It uses up every wake, the sender's own too.
    fn wait(&self, length: Duration, config: &Otlp) {
        let until = Instant::now() + length;
        while let Some(left) = until.checked_duration_since(Instant::now())
            && self.woken.recv_timeout(left).is_ok()
            && Config::load(&self.traces.store.root).is_ok_and(|now| now.otlp == *config)
        {
            thread::sleep(PACE.min(left));
        }
    }
}
