//! Items that apps raise with no model.

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};
use whittle_api::{commands::GetItem, wire::Channel};
use whittle_e2e::{World, wait_for};

fn with_calls() -> World {
    let world = World::headless();
    world.write("calls/app.toml", "name = \"Calls\"");
    world.write(
        "calls/migrations/001_calls.sql",
        "create table calls (id integer primary key, name text, at datetime);",
    );
    let code = r#"import { page, reminder, sql } from "whittle";
        export const home = page("/", "Calls", () => "Hello");
        export const toMake = reminder("Calls to make", () => sql`select * from calls`,
          (call) => ({ title: `Call ${call.name}`, at: call.at }));"#;
    world.write("calls/app.tsx", code);
    world
}

fn add(world: &World, name: &str, seconds: i64) {
    let at = format!("{:.0}", Timestamp::now() + SignedDuration::from_secs(seconds));
    world.json(&["call", "calls", "calls.create", &json!({ "name": name, "at": at }).to_string()]);
}

fn titles(world: &World) -> Vec<Value> {
    world.json(&["needs"]).as_array().unwrap().iter().map(|need| need["title"].clone()).collect()
}

#[test]
fn the_command_line_is_answered_with_what_is_due_now() {
    let world = with_calls();
    world.json(&["install", "calls"]);
    add(&world, "Ada", -60);
    add(&world, "Bo", 3600);
    assert_eq!(titles(&world), ["Call Ada"]);
    world.json(&["call", "calls", "calls.delete", r#"{"id": 1}"#]);
    assert!(titles(&world).is_empty());
}

#[test]
fn a_preview_raises_nothing_and_a_removed_app_takes_its_items_along() {
    let world = with_calls();
    world.json(&["install", "calls"]);
    add(&world, "Ada", -60);
    let draft = world.root().path().join("apps/calls/draft/app.tsx");
    world.write(&draft, &std::fs::read_to_string(&draft).unwrap().replace("`Call ", "`Ring "));
    world.whittle(&["review", "calls"]);
    world.json(&["call", "calls", "calls.create", r#"{"name": "Bo", "at": "2020-01-01T09:00:00Z"}"#, "--preview"]);
    assert_eq!(titles(&world), ["Call Ada"]);
    world.json(&["remove", "calls"]);
    assert!(titles(&world).is_empty());
}

#[test]
fn a_running_host_raises_a_set_time_by_itself() {
    let world = with_calls();
    let _host = world.serve();
    world.json(&["install", "calls"]);
    add(&world, "Ada", 4);
    // Asking for one item runs no reminder, as `needs` would.
    let mut client = world.client(Channel::User);
    let item = wait_for("the item", || client.call(GetItem { item: serde_json::from_str("1").unwrap() }).ok());
    assert_eq!(item.title, "Call Ada");
    assert!(item.set_for.is_some_and(|at| item.raised_at >= at));
}
