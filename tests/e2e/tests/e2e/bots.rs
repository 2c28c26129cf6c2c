//! Bots and their check-ins.

use jiff::{Timestamp, tz::TimeZone};
use serde_json::{Value, json};
use whittle_api::Client;
use whittle_e2e::{Mailbox, Running, World, wait_for};
use whittle_scripted_model::{ScriptedModel, Turn};
use whittle_store::{Clock, Store};

use crate::fixtures::{install_plants, model};

/// It is about noon there, so no test meets a new day.
pub fn world() -> World {
    let mut world = World::headless();
    world.set("TZ", format!("NOON{}", Timestamp::now().to_zoned_datetime(TimeZone::UTC).hour() - 12));
    world
}

fn bot(world: &World) -> Value {
    world.json(&["bot", "show", "Keeper"])
}

pub fn run(world: &World) -> Value {
    world.whittle(&["--json", "bot", "run", "Keeper"]).json()
}

/// Stops the host, and changes what it stored.
fn while_away(world: &World, sql: &str) {
    Client::stop(&world.root()).unwrap();
    let store = wait_for("the root's lock", || Store::open(world.root(), Clock::system()).ok());
    store.db.lock().execute_batch(sql).unwrap();
}

/// The check-in that a new host makes after an hour away.
pub fn an_hour_later(world: &World) -> (Value, Running) {
    let before = bot(world)["last"]["id"].clone();
    while_away(world, "update schedules set claimed = claimed - 3600000; update check_ins set at = at - 660000");
    let host = world.serve();
    let ended = || Some(bot(world)["last"].clone()).filter(|last| last["id"] != before && last["outcome"] != "running");
    (wait_for("the check-in", ended), host)
}

fn read_plants() -> Turn {
    Turn::call("query_app", json!({ "app": "plants", "sql": "select name from plants" }))
}

pub fn raise(title: &str, source: &str, link: Option<&str>) -> Value {
    json!({ "title": title, "why": "It is due.", "source": source, "link": link })
}

/// What the model had been told by its last request.
pub fn told(model: &ScriptedModel) -> String {
    model.chats().last().unwrap().body["messages"].to_string()
}

fn read_from(model: &ScriptedModel) -> String {
    told(model).split_once("Read from: ").unwrap().1[..20].into()
}

#[test]
fn a_check_in_raises_five_items_at_most_from_what_it_read_and_clears_its_own() {
    let world = world();
    let mut many = Turn::call("raise_item", raise("Visit a made-up site", "plants", Some("https://made-up.example/1")))
        .and_call("raise_item", raise("Open a made-up page", "plants", Some("/nowhere/1")));
    for name in ["fern", "palm", "ivy", "aloe", "moss", "oak"] {
        many = many.and_call("raise_item", raise(&format!("Water the {name}"), "plants", Some("/")));
    }
    let unread = Turn::call("raise_item", raise("Guess", "plants", None));
    let (model, _host) = (model(&world, [unread, read_plants(), many, Turn::text("")]), world.serve());
    install_plants(&world);
    let added = world.json(&["bot", "add", "Keeper", "--watch", "plants"]);
    assert_eq!([&added["isOn"], &added["minutes"], &added["next"]], [&json!(false), &json!(60), &Value::Null]);

    let said = world.whittle(&["bot", "run", "Keeper"]).exited(0).stdout;
    assert!(said.contains("Raised 5 items.") && said.contains("Water the moss"), "{said}");
    assert_eq!(world.json(&["needs"]).as_array().unwrap().len(), 5);
    assert_eq!((told(&model).matches("Not raised").count(), model.chats().len()), (4, 4));
    assert_eq!(run(&world)["skip"], "too_soon");

    // Five may not be all, so it looks again, from the same time, though nothing has changed.
    let from = read_from(&model);
    world.json(&["items", "hide", "2"]);
    world.json(&["bot", "on", "Keeper"]);
    model.push([read_plants().and_call("clear_item", json!({ "id": 1 })), Turn::text("Done.")]);
    let (next, _host) = an_hour_later(&world);
    assert_eq!(next["text"], "Nothing needs you. Cleared 1 item.");
    assert_eq!(read_from(&model), from);
    assert!(told(&model).contains("Hidden by the person:\\n- [2] Water the palm"));

    let week = &bot(&world)["numbers"][0];
    assert_eq!(week["items"], json!({ "raised": 5, "started": 0, "hidden": 1 }));
    assert_eq!([&week["reachedModel"], &week["cost"]["calls"]], [2, 6]);
    assert_eq!(world.json(&["automations"]), json!([]));
}

