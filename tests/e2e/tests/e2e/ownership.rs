//! Workspaces, archives, the trash and backups, from the command line.

use std::fs;

use serde_json::{Value, json};
use whittle_e2e::{World, wait_for};

use crate::books::*;

fn with_books() -> World {
    let world = World::headless();
    install_books(&world);
    world
}

fn health(world: &World, subject: &str) -> Value {
    let findings = world.json(&["doctor"]);
    findings.as_array().unwrap().iter().find(|finding| finding["subject"] == subject).unwrap()["health"].clone()
}

#[test]
fn a_workspace_is_moved_and_lost_and_located_while_its_app_runs() {
    let world = with_books();
    let (first, second) = (world.home().join("code"), world.home().join("elsewhere"));
    fs::create_dir(&first).unwrap();
    assert_eq!(world.json(&["workspace", "books", "move", "code"])["path"], json!(first));
    assert_eq!(health(&world, "Workspace books"), "ok");

    fs::rename(&first, &second).unwrap();
    assert_eq!(world.whittle(&["workspace", "books", "--json"]).exited(1).json()["state"], "missing");
    assert_eq!([health(&world, "Workspace books"), ratings(&world)], [json!("warn"), json!([4])]);
    assert_eq!(world.json(&["workspace", "books", "locate", "elsewhere"])["path"], json!(second));
    assert_eq!(world.json(&["review", "books"]), Value::Null);

    fs::remove_dir_all(&second).unwrap();
    assert_eq!(world.json(&["workspace", "books", "recreate"])["state"], "here");
}

#[test]
fn an_app_is_packed_with_or_without_its_data_and_unpacked_in_another_root() {
    let (world, other) = (with_books(), World::headless());
    let file = |name| other.home().join(name).to_str().unwrap().to_owned();
    world.json(&["pack", "books", &file("full.whittle"), "--data"]);
    world.json(&["pack", "books", &file("bare.whittle")]);

    assert!(other.whittle(&["unpack", "full.whittle", "--inspect"]).exited(0).stdout.contains("Rows: 1 in books"));
    assert_eq!(other.json(&["apps"]), json!([]));
    assert!(other.whittle(&["unpack", "full.whittle"]).exited(0).stderr.contains("Capabilities: none"));
    assert_eq!(ratings(&other), json!([4]));
    assert_eq!(
        other.json(&["unpack", "bare.whittle", "--as", "bare"])["app"]["release"],
        world.json(&["apps"])[0]["release"]
    );
    assert_eq!(other.json(&["sql", "bare", "select * from books"]), json!([]));

    other.write("letter.txt", "Dear Ann");
    assert!(other.whittle(&["unpack", "letter.txt"]).exited(1).stderr.contains("letter.txt"));
    other.whittle(&["pack", "books", "letter.txt"]).exited(1);
    assert_eq!(fs::read_to_string(file("letter.txt")).unwrap(), "Dear Ann");
}

#[test]
fn a_removed_app_comes_back_from_the_trash_and_is_deleted_only_with_yes() {
    let world = with_books();
    let remove = || world.json(&["remove", "books"])["number"].to_string();
    let number = remove();
    assert_eq!(world.json(&["apps"]), json!([]));
    world.json(&["trash", "restore", &number]);
    assert_eq!(ratings(&world), json!([4]));

    let number = remove();
    world.whittle(&["trash", "delete", &number]).exited(1);
    assert_eq!(world.json(&["trash"])[0]["app"], "books");
    world.json(&["trash", "delete", &number, "--yes"]);
    assert_eq!(world.json(&["trash"]), json!([]));
}

/// Chooses `vault` in the world's home, and waits for the backup that follows by itself.
pub fn back_up(world: &World) -> Value {
    fs::create_dir(world.home().join("vault")).unwrap();
    world.json(&["backup", "folder", "vault"]);
    wait_for("the first backup", || {
        let status = world.json(&["backup"]);
        status["backups"].get(0).filter(|_| status["lastAt"].is_i64()).cloned()
    })
}

#[test]
fn a_backup_folder_that_has_vanished_needs_the_person_until_a_backup_succeeds() {
    let world = with_books();
    assert_eq!(health(&world, "Backups"), "warn");
    back_up(&world);
    assert_eq!(health(&world, "Backups"), "ok");

    let (vault, unplugged) = (world.home().join("vault"), world.home().join("unplugged"));
    fs::rename(&vault, &unplugged).unwrap();
    assert_eq!(health(&world, "Backups"), "warn");
    world.whittle(&["backup", "now"]).exited(1);
    assert_eq!(world.json(&["needs"])[0]["subject"]["kind"], "backups");
    fs::rename(&unplugged, &vault).unwrap();
    world.json(&["backup", "now"]);
    assert_eq!(world.json(&["needs"]), json!([]));
    assert_eq!(world.json(&["backup", "off"])["folder"], Value::Null);
}

#[test]
fn a_corrupt_root_is_restored_with_no_host() {
    let world = with_books();
    back_up(&world);
    world.json(&["stop"]);
    for file in ["whittle.db", "whittle.db-wal"] {
        world.write(world.root().path().join(file), &"not a database".repeat(500));
    }
    let refused = world.whittle(&["apps"]).exited(1);
    assert!(refused.stderr.contains("restore-root"), "{refused:?}");
    assert_eq!(world.json(&["restore-root", "vault"])["backup"]["apps"], json!(["books"]));
    assert_eq!(ratings(&world), json!([4]));
}

#[test]
fn restoring_a_root_stops_its_host_only_for_a_sound_backup_and_sets_later_rows_aside() {
    let world = World::headless();
    let mut host = world.serve();
    install_books(&world);
    let backup = back_up(&world);
    add_book(&world, "Kim", 2);
    world.whittle(&["restore-root", "books"]).exited(1);
    assert!(host.is_running());

    let restored = world.json(&["restore-root", backup["path"].as_str().unwrap()]);
    host.finish().exited(0);
    assert_eq!(ratings(&world), json!([4]));
    let aside = restored["setAside"].as_str().unwrap();
    assert_eq!(world.json(&["--root", aside, "sql", "books", "select count(*) as n from books"]), json!([{ "n": 2 }]));
    world.json(&["--root", aside, "stop"]);
}

#[test]
fn a_restored_library_has_its_notes_and_is_no_less_private_than_it_was_made_since() {
    let (world, site) = (World::headless(), whittle_scripted_model::ScriptedModel::start([]));
    world.write("diary/monday.md", "A secret.");
    world.json(&["library", "add", "diary"]);
    world.json(&["feed", "add", &crate::research::publish(&site, &[("Neap tides", "The estuary barely moves.")])]);
    world.json(&["backup", "folder", "vault"]);
    world.json(&["backup", "now"]);
    world.json(&["library", "set", "diary", "--classification", "private_sensitive"]);
    world.json(&["feed", "edit", "Tides", "--classification", "private_sensitive"]);

    world.json(&["restore-root", "vault"]);
    world.json(&["library", "index"]);
    let corpora = world.json(&["library", "list"]);
    let classifications: Vec<_> = corpora.as_array().unwrap().iter().map(|it| &it["classification"]).collect();
    assert_eq!(classifications, ["private_sensitive"; 2]);
    assert!(world.whittle(&["search", "estuary"]).stdout.contains("Neap tides"));
}
