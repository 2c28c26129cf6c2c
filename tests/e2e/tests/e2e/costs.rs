//! Costs and budgets through the real host. Each scripted reply is priced at one dollar.

use serde_json::{Value, json};
use whittle_api::Client;
use whittle_e2e::{World, wait_for, wait_until};
use whittle_scripted_model::{ScriptedModel, Turn};
use whittle_store::{Clock, Store};

use crate::fixtures::{REQUEST, edit, spec};

const DOLLAR: i64 = 1_000_000_000;

/// Makes a scripted model the default, on a cloud route that has no price yet.
fn cloud(world: &World, script: impl IntoIterator<Item = Turn>) -> ScriptedModel {
    let model = ScriptedModel::start(script);
    world.configure(&(model.config().replace("\"local\"", "\"cloud\"") + "[policy.internal]\nallow = [\"lab\"]\n"));
    model
}

/// 60 tokens of input, 40 from the cache and 20 of output come to a dollar.
fn price(world: &World) {
    world.json(&["prices", "set", "lab:scripted", "--input", "10000", "--cached", "2500", "--output", "15000"]);
}

fn ask(world: &World) -> String {
    let ended = world.whittle(&["ask", "Hello", "--yes"]).exited(0);
    ended.stdout + &ended.stderr
}

/// An app that asks the model.
fn install_digest(world: &World) {
    let manifest = r#"name = "Digest"
        [capabilities]
        model = { daily_tokens = 100000, reason = "To sum up" }"#;
    let code = r#"import { askModel, external, page, Table } from "whittle";
        export const digest = external("Sum up", {}, () => askModel("What is new?"));
        export const home = page("/", "Notes", () => <Table id="notes" table="notes" />);"#;
    world.write("digest/app.toml", manifest);
    world.write("digest/migrations/001_notes.sql", "create table notes (id integer primary key, body text);");
    world.write("digest/app.tsx", code);
    world.json(&["install", "digest", "--grant"]);
    world.json(&["grant", "digest", "--cloud", "lab:scripted"]);
}

/// Starts the host with the schedule overdue, and gives that firing once it has ended.
fn fire_by_the_clock(world: &World) -> Value {
    let newest = || world.json(&["automations", "history", "1"])[0].clone();
    let before = newest()["id"].clone();
    Client::stop(&world.root()).unwrap();
    let store = wait_for("the root's lock", || Store::open(world.root(), Clock::system()).ok());
    store.db.lock().execute("update schedules set claimed = claimed - 2 * 3600000", []).unwrap();
    drop(store);
    let _host = world.serve();
    let firing =
        wait_for("the firing", || Some(newest()).filter(|it| it["id"] != before && it["outcome"] != "running"));
    Client::stop(&world.root()).unwrap();
    firing
}

/// Two days, in case midnight falls within the test.
fn report(world: &World) -> Value {
    world.json(&["costs", "--days", "2"])
}

fn calls(shares: &Value) -> Value {
    let share = |share: &Value| (share["name"].as_str().unwrap().to_owned(), share["cost"]["calls"].clone());
    Value::Object(shares.as_array().unwrap().iter().map(share).collect())
}

#[test]
fn every_way_to_a_model_is_counted_once() {
    let world = World::headless();
    let said = || Turn::text("Nothing new");
    let model = cloud(&world, [Turn::call("list_apps", json!({})), said(), spec(), edit(), said(), said(), said()]);
    price(&world);
    ask(&world);
    world.json(&["build", REQUEST, "--yes"]);
    install_digest(&world);
    world.json(&["call", "digest", "digest"]);
    world.json(&["automations", "set", "digest", "digest", "hourly"]);
    assert_eq!(fire_by_the_clock(&world)["outcome"], "succeeded");
    world.json(&["conversations", "summary", "1"]);

    let all = report(&world);
    assert_eq!(json!([all["total"]["calls"], all["total"]["amount"]]), json!([model.chats().len(), 7 * DOLLAR]));
    assert_eq!(calls(&all["bySurface"]), json!({ "Ask": 3, "Builds": 2, "Apps": 1, "Schedules": 1 }));
    assert_eq!(calls(&all["byApp"]), json!({ "No app": 4, "Reading Log": 1, "Digest": 2 }));
    let runs = world.json(&["traces"]);
    let of_runs: i64 = runs["runs"].as_array().unwrap().iter().filter_map(|run| run["cost"]["amount"].as_i64()).sum();
    assert_eq!(of_runs, 7 * DOLLAR);

    // Turned away, and then stopped before its first word.
    model.push([Turn::error(400, "No"), Turn::hang()]);
    world.whittle(&["call", "digest", "digest"]).exited(1);
    assert_eq!(report(&world)["total"], all["total"]);
    let asking = world.start(&["ask", "Think", "--yes"]);
    model.wait_for_chats(9);
    asking.signal("INT");
    asking.finish();
    let shown = world.whittle(&["costs"]).exited(0).stdout;
    assert!(shown.contains("at least $7.00 estimated"), "{shown}");
}

