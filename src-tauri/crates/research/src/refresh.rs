//! Asking feeds for what is new, and what follows from each answer.

use rusqlite::params;
use serde::{Deserialize, Serialize};
use tokio_util::sync::CancellationToken;
use ts_rs::TS;
use whittle_store::{Code, Error, Result, side_by_side};

use crate::{
    Feed, FeedId, FeedWork, Research,
    entries::Arrival,
    feeds::FAILURES_TO_TELL,
    fetch::{Answer, Setback},
};

const AT_ONCE: usize = 6;
const HOUR_MS: i64 = 60 * 60 * 1000;
const LONGEST_REST_MS: i64 = 24 * HOUR_MS;
/// Of one feed. Any more stay with the feed until there is room.
const MOST_HELD: u32 = 200;

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
pub struct FeedsRefreshed {
    pub asked: u32,
    pub filed: u32,
    pub held: u32,
    /// One sentence for each feed that failed.
    pub problems: Vec<String>,
}

impl Research {
    /// This feed, or else all that are not paused. It blocks.
    pub fn refresh(&self, only: Option<FeedId>) -> Result<FeedsRefreshed> {
        let feeds = match only {
            Some(id) => vec![self.feed(id)?],
            None => self.feeds()?.into_iter().filter(|feed| !feed.paused).collect(),
        };
        self.refresh_each(&feeds, &self.stop_of(FeedWork::Refreshing))
    }

    /// For the schedule, which passes over feeds that rest, and fails only if every feed is failing.
    pub fn refresh_due(&self) -> Result<()> {
        let (now, active) = (self.store.clock.now_ms(), self.feeds()?.into_iter().filter(|feed| !feed.paused));
        let (due, resting): (Vec<_>, Vec<_>) = active.partition(|feed| feed.contact.rests_until <= now);
        let problems = self.refresh_each(&due, &self.closing)?.problems;
        if problems.len() < due.len() || due.is_empty() && resting.is_empty() {
            return Ok(());
        }
        // A run is read by models, which may not know of every feed, so none is named.
        Err(Error::new(Code::Unavailable, "No feed could be read. Research shows why."))
    }

    fn refresh_each(&self, feeds: &[Feed], stop: &CancellationToken) -> Result<FeedsRefreshed> {
        let done = side_by_side(AT_ONCE, feeds, |feed| {
            let asking = stop.run_until_cancelled(self.ask(&feed.address, &feed.contact));
            let stopped = || Error::new(Code::Cancelled, "Stopped. What had arrived is kept.");
            match self.take(feed.id, self.runtime.block_on(asking).ok_or_else(stopped)?) {
                // It was removed meanwhile.
                Err(error) if error.code == Code::NotFound => Ok(FeedsRefreshed::default()),
                outcome => outcome,
            }
        })?;
        let mut all = FeedsRefreshed::default();
        for one in done {
            (all.asked, all.filed, all.held) = (all.asked + one.asked, all.filed + one.filed, all.held + one.held);
            all.problems.extend(one.problems);
        }
        all.problems.sort();
        Ok(all)
    }

    pub(crate) fn take(&self, id: FeedId, answer: Result<Option<Answer>, Setback>) -> Result<FeedsRefreshed> {
        let _filing = self.filing.lock();
        let (feed, mut outcome) = (self.feed(id)?, FeedsRefreshed { asked: 1, ..FeedsRefreshed::default() });
        match answer {
            Ok(answer) => outcome.held = self.keep(&feed, answer)?,
            Err(setback) => {
                outcome.problems.push(format!("{}: {}", feed.name, setback.error));
                self.set_back(&feed, &setback)?;
            }
        }
        let filed = self.file_passed();
        self.announce();
        Ok(FeedsRefreshed { filed: filed?, ..outcome })
    }

    /// The entries and the validators are one commit, so "not modified" never hides an entry that a crash lost.
    /// Gives how many were held back.
    fn keep(&self, feed: &Feed, answer: Option<Answer>) -> Result<u32> {
        let (mut validators, items) = match answer {
            Some(Answer { feed, etag, modified }) => ((etag, modified), feed.items),
            None => ((feed.contact.etag.clone(), feed.contact.modified.clone()), Vec::new()),
        };
        let mut arrivals = Vec::new();
        // Feeds list their newest first, and ids rise with time.
        for item in items.into_iter().rev() {
            let name = Arrival::name_of(&feed.address, &item.id);
            if !self.knows(&name)? {
                arrivals.push(Arrival::scanned(name, item));
            }
        }
        let (now, mut held, mut problem) = (self.store.clock.now_ms(), 0, None);
        let mut db = self.store.db.lock();
        let transaction = db.transaction()?;
        for arrival in &arrivals {
            if arrival.is_held() && feed.held + held >= MOST_HELD {
                validators = (None, None);
                problem = Some(format!("{MOST_HELD} of its entries wait for review. More come once there is room."));
            } else {
                held += u32::from(arrival.is_held());
                arrival.insert(&transaction, feed, now)?;
            }
        }
        transaction.execute(
            "update feeds set etag = ?, modified = ?, checked_at = ?, problem = ?, failures = 0, rests_until = 0
             where id = ?",
            params![validators.0, validators.1, now, problem, feed.id],
        )?;
        transaction.commit()?;
        Ok(held)
    }

    fn set_back(&self, feed: &Feed, Setback { error, is_gone, retry_at }: &Setback) -> Result<()> {
        let least = if *is_gone { FAILURES_TO_TELL } else { 0 };
        let (now, failures) = (self.store.clock.now_ms(), least.max(feed.contact.failures + 1));
        // Being offline is no fault of the feed's, and should not delay it once the network is back.
        let doublings = failures.checked_sub(FAILURES_TO_TELL).filter(|_| error.code != Code::Unavailable);
        let rest = doublings.map(|doublings| now + (HOUR_MS << doublings.min(5)));
        let rests_until = retry_at.or(rest).unwrap_or(0).min(now + LONGEST_REST_MS);
        self.store.db.lock().execute(
            "update feeds set checked_at = ?, problem = ?, failures = ?, rests_until = ?, paused = paused or ?
             where id = ?",
            params![now, error.message, failures, rests_until, is_gone, feed.id],
        )?;
        Ok(())
    }
}
