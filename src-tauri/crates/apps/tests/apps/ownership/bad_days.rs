use whittle_apps::ownership::restore_root;
use whittle_store::{Classification, Code, config::Config};

use super::*;
use crate::support::assert_has;

#[test]
fn a_truncated_config_stops_no_app_and_no_backup_and_is_left_as_it_is() {
    let world = World::with_a_note();
    let cut = "[routes.lab]\nkind = \"openai-comp";
    fs::write(world.at("root/config.toml"), cut).unwrap();
    let world = world.shut_down().start();
    assert_has(Config::load(&Root::locate(Some(world.at("root"))).unwrap()).unwrap_err(), "config.toml:2:");
    world.add_note("test", "second");
    assert!(world.back_up().problems.is_empty());
    assert_eq!(fs::read_to_string(world.at("root/config.toml")).unwrap(), cut);
}

#[test]
fn a_damaged_app_says_so_is_left_as_it_is_and_stops_no_other() {
    let damages: [fn(&Path); 4] = [
        corrupt,
        |file| fs::write(file, "not a database at all, but long enough to have a header").unwrap(),
        |file| fs::write(file, "").unwrap(),
        |file| fs::remove_dir_all(file.parent().unwrap()).unwrap(),
    ];
    for damage in damages {
        let stopped = World::with_two_apps().shut_down();
        let file = stopped.root().app(&id("test")).join("data.db");
        damage(&file);
        let (before, world) = (fs::read(&file).ok(), stopped.start());
        let error = world.call("notes.create", json!({ "text": "lost" })).unwrap_err();
        assert_eq!(error.code, Code::Storage);
        assert_has(error, "backup");
        assert!(world.apps.export_app(HERE, &world.id, &world.at("test.whittle"), true).is_err());
        world.add_note("other", "more");
        assert_eq!(world.back_up().apps, [id("other")]);
        assert_eq!(fs::read(&file).ok(), before);
        world.apps.remove_app(HERE, &world.id).unwrap();
    }
}

#[test]
fn a_corrupt_whittle_db_names_the_ways_out_and_both_work() {
    let damages: [fn(&Path); 2] = [corrupt, |file| fs::write(file, [0x5A; 5000]).unwrap()];
    for (damage, restores) in damages.into_iter().zip([true, false]) {
        let world = World::with_a_note();
        let (backup, stopped) = (world.back_up(), world.shut_down());
        let root = stopped.root();
        damage(&root.database());
        let before = fs::read(root.database()).unwrap();
        let error = open(root.path(), &stopped.clock).err().unwrap();
        assert_has(&error, "whittle.db is damaged");
        assert_eq!(fs::read(root.database()).unwrap(), before);

        match restores {
            true => drop(restore_root(&stopped.root(), Path::new(&backup.path), &stopped.clock).unwrap()),
            false => fs::rename(root.database(), root.path().join("damaged.db")).unwrap(),
        }
        let world = stopped.start();
        assert_eq!((world.notes_of("test"), world.apps.draft(&world.id)), (json!(["first"]), Ok(notes())));
        // Either way it may have been made private since.
        assert_eq!(world.apps.get(&world.id).unwrap().classification, Classification::PrivateSensitive);
    }
}

#[test]
fn without_whittle_db_a_workspace_outside_the_root_is_missing_until_it_is_located() {
    let world = World::with_a_note();
    world.apps.move_workspace(HERE, &world.id, &world.at("mine")).unwrap();
    let stopped = world.shut_down();
    fs::write(stopped.root().database(), "").unwrap();
    let world = stopped.start();
    assert_eq!(world.apps.draft(&world.id).unwrap_err().code, Code::Unavailable);
    world.apps.locate_workspace(HERE, &world.id, &world.at("mine")).unwrap();
    assert_eq!((world.notes_of("test"), world.apps.draft(&world.id)), (json!(["first"]), Ok(notes())));
}

#[cfg(unix)]
#[test]
fn a_write_is_not_acknowledged_once_the_apps_folder_has_vanished() {
    let world = World::with_two_apps();
    fs::remove_dir_all(world.app_folder()).unwrap();
    assert_has(world.call("notes.create", json!({ "text": "lost" })).unwrap_err(), "is missing");
    assert!(!world.app_folder().exists());
    world.add_note("other", "more");
}

#[test]
fn a_root_from_a_newer_version_is_refused_untouched_and_so_is_its_backup() {
    let world = World::with_a_note();
    rusqlite::Connection::open(world.at("root/whittle.db")).unwrap().pragma_update(None, "user_version", 999).unwrap();
    let (backup, stopped) = (world.back_up(), world.shut_down());
    let before = tree(stopped.root().path());
    assert_has(open(stopped.root().path(), &stopped.clock).err().unwrap(), "Update Whittle");
    assert_has(restore_root(&stopped.root(), Path::new(&backup.path), &stopped.clock).unwrap_err(), "Update Whittle");
    assert_eq!(tree(stopped.root().path()), before);
}

