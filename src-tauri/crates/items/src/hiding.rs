//! Hiding an item, and bringing it back.

use rusqlite::params;
use whittle_store::{Code, Error, Result};

use crate::{BotId, HIDDEN_FOR, Item, ItemId, Items, State, repeats};

impl Items {
    /// An item that was cleared a moment before the click is hidden too, so that it does not come back.
    pub fn hide(&self, id: ItemId) -> Result<Item> {
        let update = "update items set hidden_at = ? where id = ? and state in ('open', 'cleared')";
        self.0.db.lock().execute(update, params![self.0.clock.now_ms(), id.0])?;
        let item = self.get(id)?;
        if matches!(item.state, State::Started | State::Done) {
            return Err(Error::new(Code::Conflict, "That item has become a task. Mark the task done instead."));
        }
        self.announce();
        Ok(item)
    }

    /// It is open again, unless it was cleared meanwhile.
    pub fn unhide(&self, id: ItemId) -> Result<Item> {
        let item = self.get(id)?;
        if item.state != State::Hidden {
            return Ok(item);
        }
        let mut db = self.0.db.lock();
        let transaction = db.transaction()?;
        // An app tells its items apart by their rows, so two of them may share a title.
        let twin = repeats::of(&transaction, &item.title, item.source.link.as_ref(), self.0.clock.now_ms())?;
        if item.bot().is_some() && matches!(twin, Some(State::Open | State::Started)) {
            return Err(Error::new(Code::Conflict, "That has been raised again since. Look for it in Needs you."));
        }
        transaction.execute("update items set hidden_at = null where id = ?", [id.0])?;
        transaction.commit()?;
        drop(db);
        self.announce();
        self.get(id)
    }

    /// Those that still stop a repeat, the last hidden first.
    pub fn hidden(&self, bot: Option<BotId>) -> Result<Vec<Item>> {
        self.select(
            "where state = 'hidden' and touched_at > ?1 and hidden_at > ?1 and (?2 is null or bot = ?2)
             order by hidden_at desc, id desc",
            params![self.0.clock.now_ms() - HIDDEN_FOR, bot.map(|bot| bot.0)],
        )
    }
}
