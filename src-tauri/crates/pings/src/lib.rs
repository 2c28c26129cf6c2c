//! Pings: what the person is told of, when, and where.

mod address;
mod channels;
mod deliveries;
mod due;
mod post;
mod services;
mod settings;
mod timer;
mod types;
mod wording;

use std::sync::Arc;

use parking_lot::Mutex;
use whittle_items::Items;
use whittle_store::{Change, Result, Store};

pub use channels::Vault;
pub use types::*;

const MINUTE: i64 = 60_000;

/// Where system notifications appear.
pub trait Screen: Send + Sync + 'static {
    /// Whether one would be shown now. It may block.
    fn is_there(&self) -> bool;
    fn show(&self, ping: &Ping);
}

pub struct Pings {
    store: Arc<Store>,
    items: Arc<Items>,
    vault: Box<dyn Vault>,
    screen: Box<dyn Screen>,
    /// Held from finding what waits until it is marked as pinged.
    deciding: Mutex<()>,
    alarm: Arc<timer::Alarm>,
}

impl Pings {
    pub fn open(store: Arc<Store>, items: Arc<Items>, vault: impl Vault, screen: impl Screen) -> Result<Arc<Self>> {
        deliveries::close_interrupted(&store.db.lock())?;
        let alarm = timer::Alarm::of(&store);
        let (vault, screen) = (Box::new(vault), Box::new(screen));
        Ok(Arc::new(Self { store, items, vault, screen, deciding: Mutex::default(), alarm }))
    }

    /// Pings what is due and delivers it, and gives those pings. It blocks.
    pub fn do_due(&self) -> Result<Vec<Ping>> {
        let (pings, _) = self.ping_due()?;
        self.deliver_due()?;
        Ok(pings)
    }

    fn changed(&self) {
        self.store.changes.announce(Change::Pings);
    }
}
