//! The queue of messages for channels, which is also the delivery log. A message is tried again only when it surely
//! did not arrive, so no channel gets one twice.

use rusqlite::{Connection, OptionalExtension, Params, params};
use whittle_items::ItemId;
use whittle_locale::counted;
use whittle_store::{Code, Error, Result};

use crate::{
    Delivery, Kind, MINUTE, Outcome, Ping, Pings,
    channels::{self, DESKTOP, Stored},
    due::{LATER, ON_TIME},
    services::Answer,
    wording::{self, Message},
};

const KEPT: u32 = 200;
/// The minutes before each further try.
const WAITS: [i64; 8] = [1, 5, 15, 60, 60, 120, 240, 480];
const LONGEST_WAIT: i64 = 24 * 60 * MINUTE;
/// An approval has expired by then, and other news is old.
const NEWS_LASTS: i64 = 10 * MINUTE;

struct Claimed {
    id: u32,
    channel: Stored,
    kind: Kind,
    items: Vec<ItemId>,
    set_time: bool,
    made_at: i64,
    tries: usize,
}

impl Pings {
    /// The newest first.
    pub fn log(&self) -> Result<Vec<Delivery>> {
        select(&self.store.db.lock(), "true", [])
    }

    /// Tells the channels that take this kind, outside quiet hours. A burst within a minute is one message.
    pub fn forward(&self, kind: Kind) -> Result<()> {
        if self.is_quiet()? {
            return Ok(());
        }
        let (db, now) = (self.store.db.lock(), self.store.clock.now_ms());
        let mut is_queued = false;
        for channel in channels::taking(&db, kind)? {
            let told = "select 1 from ping_deliveries where channel = ? and kind = ? and made_at between ? and ?";
            if !db.prepare(told)?.exists(params![channel.id, kind, now - MINUTE + 1, now])? {
                add(&db, Some(&channel), Some(kind), None, Outcome::Waiting, now)?;
                is_queued = true;
            }
        }
        drop(db);
        if is_queued {
            self.changed();
        }
        Ok(())
    }

    /// Sends a test message now, with one try, and gives its entry in the log. It blocks.
    pub fn test(&self, name: &str) -> Result<Delivery> {
        let channel = channels::named(&self.store.db.lock(), name)?;
        let id = add(&self.store.db.lock(), Some(&channel), None, None, Outcome::Sending, self.store.clock.now_ms())?;
        self.conclude(id, &channel, self.post(&channel, &wording::of_kind(None)), None)?;
        let gone = || Error::new(Code::NotFound, "The test has already left the log. Send another.");
        select(&self.store.db.lock(), "id = ?", [id])?.pop().ok_or_else(gone)
    }

    /// Gives when to look again, if anything is left waiting.
    pub(crate) fn deliver_due(&self) -> Result<Option<i64>> {
        while let Some(claimed) = self.claim()? {
            let Claimed { id, channel, tries, .. } = &claimed;
            match self.message(&claimed) {
                Ok(Ok(message)) => self.conclude(*id, channel, self.post(channel, &message), WAITS.get(*tries))?,
                Ok(Err(why)) => self.settle(*id, Outcome::Dropped, why, None)?,
                Err(error) => self.settle(*id, Outcome::Failed, &error.message, None)?,
            }
        }
        let next = "select min(due_at) from ping_deliveries where outcome = 'waiting'";
        let next: Option<i64> = self.store.db.lock().query_row(next, [], |row| row.get(0))?;
        let (quiet, now) = (self.is_quiet()?, self.store.clock.now_ms());
        Ok(next.map(|at| if quiet && at <= now { LATER } else { at }))
    }

    /// One that was last tried in the future is due too, since the clock was set back.
    fn claim(&self) -> Result<Option<Claimed>> {
        let (quiet, now) = (self.is_quiet()?, self.store.clock.now_ms());
        let db = self.store.db.lock();
        let claim = "update ping_deliveries set outcome = 'sending' where id = (
               select min(id) from ping_deliveries where outcome = 'waiting' and (due_at <= ?1 or changed_at > ?1)
               and (not ?2 or set_time and made_at >= ?1 - ?3)
             ) returning id, place, kind, items, set_time, made_at, tries";
        let mut claim = db.prepare(claim)?;
        let claimed = claim.query_and_then(params![now, quiet, ON_TIME], |row| {
            Ok(Claimed {
                id: row.get(0)?,
                channel: channels::named(&db, &row.get::<_, String>(1)?)?,
                kind: row.get(2)?,
                items: serde_json::from_str(&row.get::<_, String>(3)?)?,
                set_time: row.get(4)?,
                made_at: row.get(5)?,
                tries: row.get::<_, u32>(6)? as usize,
            })
        })?;
        Ok(claimed.collect::<Result<Vec<_>>>()?.pop())
    }

    /// Written afresh for each try, so it leaves out what was dealt with or made private meanwhile. Or else why not.
    fn message(&self, claimed: &Claimed) -> Result<Result<Message, &'static str>> {
        if !claimed.channel.kinds.contains(&claimed.kind) {
            return Ok(Err("You turned this kind off before it could be sent."));
        }
        if claimed.kind != Kind::Ping {
            let is_news = self.store.clock.now_ms() - claimed.made_at < NEWS_LASTS;
            return Ok(is_news.then(|| wording::of_kind(Some(claimed.kind))).ok_or("It could not be sent in time."));
        }
        let mut items = self.items.open()?;
        items.retain(|item| claimed.items.contains(&item.id));
        let message = (!items.is_empty()).then(|| wording::for_channel(&items, claimed.set_time));
        Ok(message.ok_or("It was all dealt with before it could be sent."))
    }

    /// `minutes` is the wait before another try, if there may be one.
    fn conclude(&self, id: u32, channel: &Stored, answer: Answer, minutes: Option<&i64>) -> Result<()> {
        let is_kept = channels::named(&self.store.db.lock(), &channel.name).is_ok_and(|now| now.id == channel.id);
        match (answer, minutes.filter(|_| is_kept)) {
            (Answer::Taken, _) => self.settle(id, Outcome::Sent, &format!("{} took it.", channel.service), None),
            (Answer::NotNow { why, wait }, Some(minutes)) => {
                let wait = (i64::from(wait.unwrap_or(0)) * 1000).clamp(minutes * MINUTE, LONGEST_WAIT);
                let when = counted((wait as usize).div_ceil(MINUTE as usize), "minute");
                self.settle(id, Outcome::Waiting, &format!("{why} Whittle will try again in {when}."), Some(wait))
            }
            (Answer::NotNow { why, .. } | Answer::Refused(why), _) => self.settle(id, Outcome::Failed, &why, None),
            (Answer::Unsure(why), _) => {
                self.settle(id, Outcome::Unknown, &format!("{why} It may have arrived, so it is not sent again."), None)
            }
        }
    }

    fn settle(&self, id: u32, outcome: Outcome, note: &str, wait: Option<i64>) -> Result<()> {
        self.store.db.lock().execute(
            "update ping_deliveries set outcome = ?2, note = ?3, changed_at = ?4, due_at = ?4 + ?5, tries = tries + 1
             where id = ?1",
            params![id, outcome, note, self.store.clock.now_ms(), wait],
        )?;
        self.changed();
        Ok(())
    }
}

