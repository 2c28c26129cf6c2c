//! The engineer's use of the web, through the executables. A loopback server is the search engine.

use serde_json::json;
use whittle_e2e::{World, wait_for};
use whittle_scripted_model::{ScriptedModel, Turn};

const QUERY: &str = "tide times <b>API</b>";

/// The engine, and the config that leads to it.
pub fn engine() -> (ScriptedModel, String) {
    let engine = ScriptedModel::start([]);
    let hit = json!({"title": "Tide API", "url": "https://tides.test/api", "content": "High and low water"});
    engine.on("/search", Turn::json(200, json!({"results": [hit]})));
    let config = format!("\n[web]\nengine = \"searxng\"\nurl = \"{}\"\n", engine.origin());
    (engine, config)
}

fn searches_twice() -> ScriptedModel {
    let search = |query| Turn::call("search", json!({ "query": query }));
    ScriptedModel::start([search(QUERY), search("tide heights"), Turn::call("cannot", json!({"reason": "No tides."}))])
}

#[test]
fn a_terminal_shows_the_query_and_can_allow_the_web_for_the_run() {
    let (world, model, (engine, config)) = (World::headless(), searches_twice(), engine());
    world.configure(&(model.config() + &config));
    let _host = world.serve();
    let mut build = world.start_on_terminal("build 'a tide table' --yes");
    let shown = build.wait_for_output("\"1 run\" for the whole run");
    assert!(shown.contains(&format!("Query: {QUERY}")) && engine.connections() == 0, "{shown}");
    build.input("1 run\n");
    assert!(build.finish().exited(1).stdout.contains("tide heights"));
    assert_eq!(engine.requests().len(), 2);
}

#[test]
fn an_app_made_from_a_file_is_asked_about_each_time_and_says_why() {
    let (world, model, (engine, config)) = (World::headless(), searches_twice(), engine());
    world.configure(&(model.config() + &config));
    let _host = world.serve();
    world.write("swims.csv", "Beach,Minutes\nNorth,20\nSouth,35\n");
    world.json(&["new", "swims", "--from", "swims.csv"]);
    let change = world.start(&["change", "swims", "add the tide from the tides API"]);
    wait_for("a question", || world.json(&["approvals"]).get(0).cloned());
    assert!(world.whittle(&["approvals"]).stdout.contains("made from your file"));
    assert!(world.whittle(&["approvals", "approve", "1", "--run"]).exited(1).stderr.contains("asked each time"));
    world.json(&["approvals", "deny", "1"]);
    assert!(change.finish().exited(1).stderr.contains("Going on without the web"));
    assert_eq!(engine.connections(), 0);
}

#[test]
fn the_command_line_sets_the_engine_and_doctor_says_what_it_lacks() {
    let (world, (engine, _)) = (World::headless(), engine());
    let _host = world.serve();
    assert_eq!(world.json(&["web"])["sentTo"], "DuckDuckGo (html.duckduckgo.com)");
    assert!(world.whittle(&["web", "engine", "searxng"]).exited(1).stderr.contains("needs the address"));
    world.json(&["web", "engine", "brave", "--url", &engine.origin()]);
    assert!(world.whittle(&["doctor"]).stdout.contains("BRAVE_API_KEY"));
    world.json(&["web", "engine", "searxng", "--url", &engine.origin()]);
    assert_eq!(world.json(&["web", "search", "tides"])["hits"][0]["title"], "Tide API");
    world.json(&["web", "off"]);
    assert!(world.whittle(&["web", "search", "tides"]).exited(1).stderr.contains("whittle web on"));
    assert_eq!(engine.requests().len(), 1);
}

#[cfg(target_os = "linux")]
#[test]
fn the_window_shows_the_query_as_text_beside_the_build_and_tests_a_search() {
    let (world, model, (engine, config)) = (World::desktop(), searches_twice(), engine());
    world.configure(&(model.config() + &config));
    let window = world.open_window();
    let build = world.start(&["build", "a tide table", "--yes"]);
    wait_for("a question", || world.json(&["approvals"]).get(0).cloned());
    window.script("location.hash = '#/today/builds/1'");
    window.wait_for("button", "Stop");
    window.wait_for_text(QUERY);
    window.click("button", "Allow for this run");
    build.finish();
    assert_eq!(engine.requests().len(), 2);

    window.script("location.hash = '#/settings/web'");
    window.fill("Test search", "tides\u{e007}");
    window.wait_for_text("High and low water");
}

#[cfg(target_os = "linux")]
#[test]
fn a_notification_shows_the_query_as_text_and_braves_key_goes_only_to_its_own_address() {
    let (world, model, brave, other) = (World::desktop(), searches_twice(), engine().0, engine().0);
    brave.on("/res/v1/web/search", Turn::json(200, json!({ "type": "search" })));
    world.configure(&model.config());
    let (mut notifications, _keyring) = (world.notification_daemon(), crate::grants::keyring(&world));
    world.json(&["web", "engine", "brave", "--url", &brave.origin()]);
    let mut key = world.start(&["web", "key"]);
    key.input("BSA-made-up\n");
    assert!(key.finish().exited(0).stdout.contains("in the keychain"));

    let build = world.start(&["build", "a tide table", "--yes"]);
    notifications.daemon.wait_for_output("tide times &lt;b&gt;API&lt;/b&gt;");
    world.json(&["approvals", "approve", "1", "--run"]);
    build.finish();
    assert_eq!(brave.requests()[0].headers["x-subscription-token"], "BSA-made-up");

    world.json(&["web", "engine", "brave", "--url", &other.origin()]);
    assert!(world.whittle(&["web", "search", "tides"]).exited(1).stderr.contains("needs a key"));
    assert_eq!(other.connections(), 0);
}
