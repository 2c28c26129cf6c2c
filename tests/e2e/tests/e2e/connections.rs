//! Connections, with real servers from npm and two small ones built on the official SDK.

mod setup;
mod using;
mod window;

use std::{fs, os::unix::fs::symlink};

use serde_json::{Value, json};
use whittle_e2e::{World, repository, wait_for};
use whittle_scripted_model::{ScriptedModel, Turn};

use crate::fixtures::node;

const KEY: &str = "tulip-4711-secret";

/// Puts the servers where only the person's shell would find them.
fn with_servers(mut world: World) -> World {
    let tools = world.home().join("tools");
    fs::create_dir(&tools).unwrap();
    symlink(node(), tools.join("node")).unwrap();
    for server in ["mcp-server-everything", "mcp-server-filesystem"] {
        symlink(repository().join("node_modules/.bin").join(server), tools.join(server)).unwrap();
    }
    world.write(".profile", "export PATH=$HOME/tools:$PATH FROM_PROFILE=marigold-0815 UNRELATED=unshared");
    world.set("SHELL", "/bin/sh");
    world
}

fn script(name: &str) -> String {
    repository().join("tests/e2e/tests/e2e/connections").join(name).to_str().unwrap().into()
}

#[track_caller]
fn connections(world: &World, args: &[&str]) -> Value {
    world.json(&[&["connections"], args].concat())
}

/// One Ask turn in which the model makes these calls, and the person gives these answers. Gives each card, and what
/// the model was told of each call.
#[track_caller]
fn ask(world: &World, model: &ScriptedModel, flags: &[&str], calls: &[(&str, Value)], answers: &[&str]) -> Asked {
    model.push(calls.iter().map(|(tool, input)| Turn::call(tool, input.clone())).chain([Turn::text("Done.")]));
    let mut turn = world.start(&[&["ask", "Go on"], flags].concat());
    let mut cards = Vec::new();
    for answer in answers {
        let card = wait_for("a question", || {
            assert!(turn.is_running(), "the turn ended with no question");
            world.json(&["approvals"]).get(0).cloned()
        });
        let id = card["id"].to_string();
        world.json(&[&["approvals"], &answer.split(' ').collect::<Vec<_>>()[..], &[&id]].concat());
        cards.push(card);
    }
    turn.finish().exited(0);
    let body = model.chats().pop().unwrap().body;
    let results = body["messages"].as_array().unwrap().iter().filter(|message| message["role"] == "tool");
    let results = results.map(|message| message["content"].as_str().unwrap().into()).collect();
    Asked { cards, results, tools: body["tools"].to_string() }
}

struct Asked {
    cards: Vec<Value>,
    results: Vec<String>,
    /// Those that the model was offered, as JSON.
    tools: String,
}

fn none() -> Value {
    json!({})
}
