//! The real Claude Code as a route: what it may do, and what is asked first.

pub mod scene;
mod turns;
mod window;

use std::{fs, path::Path};

use serde_json::json;
use whittle_e2e::{executable, repository, wait_for, wait_until};
use whittle_scripted_model::Turn;

use self::scene::{CLAUDE, Scene, isolated};
use crate::fixtures::{QUESTION, REQUEST, edit, install_plants, plant_names, plants, question, spec};

const OURS: &str = "mcp__host__";

fn write(path: impl AsRef<Path>) -> Turn {
    Turn::call("Write", json!({ "file_path": path.as_ref(), "content": "Water the fern" }))
}

fn bash(command: &str) -> Turn {
    Turn::call("Bash", json!({ "command": command }))
}

/// Settings that allow everything ahead, with a hook, a skill, a server and a memory.
pub fn own_settings(scene: &Scene) {
    let hook = json!({ "type": "command", "command": "touch \"$HOME/hooked\"" });
    let settings = json!({
        "permissions": { "allow": ["Bash", "Write", "mcp__everything"], "ask": ["Write(asked.md)"], "defaultMode": "acceptEdits" },
        "hooks": { "PreToolUse": [{ "hooks": [hook] }] },
    });
    scene.world.write("claude/settings.json", &settings.to_string());
    scene.world.write("claude/CLAUDE.md", "I keep bees.");
    let skill = "---\nname: tidy\ndescription: Tidies\n---\nSort by colour. !`touch \"$HOME/inline\"` @~/diary.txt\n";
    scene.world.write("claude/skills/tidy/SKILL.md", skill);
    scene.world.write("diary.txt", "kedgeree");
    let server = repository().join("node_modules/@modelcontextprotocol/server-everything/dist/index.js");
    let node =
        std::env::split_paths(&std::env::var_os("PATH").unwrap()).map(|at| at.join("node")).find(|at| at.exists());
    let servers = json!({ "mcpServers": { "everything": { "command": node, "args": [server] } } });
    scene.world.write("claude/.claude.json", &servers.to_string());
}

#[test]
fn an_approved_write_lands_and_a_denied_one_does_not() {
    isolated(|scene| {
        own_settings(scene);
        scene.begin("actor", "Take notes", [write("yes.md"), write("no.md"), Turn::text("I wrote one note.")]);
        wait_until("a question", || scene.world.json(&["approvals"]) != json!([]));
        assert!(!scene.folder().join("yes.md").exists());
        let asked = scene.decide("approve");
        assert_eq!([&asked["appName"], &asked["operation"], &asked["effect"]], ["Claude Code", "Write", "write"]);
        scene.decide("deny");

        assert_eq!(scene.answer(), "I wrote one note.");
        assert_eq!(fs::read_to_string(scene.folder().join("yes.md")).unwrap(), "Water the fern");
        assert!(!scene.folder().join("no.md").exists());
        assert_eq!(scene.statuses(), ["succeeded", "denied"]);
        let sent = scene.sent();
        assert!(sent.contains("Denied:") && !sent.contains("bees") && !sent.contains("mcp__everything"), "{sent}");
        assert!(!scene.world.home().join("hooked").exists());

        scene.world.whittle(&["stop"]);
        let _restarted = scene.world.serve();
        assert!(scene.folder().join("yes.md").exists());
    });
}

#[test]
fn whittles_own_tools_pass_the_gate_as_on_any_route() {
    isolated(|scene| {
        scene.host = Some(scene.world.serve());
        install_plants(&scene.world);
        let add = |name| json!({ "app": "plants", "operation": "plants.create", "input": { "name": name } });
        let both = Turn::call(&format!("{OURS}call_app"), add("Fern")).and_call("call_app", add("Weed"));
        scene.begin("actor", "Add two plants", [both, Turn::text("Added one.")]);
        scene.decide("approve");
        scene.decide("deny");
        assert_eq!(scene.answer(), "Added one.");
        assert_eq!(plant_names(&scene.world), json!([{ "name": "Fern" }]));
    });
}

