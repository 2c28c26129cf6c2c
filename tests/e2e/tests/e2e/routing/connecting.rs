//! From no model to a default one, on the command line and in the window.

use serde_json::json;
use whittle_e2e::World;
use whittle_scripted_model::{ScriptedModel, Turn};

fn listing(script: impl IntoIterator<Item = Turn>) -> ScriptedModel {
    let model = ScriptedModel::start(script);
    model.on("/v1/models", Turn::json(200, json!({ "data": [{ "id": "scripted" }] })));
    model
}

#[test]
fn the_command_that_a_first_question_names_gets_it_answered() {
    let world = World::headless();
    let model = listing([Turn::text("Hello.")]);
    assert!(world.whittle(&["ask", "Hi"]).exited(1).stderr.contains("`whittle models connect`"));
    assert!(world.whittle(&["models", "connect"]).exited(1).stderr.contains("--url URL"));
    assert!(world.whittle(&["models", "connect", "olama"]).exited(1).stderr.contains("Did you mean ollama?"));
    assert_eq!(world.json(&["models"])["routes"], json!([]));

    let connected = world.whittle(&["models", "connect", "lab", "--url", &model.url(), "--local"]).exited(0);
    assert!(connected.stdout.ends_with("The default model is lab:scripted.\n"), "{connected:?}");
    assert_eq!(world.json(&["models", "list", "lab"])[0]["location"], "local");
    assert!(world.whittle(&["ask", "Hi"]).exited(0).stdout.contains("Hello."));
    assert_eq!(world.json(&["models", "default", "lab:other"])["defaultModel"], "lab:other");
    assert_eq!(world.json(&["models", "remove", "lab"])["routes"], json!([]));
}

#[test]
fn a_key_in_the_environment_is_found_and_its_route_never_sees_private_data() {
    let mut world = World::headless();
    let model = listing([]);
    world.set("OPENAI_BASE_URL", model.url());
    world.set("OPENAI_API_KEY", "sk-test");
    assert_eq!(world.json(&["models", "connect"])["defaultModel"], "openai:scripted");
    let refused = world.whittle(&["ask", "Hi", "--classification", "private_sensitive"]).exited(1);
    assert!(refused.stderr.contains("private data never leaves this machine"), "{refused:?}");
    assert!(model.chats().is_empty());
}

#[test]
fn a_route_with_no_default_model_is_offered_on_today_and_in_settings() {
    let world = World::desktop();
    let model = listing([]);
    let route = format!("[routes.lab]\nkind = 'openai-compatible'\nbase_url = '{}'\nlocation = 'local'", model.url());
    world.configure(&route);
    let window = world.open_window();
    window.wait_for("button", "Use lab");
    window.click("link", "Other routes");
    window.click("button", "Use scripted");
    window.wait_for_text("Ready to build with scripted");
    assert_eq!(world.json(&["models"])["defaultModel"], "lab:scripted");
}
