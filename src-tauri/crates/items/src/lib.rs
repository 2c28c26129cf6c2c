//! Items: what bots and apps have found that needs the person, each raised once.

mod hiding;
mod link;
mod of_bot;
mod raise;
pub mod reminders;
mod repeats;
mod task;
mod types;

use std::sync::Arc;

use rusqlite::Params;
use whittle_store::{Change, Code, Error, Result, Store};

pub use task::Started;
pub use types::*;

const DAY: i64 = 24 * 60 * 60 * 1000;
/// How long a hidden item stops a repeat, in milliseconds.
pub const HIDDEN_FOR: i64 = 30 * DAY;
/// How long a done task is still shown, and told to its bot.
const DONE_FOR: i64 = 7 * DAY;

#[derive(Clone)]
pub struct Items(pub Arc<Store>);

impl Items {
    pub fn get(&self, id: ItemId) -> Result<Item> {
        let message = || format!("There is no item {}. `whittle needs` lists the open ones.", id.0);
        self.select("where id = ?", [id.0])?.pop().ok_or_else(|| Error::new(Code::NotFound, message()))
    }

    /// Oldest first.
    pub fn open(&self) -> Result<Vec<Item>> {
        self.select("where state = 'open' order by touched_at, id", [])
    }

    /// Deletes what no longer stops a repeat or counts in a bot's numbers. A task stays as long as its conversation,
    /// and a reminder as long as its row matches.
    pub fn prune(&self) -> Result<usize> {
        let delete = "delete from items where state in ('hidden', 'cleared', 'done') and touched_at < ?
                      and conversation is null and (row_key is null or cleared_at is not null)";
        Ok(self.0.db.lock().execute(delete, [self.0.clock.now_ms() - HIDDEN_FOR - DAY])?)
    }

    pub(crate) fn select(&self, clauses: &str, values: impl Params) -> Result<Vec<Item>> {
        let db = self.0.db.lock();
        let mut select = db.prepare_cached(&format!("select * from items {clauses}"))?;
        Ok(select.query_map(values, Item::read)?.collect::<Result<_, _>>()?)
    }

    pub(crate) fn announce(&self) {
        self.0.changes.announce(Change::Items);
    }
}
