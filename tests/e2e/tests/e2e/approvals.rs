//! Answering questions on the command line and in the window.

use std::thread::{self, JoinHandle};

use serde_json::{Value, json};
use whittle_api::{
    Json,
    commands::{Call, ListWorkflows, StartWorkflow},
    wire::Channel,
};
use whittle_e2e::{World, wait_for, wait_until};
use whittle_store::{Code, Result};

use crate::fixtures::{install_plants, plant_names};

fn call(world: &World, operation: &str, input: Value) -> JoinHandle<Result<Json>> {
    let call = Call { app: "plants".parse().unwrap(), stage: None, operation: operation.into(), input };
    let mut client = world.client(Channel::Mcp);
    thread::spawn(move || client.call(call))
}

/// Also gives the id of its question.
fn ask(world: &World, operation: &str, input: Value) -> (JoinHandle<Result<Json>>, String) {
    let call = call(world, operation, input.clone());
    let own =
        || Some(world.json(&["approvals"]).as_array()?.iter().find(|one| one["input"] == input)?["id"].to_string());
    (call, wait_for("its question", own))
}

fn ask_to_plant(world: &World, name: &str) -> (JoinHandle<Result<Json>>, String) {
    ask(world, "plants.create", json!({ "name": name }))
}

fn plant(world: &World, name: &str) -> Result<Json> {
    call(world, "plants.create", json!({ "name": name })).join().unwrap()
}

#[test]
fn the_command_line_answers_several_together_and_its_standing_answer_survives_a_restart() {
    let world = World::headless();
    let host = world.serve();
    install_plants(&world);
    assert!(plant(&world, "Weed").unwrap_err().message.contains("nobody to ask"));

    let mut watch = world.start(&["approvals", "watch"]);
    watch.wait_for_output("Waiting for questions");
    let [fern, ivy, weed] = ["Fern", "Ivy", "Weed"].map(|name| ask_to_plant(&world, name));
    watch.wait_for_output("+ Name: Weed, Every days: 7");
    world.json(&["approvals", "approve", &fern.1, &ivy.1]);
    assert!([fern.0, ivy.0].into_iter().all(|call| call.join().unwrap().is_ok()));
    world.whittle(&["approvals", "deny", &fern.1, &weed.1]).exited(1);
    assert_eq!(weed.0.join().unwrap().unwrap_err().code, Code::Denied);
    assert_eq!(plant_names(&world).as_array().unwrap().len(), 2);

    let (palm, id) = ask_to_plant(&world, "Palm");
    world.json(&["approvals", "approve", &id, "--always", "day"]);
    palm.join().unwrap().unwrap();
    world.json(&["stop"]);
    host.finish();

    let _host = world.serve();
    plant(&world, "Moss").unwrap();
    world.json(&["approvals", "revoke", &world.json(&["approvals", "standing"])[0]["id"].to_string()]);
    assert_eq!(plant(&world, "Weed").unwrap_err().code, Code::Denied);
}

#[test]
fn a_watching_terminal_takes_the_answer_and_counts_only_while_it_stays() {
    let world = World::headless();
    let _host = world.serve();
    install_plants(&world);
    let mut watch = world.start_on_terminal("approvals watch");
    watch.wait_for_output("Waiting for questions");
    let (fern, id) = ask_to_plant(&world, "Fern");
    watch.wait_for_output(&format!("Type {id} to approve"));
    watch.input(&format!("{id}\n"));
    fern.join().unwrap().unwrap();
    watch.input("\u{3}");
    watch.finish();
    wait_until("the terminal to have gone", || world.json(&["status"])["clients"] == 1);
    assert!(plant(&world, "Weed").unwrap_err().message.contains("nobody to ask"));
}