/// It takes the place of a ping that still waits for the channel, so that one that comes back gets a single message.
pub(crate) fn queue_ping(db: &Connection, channel: &Stored, ping: &Ping, now: i64) -> Result<()> {
    let take = "update ping_deliveries set outcome = 'dropped', note = 'It was folded into the next ping.'
         where channel = ? and kind = 'ping' and set_time = ? and outcome = 'waiting' returning items";
    let earlier: Option<String> =
        db.query_row(take, params![channel.id, ping.set_time], |row| row.get(0)).optional()?;
    let mut ping = ping.clone();
    ping.items.extend(serde_json::from_str::<Vec<ItemId>>(earlier.as_deref().unwrap_or("[]"))?);
    add(db, Some(channel), Some(Kind::Ping), Some(&ping), Outcome::Waiting, now).map(drop)
}

pub(crate) fn note_on_desktop(db: &Connection, ping: &Ping, was_shown: bool, now: i64) -> Result<()> {
    add(db, None, Some(Kind::Ping), Some(ping), if was_shown { Outcome::Sent } else { Outcome::Failed }, now).map(drop)
}

pub(crate) fn drop_waiting(db: &Connection, channel: u32) -> Result<()> {
    let drop = "update ping_deliveries set outcome = 'dropped', note = 'The channel was removed.'
         where channel = ? and outcome = 'waiting'";
    db.execute(drop, [channel])?;
    Ok(())
}

pub(crate) fn close_interrupted(db: &Connection) -> Result<()> {
    let note = "Whittle stopped while it was sending. It may have arrived, so it is not sent again.";
    db.execute("update ping_deliveries set outcome = 'unknown', note = ? where outcome = 'sending'", [note])?;
    Ok(())
}

/// The last that says anything of whether the channel works.
pub(crate) fn last_to(db: &Connection, channel: u32) -> Result<Option<Delivery>> {
    Ok(select(db, "channel = ? and outcome != 'dropped'", [channel])?.into_iter().next())
}

fn add(
    db: &Connection,
    channel: Option<&Stored>,
    kind: Option<Kind>,
    ping: Option<&Ping>,
    outcome: Outcome,
    now: i64,
) -> Result<u32> {
    let (channel, place) = channel.map_or((None, DESKTOP), |channel| (Some(channel.id), &channel.name));
    let (items, set_time) = ping.map_or((&[][..], false), |ping| (&ping.items, ping.set_time));
    let note = match outcome {
        Outcome::Sent => "Shown as a notification.",
        Outcome::Failed => "Nothing on this machine could show a notification.",
        _ => "On its way.",
    };
    let id = db.query_row(
        "insert into ping_deliveries (channel, place, kind, items, set_time, outcome, note, made_at, changed_at, due_at)
         values (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?8, ?8) returning id",
        params![channel, place, kind, serde_json::to_string(items)?, set_time, outcome, note, now],
        |row| row.get(0),
    )?;
    db.execute("delete from ping_deliveries where id <= ? - ? and outcome not in ('waiting', 'sending')", [id, KEPT])?;
    Ok(id)
}

fn select(db: &Connection, condition: &str, values: impl Params) -> Result<Vec<Delivery>> {
    let columns = "id, changed_at, place, kind, json_array_length(items), set_time, outcome, note";
    let mut select =
        db.prepare(&format!("select {columns} from ping_deliveries where {condition} order by id desc"))?;
    let rows = select.query_map(values, |row| {
        let what = wording::what(row.get(3)?, row.get::<_, u32>(4)? as usize, row.get(5)?);
        Ok(Delivery {
            id: row.get(0)?,
            at: row.get(1)?,
            place: row.get(2)?,
            what,
            outcome: row.get(6)?,
            note: row.get(7)?,
        })
    })?;
    Ok(rows.collect::<rusqlite::Result<_>>()?)
}