#[test]
fn a_spent_budget_holds_a_schedule_while_ask_says_so_and_goes_on() {
    let world = World::headless();
    let model = cloud(&world, vec![Turn::text("Nothing new"); 5]);
    install_digest(&world);
    world.json(&["automations", "set", "digest", "digest", "hourly"]);
    world.json(&["budget", "--background-tokens", "100"]);
    let held = fire_by_the_clock(&world);
    assert!(held["outcome"] == "held" && held["error"].to_string().contains("of 100 tokens"), "{held}");
    world.json(&["budget", "--background-tokens", "default", "--monthly", "1.25"]);

    price(&world);
    assert!(!ask(&world).contains("budget"));
    assert_eq!(world.json(&["needs"])[0]["title"], "80% of the monthly budget is spent");
    assert!(ask(&world).contains("80% of the monthly budget"));
    let said = ask(&world);
    assert!(said.contains("The monthly budget is spent") && said.contains("Nothing new"), "{said}");
    assert_eq!((fire_by_the_clock(&world)["outcome"].clone(), model.chats().len()), (json!("held"), 3));
    assert_eq!(world.json(&["automations", "run", "digest"])["outcome"], "succeeded");

    world.json(&["budget", "--dismiss"]);
    assert_eq!(world.json(&["needs"]), json!([]));
    world.json(&["budget", "--monthly", "100"]);
    assert_eq!(fire_by_the_clock(&world)["outcome"], "succeeded");
    assert_eq!(world.json(&["budget"])["backgroundTokensToday"], 120);
}

#[test]
fn a_scheduled_workflow_stops_at_a_held_step_unless_it_is_run_by_hand() {
    let world = World::headless();
    let model = cloud(&world, [Turn::text("Nothing new")]);
    install_digest(&world);
    let sum = json!({ "name": "sum", "app": "digest", "operation": "digest", "input": {}, "failure": "continue" });
    let note = json!({ "name": "note", "app": "digest", "operation": "notes.create", "input": { "body": "Done" } });
    world.write("daily.json", &json!({ "name": "Daily", "steps": [sum, note] }).to_string());
    world.json(&["workflow", "save", "Daily", "--file", "daily.json"]);
    world.json(&["automations", "set-workflow", "1", "hourly"]);
    world.json(&["budget", "--daily", "0"]);
    let done =
        || (model.chats().len(), world.json(&["sql", "digest", "select count(*) as n from notes"])[0]["n"].clone());
    assert_eq!(fire_by_the_clock(&world)["outcome"], "held");
    assert_eq!(done(), (0, json!(0)));
    world.json(&["automations", "run", "1"]);
    assert_eq!(done(), (1, json!(1)));
    assert_eq!(calls(&report(&world)["bySurface"]), json!({ "Workflows": 1 }));
}

#[test]
fn a_build_stops_at_its_cap_and_goes_on_when_retried() {
    let world = World::headless();
    let broken = json!({ "summary": "Start", "files": [{ "path": "app.tsx", "content": "export const = 1" }] });
    let model = cloud(&world, [spec(), Turn::call("edit", broken), edit()]);
    price(&world);
    world.json(&["budget", "--build", "1"]);
    let stopped = world.whittle(&["build", REQUEST, "--yes"]).exited(1).stderr;
    assert!(stopped.contains("the cap for one build is $1.00") && model.turns_left() == 1, "{stopped}");
    assert_eq!(world.json(&["build", "--resume", "1", "--yes"])["status"], "live");
}