#[test]
fn a_workflow_whose_question_expired_needs_the_person_and_is_resumed_once() {
    let world = World::headless();
    world.configure("[approvals]\nseconds = 1");
    let _host = world.serve();
    install_plants(&world);
    world.json(&["call", "plants", "plants.create", r#"{"name": "Fern"}"#]);
    world.json(&["workflow", "save", "Another", "--last", "1"]);
    let mut person = world.client(Channel::User);
    let workflow = person.call(ListWorkflows {}).unwrap()[0].id;
    let run = person.call(StartWorkflow { workflow, arguments: Default::default(), seen: None }).unwrap().0.to_string();
    wait_until("it to lapse", || world.json(&["needs"])[0]["subject"]["kind"] == "lapsed_run");

    world.configure("");
    world.json(&["approvals", "resume", &run]);
    let question = wait_for("its question", || world.json(&["approvals"]).get(0).cloned());
    assert_eq!(question["title"], "The workflow “Another” asks to change Plants");
    world.json(&["approvals", "approve", "--all"]);
    wait_until("the second plant", || plant_names(&world).get(1).is_some());
    assert_eq!(world.json(&["needs"]), json!([]));
    world.whittle(&["approvals", "resume", &run]).exited(1);
}

#[test]
fn the_window_shows_the_rows_asks_again_when_they_differ_and_keeps_standing_answers() {
    let world = World::desktop();
    let window = world.open_window();
    install_plants(&world);
    let water = |day: &str| {
        world.json(&["call", "plants", "waterings.create", &json!({ "plant_id": 1, "day": day }).to_string()])
    };
    world.json(&["call", "plants", "plants.create", r#"{"name": "<b>Fern</b>"}"#]);
    water("2027-01-01");

    let (deletion, _) = ask(&world, "plants.delete", json!({ "id": 1 }));
    window.wait_for("heading", "MCP client “Unnamed client” asks to change Plants");
    window.wait_for_text("Plant <b>Fern</b>");
    water("2027-01-02");
    window.click("button", "Approve");
    window.wait_for_text("Deletes 2 rows");
    window.click("button", "Deny");
    assert_eq!(deletion.join().unwrap().unwrap_err().code, Code::Denied);

    let both = ["Ivy", "Palm"].map(|name| ask_to_plant(&world, name).0);
    window.click("checkbox", "Select all 2");
    window.click("button", "Approve 2");
    assert!(both.into_iter().all(|call| call.join().unwrap().is_ok()));

    window.click("link", "Settings");
    window.click("link", "Approvals");
    window.wait_for_text("No standing answers");
    let (moss, _) = ask_to_plant(&world, "Moss");
    window.click("button", "1 approval");
    window.click("button", "Always allow…");
    window.click("button", "For an hour");
    moss.join().unwrap().unwrap();
    plant(&world, "Mint").unwrap();
    window.click("button", "Revoke");
    window.wait_for_text("No standing answers");
    assert_eq!(plant_names(&world).as_array().unwrap().len(), 5);
}

#[test]
fn today_resumes_a_run_from_the_step_whose_question_expired() {
    let world = World::desktop();
    let window = world.open_window();
    install_plants(&world);
    world.json(&["call", "plants", "plants.create", r#"{"name": "Fern"}"#]);
    world.json(&["call", "plants", "waterings.create", r#"{"plant_id": 1, "day": "2020-01-01"}"#]);
    world.json(&["workflow", "save", "Another", "--last", "2"]);
    let mut person = world.client(Channel::User);
    let workflow = person.call(ListWorkflows {}).unwrap()[0].id;
    person.call(StartWorkflow { workflow, arguments: Default::default(), seen: None }).unwrap();
    window.wait_for("heading", "The workflow “Another” asks to change Plants");
    // Only the second question is short-lived.
    world.configure("[approvals]\nseconds = 1");
    window.click("button", "Approve");
    window.wait_for_text("“Another” stopped, because nobody answered in time");
    let watered = || world.json(&["sql", "plants", "select plant_id from waterings order by id"]);
    assert_eq!(watered(), json!([{ "plant_id": 1 }]));

    world.configure("");
    window.click("button", "Resume");
    window.click("button", "Approve");
    wait_until("the watering", || watered() == json!([{ "plant_id": 1 }, { "plant_id": 2 }]));
    wait_until("Today to clear", || !window.text().contains("“Another”"));
    assert_eq!(plant_names(&world).as_array().unwrap().len(), 2);
}
