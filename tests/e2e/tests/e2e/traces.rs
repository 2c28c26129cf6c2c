//! Traces and Friction, on the command line and in the real window.

use std::fs;

use serde_json::{Value, json};
use whittle_api::{
    commands::{AskSend, LocaleSet},
    wire::Channel,
};
use whittle_e2e::{World, wait_for, wait_until};
use whittle_scripted_model::{ScriptedModel, Turn};

use crate::fixtures::install_plants;

fn ids(world: &World, filter: &[&str]) -> Vec<String> {
    let page = world.json(&[&["traces"], filter].concat());
    page["runs"].as_array().unwrap().iter().map(|run| run["id"].to_string()).collect()
}

fn fail_three_times(world: &World) {
    for _ in 0..3 {
        world.whittle(&["call", "plants", "plants.update", r#"{"id":99,"name":"Ivy"}"#]).exited(1);
    }
}

fn exported(world: &World, file: &str) -> Vec<Value> {
    let text = fs::read_to_string(world.home().join(file)).unwrap_or_default();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn the_command_line_finds_exports_and_prunes_runs_and_dismisses_friction() {
    let world = World::headless();
    assert_eq!(world.whittle(&["traces"]).exited(0).stdout.trim(), "No runs.");
    install_plants(&world);
    fail_three_times(&world);
    world.json(&["call", "plants", "plants.create", r#"{"name":"Fern"}"#]);
    let failed = ids(&world, &["--problems", "--app", "plants", "--kind", "call"]);
    assert_eq!(failed.len(), 3);
    let shown = world.whittle(&["traces", "show", &failed[0]]).exited(0).stdout;
    assert!(shown.contains("\"plants.update\" in plants, on the user channel: failed"), "{shown}");
    world.whittle(&["traces", "--kind", "nonsense"]).exited(2);
    world.whittle(&["traces", "stop", &failed[0]]).exited(1);
    world.json(&["traces", "export", "runs.jsonl", "--search", "UPDATE"]);
    assert_eq!(exported(&world, "runs.jsonl").len(), 3);

    let found = &world.json(&["friction"])["found"][0];
    assert_eq!(found["title"], "“Change a row of plants” in Plants keeps failing");
    world.json(&["friction", "--dismiss", found["key"].as_str().unwrap()]);
    world.json(&["stop"]);
    fail_three_times(&world);
    assert_eq!(world.json(&["friction"])["found"], json!([]));

    let newest = ids(&world, &["--limit", "2"]);
    world.json(&["traces", "settings", "--keep-count", "2"]);
    wait_until("old runs to go", || ids(&world, &[]) == newest);
}

#[test]
fn the_words_of_ask_reach_a_local_collector_only_once_that_is_turned_on() {
    let (world, collector) = (World::headless(), ScriptedModel::start([]));
    let model = ScriptedModel::start([Turn::text("Twice a week"), Turn::text("In the shade")]);
    collector.on("/v1/traces", Turn::json(200, json!({})));
    world.configure(&model.config());
    let _host = world.serve();
    let sent = |number: usize| wait_for("a run at the collector", || collector.requests().into_iter().nth(number));

    world.json(&["traces", "settings", "--endpoint", &collector.origin()]);
    world.json(&["ask", "How often do ferns need water?"]);
    let plain = sent(0).body.to_string();
    assert!(plain.contains("chat scripted") && plain.contains("gen_ai.usage.input_tokens"), "{plain}");
    assert!(!plain.contains("ferns") && !plain.contains("Twice"), "{plain}");

    world.json(&["traces", "settings", "--prompts", "on"]);
    world.json(&["ask", "Where does ivy grow?"]);
    let wordy = sent(1).body.to_string();
    assert!(["gen_ai.input.messages", "ivy grow", "In the shade"].iter().all(|text| wordy.contains(text)), "{wordy}");
}

#[test]
fn in_the_window_runs_arrive_live_and_are_filtered_opened_exported_and_saved_as_a_workflow() {
    let world = World::desktop();
    let add = json!({ "app": "plants", "operation": "plants.create", "input": { "name": "Fern" } });
    let model = ScriptedModel::start([Turn::call("call_app", add), Turn::text("It is on the list")]);
    world.configure(&model.config());
    let window = world.open_window();
    window.wait_for_text("Today");
    window.script("location.hash = '#/agents/traces'");
    window.wait_for_text("No runs yet");

    install_plants(&world);
    let send = AskSend { conversation: None, text: "Add a fern".into(), choice: Default::default() };
    world.client(Channel::User).call(send).unwrap();
    let listed = || window.script("return document.querySelector('.run-list')?.innerText ?? ''").to_string();
    wait_until("the run to wait for an answer", || listed().contains("Needs you"));
    world.json(&["approvals", "approve", &world.json(&["approvals"])[0]["id"].to_string()]);
    fail_three_times(&world);
    wait_until("the failures", || listed().matches("Failed").count() == 3);

    assert!(listed().contains("Change a row of plants") && !listed().contains("plants.update"), "{}", listed());
    assert_eq!(ids(&world, &["--search", "change a ROW"]).len(), 3);

    window.click("button", "Problems");
    wait_until("only the problems", || !listed().contains("Add a fern"));
    assert_eq!(window.script("return location.hash"), "#/agents/traces?problems=1");
    window.click("button", "Export these");
    world.pick("Export runs", &world.home().join("problems.jsonl"));
    wait_until("the export", || exported(&world, "problems.jsonl").len() == 3);

    window.fill("Search runs", "fern");
    window.wait_for_text("No run matches");
    window.click("button", "Problems");
    wait_until("the one run", || listed().contains("Done"));
    window.script("document.querySelector('.run-list a').focus()");
    window.press("\u{e007}");
    window.wait_for_text("Approved by you on the command line");
    window.click("button", "Waiting for your answer");
    window.wait_for_text("into the run");
    window.click("button", "Add to plants");
    window.wait_for_text("Add to plants plants.create");
    window.click("link", "All runs");
    assert_eq!(window.value("Search runs"), "fern");
    window.script("history.back()");
    window.click("button", "Save as workflow");
    window.wait_for("button", "Add parameter");

    window.click("link", "Friction");
    window.wait_for_text("“Change a row of plants” in Plants keeps failing");
    window.click("button", "Dismiss: ");
    window.wait_for_text("Nothing to propose");

    for _ in 0..40 {
        world.json(&["call", "plants", "plants.create", r#"{"name":"Ivy"}"#]);
    }
    window.script("location.hash = '#/agents/traces'");
    wait_until("the oldest run to be scrolled to", || {
        window.script("document.querySelector('main').scrollTo(0, 1e6)");
        listed().contains("Install")
    });

    window.script("location.hash = '#/settings/runs'");
    window.fill("Endpoint", "collector.test\u{e007}");
    window.wait_for_text("Use an http or https address");
    window.fill("Runs at once", "\u{e010}\u{e003}5\u{e007}");
    wait_until("the setting", || world.json(&["traces", "settings"])["settings"]["atOnce"] == 5);
}

#[test]
fn runs_are_dated_in_the_persons_locale_from_when_it_is_chosen() {
    let world = World::desktop();
    let window = world.open_window();
    install_plants(&world);
    window.script("location.hash = '#/agents/traces'");
    let day = || window.script("return document.querySelector('.run-day')?.innerText ?? ''").to_string();
    wait_until("the day in English", || day().contains("day"));
    let locale = Some(String::from("fr-FR").try_into().unwrap());
    world.client(Channel::User).call(LocaleSet { locale }).unwrap();
    wait_until("the day in French", || day().contains("di") && !day().contains("day"));
    window.wait_for_text("Install");
}
