//! Counts writes to each bot's apps, so that a check-in knows whether they changed without opening one.

use std::{collections::HashSet, mem::take, sync::Arc, thread};

use parking_lot::Mutex;
use whittle_items::BotId;
use whittle_store::{AppId, Change, Result, Store};

pub(crate) struct Writes {
    store: Arc<Store>,
    /// Changed since any check-in last asked. Further writes to these cost nothing.
    noted: Mutex<HashSet<AppId>>,
    unsaved: Mutex<Vec<AppId>>,
}

impl Writes {
    pub fn follow(store: &Arc<Store>) -> Arc<Self> {
        let writes = Arc::new(Self { store: store.clone(), noted: Mutex::default(), unsaved: Mutex::default() });
        let weak = Arc::downgrade(&writes);
        store.changes.listen(move |change| {
            if let (Change::AppData { app }, Some(writes)) = (change, weak.upgrade())
                && writes.noted.lock().insert(app.clone())
            {
                writes.unsaved.lock().push(app.clone());
                thread::spawn(move || writes.save());
            }
            weak.strong_count() > 0
        });
        writes
    }

    /// A number that rises with the next write to any of the bot's apps.
    pub fn count(&self, bot: BotId) -> Result<u32> {
        self.noted.lock().clear();
        self.save();
        let select = "select ifnull(seen ->> 'writes', 0) from bots where id = ?";
        Ok(self.store.db.lock().query_row(select, [bot.0], |row| row.get(0))?)
    }

    pub fn save(&self) {
        let db = self.store.db.lock();
        let apps = take(&mut *self.unsaved.lock());
        let count = "update bots set seen = json_set(ifnull(seen, '{}'), '$.writes', ifnull(seen ->> 'writes', 0) + 1)
                     where id in (select bot from bot_sources where app = ?)";
        if let Err(error) = apps.iter().try_for_each(|app| db.execute(count, [app]).map(drop)) {
            tracing::error!(%error, "could not note that an app has changed");
            self.unsaved.lock().extend(apps);
        }
    }
}
