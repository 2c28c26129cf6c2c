//! The MCP server, with the official SDK as its client.

mod building;
pub mod sdk;

use serde_json::{Value, json};
use whittle_api::{Client, commands::AttendApprovals, wire::Channel};
use whittle_e2e::{Running, World, wait_for, wait_until};

use self::sdk::{NAME, Sdk};
use crate::fixtures::{copy_plants, install_plants, plant_names, plants};

/// Plants is installed, and the client may see it.
fn allowed() -> (World, Running) {
    let world = World::headless();
    let host = world.serve();
    install_plants(&world);
    world.json(&["clients", "allow", NAME]);
    (world, host)
}

/// While it is held there is somebody to ask, as with `whittle approvals watch`.
pub fn watch(world: &World) -> Client {
    let mut person = world.client(Channel::User);
    person.call(AttendApprovals {}).unwrap();
    person
}

fn plant(name: &str) -> Value {
    json!({ "app": "plants", "operation": "plants.create", "input": { "name": name } })
}

fn list() -> Value {
    json!({ "app": "plants", "operation": "plants.list" })
}

/// Waits until there are exactly `count`.
#[track_caller]
fn questions(world: &World, count: usize) -> Vec<Value> {
    wait_for("the questions", || {
        let needs = world.json(&["needs"]);
        let asked = needs.as_array()?.iter().filter(|need| need["subject"]["kind"] == "approval");
        Some(asked.cloned().collect::<Vec<_>>()).filter(|asked| asked.len() == count)
    })
}

fn id(question: &Value) -> String {
    question["subject"]["approval"]["id"].to_string()
}

/// Answers the one question, and gives it.
#[track_caller]
fn answer(world: &World, verb: &str) -> Value {
    let question = questions(world, 1).remove(0);
    world.json(&["needs", verb, &id(&question)]);
    question
}

#[test]
fn a_client_lists_describes_and_reads_a_page_at_a_time() {
    let (world, _host) = allowed();
    let rows: String = (0..2000).map(|number| format!("Plant {number}\n")).collect();
    world.write("rows.csv", &format!("name\n{rows}"));
    world.json(&["import", "plants", "plants", "rows.csv"]);
    let mut sdk = Sdk::start(&world, NAME, false, &[]);
    let tools = sdk.tools();
    assert_eq!(tools.as_array().unwrap().len(), 10);
    assert_eq!(tools[2]["inputSchema"]["required"], json!(["app", "operation"]));
    assert_eq!(sdk.json("list_apps", json!({}))[0]["id"], "plants");
    let app = sdk.json("describe_app", json!({ "app": "plants" }));
    assert_eq!([&app["operations"][0]["name"], &app["operations"][0]["effect"]], ["water", "write"]);
    assert_eq!(app["operations"][0]["input"]["required"], json!(["id"]));
    assert_eq!(app["tables"]["plants"]["room"]["enum"], json!(["Kitchen", "Study", "Balcony", null]));

    let first = sdk.tool("call", list()).unwrap();
    let (rows, advice) = first.split_once('\n').unwrap();
    let kept = serde_json::from_str::<Vec<Value>>(rows).unwrap().len();
    assert!(kept < 2000 && advice.contains(&format!("`offset`: {kept}")), "{advice}");
    let next = json!({ "app": "plants", "operation": "plants.list", "input": { "offset": kept, "limit": 1 } });
    assert_eq!(sdk.json("call", next)[0]["name"], format!("Plant {kept}"));

    let misspelt = sdk.tool("call", json!({ "app": "plants", "operation": "watr" })).unwrap_err();
    assert!(misspelt.contains("water"), "{misspelt}");
    assert!(sdk.tool("call", json!({ "app": "plants" })).unwrap_err().contains("operation"));
}

#[test]
fn a_write_is_approved_denied_and_expired_and_no_answer_serves_twice() {
    let (world, _host) = allowed();
    let _watcher = watch(&world);
    let mut sdk = Sdk::start(&world, NAME, false, &[]);
    let fern = sdk.begin("call", plant("Fern"));
    let asked = questions(&world, 1).remove(0);
    assert!(asked["title"].as_str().unwrap().contains(NAME), "{asked}");
    let weed = sdk.begin("call", plant("Weed"));
    questions(&world, 2);
    assert_eq!(sdk.json("call", list()), json!([]));

    world.json(&["needs", "approve", &id(&asked)]);
    assert!(sdk.finish(fern).unwrap().contains("Fern"));
    answer(&world, "deny");
    assert!(sdk.finish(weed).unwrap_err().contains("denied"));

    let again = sdk.begin("call", plant("Fern"));
    questions(&world, 1);
    world.whittle(&["needs", "approve", &id(&asked)]).exited(1);
    answer(&world, "deny");
    sdk.finish(again).unwrap_err();

    world.configure("[approvals]\nseconds = 1\n");
    assert!(sdk.tool("call", plant("Late")).unwrap_err().contains("in time"));
    assert_eq!(plant_names(&world), json!([{ "name": "Fern" }]));
}

