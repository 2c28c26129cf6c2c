//! Pings on a stopped clock, with real items and loopback servers for channels.

mod channels;
mod timing;

use std::{
    collections::HashMap,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use jiff::SignedDuration;
use parking_lot::Mutex;
use tempfile::TempDir;
use whittle_items::{BotId, ItemId, Items, NewItem, Raised, Source};
use whittle_pings::{Ping, Pings, QuietHours, Screen, Vault};
use whittle_store::{
    Classification, Clock, Root, Store,
    keychain::{Key, KeychainError},
};

const MAIL: BotId = BotId(1);
const BILLS: BotId = BotId(2);

/// The screen and the keychain, which outlast a restart.
#[derive(Clone, Default)]
struct Machine {
    has_no_screen: Arc<AtomicBool>,
    shown: Arc<Mutex<Vec<Ping>>>,
    keys: Arc<Mutex<HashMap<String, Key>>>,
}

impl Screen for Machine {
    fn is_there(&self) -> bool {
        !self.has_no_screen.load(Ordering::SeqCst)
    }

    fn show(&self, ping: &Ping) {
        self.shown.lock().push(ping.clone());
    }
}

impl Vault for Machine {
    fn read(&self, account: &str) -> Result<Option<Key>, KeychainError> {
        Ok(self.keys.lock().get(account).cloned())
    }

    fn write(&self, account: &str, key: Option<Key>) -> Result<(), KeychainError> {
        self.keys.lock().remove(account);
        self.keys.lock().extend(key.map(|key| (account.to_owned(), key)));
        Ok(())
    }
}

struct Rig {
    store: Arc<Store>,
    items: Arc<Items>,
    pings: Arc<Pings>,
    machine: Machine,
    folder: TempDir,
}

impl Rig {
    /// At noon.
    fn new() -> Self {
        let clock = Clock::stopped("2027-03-15T12:00:00+00:00[UTC]".parse().unwrap());
        let rig = Self::open(tempfile::tempdir().unwrap(), clock, Machine::default());
        rig.sql("insert into bots (name) values ('Mail'), ('Bills')");
        rig
    }

    fn open(folder: TempDir, clock: Clock, machine: Machine) -> Self {
        let store = Store::open(Root::locate(Some(folder.path().into())).unwrap(), clock).unwrap();
        let items = Arc::new(Items(store.clone()));
        let pings = Pings::open(store.clone(), items.clone(), machine.clone(), machine.clone()).unwrap();
        Self { store, items, pings, machine, folder }
    }

    fn restart(self) -> Self {
        let Self { store, items, pings, machine, folder } = self;
        let clock = store.clock.clone();
        drop((store, items, pings));
        Self::open(folder, clock, machine)
    }

    fn sql(&self, statements: &str) {
        self.store.db.lock().execute_batch(statements).unwrap();
    }

    fn raise(&self, bot: BotId, title: &str) -> ItemId {
        let item = NewItem {
            title: title.into(),
            why: "It is due.".into(),
            source: Source { name: "Inbox".into(), link: None },
            classification: Classification::Internal,
            untrusted: false,
            run: None,
            read: Vec::new(),
        };
        let Raised::New(item) = self.items.raise(bot, item).unwrap() else { panic!("{title} is a repeat") };
        item.id
    }

    fn set(&self, item: ItemId, assignment: &str) {
        self.sql(&format!("update items set {assignment} where id = {}", item.0));
    }

    fn quiet(&self, from: &str, until: &str) {
        self.pings.set_quiet(Some(QuietHours { from: from.into(), until: until.into() })).unwrap();
    }

    /// What is shown once the clock has moved by so many minutes.
    fn after(&self, minutes: i64) -> Vec<String> {
        self.store.clock.advance(SignedDuration::from_mins(minutes));
        self.pings.do_due().unwrap();
        let worded = |ping: Ping| format!("{} | {}", ping.title, ping.lines.join(" | "));
        self.machine.shown.lock().drain(..).map(worded).collect()
    }
}
