//! Workflows, from the command line and in the real window.

use serde_json::{Value, json};
use whittle_api::{commands::Call, wire::Channel};
use whittle_e2e::{World, wait_until};

const SCHEMA: &str = "
    create table trips (id integer primary key, place text not null, day date not null);
    create table costs (id integer primary key, trip_id integer not null references trips, amount money not null);";
const APP: &str = r#"
import { page, Table } from "whittle";

export const home = page("/", "Trips", () => <Table id="trips" table="trips" />);"#;

fn install(world: &World) {
    for (file, text) in [("app.toml", "name = \"Trips\""), ("migrations/001_trips.sql", SCHEMA), ("app.tsx", APP)] {
        world.write(format!("trips/{file}"), text);
    }
    world.whittle(&["install", world.home().join("trips").to_str().unwrap()]).exited(0);
    world.json(&["call", "trips", "trips.create", r#"{"place":"Leeds","day":"2020-01-05"}"#]);
    world.json(&["call", "trips", "costs.create", r#"{"trip_id":1,"amount":1250}"#]);
}

fn costs(world: &World) -> Value {
    world.json(&["sql", "trips", "select place, amount from costs join trips on trips.id = trip_id order by costs.id"])
}

#[test]
fn a_workflow_is_saved_from_recent_calls_goes_through_toml_and_runs() {
    let world = World::headless();
    install(&world);
    world.whittle(&["stop"]).exited(0);
    world.json(&["workflow", "save", "Trip", "--last", "2", "--parameter", "place=trips_create.place"]);
    world.write("trip.toml", &world.whittle(&["workflow", "show", "Trip"]).exited(0).stdout);
    let file = world.home().join("trip.toml");
    let copy = world.json(&["workflow", "save", "Copy", "--file", file.to_str().unwrap()]);
    assert_eq!(copy["definition"]["steps"], world.json(&["workflow", "show", "Trip"])["steps"]);

    assert_eq!(world.json(&["workflow", "run", "Copy", r#"{"place":"York"}"#, "--yes"])["status"], "succeeded");
    assert_eq!(costs(&world)[1], json!({ "place": "York", "amount": 1250 }));
    world.whittle(&["workflow", "run", "Copy", r#"{"plaice":"York"}"#, "--yes"]).exited(1);
    world.json(&["workflow", "remove", "Copy"]);
    assert_eq!(world.json(&["workflow", "list"]).as_array().unwrap().len(), 1);
}

#[test]
fn the_calls_of_an_mcp_client_can_be_saved_by_the_person() {
    let world = World::headless();
    let _host = world.serve();
    install(&world);
    let call = Call { app: "trips".parse().unwrap(), stage: None, operation: "trips.list".into(), input: json!({}) };
    world.client(Channel::Mcp).call(call).unwrap();
    let latest = &world.json(&["workflow", "calls"])[0];
    assert_eq!(latest["channel"], "mcp");
    let saved = world.json(&["workflow", "save", "Look", "--calls", &latest["id"].to_string()]);
    assert_eq!(saved["definition"]["steps"][0]["operation"], "trips.list");
    let unkept = world.whittle(&["workflow", "save", "Other", "--run", "999"]).exited(1);
    assert!(unkept.stderr.contains("No call of run 999"), "{unkept:?}");
}

#[test]
fn a_step_cut_off_by_a_crash_is_reported_and_never_repeated() {
    let mut world = World::headless();
    world.set("WHITTLE_CRASH_AT", "workflow-step-done");
    install(&world);
    world.json(&["workflow", "save", "Trip", "--last", "2"]);
    world.whittle(&["workflow", "run", "Trip", "--yes"]).exited(1);
    let run = &world.json(&["workflow", "runs", "Trip"])[0];
    assert_eq!(
        [&run["status"], &run["steps"][0]["state"], &run["steps"][1]["state"]],
        ["unknown", "unknown", "not_run"]
    );
    world.whittle(&["workflow", "resume", &run["id"].to_string(), "--yes"]).exited(1);
    assert_eq!(world.json(&["sql", "trips", "select count(*) as n from trips"])[0]["n"], 2);
}

#[test]
fn recent_steps_become_a_form_on_a_page() {
    let world = World::desktop();
    let window = world.open_window();
    window.wait_for("heading", "Connect a model");
    install(&world);
    let choose = |label: &str, text: &str| {
        let select = format!("[...document.querySelectorAll('select')].find((one) => one.ariaLabel === {label:?})");
        let script = format!(
            "const select = {select}, option = [...select?.options ?? []].find((one) => one.text === {text:?});
             if (!option) return false;
             select.value = option.value;
             return select.dispatchEvent(new Event('change', {{ bubbles: true }}));"
        );
        wait_until(label, || window.script(&script) == true);
    };
    let retype = |label: &str, text: &str| {
        window.click("textbox", label);
        window.script("document.activeElement.select()");
        window.press(text);
    };
    window.script("location.hash = '#/agents/workflows'");
    window.click("button", "Save recent steps");
    window.click("checkbox", "Add to trips: Leeds · 2020-01-05");
    window.click("checkbox", "Add to costs: Trip · Amount");
    window.click("button", "Use 2 steps");
    window.fill("Workflow name", "Log a trip");
    choose("Source of Place of step 1", "Ask when run");
    choose("Source of Day of step 1", "Days from today");
    retype("Amount of step 2", "9.99");
    window.click("button", "Save");
    window.wait_for("heading", "Log a trip");
    choose("Put on a page", "Trips");
    window.wait_for("button", "Take off Trips");

    window.script("location.hash = '#/apps/trips/'");
    window.wait_for("link", "Steps");
    assert_eq!(window.value("Place"), "Leeds");
    retype("Place", "York");
    window.click("button", "Run");
    window.wait_for("gridcell", "York");
    wait_until("both steps are done", || window.text().matches("Done").count() == 3);
    assert_eq!(costs(&world)[1], json!({ "place": "York", "amount": 999 }));
}
