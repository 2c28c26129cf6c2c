//! A client builds and changes apps with its own model.

use serde_json::{Value, json};
use whittle_e2e::World;

use super::{
    allowed, answer, questions,
    sdk::{NAME, Sdk},
    watch,
};
use crate::fixtures::{install_plants, plants};

const PAGE: &str = r#"import { page, Table } from "whittle";
export const home = page("/", "Books", () => <Table id="books" table="books" />);
"#;

fn edit(app: &str, path: &str, content: &str) -> Value {
    json!({ "app": app, "summary": "Go on", "files": [{ "path": path, "content": content }] })
}

fn activate(app: &str) -> Value {
    json!({ "app": app, "summary": "Something new" })
}

#[track_caller]
fn approved(world: &World, sdk: &mut Sdk, tool: &str, input: Value) -> Result<String, String> {
    let call = sdk.begin(tool, input);
    answer(world, "approve");
    sdk.finish(call)
}

/// Gives the new app's id.
#[track_caller]
fn start(world: &World, sdk: &mut Sdk, name: &str) -> String {
    let started = approved(world, sdk, "start_app", json!({ "name": name })).unwrap();
    serde_json::from_str::<Value>(&started).unwrap()["app"].as_str().unwrap().into()
}

#[test]
fn a_new_app_takes_one_question_to_start_and_one_to_go_live_as_it_was_asked() {
    let (world, _host) = allowed();
    let _watcher = watch(&world);
    let mut sdk = Sdk::start(&world, NAME, false, &[]);
    assert!(sdk.tool("reference", json!({})).unwrap().contains("- board:"));
    assert!(sdk.tool("reference", json!({ "topics": ["board"] })).unwrap().contains("<Board"));
    let books = &start(&world, &mut sdk, "Books");

    assert!(sdk.tool("edit_draft", edit(books, "app.tsx", PAGE)).unwrap().contains("problem"));
    sdk.tool("activate_draft", activate(books)).unwrap_err();
    sdk.tool("edit_draft", edit(books, "../data.db", "")).unwrap_err();
    let table = "create table books (id integer primary key, title text);";
    assert!(sdk.tool("edit_draft", edit(books, "migrations/001_books.sql", table)).unwrap().contains("passed"));
    assert_eq!(sdk.tool("read_source", json!({ "app": books, "path": "app.tsx" })).unwrap(), PAGE);
    Sdk::start(&world, "another", false, &[]).tool("read_source", json!({ "app": books })).unwrap_err();

    let asked = sdk.begin("activate_draft", activate(books));
    questions(&world, 1);
    sdk.tool("edit_draft", edit(books, "app.tsx", &PAGE.replace("Books", "Swapped"))).unwrap();
    answer(&world, "approve");
    assert!(sdk.finish(asked).unwrap_err().contains("changed"));
    world.whittle(&["page", books]).exited(1);

    approved(&world, &mut sdk, "activate_draft", activate(books)).unwrap();
    assert!(world.whittle(&["page", books]).exited(0).stdout.contains("Swapped"));
}

#[test]
fn the_id_of_a_new_app_says_nothing_of_a_private_app_with_the_same_name() {
    let (world, _host) = allowed();
    world.json(&["install", &plants(), "--classification", "private_sensitive"]);
    let mut sdk = Sdk::start(&world, NAME, false, &[]);
    let mut refusal = |name| sdk.tool("start_app", json!({ "name": name })).unwrap_err();
    let [taken, free] = ["Plants", "Plates"].map(&mut refusal);
    assert!(taken == free && free.starts_with("The call did not run"), "{taken}\n{free}");

    let _watcher = watch(&world);
    for name in ["plants", "plates"] {
        let app = start(&world, &mut sdk, name);
        assert_eq!(app.split_once('-').map(|(plain, ending)| (plain, ending.len())), Some((name, 4)), "{app}");
    }
}

#[test]
fn a_draft_sent_to_the_review_is_notified_once_and_the_next_only_when_it_is_sent() {
    let world = World::desktop();
    let mut notifications = world.notification_daemon();
    install_plants(&world);
    let _watcher = watch(&world);
    let mut sdk = Sdk::start(&world, NAME, false, &[]);
    let manifest = "name = \"Plants\"\nicon = \"sprout\"\n[capabilities]\nnotify = { reason = \"Remind you\" }\n";
    approved(&world, &mut sdk, "edit_draft", edit("plants", "app.toml", manifest)).unwrap();
    for _ in 0..2 {
        sdk.tool("activate_draft", activate("plants")).unwrap();
    }
    notifications.daemon.wait_for_output(&format!("{NAME} made it"));
    notifications.wait_until_showing(1);

    world.json(&["discard", "plants"]);
    sdk.tool("edit_draft", edit("plants", "app.toml", manifest)).unwrap();
    assert_eq!(world.json(&["needs"]), json!([]));
    sdk.tool("activate_draft", activate("plants")).unwrap();
    notifications.wait_until_showing(2);
    notifications.click();
    world.wait_for_window("Whittle");
    let shown = notifications.daemon.wait_for_output("");
    assert_eq!(shown.matches("summary: 'A change to Plants is ready to review").count(), 2, "{shown}");
}

#[test]
fn a_change_hides_the_rows_that_it_fails_on_and_a_loss_or_a_capability_ends_at_the_review() {
    let (world, _host) = allowed();
    let _watcher = watch(&world);
    for _ in 0..2 {
        world.json(&["call", "plants", "plants.create", r#"{"name": "Belladonna", "room": "Study"}"#]);
    }
    let mut sdk = Sdk::start(&world, "another", false, &[]);
    let migration = |number: u32, sql: &str| edit("plants", &format!("migrations/00{number}_next.sql"), sql);
    let fails = migration(2, "update plants set every_days = json_extract('{}', name);");
    let told = approved(&world, &mut sdk, "edit_draft", fails).unwrap();
    assert!(told.contains("002_next.sql") && !told.contains("Belladonna"), "{told}");
    assert!(!sdk.tool("activate_draft", activate("plants")).unwrap_err().contains("Belladonna"));
    let applied = sdk.tool("edit_draft", edit("plants", "migrations/001_plants.sql", "select 1;")).unwrap_err();
    assert!(applied.contains("applied"), "{applied}");

    sdk.tool("edit_draft", migration(2, "alter table plants add column pot text;")).unwrap();
    approved(&world, &mut sdk, "activate_draft", activate("plants")).unwrap();
    assert_eq!(
        world.json(&["sql", "plants", "select room, pot from plants"])[0],
        json!({ "room": "Study", "pot": null })
    );

    let ends_at_the_review = |sdk: &mut Sdk, why: &str| {
        let told = sdk.tool("activate_draft", activate("plants")).unwrap();
        assert!(told.contains(why) && told.contains("review") && !told.contains("Study"), "{told}");
        assert_eq!(world.json(&["needs"])[0]["subject"], json!({ "kind": "change_review", "app": "plants" }));
        world.json(&["discard", "plants"]);
        assert_eq!(world.json(&["needs"]), json!([]));
    };
    sdk.tool("edit_draft", migration(3, "update plants set room = null;")).unwrap();
    ends_at_the_review(&mut sdk, "lose");
    let manifest = "name = \"Plants\"\nicon = \"sprout\"\n[capabilities]\nnotify = { reason = \"Remind you\" }\n";
    sdk.tool("edit_draft", edit("plants", "app.toml", manifest)).unwrap();
    ends_at_the_review(&mut sdk, "capability");
    assert_eq!(world.json(&["sql", "plants", "select room from plants"])[0]["room"], "Study");
}
