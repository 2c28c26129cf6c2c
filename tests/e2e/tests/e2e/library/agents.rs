//! What Ask and MCP clients are given of the library, judged by what was sent.

use serde_json::json;
use whittle_e2e::World;
use whittle_scripted_model::Turn;

use super::{add_notes, best};
use crate::{
    ask::{last_sent, told},
    fixtures::model,
    mcp::sdk::{NAME, Sdk},
};

/// Adds `diary`, which is private, and `recipes`, which is low. Gives the diary's entry.
fn add_all(world: &World) -> String {
    add_notes(world);
    world.write("diary/may.md", "The starter made me ill, with colitis.");
    world.write("recipes/loaf.md", "A starter and salt. api_key = \"k3y0fthebakery\"");
    world.json(&["library", "add", "diary", "--classification", "private_sensitive"]);
    world.json(&["library", "add", "recipes", "--classification", "low_sensitive"]);
    best(world, "colitis")
}

fn search(private: bool) -> Turn {
    Turn::call("search_library", json!({ "query": "starter", "private": private }))
}

#[test]
fn a_cloud_model_gets_nothing_of_a_private_corpus_by_search_by_id_or_by_chip() {
    let world = World::headless();
    let (model, _host) = (model(&world, []), world.serve());
    let diary = add_all(&world);
    let cloud = model.config().replace("\"local\"", "\"cloud\"");
    world.configure(&format!("{cloud}[policy.internal]\nallow = [\"lab\"]"));
    model.push([search(true), Turn::call("read_library", json!({ "entry": diary })), Turn::text("Rye.")]);
    world.json(&["ask", "What do I feed it?", "--yes"]);
    assert!(told(&model, 1).contains("rye flour") && told(&model, 2).contains("no entry"));
    assert!(["colitis", "diary", "k3y0f"].iter().all(|word| !last_sent(&model).contains(word)));
    world.whittle(&["ask", "And this?", "--entry", &diary, "--yes"]).exited(1);

    // With no yes to the route, only what is low.
    model.push([search(false), Turn::text("Salt.")]);
    world.json(&["ask", "And now?", "--classification", "low_sensitive"]);
    assert!(told(&model, 4).contains("and salt") && !last_sent(&model).contains("rye"));
}

#[test]
fn a_conversation_rises_with_the_corpora_that_it_has_read() {
    let world = World::headless();
    let (model, _host) = (model(&world, [search(false), Turn::text("Rye.")]), world.serve());
    add_all(&world);
    let classification =
        |id: &str| world.json(&["conversations", "show", id])["conversation"]["classification"].clone();
    world.json(&["ask", "What do I feed it?"]);
    assert!(classification("1") == "internal" && !last_sent(&model).contains("colitis"));

    model.push([search(true), Turn::text("Ill."), Turn::text("Hot.")]);
    world.json(&["ask", "Look in my diary"]);
    assert!(classification("2") == "private_sensitive" && last_sent(&model).contains("colitis"));

    world.json(&["ask", "How hot?", "--entry", &best(&world, "degrees")]);
    assert!(last_sent(&model).contains("240 degrees"));
    world.json(&["library", "set", "notes", "--classification", "private_sensitive"]);
    assert_eq!([classification("1"), classification("3")], ["private_sensitive"; 2]);
}

#[test]
fn a_conversation_rises_when_a_folder_within_what_it_read_is_made_private() {
    let world = World::headless();
    let (model, _host) = (model(&world, [search(false), Turn::text("Ill.")]), world.serve());
    world.write("papers/health/may.md", "The starter made me ill, with colitis.");
    world.json(&["library", "add", "papers"]);
    world.json(&["ask", "What made me ill?"]);
    let classification = || world.json(&["conversations", "show", "1"])["conversation"]["classification"].clone();
    assert!(classification() == "internal" && last_sent(&model).contains("colitis"));

    world.write("papers/new/june.md", "Never indexed, so never shown.");
    world.json(&["library", "add", "papers/new", "--classification", "private_sensitive"]);
    assert_eq!(classification(), "internal");
    world.json(&["library", "add", "papers/health", "--classification", "private_sensitive"]);
    assert_eq!(classification(), "private_sensitive");
}

#[test]
fn an_mcp_client_searches_what_is_low_then_what_is_internal_once_allowed_and_never_what_is_private() {
    let world = World::headless();
    let _host = world.serve();
    let diary = add_all(&world);
    let mut sdk = Sdk::start(&world, NAME, false, &[]);
    let found = sdk.tool("search_library", json!({ "query": "starter" })).unwrap();
    assert!(found.contains("and salt") && found.contains("clients allow") && !found.contains("rye"), "{found}");
    let note = json!({ "entry": best(&world, "rye") });
    assert!(sdk.tool("read_library", note.clone()).is_err());

    world.json(&["clients", "allow", NAME]);
    let found = sdk.tool("search_library", json!({ "query": "what should a starter be fed" })).unwrap();
    assert!(found.contains("rye flour") && !found.contains("colitis"), "{found}");
    assert!(sdk.tool("read_library", note).unwrap().contains("every morning"));
    assert!(sdk.tool("read_library", json!({ "entry": diary })).unwrap_err().contains("no entry"));
    assert!(sdk.tool("search_library", json!({ "query": "ill", "within": "diary" })).is_err());
}