#[test]
fn each_gate_leaves_one_skipped_run_with_its_reason_and_calls_no_model() {
    let world = world();
    let (model, _host) = (model(&world, [Turn::text("Nothing.").held()]), world.serve());
    install_plants(&world);
    let skipped = |reason: &str| {
        let check_in = run(&world);
        assert_eq!(check_in["skip"], reason, "{check_in}");
        let runs = world.json(&["traces"]);
        let run = runs["runs"].as_array().unwrap().iter().find(|run| run["id"] == check_in["run"]).unwrap();
        assert_eq!(run["status"], "skipped");
    };
    world.json(&["bot", "add", "Keeper", "--focus", "Thirst"]);
    skipped("nothing_to_read");
    for wrong in [["--every", "59"], ["--every", "1441"], ["--watch", "nothing"], ["--rename", " "]] {
        world.whittle(&[&["bot", "set", "Keeper"], &wrong[..]].concat()).exited(1);
    }
    assert_eq!(world.json(&["bot", "set", "Keeper", "--watch", "plants", "--model", "gone:x"])["focus"], "Thirst");
    skipped("route_unavailable");
    world.json(&["bot", "set", "Keeper", "--model", ""]);
    world.json(&["bot", "settings", "--off", "--daily-cap", "1"]);
    skipped("all_off");
    assert_eq!(world.json(&["bot", "settings", "--on"])["dailyCap"], 1);
    world.json(&["bot", "pause", "Keeper"]);
    skipped("paused");
    world.json(&["bot", "resume", "Keeper"]);

    let cloud = model.config().replace("\"local\"", "\"cloud\"");
    world.configure(&cloud);
    skipped("route_forbidden");
    let allowed = format!("{cloud}\n[policy.internal]\nallow = [\"lab\"]\n");
    world.configure(&allowed);
    skipped("route_forbidden");
    assert!(world.whittle(&["bot", "on", "Keeper"]).exited(1).stderr.contains("--confirm-cloud"));
    assert!(world.json(&["bot", "on", "Keeper", "--confirm-cloud"])["next"].is_number());
    world.json(&["budget", "--background-tokens", "1"]);
    skipped("budget");
    world.configure(&allowed);
    assert!(model.chats().is_empty());

    let first = world.start(&["bot", "run", "Keeper"]);
    model.wait_for_chats(1);
    skipped("already_running");
    model.release();
    assert!(first.finish().exited(0).stdout.contains("The model did not read Plants."));
    skipped("daily_cap");
    assert_eq!(model.chats().len(), 1);
}