#[test]
fn the_steps_of_a_plan_share_one_cap_and_a_hold_is_no_attempt() {
    let (world, step) = (World::headless(), crate::steps::step);
    let model = cloud(&world, [crate::steps::plan(), step(1, "a", "a"), Turn::text("Soon."), step(2, "b", "b")]);
    crate::books::install_books(&world);
    price(&world);
    world.json(&["budget", "--build", "2"]);
    let stopped = world.whittle(&["change", "books", "two figures", "--yes"]).exited(1).stderr;
    assert!(stopped.contains("the cap for one build is $2.00") && model.turns_left() == 1, "{stopped}");
    let steps = &world.json(&["plan", "show", "books"])["plan"]["steps"];
    assert_eq!([&steps[0]["state"], &steps[1]["attempts"]], [&json!("done"), &json!(0)]);
    assert_eq!(world.json(&["plan", "retry", "books", "--yes"])["status"], "live");
}

#[test]
fn in_the_window_costs_arrive_live_and_a_price_a_budget_and_a_bill_are_set() {
    let world = World::desktop();
    let _model = cloud(&world, vec![Turn::text("Hello"); 2]);
    let window = world.open_window();
    window.wait_for_text("Today");
    window.script("location.hash = '#/agents/costs'");
    window.wait_for_text("No model has run in the last 30 days");
    ask(&world);
    window.wait_for("button", "30 days unpriced");

    window.click("link", "Set a price");
    window.click("button", "Set a price");
    window.fill("Input", "8000");
    window.fill("Output", "\u{e007}");
    window.wait_for_text("Give an amount in US dollars");
    window.fill("Output", "10000\u{e007}");
    window.wait_for("button", "Forget your price for scripted");
    window.fill("Monthly budget", &format!("\u{e010}{}1\u{e007}", "\u{e003}".repeat(5)));
    wait_until("the budget", || world.json(&["budget"])["monthly"] == DOLLAR);

    window.script("location.hash = '#/agents/costs'");
    window.click("button", "7 days");
    ask(&world);
    window.wait_for("button", "7 days $1.00 estimated + 1 unpriced");
    window.wait_for_text("The monthly budget is spent");
    assert_eq!(window.script("return document.querySelectorAll('.cost-plot li').length"), 7);

    let daily = report(&world)["daily"].clone();
    let [yesterday, today] = [28, 29].map(|at| daily[at]["day"].as_str().unwrap());
    world.write("bill.csv", &format!("Date,Usage cost,Other cost\n{yesterday},1.50,0\n{today},2.25,0\n"));
    window.click("button", "Import");
    world.pick("Choose a spreadsheet", &world.home().join("bill.csv"));
    window.wait_for_text("Import bill.csv");
    window.script("document.querySelector('dialog form').requestSubmit()");
    window.fill("Column of amounts", "Usage cost\u{e007}");
    window.wait_for_text("$2.75 is unexplained");

    window.click("link", "Today");
    window.click("button", "Dismiss");
    window.wait_for_text("Nothing needs you");
}

#[test]
fn the_window_shows_and_reads_amounts_in_the_persons_locale_and_the_command_line_keeps_the_point() {
    let (world, model) = (World::desktop(), ScriptedModel::start([]));
    world.configure(&(model.config().replace("\"local\"", "\"cloud\"") + "[display]\nlocale = \"de-DE\"\n"));
    let window = world.open_window();
    window.wait_for_text("Today");
    world.json(&["prices", "set", "lab:scripted", "--input", "3.125", "--output", "15"]);
    window.script("location.hash = '#/settings/budget'");
    wait_until("the budget in German", || window.value("Monthly budget") == "50,00");
    assert_eq!(window.value("Background tokens"), "1.000.000");

    window.fill("Daily budget", "12,50\u{e007}");
    wait_until("twelve and a half", || world.json(&["budget"])["daily"] == 25 * DOLLAR / 2);
    window.wait_for_text("Saved the limits");
    window.fill("Daily budget", &format!("\u{e010}{}1.250\u{e007}", "\u{e003}".repeat(5)));
    window.wait_for_text("Write 1,250 or 1250.");
    assert_eq!(world.json(&["budget"])["daily"], 25 * DOLLAR / 2);

    window.click("button", "Edit the price of scripted");
    assert_eq!(window.value("Input"), "3,125");
    window.fill("Cached", "0,5\u{e007}");
    wait_until("the price", || world.json(&["prices"])["prices"][0]["tariff"]["rates"]["cached"] == DOLLAR / 2);
    assert_eq!(world.json(&["prices"])["prices"][0]["tariff"]["rates"]["input"], 3125 * DOLLAR / 1000);
}
