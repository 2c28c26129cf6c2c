use std::fs;

use jiff::SignedDuration;
use serde_json::json;
use whittle_apps::history::{Restored, Snapshot, SnapshotReason};
use whittle_store::Code;

use super::{HERE, add, names, next_day, release, restore};
use crate::support::{PERSON, World, assert_has, source, with};

fn snapshots(world: &World) -> Vec<Snapshot> {
    world.apps.snapshots(&world.id).unwrap()
}

/// With Fern in both the app and its one snapshot.
fn snapshotted() -> (World, Snapshot) {
    let world = World::empty();
    world.make_live(&release("first", &[]));
    add(&world, "Fern");
    next_day(&world);
    let snapshot = snapshots(&world).remove(0);
    (world, snapshot)
}

#[test]
fn an_app_gets_one_snapshot_on_each_day_that_finds_it_changed() {
    let (world, first) = snapshotted();
    assert_eq!((first.reason, first.at), (SnapshotReason::Daily, world.clock.now_ms()));
    add(&world, "Ivy");
    // It is 23:30, as the clocks have gone forward.
    assert_eq!(world.apps.take_daily_snapshots(), world.clock.now_ms() + 30 * 60 * 1000);
    assert_eq!(snapshots(&world).len(), 1);

    world.clock.advance(SignedDuration::from_mins(30));
    world.apps.take_daily_snapshots();
    assert_eq!(snapshots(&world).len(), 2);
    let world = world.restart();
    names(&world);
    next_day(&world);
    assert_eq!(snapshots(&world).len(), 2);

    world.apps.undo(PERSON, &world.id).unwrap();
    next_day(&world);
    world.make_live(&release("second", &[]));
    next_day(&world);
    assert_eq!(snapshots(&world).len(), 4);
    assert_eq!(fs::read_dir(world.app_folder().join("snapshots")).unwrap().count(), 4);
}

#[test]
fn a_scheduled_write_counts_as_a_change_if_it_changed_a_row() {
    let code = r#"const add = (name: string) => { sql`insert or ignore into seen (name) values (${name})`.run(); };
        export const note = write("Note", { name: z.string() }, ({ name }) => add(name));
        export const pull = external("Pull", { name: z.string() }, ({ name }) => transaction(() => add(name)));"#;
    let world = World::with_app("create table seen (id integer primary key, name text not null unique)", code);
    next_day(&world);
    for (operation, name, count) in [("note", "a", 2), ("note", "a", 2), ("pull", "b", 3), ("pull", "b", 3)] {
        let firing = crate::reach::scheduled(&world, &[operation]);
        world.apps.call(firing, &world.id, operation, &json!({ "name": name })).unwrap();
        next_day(&world);
        assert_eq!(snapshots(&world).len(), count, "{operation} {name}");
    }
    assert!(world.apps.undo(PERSON, &world.id).unwrap().is_none());
}

#[test]
fn a_restore_drops_only_what_the_person_saw_and_can_be_taken_back() {
    let (world, snapshot) = snapshotted();
    world.call("plants.update", json!({ "id": 1, "name": "Big fern" })).unwrap();
    add(&world, "Ivy");
    let seen = world.apps.restore_preview(HERE, &world.id, &snapshot.name).unwrap();
    assert!(!seen.changes_release && !seen.unreadable);
    ["1 row lost", "Ivy", "Big fern → Fern"].iter().for_each(|part| assert_has(&seen.impact, part));

    add(&world, "Moss");
    for accepted in [None, seen.impact.loss.as_deref()] {
        let stopped = world.apps.restore(HERE, &world.id, &snapshot.name, accepted).unwrap();
        let Restored::Stopped { preview } = stopped else { panic!("{stopped:?}") };
        assert_has(preview.impact, "2 rows lost");
    }
    assert_eq!(snapshots(&world).len(), 1);

    let before = restore(&world, &snapshot).unwrap();
    assert_eq!((names(&world), before.reason), (json!([["Fern"]]), SnapshotReason::Restore));
    assert_eq!(world.apps.undo(PERSON, &world.id).unwrap(), None);
    assert_has(&world.apps.releases(&world.id).unwrap()[0].request, "Restore the snapshot of 14 March 2027, 23:30");
    restore(&world, &before);
    assert_eq!(names(&world.restart()), json!([["Big fern"], ["Ivy"], ["Moss"]]));
}

#[test]
fn no_id_is_handed_out_twice_across_a_restore() {
    let (world, snapshot) = snapshotted();
    let later = "alter table plants rename to greens; create table pots (id integer primary key, name text)";
    let first = release("first", &[]);
    let later = with(source(first.get("migrations/001_tables.sql").unwrap(), ""), "migrations/002_later.sql", later);
    world.make_live(&later);
    let create = |table: &str| world.call(&format!("{table}.create"), json!({ "name": "x" })).unwrap()["id"].clone();
    assert_eq!([create("greens"), create("greens"), create("pots")], [2, 3, 1]);

    restore(&world, &snapshot);
    assert_eq!(create("plants"), 4);
    world.call("plants.delete", json!({ "id": 4 })).unwrap();
    world.make_live(&later);
    assert_eq!([create("greens"), create("pots")], [5, 2]);
}

#[test]
fn a_damaged_or_unknown_snapshot_is_refused_and_nothing_changes() {
    let (world, snapshot) = snapshotted();
    let file = world.app_folder().join("snapshots").join(&snapshot.name);
    let whole = fs::read(&file).unwrap();
    let mut scribbled = whole.clone();
    let page = whole.windows(4).rposition(|bytes| bytes == b"Fern").unwrap() / 4096 * 4096;
    scribbled[page..page + 4096].fill(7);
    for bytes in [&[][..], b"not a database", &whole[..whole.len() / 2], &scribbled] {
        fs::write(&file, bytes).unwrap();
        assert_has(world.apps.restore(HERE, &world.id, &snapshot.name, None).unwrap_err(), "is damaged");
        assert_eq!(fs::read(&file).unwrap(), bytes);
    }
    assert_eq!(world.apps.restore(HERE, &world.id, "../data.db", None).unwrap_err().code, Code::NotFound);
    assert_eq!((names(&world), snapshots(&world).len()), (json!([["Fern"]]), 1));
}

#[test]
fn an_app_whose_database_is_ruined_or_gone_can_be_restored() {
    for ruin in [Some("not a database"), Some(""), None] {
        let (world, snapshot) = snapshotted();
        add(&world, "Ivy");
        next_day(&world);
        let world = world.restart();
        let file = world.app_folder().join("data.db");
        ruin.map_or_else(|| fs::remove_file(&file), |text| fs::write(&file, text)).unwrap();

        let unasked = world.apps.restore(HERE, &world.id, &snapshot.name, None).unwrap();
        assert!(matches!(unasked, Restored::Stopped { preview } if preview.unreadable));
        assert_eq!(restore(&world, &snapshot), None);
        add(&world, "Moss");
        assert_eq!(world.select("select id, name from plants"), json!([[1, "Fern"], [3, "Moss"]]));
        let mut beside = fs::read_dir(world.app_folder()).unwrap().map(|entry| entry.unwrap().path().join("data.db"));
        assert_eq!(beside.find_map(|kept| fs::read_to_string(kept).ok()).as_deref(), ruin);
    }
}
