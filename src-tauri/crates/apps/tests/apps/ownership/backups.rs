use jiff::SignedDuration;
use whittle_apps::ownership::{Backup, WorkspaceState, restore_root, verify_backup};
use whittle_store::{
    Classification::{Internal, LowSensitive, PrivateSensitive},
    Code,
};

use super::*;
use crate::support::{assert_has, with};

impl World {
    pub(super) fn back_up(&self) -> Backup {
        self.apps.set_backup_folder(HERE, Some(&self.at("drive"))).unwrap();
        self.apps.back_up_now(HERE).unwrap()
    }

    fn wait_hours(&self, hours: i64) {
        self.clock.advance(SignedDuration::from_hours(hours));
    }
}

#[test]
fn one_backup_is_made_on_each_of_the_persons_days() {
    let world = World::with_a_note();
    assert!(world.apps.back_up_if_due().unwrap().is_none());
    assert_eq!(world.apps.back_up_now(HERE).unwrap_err().code, Code::Config);
    assert_has(world.apps.set_backup_folder(HERE, Some(&world.at("root/copies"))).unwrap_err(), "inside Whittle's");
    world.apps.set_backup_folder(HERE, Some(&world.at("drive"))).unwrap();

    let made_after = |hours| {
        world.wait_hours(hours);
        world.apps.back_up_if_due().unwrap().is_some()
    };
    assert_eq!([0, 0, 1, 1, 20].map(made_after), [true, false, false, true, false]);
    let status = world.apps.backup_status().unwrap();
    assert_eq!((status.last_at, status.overdue), (Some(world.apps.backups(HERE).unwrap()[0].at), false));
    world.wait_hours(48);
    assert!(world.apps.backup_status().unwrap().overdue);
}

#[test]
fn an_unplugged_drive_is_reported_retried_and_never_stood_in_for() {
    let world = World::with_a_note();
    let first = world.back_up();
    fs::rename(world.at("drive"), world.at("unplugged")).unwrap();
    fs::create_dir(world.at("drive")).unwrap();
    world.wait_hours(24);
    assert_has(world.apps.back_up_if_due().unwrap_err(), "Connect its drive");
    let world = world.shut_down().start();
    let status = world.apps.backup_status().unwrap();
    assert_eq!((status.last_at, status.failure.unwrap().at), (Some(first.at), world.clock.now_ms()));
    assert!(world.apps.back_up_if_due().unwrap().is_none());

    fs::remove_dir(world.at("drive")).unwrap();
    fs::rename(world.at("unplugged"), world.at("drive")).unwrap();
    world.wait_hours(1);
    assert!(world.apps.back_up_if_due().unwrap().is_some());
    assert!(world.apps.backup_status().unwrap().failure.is_none());
}

#[test]
fn old_backups_are_thinned_and_nothing_else_is_deleted() {
    let (world, stranger) = (World::empty(), World::empty());
    let shelf = world.at("drive/whittle-backups");
    fs::rename(world.back_up().path, shelf.join("before the move")).unwrap();
    stranger.apps.set_backup_folder(HERE, Some(&shelf)).unwrap();
    let strangers = stranger.apps.back_up_now(HERE).unwrap();
    fs::create_dir(shelf.join("20200101T000000Z")).unwrap();
    for hours in [24 * 31; 8].into_iter().chain([24; 9]).chain([0; 6]) {
        world.wait_hours(hours);
        world.apps.back_up_now(HERE).unwrap();
    }
    let names = world
        .apps
        .backups(HERE)
        .unwrap()
        .into_iter()
        .map(|backup| backup.path[shelf.as_os_str().len() + 5..][..4].to_owned());
    let days = "1126 1126 1126 1125 1124 1123 1122 1121 1120 1017 0916 0816 0716 0615 re t";
    assert_eq!(names.collect::<Vec<_>>().join(" "), days);
    assert!(shelf.join("20200101T000000Z").exists());
    verify_backup(Path::new(&strangers.path)).unwrap();
    assert_has(verify_backup(&shelf).unwrap_err(), "several data roots");
}

