//! Schedules, from the command line and in the real window.

use std::net::TcpListener;

use serde_json::{Value, json};
use whittle_api::{Client, commands::SaveWorkflow, wire::Channel};
use whittle_e2e::{World, wait_for, wait_until};
use whittle_store::{Clock, Store};

const MANIFEST: &str = "name = \"Tally\"\n[[schedules]]\noperation = \"count\"\nevery = \"30 minutes\"\n";
const COUNT: &str = r#"export const count = write("Count a sheep", {}, () => {
  sql`insert into sheep (name) values ('Dolly')`.run();
});"#;

fn install(world: &World, manifest: &str, operations: &str) {
    world.write("tally/app.toml", &format!("{MANIFEST}{manifest}"));
    world.write("tally/migrations/001_sheep.sql", "create table sheep (id integer primary key, name text not null);");
    let code = format!(
        r#"import {{ external, fail, page, sql, write, Table }} from "whittle";
        {operations}
        export const home = page("/", "Tally", () => <Table id="sheep" table="sheep" />);"#
    );
    world.write("tally/app.tsx", &code);
    world.json(&["install", "tally", "--grant"]);
}

/// Stops the host, and leaves the root as if it had stayed stopped for so long.
pub fn stay_away(world: &World, minutes: u32) {
    Client::stop(&world.root()).unwrap();
    let store = wait_for("the root's lock", || Store::open(world.root(), Clock::system()).ok());
    store.db.lock().execute("update schedules set claimed = claimed - ? * 60000", [minutes]).unwrap();
}

fn first(world: &World) -> Value {
    world.json(&["automations"])[0].clone()
}

fn history(world: &World) -> Value {
    let all = world.json(&["automations", "history", "1"]);
    all.as_array().unwrap().iter().map(|it| json!([it["outcome"], it["count"]])).collect()
}

fn sheep(world: &World) -> Value {
    world.json(&["sql", "tally", "select count(*) as n from sheep"])[0]["n"].clone()
}

#[test]
fn a_proposal_is_off_until_it_is_set_and_then_catches_up_once_unasked() {
    let world = World::headless();
    install(&world, "", COUNT);
    assert_eq!(first(&world)["status"], "off");
    let set = world.whittle(&["automations", "set", "tally", "count"]).exited(0);
    assert!(set.stdout.contains("Every 30 minutes. Next: "), "{set:?}");
    assert!(set.stderr.contains("whittle serve"), "{set:?}");

    stay_away(&world, 100);
    // A transient host comes and goes, and fires nothing.
    assert_eq!(first(&world)["status"], "not_run");
    wait_until("the host to leave", || world.json(&["status"])["running"] == false);

    let _host = world.serve();
    wait_until("the catch-up", || first(&world)["status"] == "ok");
    assert_eq!(history(&world), json!([["succeeded", 1], ["missed", 3]]));
    assert_eq!(sheep(&world), 1);
    assert_eq!(world.json(&["needs"]), json!([]));
    for (verb, state) in [("pause", "paused"), ("resume", "on"), ("off", "off")] {
        assert_eq!(world.json(&["automations", verb, "tally"])["state"], state);
    }
}

#[test]
fn what_could_only_fail_is_not_set() {
    let world = World::headless();
    install(&world, "", COUNT);
    let refused = |args: &[&str], advice: &str| {
        let ended = world.whittle(&[&["automations"], args].concat()).exited(1);
        assert!(ended.stderr.contains(advice), "{ended:?}");
    };
    refused(&["set", "tally", "count", "often"], "Write it like");
    refused(&["set", "tally", "cont", "hourly"], "count");
    refused(&["set", "tally", "sheep.create", "hourly"], "Name is required");
    refused(&["set", "tally", "sheep.list"], "Give one");
    refused(&["run", "tally"], "automations set");
    refused(&["pause", "7"], "no schedule 7");
    assert_eq!(first(&world)["id"], Value::Null);
}

#[test]
fn a_new_capability_or_a_lost_operation_needs_the_person_and_a_removed_app_turns_it_off() {
    let world = World::headless();
    let _host = world.serve();
    install(&world, "", &format!("{COUNT}\n{}", COUNT.replace("const count", "const recount")));
    world.json(&["automations", "set", "tally", "count"]);
    world.json(&["automations", "set", "tally", "recount", "friday", "17:00"]);
    let states =
        || -> Value { world.json(&["automations"]).as_array().unwrap().iter().map(|it| it["state"].clone()).collect() };

    install(&world, "", COUNT);
    wait_until("the lost operation", || states() == json!(["on", "gone"]));
    world.json(&["automations", "remove", "2"]);

    install(&world, "[capabilities]\nnotify = { reason = \"Say good night\" }", COUNT);
    wait_until("the new capability", || first(&world)["status"] == "needs_you");
    assert_eq!(world.json(&["needs"])[0]["subject"], json!({ "kind": "automation", "schedule": 1 }));
    assert_eq!(world.json(&["automations", "resume", "1"])["status"], "not_run");

    world.json(&["remove", "tally"]);
    wait_until("the removal", || states() == json!(["off"]));
    assert_eq!(world.json(&["needs"]), json!([]));
}