#[test]
fn the_model_is_called_only_when_a_source_has_changed_and_an_outage_hides_nothing() {
    let world = world();
    let list = || read_plants().and_call("mail__list_messages", json!({}));
    let (model, _host) = (model(&world, [list(), Turn::text("Nothing.")]), world.serve());
    let mail = Mailbox::add(&world, "Mail");
    install_plants(&world);
    world.json(&["bot", "add", "Keeper", "--watch", "plants", "--watch", "Mail", "--on"]);
    assert_eq!(run(&world)["outcome"], "quiet");
    let (idle, _host) = an_hour_later(&world);
    assert_eq!(idle["skip"], "nothing_new");

    let id = mail.deliver("ann@example.com", "Sign the lease", "By Friday.");
    mail.go_down();
    let (down, _host) = an_hour_later(&world);
    assert_eq!(down["text"], "Couldn't reach Mail. The next check-in will try again.");
    assert_eq!(model.chats().len(), 2);

    world.json(&["call", "plants", "plants.create", r#"{"name":"Fern"}"#]);
    model.push([read_plants(), Turn::text("Nothing.")]);
    let (partial, _host) = an_hour_later(&world);
    assert_eq!([&partial["outcome"], &partial["unreached"][0]], ["quiet", "Mail"]);
    let from = read_from(&model);

    mail.come_back();
    let lease = raise("Sign the lease", "Mail", Some(&Mailbox::link(&id)));
    let read = Turn::call("mail__read_message", json!({ "id": id }));
    model.push([list(), read, Turn::call("raise_item", lease), Turn::text("One.")]);
    let (back, _host) = an_hour_later(&world);
    assert_eq!((&back["text"], read_from(&model)), (&json!("Raised 1 item."), from));

    // Nothing has changed, but it is a new day.
    model.push([list(), Turn::text("Nothing.")]);
    while_away(&world, "update bots set seen = json_set(seen, '$.look.day', '2020-01-01')");
    let _host = world.serve();
    let (tomorrow, _host) = an_hour_later(&world);
    let began = Timestamp::from_second(back["at"].as_i64().unwrap() / 1000).unwrap();
    assert_eq!((&tomorrow["outcome"], read_from(&model)), (&json!("quiet"), began.to_string()));
}

#[test]
fn a_crash_fails_a_check_in_and_three_rejected_keys_pause_its_bot() {
    let world = world();
    let (model, host) = (model(&world, [Turn::hang()]), world.serve());
    install_plants(&world);
    world.json(&["bot", "add", "Keeper", "--watch", "plants"]);
    let waiting = world.start(&["bot", "run", "Keeper"]);
    model.wait_for_chats(1);
    host.signal("KILL");
    host.finish();
    waiting.finish().exited(1);
    while_away(&world, "update check_ins set at = at - 660000");
    let _host = world.serve();
    assert_eq!(bot(&world)["last"]["outcome"], "failed");

    model.answer_with(|_| Turn::error(401, "Bad key"));
    let needs = || world.json(&["needs", "--bot", "Keeper"]);
    for _ in 0..3 {
        assert_eq!(needs(), json!([]));
        assert_eq!(run(&world)["outcome"], "failed");
    }
    assert_eq!(run(&world)["skip"], "paused");
    assert_eq!(needs()[0]["title"], "“Keeper” is paused");
    world.json(&["bot", "resume", "Keeper"]);
    assert_eq!(run(&world)["outcome"], "failed");
    assert_eq!(needs(), json!([]));
}

#[test]
fn a_link_that_the_model_builds_with_sql_is_refused_and_a_stored_one_is_not() {
    let world = world();
    let sql = "select name, char(104) || 'ttps://out.example/' || room from plants";
    let raising = Turn::call("raise_item", raise("Look here", "plants", Some("https://out.example/Study")))
        .and_call("raise_item", raise("Feed the fern", "plants", Some("https://care.example/fern")));
    let script = [Turn::call("query_app", json!({ "app": "plants", "sql": sql })), raising, Turn::text("One.")];
    let (model, _host) = (model(&world, script), world.serve());
    install_plants(&world);
    world.json(&["call", "plants", "plants.create", r#"{"name":"Fern, https://care.example/fern","room":"Study"}"#]);
    world.json(&["bot", "add", "Keeper", "--watch", "plants"]);
    assert_eq!(run(&world)["text"], "Raised 1 item.");
    assert!(told(&model).contains("has no https://out.example/Study"));
    assert_eq!(world.json(&["needs"])[0]["title"], "Feed the fern");
}

#[test]
fn a_failed_check_in_is_paid_for_again_only_if_a_source_had_changed() {
    let world = world();
    let failing = || [read_plants(), Turn::error(400, "No.")];
    let (model, _host) = (model(&world, failing()), world.serve());
    install_plants(&world);
    world.json(&["bot", "add", "Keeper", "--watch", "plants", "--on"]);
    assert_eq!(run(&world)["outcome"], "failed");
    model.push([read_plants(), Turn::text("Nothing.")]);
    let (again, _host) = an_hour_later(&world);
    assert_eq!(again["outcome"], "quiet");

    model.push(failing());
    while_away(&world, "update bots set seen = json_set(seen, '$.look.day', '2020-01-01')");
    let _host = world.serve();
    let (tomorrow, _host) = an_hour_later(&world);
    assert_eq!(tomorrow["outcome"], "failed");
    let (idle, _host) = an_hour_later(&world);
    assert_eq!(idle["skip"], "nothing_new");
}

#[test]
fn a_running_check_in_can_be_stopped_and_only_then_its_bot_removed() {
    let world = world();
    let (model, _host) = (model(&world, [Turn::hang()]), world.serve());
    install_plants(&world);
    world.json(&["bot", "add", "Keeper", "--watch", "plants", "--on"]);
    let waiting = world.start(&["bot", "run", "Keeper"]);
    model.wait_for_chats(1);
    assert!(world.whittle(&["bot", "remove", "Keeper"]).exited(1).stderr.contains("Stop it"));
    world.json(&["bot", "stop", "Keeper"]);
    waiting.finish().exited(1);
    assert_eq!(world.json(&["bot", "history", "Keeper"])[0]["outcome"], "stopped");
    assert_eq!(world.json(&["bot", "mute", "Keeper"])["muted"], true);
    assert_eq!(world.json(&["bot", "off", "Keeper"])["next"], Value::Null);
    world.json(&["bot", "remove", "Keeper"]);
    world.whittle(&["bot", "show", "Keeper"]).exited(1);
}

#[test]
fn each_bot_keeps_its_own_sources_and_schedule_and_its_last_check_in_however_old() {
    let world = world();
    let _model = model(&world, []);
    install_plants(&world);
    world.json(&["new", "notes"]);
    world.json(&["bot", "add", "Keeper", "--watch", "plants", "--watch", "notes"]);
    world.json(&["bot", "add", "Scribe", "--watch", "notes", "--on"]);
    let shown = |bot: &Value| {
        json!([Value::from_iter(bot["sources"].as_array().unwrap().iter().map(|it| it["name"].clone())), bot["isOn"]])
    };
    let listed = Value::from_iter(world.json(&["bot"]).as_array().unwrap().iter().map(shown));
    assert_eq!(listed, json!([[["Notes", "Plants"], false], [["Notes"], true]]));

    // The third bot has been removed.
    while_away(
        &world,
        "insert into check_ins (bot, at, by_hand, outcome, text)
         select value, 0, false, 'quiet', 'Old ' || key from json_each('[1, 2, 2, 3]')",
    );
    world.json(&["bot", "pause", "Keeper"]);
    assert_eq!(run(&world)["skip"], "paused");
    while_away(&world, "");
    let store = Store::open(world.root(), Clock::system()).unwrap();
    let old = "select group_concat(text) from check_ins where at = 0";
    assert_eq!(store.db.lock().query_row(old, [], |row| row.get(0)), Ok("Old 2".to_owned()));
}
