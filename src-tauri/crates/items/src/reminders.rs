//! Keeps an app's items in step with the rows that its reminders find.

use std::collections::{HashMap, HashSet};

use rusqlite::{Connection, OptionalExtension, params};
use whittle_locale::line;
use whittle_store::{AppId, Classification, Result};

use crate::{
    DAY, Items, Link, NewItem, Raiser, Source, State,
    raise::{self, LONGEST_TITLE, LONGEST_WHY},
    repeats,
};

/// How many rows of one reminder have an open item, and as many again whose set time has just come.
pub const MOST_OPEN: usize = 20;
/// A row that is back this soon, as after Undo, has its old item again.
const SAME_OCCASION: i64 = 60 * 60 * 1000;
/// The keys of a reminder's own items. No row has either.
const MORE: &str = "more";
const FAILED: &str = "failed";

/// What an app's reminders find at one moment.
pub struct Reminding {
    pub app: AppId,
    pub app_name: String,
    pub untrusted: bool,
    pub reminders: Vec<Reminder>,
}

pub struct Reminder {
    pub name: String,
    pub description: String,
    pub rows: Result<Vec<Row>>,
}

#[derive(Clone, Default)]
pub struct Row {
    pub key: String,
    pub title: String,
    pub why: String,
    /// An address within the app.
    pub link: Option<String>,
    pub set_for: Option<i64>,
}

/// The item of a row that matched when the reminder last ran.
struct Standing {
    id: u32,
    state: State,
}

impl Items {
    /// Raises an item for each row that is new, rewords those that stay and clears the rest, in one transaction.
    pub fn remind(&self, reminding: &Reminding) -> Result<()> {
        let (mut db, now) = (self.0.db.lock(), self.0.clock.now_ms());
        let before = db.total_changes();
        let transaction = db.transaction()?;
        let classification = "select classification from apps where id = ?";
        // It may have been removed while its queries ran.
        let Some(classification) =
            transaction.query_row(classification, [&reminding.app], |row| row.get(0)).optional()?
        else {
            return Ok(());
        };
        let names: Vec<_> = reminding.reminders.iter().map(|reminder| &reminder.name).collect();
        transaction.execute(
            "update items set cleared_at = ? where app = ? and cleared_at is null
               and reminder not in (select value from json_each(?))",
            params![now, reminding.app, serde_json::to_string(&names)?],
        )?;
        for reminder in &reminding.reminders {
            Round { db: &transaction, of: reminding, reminder, classification, now }.run()?;
        }
        transaction.commit()?;
        let changed = db.total_changes() != before;
        drop(db);
        if changed {
            self.announce();
        }
        Ok(())
    }

    /// Clears the items of every other app, as those have no reminder any more.
    pub fn keep_reminders_of(&self, apps: &[&AppId]) -> Result<()> {
        let clear = "update items set cleared_at = ? where app is not null and cleared_at is null
                       and app not in (select value from json_each(?))";
        if self.0.db.lock().execute(clear, params![self.0.clock.now_ms(), serde_json::to_string(apps)?])? > 0 {
            self.announce();
        }
        Ok(())
    }
}

/// One reminder, set against its items.
struct Round<'a> {
    db: &'a Connection,
    of: &'a Reminding,
    reminder: &'a Reminder,
    classification: Classification,
    now: i64,
}