#[test]
fn a_corrupt_app_is_named_and_keeps_its_last_good_copy_while_the_others_are_backed_up() {
    let world = World::with_two_apps();
    world.back_up();
    let stopped = world.shut_down();
    corrupt(&stopped.root().app(&id("test")).join("data.db"));
    let world = stopped.start();
    world.add_note("other", "later");
    for _ in 0..2 {
        assert_eq!(world.apps.back_up_now(HERE).unwrap().problems.len(), 1);
    }
    assert_has(world.apps.backup_status().unwrap().failure.unwrap().message, "The data of test is damaged");

    let (drive, stopped) = (world.at("drive"), world.shut_down());
    restore_root(&stopped.root(), &drive, &stopped.clock).unwrap();
    let world = stopped.start();
    assert_eq!([world.notes_of("test"), world.notes_of("other")], [json!(["first"]), json!(["theirs", "later"])]);
}

#[test]
fn a_restore_brings_back_the_whole_root_and_sets_aside_what_was_there() {
    let world = World::with_two_apps();
    let tagged = with(notes(), "migrations/002_tags.sql", "alter table notes add tag text;");
    world.make_live(&tagged);
    let draft = with(tagged, "SPEC.md", "Unfinished");
    world.apps.save_draft(PERSON, &world.id, &draft, "Edit").unwrap();
    let removed = world.apps.remove_app(HERE, &id("other")).unwrap();
    fs::write(world.at("root/config.toml"), "# mine").unwrap();
    world.back_up();
    let backup = world.back_up();
    assert_eq!((&backup.apps[..], &backup.problems[..]), (&[id("test")][..], &[][..]));
    world.add_note("test", "later");
    let root = Root::locate(Some(world.at("root"))).unwrap();
    assert_eq!(restore_root(&root, Path::new(&backup.path), &world.clock).unwrap_err().code, Code::Busy);

    let stopped = world.shut_down();
    let mut before = tree(stopped.root().path());
    before.remove(Path::new("host.lock"));
    let set_aside = restore_root(&root, Path::new(&backup.path), &stopped.clock).unwrap().set_aside.unwrap();
    assert_eq!(tree(Path::new(&set_aside)), before);
    let world = stopped.start();
    assert_eq!((world.notes_of("test"), world.apps.draft(&world.id)), (json!(["first"]), Ok(draft)));
    assert_eq!(tree(&world.app_folder().join("snapshots")).len(), 1);
    assert_eq!(fs::read(root.config()).unwrap(), b"# mine");
    assert_eq!(world.apps.backup_status().unwrap().last_at, Some(backup.at));
    world.apps.restore_from_trash(HERE, removed.number).unwrap();
    assert_eq!(world.notes_of("other"), json!(["theirs"]));
}

#[test]
fn after_a_restore_each_app_has_the_stricter_of_its_two_classifications() {
    let world = World::empty();
    let apps = ["lowered", "raised", "removed", "renamed", "returned", "same"];
    let install = |app: &str| {
        world.wait_hours(1);
        fs::remove_dir_all(world.at(app)).ok();
        fs::rename(world.write(&notes()), world.at(app)).unwrap();
        world.apps.install(HERE, &world.at(app), InstallOptions::default()).unwrap();
    };
    let remove = |app| world.apps.remove_app(HERE, &id(app)).unwrap().number;
    apps.into_iter().for_each(install);
    let returned = remove("returned");
    world.back_up();

    world.apps.restore_from_trash(HERE, returned).unwrap();
    let renamed = remove("renamed");
    install("renamed");
    world.apps.restore_from_trash(HERE, renamed).unwrap();
    world.apps.set_classification(HERE, &id("lowered"), LowSensitive).unwrap();
    for app in ["raised", "removed", "renamed-2", "returned"] {
        world.apps.set_classification(HERE, &id(app), PrivateSensitive).unwrap();
    }
    remove("removed");

    let (drive, stopped) = (world.at("drive"), world.shut_down());
    let restored = restore_root(&stopped.root(), &drive, &stopped.clock).unwrap();
    let world = stopped.start();
    world.apps.restore_from_trash(HERE, returned).unwrap();
    assert_eq!(
        apps.map(|app| world.apps.get(&id(app)).unwrap().classification),
        [Internal, PrivateSensitive, PrivateSensitive, PrivateSensitive, PrivateSensitive, Internal]
    );
    assert_eq!(restored.made_stricter, ["raised", "removed", "renamed", "returned"].map(id));
}

