//! Turns on Claude Code: sessions, costs, steering, Stop and failures.

use std::{fs, os::unix::fs::PermissionsExt};

use serde_json::{Value, json};
use whittle_api::commands::{AskResumeCommand, AskStop, DeleteConversation};
use whittle_e2e::Running;
use whittle_scripted_model::Turn;

use super::{
    scene::{Scene, isolated},
    write,
};

const CLAUDE: &str = "claude:sonnet";

/// What the latest request held as Claude's own earlier words, as opposed to a record of them.
fn remembered(scene: &Scene) -> String {
    let chat = scene.model.chats().pop().unwrap();
    let own = chat.body["messages"].as_array().unwrap().iter().filter(|message| message["role"] == "assistant");
    own.map(Value::to_string).collect()
}

#[test]
fn a_session_is_resumed_and_each_turn_costs_only_its_own_calls() {
    isolated(|scene| {
        scene.begin("actor", "One", [Turn::text("Alpha"), Turn::text("Beta"), Turn::text("Gamma")]);
        assert_eq!(scene.answer(), "Alpha");
        scene.say(CLAUDE, "Two");
        assert_eq!(scene.answer(), "Beta");
        assert!(remembered(scene).contains("Alpha"));
        let costs: Vec<_> = scene.entries("end").iter().map(|end| end["cost"].clone()).collect();
        assert_eq!(costs[0], costs[1]);
        let cost = &costs[0];
        assert_eq!([&cost["calls"], &cost["inputTokens"], &cost["cachedTokens"], &cost["unpriced"]], [1, 100, 40, 0]);

        let command = scene.call::<AskResumeCommand>(json!({ "conversation": 1 }));
        let command = format!("{} --print Three </dev/null", command.as_str().unwrap());
        let resumed = Running::start(scene.world.command("sh").args(["-c", &command])).finish().exited(0);
        assert!(resumed.stdout.contains("Gamma") && remembered(scene).contains("Beta"));

        scene.call::<DeleteConversation>(json!({ "conversation": 1 }));
        assert!(!scene.scratch().exists());
    });
}

#[test]
fn a_conversation_moves_between_routes_and_survives_a_lost_session() {
    isolated(|scene| {
        scene.begin("actor", "One", [Turn::text("Alpha"), Turn::text("Gamma"), Turn::text("Delta")]);
        scene.answer();
        scene.lab.push([Turn::text("Beta")]);
        scene.say("lab:scripted", "Two");
        assert_eq!(scene.answer(), "Beta");
        assert!(scene.lab.chats()[0].body.to_string().contains("Alpha"));

        scene.say(CLAUDE, "Three");
        assert_eq!(scene.answer(), "Gamma");
        assert_eq!(["Alpha", "Beta"].map(|word| scene.sent().matches(word).count()), [1, 1]);

        fs::remove_dir_all(scene.world.home().join("claude/projects")).unwrap();
        scene.say(CLAUDE, "Four");
        assert_eq!(scene.answer(), "Delta");
        assert_eq!(remembered(scene), "");
        assert!(["Alpha", "Beta", "Gamma", "Four"].iter().all(|word| scene.sent().contains(word)));
    });
}

#[test]
fn what_the_person_says_meanwhile_reaches_the_next_request() {
    isolated(|scene| {
        let look = Turn::call("Glob", json!({ "pattern": "*" }));
        scene.begin("actor", "Look around", [look.held(), Turn::text("Rien.")]);
        scene.model.wait_for_chats(1);
        scene.say(CLAUDE, "In French, please");
        scene.model.release();
        assert_eq!(scene.answer(), "Rien.");
        assert!(scene.model.chats()[1].body.to_string().contains("In French, please"));
    });
}

#[test]
fn stop_ends_a_reply_or_a_question_and_the_conversation_goes_on() {
    isolated(|scene| {
        let stop = |scene: &Scene| {
            scene.call::<AskStop>(json!({ "conversation": 1 }));
            assert_eq!(scene.end()["failure"]["code"], "cancelled");
        };
        scene.begin("actor", "Begin", [Turn::hang(), write("note.md"), Turn::text("Here.")]);
        scene.model.wait_for_chats(1);
        stop(scene);
        scene.say(CLAUDE, "Take notes");
        whittle_e2e::wait_until("a question", || scene.world.json(&["approvals"]) != json!([]));
        stop(scene);
        assert_eq!((scene.world.json(&["approvals"]), scene.model.chats().len()), (json!([]), 2));

        scene.say(CLAUDE, "Are you there?");
        assert_eq!(scene.answer(), "Here.");
        assert!(scene.sent().contains("Take notes") && !scene.scratch().join("note.md").exists());
    });
}

#[test]
fn an_overloaded_or_broken_reply_is_asked_for_again() {
    isolated(|scene| {
        let script = [Turn::error(529, "Overloaded"), write("note.md").cut(), Turn::text("Here.")];
        scene.configure("[approvals]\nseconds = 1");
        scene.begin("actor", "Hello", script);
        assert_eq!(scene.answer(), "Here.");
        assert!(!scene.scratch().join("note.md").exists());
    });
}

#[test]
fn logged_out_too_old_and_not_installed_each_name_the_next_move() {
    isolated(|scene| {
        let failure = |scene: &Scene| scene.end()["failure"]["message"].as_str().unwrap().to_owned();
        let bin = scene.world.home().join("bin");
        let (claude, aside) = (bin.join("claude"), bin.join("aside"));
        scene.world.set("ANTHROPIC_API_KEY", "");
        scene.world.set("PATH", &bin);
        fs::rename(&claude, &aside).unwrap();
        scene.begin("actor", "Hello", []);
        assert!(failure(scene).contains("is not installed"));

        fs::write(&claude, "#!/bin/sh\necho '2.0.999 (Claude Code)'").unwrap();
        fs::set_permissions(&claude, fs::Permissions::from_mode(0o755)).unwrap();
        scene.say(CLAUDE, "Hello");
        assert!(failure(scene).contains("2.0.999 is too old"));

        fs::rename(&aside, &claude).unwrap();
        scene.say(CLAUDE, "Hello");
        assert!(failure(scene).contains("claude auth login"));
        assert_eq!(scene.model.chats().len(), 0);
    });
}
