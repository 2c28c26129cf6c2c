//! Decides which items are pinged now: each once, and together at most once an hour.

use rusqlite::Connection;
use whittle_items::Item;
use whittle_store::Result;

use crate::{Kind, MINUTE, Ping, Pings, channels, deliveries, settings, wording};

const HOUR: i64 = 60 * MINUTE;
/// A reminder that is later than this has missed its time, and no longer breaks quiet hours.
pub(crate) const ON_TIME: i64 = 15 * MINUTE;
/// How long an item waits for other bots' check-ins, as bots that wake together would otherwise be an hour apart.
const FOR_COMPANY: i64 = 3 * MINUTE;
/// How often to look whether such a check-in has ended, which costs less than waking for every change to the ledger.
const WHILE_RUNNING: i64 = 2000;
/// For something held back by what has no known end. The timer looks at the clock each minute anyway.
pub(crate) const LATER: i64 = i64::MAX;

impl Pings {
    /// Gives the pings, and when to look again if anything is left waiting.
    pub(crate) fn ping_due(&self) -> Result<(Vec<Ping>, Option<i64>)> {
        let _deciding = self.deciding.lock();
        let now = self.store.clock.now_ms();
        let waiting = self.waiting()?;
        if waiting.is_empty() {
            return Ok((Vec::new(), None));
        }
        let (quiet, free_at) = (self.is_quiet()?, self.free_at(now)?);
        let (mut timed, mut hourly, mut next) = (Vec::new(), Vec::new(), Vec::new());
        for item in waiting {
            match item.set_for {
                Some(time) if time > now => next.push(time),
                Some(time) if !quiet || now - time <= ON_TIME => timed.push(item),
                _ if quiet => next.push(LATER),
                _ if free_at > now => next.push(free_at),
                _ => hourly.push(item),
            }
        }
        if more_may_come(&self.store.db.lock(), &hourly, now)? {
            hourly.clear();
            next.push(now + WHILE_RUNNING);
        }
        let mut pings = Vec::new();
        for (items, set_time) in [(timed, true), (hourly, false)].into_iter().filter(|(items, _)| !items.is_empty()) {
            match self.ping(&items, set_time, now)? {
                Some(ping) => pings.push(ping),
                None => next.push(LATER),
            }
        }
        Ok((pings, next.into_iter().min()))
    }

    /// The open items that were never pinged, oldest first. None, while pings are to go nowhere.
    fn waiting(&self) -> Result<Vec<Item>> {
        let open = self.items.open()?;
        let db = self.store.db.lock();
        if !settings::desktop_kinds(&db)?.contains(&Kind::Ping) && channels::taking(&db, Kind::Ping)?.is_empty() {
            return Ok(Vec::new());
        }
        let mut passed =
            db.prepare("select 1 from pinged where item = ? union all select 1 from bots where id = ? and muted")?;
        let mut waiting = Vec::new();
        for item in open {
            if !passed.exists((item.id.0, item.bot().map(|bot| bot.0)))? {
                waiting.push(item);
            }
        }
        Ok(waiting)
    }

    /// When the hourly limit allows the next ping. If the clock was set back, the hour starts again from now.
    fn free_at(&self, now: i64) -> Result<i64> {
        let db = self.store.db.lock();
        db.execute("update ping_settings set pinged_at = ?1 where pinged_at > ?1", [now])?;
        Ok(db.query_row("select coalesce(pinged_at + ?, 0) from ping_settings", [HOUR], |row| row.get(0))?)
    }

    /// It is written down before it is shown, so that no crash can repeat it. With nowhere to go, the items wait on.
    fn ping(&self, items: &[Item], set_time: bool, now: i64) -> Result<Option<Ping>> {
        let wanted_here = settings::desktop_kinds(&self.store.db.lock())?.contains(&Kind::Ping);
        let on_screen = wanted_here && self.screen.is_there();
        let ping = wording::for_desktop(items, set_time);
        let mut db = self.store.db.lock();
        let channels = channels::taking(&db, Kind::Ping)?;
        if !on_screen && channels.is_empty() {
            return Ok(None);
        }
        let transaction = db.transaction()?;
        for item in &ping.items {
            transaction.execute("insert into pinged select id from items where id = ?", [item.0])?;
        }
        if !set_time {
            transaction.execute("update ping_settings set pinged_at = ?", [now])?;
        }
        if wanted_here {
            deliveries::note_on_desktop(&transaction, &ping, on_screen, now)?;
        }
        for channel in &channels {
            deliveries::queue_ping(&transaction, channel, &ping, now)?;
        }
        transaction.commit()?;
        drop(db);
        if on_screen {
            self.screen.show(&ping);
        }
        self.changed();
        Ok(Some(ping))
    }
}

/// Whether a check-in is under way whose items belong in the same ping.
fn more_may_come(db: &Connection, items: &[Item], now: i64) -> Result<bool> {
    let has_patience = items.iter().all(|item| (0..FOR_COMPANY).contains(&(now - item.raised_at)));
    let mut running = db.prepare(
        "select 1 from runs indexed by runs_unsettled where status in ('running', 'unknown') and status = 'running'
         and (id = ?1 or ?2 and kind = (select kind from runs where id = ?1))",
    )?;
    for run in items.iter().filter_map(|item| item.run) {
        if running.exists((run.0, has_patience))? {
            return Ok(true);
        }
    }
    Ok(false)
}