#[test]
fn on_a_new_machine_a_restore_needs_no_root_and_offers_the_copy_of_an_outside_workspace() {
    let world = World::with_a_note();
    world.apps.move_workspace(HERE, &world.id, &world.at("mine")).unwrap();
    fs::write(world.at("mine/SPEC.md"), "Mine").unwrap();
    world.back_up();
    let (drive, mine, stopped) = (world.at("drive"), world.at("mine"), world.shut_down());
    [stopped.root().path(), &mine].into_iter().for_each(|folder| fs::remove_dir_all(folder).unwrap());

    assert_eq!(restore_root(&stopped.root(), &drive, &stopped.clock).unwrap().set_aside, None);
    let world = stopped.start();
    assert_eq!(world.notes_of("test"), json!(["first"]));
    assert_eq!(world.apps.get(&world.id).unwrap().classification, Internal);
    assert_eq!(world.apps.workspace(HERE, &world.id).unwrap().state, WorkspaceState::Missing);
    world.apps.recreate_workspace(HERE, &world.id).unwrap();
    assert_eq!(world.apps.draft(&world.id).unwrap().get("SPEC.md"), Some("Mine"));
}

#[test]
fn a_backup_made_during_writes_holds_every_write_acknowledged_before_it() {
    let world = World::with_a_note();
    let is_done = std::sync::atomic::AtomicBool::new(false);
    let (acknowledged, backup) = std::thread::scope(|scope| {
        scope.spawn(|| {
            while !is_done.load(std::sync::atomic::Ordering::Relaxed) {
                world.add_note("test", "more");
            }
        });
        world.apps.set_backup_folder(HERE, Some(&world.at("drive"))).unwrap();
        let made = (world.notes_of("test").as_array().unwrap().len(), world.apps.back_up_now(HERE));
        is_done.store(true, std::sync::atomic::Ordering::Relaxed);
        made
    });
    let stopped = world.shut_down();
    restore_root(&stopped.root(), Path::new(&backup.unwrap().path), &stopped.clock).unwrap();
    assert!(stopped.start().notes_of("test").as_array().unwrap().len() >= acknowledged);
}

#[test]
fn a_damaged_or_newer_backup_is_refused_before_anything_moves() {
    let world = World::with_a_note();
    let [rotten, short, newer] = [(); 3].map(|()| PathBuf::from(world.back_up().path));
    corrupt(&rotten.join("root/apps/test/data.db"));
    fs::remove_file(short.join("root/whittle.db")).unwrap();
    fs::write(newer.join("backup.json"), r#"{"format": 2}"#).unwrap();
    let (other, stopped) = (world.at("test"), world.shut_down());
    let before = tree(stopped.root().path());
    let cases = [
        (rotten, "apps/test/data.db is missing or changed"),
        (short, "whittle.db is missing"),
        (newer, "newer Whittle"),
        (other, "not a whole backup"),
    ];
    for (backup, cause) in cases {
        assert_has(restore_root(&stopped.root(), &backup, &stopped.clock).unwrap_err(), cause);
        assert_eq!(tree(stopped.root().path()), before);
    }
}