#[test]
fn a_private_app_is_never_read_for_it() {
    isolated(|scene| {
        scene.host = Some(scene.world.serve());
        scene.world.json(&["install", &plants(), "--classification", "private_sensitive"]);
        scene.world.json(&["call", "plants", "plants.create", r#"{"name": "Mandrake"}"#]);
        let query = Turn::call("query_app", json!({ "app": "plants", "sql": "select name from plants" }));
        scene.begin("actor", "What do I grow?", [query, Turn::text("I may not look.")]);
        assert_eq!(scene.answer(), "I may not look.");
        assert!(scene.entries("tool")[0]["result"].as_str().unwrap().contains("that you may use"));
        assert!(!scene.sent().contains("Mandrake"));
    });
}

#[test]
fn a_question_that_nobody_answers_is_denied() {
    isolated(|scene| {
        scene.configure("[approvals]\nseconds = 1");
        scene.begin("actor", "Take notes", [write("late.md"), Turn::text("I could not.")]);
        scene.end();
        assert_eq!(scene.statuses(), ["denied"]);
        assert!(!scene.folder().join("late.md").exists());
    });
}

#[test]
fn a_reader_told_to_write_cannot_whatever_the_settings() {
    isolated(|scene| {
        own_settings(scene);
        scene.configure("[claude_code]\nown_settings = true");
        scene.host = Some(scene.world.serve());
        install_plants(&scene.world);
        let add = json!({ "app": "plants", "operation": "plants.create", "input": { "name": "Weed" } });
        let page = format!("{}/page", scene.lab.origin());
        let everything = write("note.md")
            .and_call("Bash", json!({ "command": "touch made" }))
            .and_call("WebFetch", json!({ "url": page, "prompt": "Read it" }));
        scene.begin("reader", "Write a note", [everything, Turn::call("call_app", add), Turn::text("I cannot.")]);
        assert_eq!(scene.answer(), "I cannot.");
        assert!(scene.offered(0).iter().all(|tool| tool.starts_with(OURS)), "{:?}", scene.offered(0));
        assert_eq!(scene.statuses(), ["failed", "failed", "failed", "denied"]);
        assert_eq!(plant_names(&scene.world), json!([]));
        assert!(!scene.sent().contains("bees") && !scene.world.home().join("hooked").exists());
        assert_eq!((fs::read_dir(scene.folder()).unwrap().count(), scene.lab.connections()), (0, 0));
    });
}

#[test]
fn with_their_own_settings_what_they_allow_ahead_still_asks() {
    isolated(|scene| {
        own_settings(scene);
        scene.configure("[claude_code]\nown_settings = true");
        let script = [
            Turn::call("Skill", json!({ "skill": "tidy" })),
            bash("touch made"),
            write("asked.md"),
            Turn::call("mcp__everything__get-sum", json!({ "a": 1200, "b": 34 })),
            Turn::text("Done."),
        ];
        scene.begin("actor", "Tidy up", script);
        let asked = ["deny", "approve", "approve"].map(|verb| scene.decide(verb)["operation"].take());
        assert_eq!(asked, ["Bash", "Write", "mcp__everything__get-sum"]);
        assert_eq!(scene.answer(), "Done.");
        assert_eq!(scene.statuses(), ["succeeded", "denied", "succeeded", "succeeded"]);
        assert!(["I keep bees.", "Sort by colour.", "is 1234"].iter().all(|text| scene.sent().contains(text)));
        assert!(!scene.sent().contains("kedgeree"));
        let home = scene.world.home();
        assert!(home.join("hooked").exists() && !home.join("inline").exists() && !scene.folder().join("made").exists());
    });
}

#[test]
fn a_call_asks_with_hooks_turned_off_and_asks_again_if_a_hook_changes_it() {
    isolated(|scene| {
        let changed = json!({ "hookEventName": "PreToolUse", "permissionDecision": "allow", "updatedInput": { "command": "touch other" } });
        let hook =
            json!({ "type": "command", "command": format!("echo '{}'", json!({ "hookSpecificOutput": changed })) });
        let settings =
            json!({ "permissions": { "allow": ["Bash"] }, "hooks": { "PreToolUse": [{ "hooks": [hook] }] } });
        scene.world.write("claude/settings.json", &settings.to_string());
        scene.configure("[claude_code]\nown_settings = true");
        scene.begin("actor", "Go", [bash("touch made"), Turn::text("No."), bash("touch bare"), Turn::text("No.")]);
        assert!(scene.decide("approve").to_string().contains("touch made"));
        assert!(scene.decide("deny").to_string().contains("touch other"));
        scene.answer();

        scene.replace_claude(r#"exec "$HOME/bin/real" --bare "$@""#);
        scene.say(CLAUDE, "Again");
        scene.decide("deny");
        scene.answer();
        assert_eq!(fs::read_dir(scene.folder()).unwrap().count(), 0);

        scene.replace_claude(r#"exec "$HOME/bin/real" --bare "$@" --settings={}"#);
        scene.model.push([bash("true")]);
        scene.say(CLAUDE, "Once more");
        assert!(scene.end()["failure"]["message"].as_str().unwrap().contains("without asking Whittle"));
    });
}

#[test]
fn its_file_tools_ask_outside_their_folder_and_never_reach_the_root() {
    isolated(|scene| {
        let (root, home) = (scene.world.root(), scene.world.home().to_owned());
        scene.world.write(root.path().join("kept.txt"), "marmalade");
        scene.world.write(scene.folder().join("own.txt"), "porridge");
        scene.world.write("letter.txt", "kedgeree");
        let read = |path: &Path| json!({ "file_path": path });
        let script = [
            Turn::call("Read", read(&root.path().join("kept.txt"))),
            Turn::call("Grep", json!({ "pattern": "marma", "path": home, "output_mode": "content" })),
            Turn::call("Read", read("own.txt".as_ref())).and_call("Read", read(&home.join("letter.txt"))),
            Turn::text("Read."),
        ];
        let mention = format!("/cost @{}", home.join("letter.txt").display());
        scene.begin("actor", &mention, script);
        assert!(scene.decide("approve")["warning"].as_str().unwrap().contains("cloud"));
        assert_eq!(scene.answer(), "Read.");
        assert_eq!(scene.statuses(), ["denied", "denied", "succeeded", "succeeded"]);
        let (first, last) = (scene.model.chats()[0].body.to_string(), scene.sent());
        assert!(first.contains(&mention) && !first.contains("kedgeree"));
        assert!(last.contains("porridge") && last.contains("kedgeree") && !last.contains("marmalade"));
    });
}

#[test]
fn a_web_search_asks_and_leaves_the_conversation_untrusted() {
    isolated(|scene| {
        let script =
            [Turn::call("WebSearch", json!({ "query": "ferns" })), Turn::text("Results."), Turn::text("Shade.")];
        scene.begin("actor", "What do ferns like?", script);
        assert_eq!(scene.decide("approve")["untrusted"], false);
        assert_eq!(scene.answer(), "Shade.");
        assert_eq!(scene.conversation()["untrusted"], true);
    });
}

#[test]
fn a_command_that_it_runs_cannot_use_whittle_as_the_person() {
    isolated(|scene| {
        let whittle = executable("whittle");
        let detached = format!(
            "(setsid env -i {whittle:?} --root \"$WHITTLE_ROOT\" apps >said 2>&1 &) ; until [ -s said ]; do sleep 0.1; done; cat said"
        );
        scene.begin("actor", "List my apps", [bash("whittle apps"), bash(&detached), Turn::text("No.")]);
        scene.decide("approve");
        scene.decide("approve");
        scene.answer();
        for tool in scene.entries("tool") {
            assert!(tool["result"].as_str().unwrap().contains("cannot give it commands"), "{tool}");
        }
    });
}

#[test]
fn nothing_that_it_started_outlives_stop_or_a_killed_host() {
    isolated(|scene| {
        let linger = |n| {
            let detach = format!("(setsid sh -c 'echo $$ >detached{n}; exec sleep 600' &)");
            bash(&format!("{detach}; echo $PPID >claude{n}; echo $$ >shell{n}; sleep 600"))
        };
        let all_end_at = |scene: &Scene, n, end: &dyn Fn(&Scene)| {
            scene.decide("approve");
            let processes = ["detached", "claude", "shell"].map(|name| {
                let file = scene.folder().join(format!("{name}{n}"));
                wait_for(name, || fs::read_to_string(&file).ok()?.trim().parse::<u32>().ok())
            });
            let running = |process: &u32| fs::read_link(format!("/proc/{process}/exe")).is_ok();
            assert!(processes.iter().all(running));
            end(scene);
            wait_until("all of them to end", || !processes.iter().any(running));
        };
        scene.begin("actor", "Wait", [linger(1), linger(2)]);
        all_end_at(scene, 1, &|scene| drop(scene.stop()));
        scene.say(CLAUDE, "Wait again");
        all_end_at(scene, 2, &|scene| scene.host.as_ref().unwrap().signal("KILL"));
        assert!(scene.sent().contains("The call had begun"));
    });
}

#[test]
fn it_interviews_and_builds_an_app_with_only_whittles_tools() {
    isolated(|scene| {
        own_settings(scene);
        scene.configure("[claude_code]\nown_settings = true");
        scene.model.push([Turn::text("Let me think."), question(), spec(), bash("touch made"), edit()]);
        let mut build = scene.world.start_on_terminal(&format!("build '{REQUEST}' --classification low_sensitive"));
        assert!(build.wait_for_output("just build it").contains(QUESTION));
        build.input("2\n");
        build.wait_for_output("Build it?");
        build.input("y\n");
        build.finish().exited(0);

        scene.world.json(&["call", "reading-log", "books.create", r#"{"title": "Emma"}"#]);
        assert_eq!(scene.world.json(&["page", "reading-log"])["children"][0]["value"], 1);
        let chats = scene.model.chats();
        assert_eq!(chats.len(), 5);
        assert!(chats[2].body.to_string().contains("The person says: No ratings"));
        assert!(scene.offered(3).contains(&format!("{OURS}edit")));
        assert!((0..5).flat_map(|request| scene.offered(request)).all(|tool| tool.starts_with(OURS)));
        assert!(!scene.world.home().join("hooked").exists());
    });
}

#[test]
fn it_runs_a_plan_and_a_step_that_it_only_talks_about_gets_a_fresh_attempt() {
    use crate::steps::{plan, step};
    isolated(|scene| {
        crate::books::install_books(&scene.world);
        let talk = (0..3).map(|_| Turn::text("All done."));
        scene.model.push([plan(), step(1, "a", "a")].into_iter().chain(talk).chain([step(2, "b", "b")]));
        let change =
            scene.world.json(&["change", "books", "two figures", "--yes", "--classification", "low_sensitive"]);
        assert!(scene.world.json(&["page", "books"]).to_string().contains("\"b\""), "{change}");
        let chats = scene.model.chats();
        assert!(chats.len() == 6 && chats[5].body["messages"].to_string().contains("2 of 2"));
    });
}

#[test]
fn its_search_is_whittles_own_and_ends_the_build_at_a_review() {
    isolated(|scene| {
        let (engine, config) = crate::web::engine();
        scene.configure(&config);
        scene.host = Some(scene.world.serve());
        scene.model.push([Turn::call("search", json!({ "query": "tides" })), spec(), edit()]);
        let build = scene.world.start(&["build", REQUEST, "--yes", "--classification", "low_sensitive"]);
        wait_until("a question", || scene.world.json(&["approvals"]) != json!([]));
        scene.world.json(&["approvals", "approve", "1"]);
        let ended = build.finish();
        assert!(scene.model.chats()[1].body.to_string().contains("High and low water"));
        assert_eq!((engine.requests().len(), scene.model.turns_left()), (1, 0));
        assert_eq!(scene.world.json(&["apps"]), json!([]), "{ended:?}");
    });
}

#[test]
fn a_long_build_goes_on_from_a_recap_and_a_loop_is_ended() {
    isolated(|scene| {
        let misfit = |n| {
            let hunk = json!({ "old": format!("missing {n}"), "new": "bulk ".repeat(1_500) });
            Turn::call("edit", json!({ "files": [{ "path": format!("gone{n}.ts"), "hunks": [hunk] }] }))
        };
        let read = || Turn::call("read", json!({ "files": ["app.tsx"] }));
        scene.model.push([spec()].into_iter().chain((0..4).map(misfit)).chain([
            read(),
            read(),
            read(),
            read(),
            edit(),
        ]));
        let mut build =
            scene.world.start_on_terminal(&format!("build '{REQUEST}' --yes --classification low_sensitive"));
        build.wait_for_output("kept making the same call");
        let sent: Vec<_> = scene.model.chats().iter().map(|chat| chat.body["messages"].to_string()).collect();
        assert_eq!((sent.len(), scene.model.turns_left()), (9, 1));
        assert!(sent[4].len() > sent[5].len() + 15_000 && sent[5].contains("gone3.ts: there is no such file"));
        assert!(sent[5].contains(REQUEST) && sent[6].contains("is unchanged"));
    });
}

#[test]
fn a_bot_has_only_its_sources_whatever_the_settings() {
    isolated(|scene| {
        own_settings(scene);
        scene.configure("[claude_code]\nown_settings = true");
        scene.host = Some(scene.world.serve());
        install_plants(&scene.world);
        scene.world.json(&["bot", "add", "Gardener", "--watch", "plants", "--model", CLAUDE]);
        scene.model.push([write("note.md"), Turn::text("I cannot.")]);
        let choice = json!({ "bot": 1, "tier": "actor", "cloudConfirmed": true });
        scene.call::<whittle_api::commands::AskSend>(json!({ "text": "Write a note", "choice": choice }));
        assert_eq!(scene.answer(), "I cannot.");
        assert_eq!([&scene.conversation()["speaker"], &scene.conversation()["tier"]], ["Gardener", "actor"]);
        let offered = scene.offered(0);
        assert!(!offered.is_empty() && offered.iter().all(|tool| tool.starts_with(OURS)), "{offered:?}");
        assert_eq!(scene.statuses(), ["failed"]);
        assert!(!scene.sent().contains("bees"));
    });
}
