//! No way of bringing an app back brings a grant with it.

use whittle_apps::ownership::restore_root;

use super::*;
use crate::grants::{EVERYTHING, asking};

#[test]
fn neither_the_trash_nor_a_reused_id_nor_an_archive_has_a_grant() {
    let world = World::granting(EVERYTHING);
    world.apps.grants().grant_address(HERE, &world.id, "https://blog.test").unwrap();
    world.apps.export_app(HERE, &world.id, &world.at("test.whittle"), true).unwrap();
    let remove = || world.apps.remove_app(HERE, &world.id).unwrap().number;

    world.apps.restore_from_trash(HERE, remove()).unwrap();
    assert!(world.has_no_grant() && !world.granted().declared.is_empty());

    let grant = || world.apps.grants().grant(HERE, &world.id, &world.granted().declared.all()).unwrap();
    grant();
    assert!(!world.has_no_grant() && world.granted().addresses.is_empty());
    remove();
    world.make_live(&asking(EVERYTHING));
    assert!(world.has_no_grant());

    grant();
    remove();
    assert_eq!(world.apps.inspect_archive(HERE, &world.at("test.whittle")).unwrap().capabilities.len(), 6);
    world.apps.import_app(HERE, &world.at("test.whittle"), None, None).unwrap();
    assert!(world.has_no_grant() && !world.granted().declared.is_empty());
}

#[test]
fn a_snapshot_from_before_a_capability_was_dropped_does_not_grant_it() {
    let world = World::granting(EVERYTHING);
    world.apps.take_daily_snapshots();
    let snapshot = world.apps.snapshots(&world.id).unwrap().remove(0);
    world.make_live(&asking(""));
    world.apps.restore(HERE, &world.id, &snapshot.name, None).unwrap();
    assert!(world.has_no_grant() && !world.granted().declared.is_empty());
}

#[test]
fn a_restored_root_has_no_grant() {
    let world = World::granting(EVERYTHING);
    let backup = world.back_up();
    let stopped = world.shut_down();
    restore_root(&stopped.root(), backup.path.as_ref(), &stopped.clock).unwrap();
    let world = stopped.start();
    assert!(world.has_no_grant() && !world.granted().declared.is_empty());
}