#[cfg(unix)]
#[test]
fn a_read_only_folder_is_named_and_nothing_is_written_to_it() {
    let world = World::with_a_note();
    world.back_up();
    let folder = world.at("drive/whittle-backups");
    set_read_only(&folder, true);
    let before = tree(&folder);
    assert_has(world.apps.back_up_now(HERE).unwrap_err(), "it is read-only");
    assert_has(
        world.apps.export_app(HERE, &world.id, &folder.join("test.whittle"), true).unwrap_err(),
        "it is read-only",
    );
    assert_has(world.apps.move_workspace(HERE, &world.id, &folder).unwrap_err(), "it is read-only");
    assert_eq!(tree(&folder), before);
    set_read_only(&folder, false);
}

/// A small tmpfs of the test's own where it may mount one, and otherwise a limit on the size of its files.
#[cfg(target_os = "linux")]
struct Disk {
    folder: PathBuf,
    is_mounted: bool,
}

#[cfg(target_os = "linux")]
impl Disk {
    /// Runs the calling test again in a process of its own, which alone gets the disk.
    fn small() -> Option<Self> {
        if let Ok(kind) = std::env::var("WHITTLE_TEST_DISK") {
            return Some(Self { folder: std::env::var_os("WHITTLE_TEST_FOLDER")?.into(), is_mounted: kind == "tmpfs" });
        }
        let folder = tempfile::tempdir().unwrap();
        let shell = |is_mounted: bool, script: &str| {
            let mut shell = Command::new(if is_mounted { "unshare" } else { "env" });
            shell
                .args(is_mounted.then_some("-rm"))
                .args(["sh", "-c", script])
                .env("WHITTLE_TEST_FOLDER", folder.path());
            shell
        };
        let mount = r#"mount -t tmpfs -o size=24m small "$WHITTLE_TEST_FOLDER""#;
        let mut child = match shell(true, mount).output().is_ok_and(|tried| tried.status.success()) {
            true => shell(true, &format!(r#"{mount} && WHITTLE_TEST_DISK=tmpfs exec "$0" "$@""#)),
            false => shell(false, r#"trap '' XFSZ; WHITTLE_TEST_DISK=limit exec "$0" "$@""#),
        };
        let output = this_test(child.arg(std::env::current_exe().unwrap())).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        assert_has(String::from_utf8_lossy(&output.stdout), "1 passed");
        None
    }

    fn set_full(&self, is_full: bool) {
        let filler = self.folder.join("filler");
        match (self.is_mounted, is_full) {
            (true, true) => drop(fs::write(filler, vec![1; 24 << 20]).unwrap_err()),
            (true, false) => fs::remove_file(filler).unwrap(),
            _ => {
                let limit = if is_full { "--fsize=1:" } else { "--fsize=unlimited:" };
                assert!(
                    Command::new("prlimit")
                        .args([limit, "--pid", &std::process::id().to_string()])
                        .status()
                        .unwrap()
                        .success()
                );
            }
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_named_harms_nothing_and_is_got_over() {
    let Some(disk) = Disk::small() else { return };
    let world = World::with_two_apps_in(&disk.folder);
    let (backup, archive) = (world.back_up(), world.at("test.whittle"));
    world.apps.export_app(HERE, &world.id, &archive, true).unwrap();
    let tagged = crate::support::with(notes(), "migrations/002_tags.sql", "alter table notes add tag text;");
    let folder = world.write(&tagged);
    let before = (tree(&world.at("drive")), fs::read(&archive).unwrap());

    disk.set_full(true);
    let attempts = [
        world.call("notes.create", json!({ "text": "x".repeat(100_000) })).err(),
        world.apps.save_draft(PERSON, &world.id, &tagged, "Edit").err(),
        world.apps.export_app(HERE, &world.id, &archive, false).err(),
        world.apps.move_workspace(HERE, &world.id, &world.at("mine")).err(),
        world.apps.back_up_now(HERE).err(),
        world.apps.remove_app(HERE, &world.id).err(),
    ];
    for installed in [
        world.apps.install(HERE, &folder, InstallOptions::default()),
        world.apps.import_app(HERE, &archive, None, None),
    ] {
        match installed {
            Err(error) => assert_has(error, "disk"),
            // The limit reaches the type checker's files too.
            Ok(installed) => assert!(!disk.is_mounted && matches!(installed, whittle_apps::Installed::Failed { .. })),
        }
    }
    for (number, error) in attempts.into_iter().enumerate() {
        let error = error.unwrap_or_else(|| panic!("attempt {number} succeeded"));
        if disk.is_mounted {
            assert_has(error, "disk");
        }
    }
    assert!(world.apps.backup_status().unwrap().failure.is_some());
    assert_eq!([world.notes_of("test"), world.notes_of("other")], [json!(["first"]), json!(["theirs"])]);
    assert_eq!(world.apps.draft(&world.id), Ok(notes()));
    assert_eq!((tree(&world.at("drive")), fs::read(&archive).unwrap()), before);
    assert!(!world.at("mine").exists());

    disk.set_full(false);
    world.add_note("test", "second");
    world.make_live(&tagged);
    assert_eq!(world.apps.back_up_now(HERE).unwrap().apps, backup.apps);
    let world = world.shut_down().start();
    assert_eq!((world.notes_of("test"), world.apps.draft(&world.id)), (json!(["first", "second"]), Ok(tagged)));
}
