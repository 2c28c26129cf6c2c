//! A bot's own items: what it is told of them, clearing one, and its numbers.

use rusqlite::params;
use whittle_store::{Classification, Code, Error, Result};

use crate::{BotId, Counts, DONE_FOR, HIDDEN_FOR, ItemId, Items, Known};

/// They are in every check-in's prompt. The rule against repeats holds for the rest all the same.
const MOST_TOLD: usize = 100;

impl Items {
    /// Never another bot's or an app's, and none above `may_see`.
    pub fn known_to(&self, bot: BotId, may_see: Classification) -> Result<Known> {
        let now = self.0.clock.now_ms();
        // Each `+` rules out an index, so that it walks neither all that the bot ever had nor other bots' old items.
        let mut items = self.select(
            "where +bot = ?1 and state in ('open', 'started')
                or bot = ?1 and touched_at > ?2 and +state = 'hidden' and hidden_at > ?2
                or bot = ?1 and touched_at > ?3 and +state = 'done'
             order by state in ('hidden', 'done'), id desc",
            params![bot.0, now - HIDDEN_FOR, now - DONE_FOR],
        )?;
        let all = items.len();
        items.retain(|item| item.classification <= may_see);
        items.truncate(MOST_TOLD);
        Ok(Known { left_out: (all - items.len()) as u32, items })
    }

    /// The refusal is the same for another's item as for none.
    pub fn clear(&self, bot: BotId, id: ItemId) -> Result<()> {
        let update = "update items set cleared_at = ? where id = ? and bot = ? and state = 'open'";
        if self.0.db.lock().execute(update, params![self.0.clock.now_ms(), id.0, bot.0])? == 0 {
            return Err(Error::new(Code::NotFound, format!("Item {} is not one of this bot's open items.", id.0)));
        }
        self.announce();
        Ok(())
    }

    /// Each is counted by when it happened, so an item raised earlier and started since counts as started.
    pub fn counts(&self, bot: BotId, since: i64) -> Result<Counts> {
        let select = "select count(*) filter (where raised_at >= ?2),
                             count(*) filter (where started_at >= ?2 and state != 'hidden'),
                             count(*) filter (where hidden_at >= ?2 and state = 'hidden')
                      from items where bot = ?1 and touched_at >= ?2";
        let (raised, started, hidden) =
            self.0.db.lock().query_row(select, params![bot.0, since], |row| row.try_into())?;
        Ok(Counts { raised, started, hidden })
    }
}
