//! What is stored of a task: its item's conversation, and when it was started and marked done. Its state is derived.

use rusqlite::{Connection, OptionalExtension, params};
use whittle_store::{Classification, Code, Error, Result};

use crate::{DONE_FOR, Item, ItemId, Items};

#[derive(Clone, Debug)]
pub struct Started {
    pub item: Item,
    pub conversation: u32,
    pub started_at: i64,
    pub done_at: Option<i64>,
}

impl Items {
    /// Gives an open item its conversation, within the commit that makes that. Gives the item's classification.
    pub fn claim(&self, db: &Connection, id: ItemId, conversation: u32) -> Result<Classification> {
        let claim = "update items set conversation = ?, started_at = ? where id = ? and state = 'open'
                     returning classification";
        let claimed = db.query_row(claim, params![conversation, self.0.clock.now_ms(), id.0], |row| row.get(0));
        let closed = "That item is no longer open, so it was not started. `whittle needs` lists the open ones.";
        claimed.optional()?.ok_or_else(|| Error::new(Code::Conflict, closed))
    }

    pub fn task(&self, id: ItemId) -> Result<Started> {
        self.get(id)?;
        let none = || format!("Item {0} is not a task. `whittle tasks start {0}` makes one of an open item.", id.0);
        self.started("id = ?", [id.0.into()])?.pop().ok_or_else(|| Error::new(Code::NotFound, none()))
    }

    /// Oldest first.
    pub fn unfinished_tasks(&self) -> Result<Vec<Started>> {
        self.started("state = 'started' order by started_at, id", [])
    }

    /// Those of the last seven days, latest first.
    pub fn done_tasks(&self) -> Result<Vec<Started>> {
        let since = self.0.clock.now_ms() - DONE_FOR;
        self.started("state = 'done' and touched_at > ?1 and done_at > ?1 order by done_at desc, id desc", [since])
    }

    /// Marks a task done, or reopens it. Nothing changes if it is so already.
    pub fn set_done(&self, id: ItemId, done: bool) -> Result<()> {
        let set = "update items set done_at = ?1 where id = ?2 and conversation not null and (done_at is null) != (?1 is null)";
        let changed = self.0.db.lock().execute(set, params![done.then(|| self.0.clock.now_ms()), id.0])?;
        if changed > 0 {
            self.announce();
        }
        Ok(())
    }

    fn started<const N: usize>(&self, which: &str, values: [i64; N]) -> Result<Vec<Started>> {
        let db = self.0.db.lock();
        let mut select = db.prepare_cached(&format!("select * from items where conversation not null and {which}"))?;
        let rows = select.query_map(rusqlite::params_from_iter(values), |row| {
            let (started_at, done_at) = (row.get("started_at")?, row.get("done_at")?);
            Ok(Started { item: Item::read(row)?, conversation: row.get("conversation")?, started_at, done_at })
        })?;
        Ok(rows.collect::<Result<_, _>>()?)
    }
}
