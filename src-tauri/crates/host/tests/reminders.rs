//! Reminders over weeks, with a clock that is moved by hand.

use std::{fs, path::Path, sync::Arc, time::Duration};

use jiff::{SignedDuration, Timestamp, tz::TimeZone};
use serde_json::{Value, json};
use whittle_apps::{Apps, InstallOptions, Installed};
use whittle_gate::{Caller, Gate, Place};
use whittle_host::Reminders;
use whittle_items::{Items, reminders::MOST_OPEN};
use whittle_store::{Clock, Root, Store};

const SCHEMA: &str = "create table chores (id integer primary key, name text not null, due date, at text);";
const CODE: &str = r#"import { page, reminder, sql, today } from "whittle";
export const home = page("/", "Chores", () => "Hello");
export const one = page("/chores/:id", "Chore", () => "Hello");
export const due = reminder("Chores that are due",
  () => sql`select id, name from chores where due <= ${today()} order by id`,
  (row) => ({ title: row.name, link: `/chores/${row.id}` }));
export const timed = reminder("Chores with a time", () => sql`select * from chores`,
  (row) => ({ title: row.name, at: row.at }));
"#;

struct World {
    apps: Arc<Apps>,
    store: Arc<Store>,
    items: Items,
    reminders: Arc<Reminders>,
    folder: tempfile::TempDir,
}

impl World {
    /// It is 22:30 on 12 March in New York. The clocks go forward on the 14th.
    fn new() -> Self {
        let zone = TimeZone::posix("EST5EDT,M3.2.0,M11.1.0").unwrap();
        let clock = Clock::stopped("2027-03-13T03:30:00Z".parse::<Timestamp>().unwrap().to_zoned_datetime(zone));
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(Root::locate(Some(folder.path().join("root"))).unwrap(), clock).unwrap();
        let cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache");
        let apps = Apps::open_with_cache(store.clone(), Gate::open(store.clone()).unwrap(), cache).unwrap();
        let items = Items(store.clone());
        let reminders = Reminders::new(store.clone(), apps.clone(), items.clone());
        let world = Self { apps, store, items, reminders, folder };
        world.install(CODE);
        world
    }

    fn install(&self, code: &str) {
        let folder = self.folder.path().join("chores");
        fs::create_dir_all(folder.join("migrations")).unwrap();
        for (path, text) in [("app.toml", "name = 'Chores'"), ("migrations/001_chores.sql", SCHEMA), ("app.tsx", code)]
        {
            fs::write(folder.join(path), text).unwrap();
        }
        if let Installed::Failed { report } =
            self.apps.install(Place::CommandLine, &folder, InstallOptions::default()).unwrap()
        {
            panic!("{report}");
        }
    }

    fn call(&self, verb: &str, input: Value) {
        let person = Caller::Person(Place::CommandLine);
        self.apps.call(person, &"chores".parse().unwrap(), &format!("chores.{verb}"), &input).unwrap();
    }

    fn pass(&self, minutes: i64) {
        self.store.clock.advance(SignedDuration::from_mins(minutes));
    }

    fn open(&self) -> Vec<whittle_items::Item> {
        self.reminders.do_due().unwrap();
        self.items.open().unwrap()
    }

    fn titles(&self) -> Vec<String> {
        self.open().into_iter().map(|item| item.title).collect()
    }
}