#[test]
fn a_firing_that_a_kill_cut_off_is_reported_and_never_repeated() {
    let world = World::headless();
    let sink = TcpListener::bind("127.0.0.1:0").unwrap();
    sink.set_nonblocking(true).unwrap();
    let address = sink.local_addr().unwrap();
    let manifest = format!("[capabilities]\nhosts = [{{ host = \"{address}\", reason = \"Ask the shepherd\" }}]");
    let ask =
        format!(r#"export const count = external("Ask", {{}}, async () => {{ await fetch("http://{address}/"); }});"#);
    install(&world, &manifest, &ask);
    world.json(&["automations", "set", "tally", "count"]);
    world.json(&["automations", "set", "tally", "sheep.create", "hourly", "--input", r#"{"name": "Shaun"}"#]);
    stay_away(&world, 30);

    let host = world.serve();
    let _unanswered = wait_for("the request", || sink.accept().ok());
    host.signal("KILL");
    host.finish();

    // The other schedule comes due, which shows when the next host has looked at both.
    let store = wait_for("the root's lock", || Store::open(world.root(), Clock::system()).ok());
    store.db.lock().execute("update schedules set claimed = claimed - 30 * 60000 where id = 2", []).unwrap();
    drop(store);
    let _host = world.serve();
    wait_until("the other schedule", || sheep(&world) == 1);
    assert_eq!(history(&world), json!([["unknown", 1]]));
    assert!(sink.accept().is_err());
    assert_eq!(world.json(&["needs"])[0]["subject"]["kind"], "unknown_run");
}

#[test]
fn the_window_turns_a_proposal_on_runs_it_and_pauses_it() {
    let world = World::desktop();
    let window = world.open_window();
    window.click("link", "Agents");
    window.click("link", "Automations");
    window.wait_for_text("Nothing runs on a schedule yet.");
    install(&world, "", COUNT);
    window.click("button", "Turn on Tally: Count a sheep");
    window.fill("Every", "\u{e003}\u{e003}45");
    window.wait_for("heading", "Every 45 minutes");
    window.click("button", "Turn on");
    window.wait_for_text("Not run");
    window.click("button", "Run now: Tally: Count a sheep");
    window.click("button", "History of Tally: Count a sheep");
    window.wait_for_text("You ran it");
    wait_until("the sheep", || sheep(&world) == 1);
    window.click("button", "Pause Tally: Count a sheep");
    window.wait_for("button", "Resume Tally: Count a sheep");
    let stored = first(&world);
    assert_eq!([&stored["cadence"], &stored["state"]], ["45 minutes", "paused"]);

    window.click("button", "New schedule");
    window.wait_for("combobox", "Operation");
    window.script(
        "const operation = document.querySelectorAll('dialog select')[1];
         operation.value = 'sheep.create';
         operation.dispatchEvent(new Event('change', { bubbles: true }))",
    );
    window.click("button", "Turn on");
    window.wait_for_text("Name is required");
    window.fill("Name", "Shaun\u{e007}");
    window.wait_for("button", "Pause Tally: Add to sheep");
    assert_eq!(first(&world)["input"], json!({ "name": "Shaun" }));
}

#[test]
fn a_scheduled_workflow_writes_unasked_until_it_is_edited() {
    let world = World::headless();
    let _host = world.serve();
    install(&world, "", COUNT);
    let save = |workflow: Value, steps: &[&str]| {
        let step = |name| json!({ "name": name, "app": "tally", "operation": "count" });
        let definition = json!({ "name": "Flock", "steps": steps.iter().map(step).collect::<Vec<_>>() });
        let args = json!({ "workflow": workflow, "definition": definition });
        world.client(Channel::User).call::<SaveWorkflow>(serde_json::from_value(args).unwrap()).unwrap();
    };
    save(Value::Null, &["one", "two"]);
    world.json(&["automations", "set-workflow", "1", "hourly"]);
    stay_away(&world, 60);
    let _host = world.serve();
    wait_until("the firing", || first(&world)["status"] == "ok");
    assert_eq!(sheep(&world), 2);
    save(json!(1), &["one", "two", "three"]);
    wait_until("the edit", || first(&world)["status"] == "needs_you");
}

#[test]
fn the_window_puts_a_workflow_on_a_schedule_with_its_parameters() {
    let world = World::desktop();
    let window = world.open_window();
    install(&world, "", COUNT);
    world.json(&["call", "tally", "sheep.create", r#"{"name": "Dolly"}"#]);
    world.json(&["workflow", "save", "Flock", "--last", "1", "--parameter", "name=sheep_create.name"]);
    window.script("location.hash = '#/agents/workflows'");
    window.click("link", "Flock");
    window.click("button", "Schedule");
    window.wait_for("heading", "Schedule Flock");
    wait_until("its field", || window.script("return document.querySelector('dialog input')?.value") == "Dolly");
    window.fill("Name", " II");
    window.click("button", "Turn on");
    window.wait_for_text("Turned on: ");
    window.wait_for("button", "Pause Flock");

    window.click("link", "Automations");
    window.click("button", "New schedule");
    window.wait_for_text("Repeat");
    let choose = "const app = document.querySelector('dialog select');
        app.value = '/workflows';
        return app.value !== '' && app.dispatchEvent(new Event('change', { bubbles: true }))";
    wait_until("the workflows to be offered", || window.script(choose) == true);
    window.wait_for("combobox", "Workflow");
    window.click("button", "Turn on");
    wait_until("a second schedule", || world.json(&["automations"]).as_array().unwrap().len() == 3);
    world.json(&["automations", "remove", "2"]);

    drop(window);
    stay_away(&world, 24 * 60);
    let _host = world.serve();
    wait_until("the firing", || sheep(&world) == 2);
    assert_eq!(world.json(&["sql", "tally", "select name from sheep where id = 2"])[0]["name"], "Dolly II");
}

#[test]
fn the_third_failure_in_a_row_brings_one_notification_which_opens_the_window() {
    let world = World::desktop();
    let notifications = world.notification_daemon();
    install(&world, "", r#"export const count = write("Count a sheep", {}, () => fail("The gate is <b>open</b>."));"#);
    world.json(&["automations", "set", "tally", "count"]);
    let failures = || history(&world).as_array().unwrap().iter().filter(|it| it[0] == "failed").count();
    for count in 1..=3 {
        notifications.wait_until_showing(0);
        stay_away(&world, 30);
        wait_until("the failure", || failures() == count);
    }
    notifications.wait_until_showing(1);
    world.whittle(&["automations", "run", "tally"]).exited(1);
    notifications.click();
    wait_until("the window", || !world.windows("Whittle").is_empty());

    notifications.daemon.signal("TERM");
    let shown = notifications.daemon.finish().stdout;
    assert_eq!(shown.matches("summary: ").count(), 1, "{shown}");
    assert!(shown.contains("“Tally: Count a sheep” is paused"), "{shown}");
    assert!(shown.contains("three times in a row. The gate is &lt;b&gt;open"), "{shown}");
}

#[test]
fn stop_ends_a_workflows_external_and_a_firing_meanwhile_is_skipped() {
    let world = World::desktop();
    let window = world.open_window();
    let sink = TcpListener::bind("127.0.0.1:0").unwrap();
    sink.set_nonblocking(true).unwrap();
    let address = sink.local_addr().unwrap();
    let manifest = format!("[capabilities]\nhosts = [{{ host = \"{address}\", reason = \"Ask the shepherd\" }}]");
    let ask = format!(
        r#"{COUNT} export const ask = external("Ask", {{}}, async () => {{ await fetch("http://{address}/"); }});"#
    );
    install(&world, &manifest, &ask);
    let step = |name| json!({ "name": name, "app": "tally", "operation": name, "failure": "continue" });
    world.write("flock.json", &json!({ "name": "Flock", "steps": [step("ask"), step("count")] }).to_string());
    world.json(&["workflow", "save", "--file", world.home().join("flock.json").to_str().unwrap()]);
    world.json(&["automations", "set-workflow", "1", "hourly"]);
    window.script("location.hash = '#/agents/workflows'");
    window.click("link", "Flock");
    window.click("button", "Run");
    let _unanswered = wait_for("the request", || sink.accept().ok());
    world.whittle(&["automations", "run", "1"]);
    assert_eq!(history(&world), json!([["skipped", 1]]));

    window.click("button", "Stop");
    let run = || world.json(&["workflow", "runs", "Flock"])[0].clone();
    wait_until("the end", || run()["status"] != "running");
    let run = run();
    assert_eq!([&run["status"], &run["steps"][0]["state"]], ["cancelled"; 2]);
    assert_eq!(sheep(&world), 0);
}
