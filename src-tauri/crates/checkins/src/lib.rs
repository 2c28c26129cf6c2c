//! Bots, and the check-ins in which they look for what needs the person. Every method blocks.

mod bots;
mod check_in;
mod gates;
mod history;
mod links;
mod look;
mod news;
mod prompt;
mod record;
mod sources;
mod tools;
mod types;
mod writes;

use std::{
    collections::HashMap,
    sync::{Arc, OnceLock, Weak},
};

use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;
use whittle_apps::Apps;
use whittle_connections::Connections;
use whittle_costs::Costs;
use whittle_gate::Gate;
use whittle_items::{BotId, Items};
use whittle_models::Models;
use whittle_runner::Runs;
use whittle_schedule::Scheduler;
use whittle_store::{Change, Code, Error, Result, Store};

pub use bots::{Profile, bot_of};
pub use sources::Workbench;
pub use types::*;

/// Gives the one notice, with the bot's name and the reason, when Whittle pauses a bot.
pub type OnPause = Box<dyn Fn(BotId, &str, &str) + Send + Sync>;

/// What bots stand on.
pub struct Parts {
    pub store: Arc<Store>,
    pub gate: Arc<Gate>,
    pub apps: Arc<Apps>,
    pub connections: Arc<Connections>,
    pub workbench: Arc<dyn Workbench>,
    pub models: Arc<Models>,
    pub costs: Arc<Costs>,
    pub runs: Arc<Runs>,
    pub on_pause: OnPause,
}

pub struct Bots {
    parts: Parts,
    store: Arc<Store>,
    items: Items,
    writes: Arc<writes::Writes>,
    /// Weak, because its jobs hold this.
    scheduler: OnceLock<Weak<Scheduler>>,
    running: Mutex<HashMap<BotId, CancellationToken>>,
    stopping: CancellationToken,
    /// Held across a change, which spans a bot and its schedule.
    editing: Mutex<()>,
}

impl Bots {
    pub fn open(parts: Parts) -> Result<Arc<Self>> {
        let (store, (scheduler, running, stopping, editing)) = (parts.store.clone(), Default::default());
        let (items, writes) = (Items(store.clone()), writes::Writes::follow(&store));
        let bots = Self { parts, store, items, writes, scheduler, running, stopping, editing };
        bots.close_crashed()?;
        Ok(Arc::new(bots))
    }

    /// Only the first call counts.
    pub fn schedule_on(&self, scheduler: &Arc<Scheduler>) {
        self.scheduler.get_or_init(|| Arc::downgrade(scheduler));
    }

    /// Stops every check-in, and any that comes later.
    pub fn shutdown(&self) {
        self.stopping.cancel();
    }

    /// Stores which apps have changed. Call it once they take no more writes.
    pub fn flush(&self) {
        self.writes.save();
    }

    fn scheduler(&self) -> Result<Arc<Scheduler>> {
        let stopping = || Error::new(Code::Unavailable, "Whittle is stopping. Try again.");
        self.scheduler.get().and_then(Weak::upgrade).ok_or_else(stopping)
    }

    fn announce(&self) {
        self.store.changes.announce(Change::Bots);
    }
}