#[test]
fn a_row_is_raised_once_each_time_that_it_falls_due() {
    let mut world = World::new();
    world.call("create", json!({ "name": "Water", "due": "2027-03-13" }));
    assert!(world.open().is_empty());
    assert_eq!(world.reminders.pause_for(), Some(Duration::from_secs(90 * 60)), "until the person's midnight");
    world.pass(90);
    let first = world.open().remove(0);
    assert_eq!(first.why, "Chores that are due");
    assert_eq!(first.source.link.unwrap().address(), "whittle://apps/chores/chores/1");

    world.call("update", json!({ "id": 1, "name": "Water the fern" }));
    world.reminders = Reminders::new(world.store.clone(), world.apps.clone(), world.items.clone());
    let reworded: Vec<_> = world.open().into_iter().map(|item| (item.id, item.title)).collect();
    assert_eq!(reworded, [(first.id, "Water the fern".into())], "new words and a restart raise nothing");

    world.call("update", json!({ "id": 1, "due": "2027-03-20" }));
    assert!(world.open().is_empty());
    world.call("update", json!({ "id": 1, "due": "2027-03-13" }));
    assert_eq!(world.open()[0].id, first.id, "a slip that is taken back is no news");

    world.items.hide(first.id).unwrap();
    world.pass(40 * 24 * 60);
    world.items.prune().unwrap();
    assert!(world.open().is_empty(), "hidden for as long as it matches");
    world.call("update", json!({ "id": 1, "due": "2027-04-29" }));
    assert!(world.open().is_empty());
    world.pass(7 * 24 * 60);
    assert_ne!(world.open()[0].id, first.id);

    world.install(&CODE[..CODE.find("export const due").unwrap()]);
    assert!(world.open().is_empty());
    assert_eq!(world.reminders.pause_for(), None, "with no reminder, nothing wakes");
}

#[test]
fn a_set_time_comes_at_that_time_by_the_persons_clock() {
    let world = World::new();
    world.call("create", json!({ "name": "Call", "at": "2027-03-13T03:40:00Z" }));
    world.call("create", json!({ "name": "Long ago", "at": "2027-01-01 10:00" }));
    world.call("create", json!({ "name": "Never" }));
    let shown = || world.open().into_iter().map(|item| (item.title, item.set_for)).collect::<Vec<_>>();
    assert_eq!(shown(), [("Long ago".into(), None)]);
    assert_eq!(world.reminders.pause_for(), Some(Duration::from_secs(600)));
    world.pass(10);
    assert_eq!(shown()[1], ("Call".into(), Some(world.store.clock.now_ms())));

    world.call("delete", json!({ "id": 2 }));
    world.call("update", json!({ "id": 1, "at": "8:30" }));
    let mut came = Vec::new();
    let mut last = world.open()[0].id;
    for _ in 0..6 {
        world.store.clock.advance(world.reminders.pause_for().unwrap().try_into().unwrap());
        if let Some(item) = world.open().pop().filter(|item| item.id != last) {
            last = item.id;
            came.push(world.store.clock.now().to_string());
        }
    }
    assert_eq!(came, ["2027-03-13T13:30:00Z", "2027-03-14T12:30:00Z", "2027-03-15T12:30:00Z"]);
}

#[test]
fn a_backlog_is_counted_and_keeps_out_no_set_time() {
    let world = World::new();
    for _ in 0..MOST_OPEN + 5 {
        world.call("create", json!({ "name": "Old", "at": "2027-01-01" }));
    }
    world.call("create", json!({ "name": "Now", "at": "22:30" }));
    assert_eq!(world.titles()[MOST_OPEN..], ["Now", "Chores with a time: 5 more"]);
    for id in 1..=5 {
        world.call("delete", json!({ "id": id }));
    }
    let titles = world.titles();
    assert_eq!((titles.len(), titles.iter().filter(|title| *title == "Old").count()), (MOST_OPEN + 1, MOST_OPEN));
}

#[test]
fn a_reminder_that_fails_says_so_and_loses_nothing() {
    let world = World::new();
    world.call("create", json!({ "name": "Call", "at": "22:00" }));
    let call = world.open()[0].id;
    world.call("create", json!({ "name": "Sweep", "due": "2027-03-01", "at": "teatime" }));
    assert_eq!(world.titles(), ["Call", "Sweep", "The reminder “Chores with a time” is not working"]);
    assert!(world.open()[2].why.contains("\"teatime\""));
    world.call("update", json!({ "id": 2, "at": null }));
    assert_eq!(world.titles(), ["Call", "Sweep"]);
    assert_eq!(world.open()[0].id, call);
}
