//! Turns on Claude Code: sessions, costs, steering, Stop and failures.

use std::fs;

use serde_json::{Value, json};
use whittle_api::commands::{AskResumeCommand, DeleteConversation, RouteOffers, RouteSetUp};
use whittle_e2e::{Running, wait_until};
use whittle_scripted_model::Turn;

use super::{
    scene::{CLAUDE, Scene, isolated},
    write,
};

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
        assert!(cost["amount"].as_u64().unwrap() > 0);

        let command = scene.call::<AskResumeCommand>(json!({ "conversation": 1 }));
        let command = format!("{} --print Three </dev/null", command.as_str().unwrap());
        let resumed = Running::start(scene.world.command("sh").args(["-c", &command])).finish().exited(0);
        assert!(resumed.stdout.contains("Gamma") && remembered(scene).contains("Beta"));

        scene.call::<DeleteConversation>(json!({ "conversation": 1 }));
        assert!(!scene.folder().exists());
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
        scene.begin("actor", "Begin", [Turn::hang(), write("note.md"), Turn::text("Here.")]);
        scene.model.wait_for_chats(1);
        scene.stop();
        scene.say(CLAUDE, "Take notes");
        wait_until("a question", || scene.world.json(&["approvals"]) != json!([]));
        scene.stop();
        assert_eq!((scene.world.json(&["approvals"]), scene.model.chats().len()), (json!([]), 2));

        scene.say(CLAUDE, "Are you there?");
        assert_eq!(scene.answer(), "Here.");
        assert!(scene.sent().contains("Take notes") && !scene.folder().join("note.md").exists());
    });
}

#[test]
fn a_reply_that_is_overloaded_broken_or_too_long_is_completed_and_each_attempt_costed() {
    isolated(|scene| {
        let script = [
            Turn::error(529, "Overloaded"),
            write("note.md").cut(),
            Turn::text("I wrote ").cut(),
            Turn::text("the ").out_of_tokens(),
            Turn::text("note."),
        ];
        scene.begin("actor", "Take notes", script);
        scene.decide("approve");
        assert_eq!(scene.answer(), "I wrote the note.");
        let cost = &scene.end()["cost"];
        assert_eq!([&cost["calls"], &cost["inputTokens"], &cost["unpriced"]], [4, 400, 0]);
        assert_ne!(cost["cut"], 0);
    });
}

#[test]
fn it_is_offered_once_installed_and_each_fault_names_the_next_move() {
    isolated(|scene| {
        let bin = scene.world.home().join("bin");
        fs::remove_file(bin.join("claude")).unwrap();
        // Only this world's folder, whatever the machine has installed.
        scene.world.set("PATH", &bin);
        let failure = |scene: &Scene| scene.end()["failure"]["message"].as_str().unwrap().to_owned();
        let doctor = |scene: &Scene| scene.world.whittle(&["doctor"]).stdout;
        let offer = |scene: &Scene| {
            let offers = scene.call::<RouteOffers>(json!({}));
            offers.as_array().unwrap().iter().find(|offer| offer["title"] == "Claude Code").cloned()
        };
        scene.begin("actor", "Hello", []);
        assert!(failure(scene).contains("is not installed") && doctor(scene).contains("is not installed"));

        scene.replace_claude("echo '2.0.999 (Claude Code)'");
        scene.say(CLAUDE, "Hello");
        assert!(failure(scene).contains("2.0.999 is too old") && doctor(scene).contains("claude update"));

        scene.world.configure("");
        fs::remove_file(bin.join("claude")).unwrap();
        assert_eq!(offer(scene), None);
        scene.replace_claude(r#"ANTHROPIC_API_KEY= exec real "$@""#);
        assert_eq!(scene.call::<RouteSetUp>(json!({ "route": offer(scene).unwrap()["route"] })), CLAUDE);
        assert!(doctor(scene).contains("Claude Code 2."));
        scene.say(CLAUDE, "Hello");
        assert!(failure(scene).contains("claude auth login"));
        assert_eq!(scene.model.chats().len(), 0);

        scene.replace_claude(r#"exec real "$@""#);
        scene.model.push(vec![Turn::error(401, "invalid x-api-key"); 11]);
        scene.say(CLAUDE, "Hello");
        assert!(failure(scene).contains("key was refused"));
        assert!(scene.model.turns_left() > 0);
    });
}