#[test]
fn a_restored_root_brings_back_no_yes_that_may_have_been_revoked() {
    let (world, _host) = allowed();
    let watcher = watch(&world);
    let mut sdk = Sdk::start(&world, NAME, false, &[]);
    let fern = sdk.begin("call", plant("Fern"));
    world.json(&["approvals", "approve", &id(&questions(&world, 1)[0]), "--always"]);
    sdk.finish(fern).unwrap();
    world.json(&["clients", "trust", NAME]);
    world.json(&["automations", "set", "plants", "plants.create", "hourly", "--input", r#"{"name": "Weed"}"#]);
    assert_eq!(world.json(&["approvals", "standing"])[0]["app"], "plants");
    crate::ownership::back_up(&world);
    drop(watcher);

    world.json(&["restore-root", "vault"]);
    assert_eq!(world.json(&["approvals", "standing"]), json!([]));
    let client = &world.json(&["clients"])[0];
    assert_eq!([&client["seesInternal"], &client["trustsPrompts"]], [false, false]);
    assert!(sdk.tool("call", list()).unwrap_err().contains("needs the person's yes"));
    assert_eq!(world.json(&["automations"])[0]["status"], "needs_you");
    assert_eq!(world.json(&["automations", "resume", "1"])["state"], "on");
}

#[test]
fn with_nobody_to_ask_a_write_is_denied_at_once_and_an_untrusted_prompt_is_nobody() {
    let (world, _host) = allowed();
    let mut sdk = Sdk::start(&world, NAME, true, &[]);
    let refusal = sdk.tool("call", plant("Fern")).unwrap_err();
    assert!(refusal.contains("whittle approvals") && refusal.contains("whittle clients trust"), "{refusal}");
    assert!(!sdk.was_prompted());
    assert_eq!(plant_names(&world), json!([]));
}

#[test]
fn cancelling_a_call_or_hanging_up_withdraws_its_question() {
    let (world, _host) = allowed();
    let _watcher = watch(&world);
    let mut sdk = Sdk::start(&world, NAME, false, &[]);
    let fern = sdk.begin("call", plant("Fern"));
    sdk.begin("call", plant("Ivy"));
    questions(&world, 2);
    sdk.send(json!({ "cancel": fern }));
    assert_eq!(questions(&world, 1)[0]["subject"]["approval"]["input"]["name"], "Ivy");
    drop(sdk);
    questions(&world, 0);
    assert_eq!(plant_names(&world), json!([]));
}

#[test]
fn a_trusted_prompt_answers_its_own_call_and_the_first_answer_wins() {
    let (world, _host) = allowed();
    world.json(&["clients", "trust", NAME]);
    let mut sdk = Sdk::start(&world, NAME, true, &[]);
    let mut prompted = |number: u32, name: &str| {
        let call = sdk.begin("call", plant(name));
        let text = sdk.event(&format!("prompt {number}"));
        assert!(text.as_str().unwrap().contains(name), "{text}");
        call
    };
    let [fern, weed, ivy, moss, reed] =
        [(1, "Fern"), (2, "Weed"), (3, "Ivy"), (4, "Moss"), (5, "Reed")].map(|(n, name)| prompted(n, name));
    assert_eq!(plant_names(&world), json!([]));

    world.json(&["needs", "deny", &id(&questions(&world, 5)[2])]);
    sdk.finish(ivy).unwrap_err();
    sdk.event("prompt 3 closed");
    for (prompt, action) in [(3, "accept"), (2, "decline"), (1, "accept"), (5, "cancel")] {
        sdk.send(json!({ "prompt": prompt, "action": action }));
    }
    sdk.finish(fern).unwrap();
    sdk.finish(weed).unwrap_err();
    // Dismissed, with nowhere else to answer.
    sdk.finish(reed).unwrap_err();

    // It needs a look.
    let delete = json!({ "app": "plants", "operation": "plants.delete", "input": { "id": 1 } });
    assert!(sdk.tool("call", delete).unwrap_err().contains("nobody to ask"));

    world.json(&["clients", "distrust", NAME]);
    sdk.send(json!({ "prompt": 4, "action": "accept" }));
    sdk.finish(moss).unwrap_err();
    assert_eq!(plant_names(&world), json!([{ "name": "Fern" }]));
}

#[test]
fn internal_data_needs_one_yes_for_each_client_which_no_prompt_can_give() {
    let world = World::headless();
    let _host = world.serve();
    install_plants(&world);
    world.json(&["call", "plants", "plants.create", r#"{"name": "Fern"}"#]);
    world.json(&["clients", "trust", NAME]);
    let mut sdk = Sdk::start(&world, NAME, true, &[]);
    let delete = json!({ "app": "plants", "operation": "plants.delete", "input": { "id": 1 } });
    for call in [list(), delete.clone()] {
        let refusal = sdk.tool("call", call).unwrap_err();
        assert!(refusal.contains("whittle clients allow") && !refusal.contains("Fern"), "{refusal}");
    }

    let watcher = watch(&world);
    let reads = [sdk.begin("call", list()), sdk.begin("call", list())];
    let asked = questions(&world, 2).remove(0);
    assert!(asked["title"].as_str().unwrap().contains("internal data"));
    world.json(&["needs", "approve", &id(&asked)]);
    assert!(reads.iter().all(|read| sdk.finish(*read).unwrap().contains("Fern")));
    assert!(!sdk.was_prompted());

    // Taken back while a write waits, so its result is kept back.
    let write = sdk
        .begin("call", json!({ "app": "plants", "operation": "plants.update", "input": { "id": 1, "every_days": 3 } }));
    questions(&world, 1);
    world.json(&["clients", "revoke", NAME]);
    answer(&world, "approve");
    assert!(!sdk.finish(write).unwrap_err().contains("Fern"));

    world.json(&["clients", "allow", NAME]);
    drop(watcher);
    world.json(&["stop"]);
    assert_eq!(sdk.json("call", list())[0]["name"], "Fern");
    Sdk::start(&world, "another", false, &[]).tool("call", list()).unwrap_err();
}

#[test]
fn a_private_app_is_neither_listed_nor_named() {
    let (world, _host) = allowed();
    world.json(&["install", &plants(), "--classification", "private_sensitive"]);
    let mut sdk = Sdk::start(&world, NAME, false, &[]);
    assert_eq!(sdk.json("list_apps", json!({})), json!([]));
    let absent = sdk.tool("describe_app", json!({ "app": "plant" })).unwrap_err();
    assert!(!absent.contains("plants"), "{absent}");
    for (tool, input) in [
        ("describe_app", json!({ "app": "plants" })),
        ("call", list()),
        ("read_source", json!({ "app": "plants" })),
        ("edit_draft", json!({ "app": "plants", "files": [] })),
        ("activate_draft", json!({ "app": "plants", "summary": "More" })),
    ] {
        assert_eq!(sdk.tool(tool, input).unwrap_err().replace("plants", "plant"), absent, "{tool}");
    }
}

#[test]
fn one_app_has_a_tool_for_each_operation_and_says_when_they_change() {
    let (world, _host) = allowed();
    let mut sdk = Sdk::start(&world, NAME, false, &["plants"]);
    let tools = sdk.tools();
    let hints = |name: &str| {
        let hints = &tools.as_array().unwrap().iter().find(|tool| tool["name"] == name).unwrap()["annotations"];
        ["readOnlyHint", "destructiveHint", "openWorldHint"].map(|hint| hints[hint].as_bool().unwrap())
    };
    assert_eq!(hints("plants_list"), [true, false, false]);
    assert_eq!(hints("plants_create"), [false, false, false]);
    assert_eq!([hints("plants_delete"), hints("water")], [[false, true, false]; 2]);
    let update = tools.as_array().unwrap().iter().find(|tool| tool["name"] == "plants_update").unwrap();
    assert_eq!(update["inputSchema"]["properties"]["id"], json!({ "type": "integer" }));
    assert_eq!(sdk.json("plants_list", json!({})), json!([]));

    copy_plants(&world);
    world.write("plants/migrations/002_pots.sql", "create table pots (id integer primary key, size real);");
    world.json(&["install", "plants"]);
    sdk.event("change 1");
    assert_eq!(sdk.json("pots_list", json!({})), json!([]));
    world.json(&["install", "plants", "--classification", "private_sensitive"]);
    sdk.event("change 2");
    assert_eq!(sdk.tools(), json!([]));
}

#[test]
fn settings_gives_a_snippet_and_takes_a_yes_back() {
    let world = World::desktop();
    let window = world.open_window();
    window.wait_for("heading", "Connect a model");
    install_plants(&world);
    let mut sdk = Sdk::start(&world, NAME, false, &[]);
    let read = sdk.begin("call", list());
    window.click("button", "Approve");
    sdk.finish(read).unwrap();

    window.click("link", "Settings");
    window.click("link", "MCP clients");
    window.wait_for_text(&format!("whittle --root {} mcp", world.root().path().display()));
    window.click("button", "Copy");
    window.wait_for_text("Copied");
    window.click("checkbox", &format!("Let {NAME} see internal data"));
    wait_until("the yes to be taken back", || world.json(&["clients"])[0]["seesInternal"] == false);
}