impl Round<'_> {
    fn run(&self) -> Result<()> {
        let (mut standing, description) = (self.standing()?, &self.reminder.description);
        let rows = match &self.reminder.rows {
            Ok(rows) => rows,
            // Its other items stay, since nothing says that they no longer hold.
            Err(error) => {
                let title = format!("The reminder “{description}” is not working");
                let failed = Row { key: FAILED.into(), title, why: error.message.clone(), ..Row::default() };
                return self.keep(&failed, standing.remove(FAILED));
            }
        };
        let mut seen = HashSet::new();
        let rows = rows.iter().filter(|row| seen.insert(&row.key));
        let (known, new): (Vec<_>, Vec<_>) = rows.partition(|row| standing.contains_key(&row.key));
        // A backlog must not keep out what was set for now.
        let (mut open, mut more) = ([0, 0], 0);
        let pool = |row: &Row| usize::from(self.timely(row).is_some());
        for row in known {
            let item = standing.remove(&row.key);
            open[pool(row)] += usize::from(item.as_ref().is_some_and(|item| item.state == State::Open));
            self.keep(row, item)?;
        }
        for row in new {
            if open[pool(row)] >= MOST_OPEN {
                more += 1;
            } else if self.timely(row).is_some() || !self.a_bot_has_said(row)? {
                open[pool(row)] += 1;
                self.keep(row, None)?;
            }
        }
        if more > 0 {
            let (title, why) = (format!("{description}: {more} more"), "Too many to list here. Open the app.".into());
            self.keep(&Row { key: MORE.into(), title, why, ..Row::default() }, standing.remove(MORE))?;
        }
        let mut clear = self.db.prepare_cached("update items set cleared_at = ? where id = ?")?;
        standing.values().try_for_each(|gone| clear.execute(params![self.now, gone.id]).map(drop))?;
        Ok(())
    }

    /// Hidden items and tasks too: they are what keeps a row from being raised again while it matches.
    fn standing(&self) -> Result<HashMap<String, Standing>> {
        let mut select = self.db.prepare_cached(
            "select row_key, id, state from items where app = ? and reminder = ? and cleared_at is null",
        )?;
        let rows = select.query_map(params![self.of.app, self.reminder.name], |row| {
            Ok((row.get(0)?, Standing { id: row.get(1)?, state: row.get(2)? }))
        })?;
        Ok(rows.collect::<Result<_, _>>()?)
    }

    /// A time that is long past is no reason to pass over quiet hours.
    fn timely(&self, row: &Row) -> Option<i64> {
        row.set_for.filter(|at| self.now - at < DAY)
    }

    fn a_bot_has_said(&self, row: &Row) -> Result<bool> {
        let select = "select 1 from items where (title_key = ? or link_key = ?)
                        and state in ('open', 'started') and bot is not null";
        let link = row.link.as_ref().and_then(|path| Link::page(self.of.app.clone(), path).key());
        Ok(self.db.prepare_cached(select)?.exists(params![repeats::title_key(&row.title), link])?)
    }

    /// Sees that the row has an item, in today's words.
    fn keep(&self, row: &Row, item: Option<Standing>) -> Result<()> {
        let Reminding { app, app_name, untrusted, .. } = self.of;
        let link = Link::parse(&Link::page(app.clone(), row.link.as_deref().unwrap_or("/")).address())
            .unwrap_or_else(|_| Link::page(app.clone(), "/"));
        let title = Some(line(&row.title, LONGEST_TITLE)).filter(|title| !title.is_empty());
        let title = title.unwrap_or_else(|| "Untitled".into());
        let why = line(if row.why.is_empty() { &self.reminder.description } else { &row.why }, LONGEST_WHY);
        let Some(id) = item.map_or_else(|| self.just_cleared(row), |item| Ok(Some(item.id)))? else {
            let source = Source { name: app_name.clone(), link: Some(link) };
            let (classification, untrusted) = (self.classification, *untrusted);
            let new = NewItem { title, why, source, read: Vec::new(), classification, untrusted, run: None };
            let item = raise::insert(self.db, &Raiser::App { app: app.clone() }, app_name, new, self.now)?;
            let mark = "update items set reminder = ?, row_key = ?, set_for = ? where id = ?";
            self.db.execute(mark, params![self.reminder.name, row.key, self.timely(row), item.id.0])?;
            return Ok(());
        };
        let mut reword = self.db.prepare_cached(
            "update items set title = ?2, title_key = ?3, why = ?4, link = ?5, link_key = ?6, raiser_name = ?7,
                              source_name = ?7, untrusted = untrusted or ?8, cleared_at = null
             where id = ?1 and (title, why, link, raiser_name, cleared_at) is not (?2, ?4, ?5, ?7, null)",
        )?;
        let (title_key, address) = (repeats::title_key(&title), serde_json::to_string(&link)?);
        reword.execute(params![id, title, title_key, why, address, link.key(), app_name, untrusted])?;
        Ok(())
    }

    fn just_cleared(&self, row: &Row) -> Result<Option<u32>> {
        let select = "select max(id) from items where app = ? and reminder = ? and row_key = ? and cleared_at > ?";
        let values = params![self.of.app, self.reminder.name, row.key, self.now - SAME_OCCASION];
        Ok(self.db.prepare_cached(select)?.query_row(values, |row| row.get(0))?)
    }
}
