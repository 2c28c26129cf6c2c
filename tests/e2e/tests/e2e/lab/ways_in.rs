//! Bringing skills, patterns, bots, the engineer's extra instructions and runs into the Lab, and adopting a variant.

use std::fs;

use serde_json::{Value, json};
use whittle_e2e::World;
use whittle_scripted_model::Turn;

use super::promote::SKILL;
use crate::fixtures::{REQUEST, edit, model, plants, spec};

fn file(world: &World, path: &str) -> String {
    fs::read_to_string(world.home().join("root/lab").join(path)).unwrap()
}

fn open(world: &World, what: &[&str]) -> Value {
    world.json(&[&["lab", "open"], what].concat())
}

fn last_run(world: &World, kind: &str) -> String {
    world.json(&["traces", "--kind", kind])["runs"][0]["id"].to_string()
}

fn private_keeper(world: &World) {
    world.json(&["install", &plants(), "--classification", "private_sensitive"]);
    world.json(&["bot", "add", "Keeper", "--watch", "plants", "--focus", "Thirst"]);
}

#[test]
fn a_skill_opens_once_in_agent_mode_and_says_when_it_has_moved_on() {
    let world = World::headless();
    world.write(".claude/skills/notes/SKILL.md", SKILL);
    world.write("code/api/.claude/skills/notes/SKILL.md", SKILL);
    world.json(&["projects", "code"]);
    let first = open(&world, &["skill", "User/notes"]);
    assert_eq!((&first["experiment"]["mode"], &first["isNew"]), (&json!("agent"), &json!(true)));
    assert!(file(&world, "notes/experiment.toml").contains(r#"kind = "triggered""#));
    let again = open(&world, &["skill", "User/notes"]);
    assert_eq!(again, json!({ "experiment": first["experiment"], "isNew": false, "isBehind": false }));

    world.write(".claude/skills/notes/SKILL.md", &SKILL.replace("thorough", "kind"));
    assert_eq!(open(&world, &["skill", "User/notes"])["isBehind"], true);
    let namesake = &open(&world, &["skill", "api/notes"])["experiment"];
    assert!(namesake["id"] != first["experiment"]["id"] && namesake["project"].is_number(), "{namesake}");
}

#[test]
fn a_pattern_and_a_focus_come_with_their_classification() {
    let world = World::headless();
    let key = format!("sk-ant-{}", "a1".repeat(20));
    world.write("patterns/Code review.md", &format!("# Review\n\nBe **kind**, with {key}.\n"));
    world.json(&["library", "add", "patterns", "--classification", "low_sensitive"]);
    let entry = world.json(&["search", "kind"])["hits"][0]["id"].as_str().unwrap().to_owned();
    let made = &open(&world, &["pattern", &entry])["experiment"];
    assert_eq!([&made["artifact"], &made["classification"]], ["pattern", "low_sensitive"]);
    let baseline = file(&world, &format!("{}/variants/baseline.md", made["name"].as_str().unwrap()));
    assert_eq!(baseline, "# Review\n\nBe **kind**, with [secret].\n");
    world.json(&["library", "set", "patterns", "--classification", "private_sensitive"]);
    assert_eq!(open(&world, &["pattern", &entry])["experiment"]["classification"], "private_sensitive");

    private_keeper(&world);
    let made = &open(&world, &["bot", "Keeper"])["experiment"];
    assert_eq!([&made["artifact"], &made["classification"]], ["bot_focus", "private_sensitive"]);
    let name = made["name"].as_str().unwrap();
    world.write(format!("root/lab/{name}/variants/baseline.md"), "Thirst, and pests.\r\n");
    world.json(&["lab", "adopt", name, "baseline"]);
    assert_eq!(world.json(&["bot", "show", "Keeper"])["focus"], "Thirst, and pests.");
    assert!(world.whittle(&["lab", "adopt", name, "baseline"]).exited(1).stderr.contains("in use already"));
}

#[test]
fn each_turn_of_a_conversation_gives_its_own_words_and_raises_the_experiment() {
    let world = World::headless();
    let _model = model(&world, [Turn::text("One."), Turn::error(400, "No."), Turn::text("Two.")]);
    world.json(&["ask", "What is first?", "--classification", "internal"]);
    let first = last_run(&world, "ask");
    let made = world.json(&["lab", "add-run", &first, "--name", "turns"]);
    assert_eq!(made["classification"], "internal");
    assert!(world.whittle(&["lab", "add-run", &first, "--to", "turns"]).exited(1).stderr.contains("already"));

    let private = ["--conversation", "1", "--classification", "private_sensitive"];
    world.whittle(&[&["ask", "And \"second\"?"], &private[..]].concat()).exited(1);
    world.json(&["ask", "--retry", "--conversation", "1"]);
    let retry = last_run(&world, "ask");
    let added = world.whittle(&["lab", "add-run", &retry, "--to", "turns"]).exited(0).stdout;
    assert!(added.contains("private_sensitive") && added.ends_with("\n    And \"second\"?\n"), "{added}");
    assert!(world.whittle(&["lab", "add-run", &first]).exited(0).stdout.ends_with("\n    What is first?\n"));

    world.json(&["conversations", "delete", "1"]);
    let described = world.whittle(&["lab", "add-run", &retry]).exited(0).stdout;
    assert!(described.contains("not kept") && described.contains("private_sensitive"), "{described}");
    assert!(world.whittle(&["lab", "add-run", "999"]).exited(1).stderr.contains("999"));
}

#[test]
fn a_build_a_change_a_check_in_and_a_call_are_each_an_input() {
    let world = World::headless();
    let cannot = Turn::call("cannot", json!({ "reason": "No." }));
    let _model = model(&world, [spec(), edit(), cannot, Turn::text("Nothing."), Turn::text("Nothing.")]);
    world.json(&["build", REQUEST, "--yes"]);
    world.whittle(&["change", "reading-log", "Add a rating", "--yes"]).exited(1);
    private_keeper(&world);
    world.whittle(&["bot", "run", "Keeper"]);
    world.json(&["call", "plants", "plants.create", r#"{"name": "Fern"}"#]);
    for (kind, words) in [
        ("interview", REQUEST),
        ("build", REQUEST),
        ("change", "    Add a rating"),
        ("check_in", "Focus: Thirst"),
        ("call", "\"plants.create\" in plants"),
    ] {
        let added = world.whittle(&["lab", "add-run", &last_run(&world, kind)]).exited(0).stdout;
        assert!(added.contains(words), "{added}");
        assert_eq!(added.contains("private_sensitive"), ["check_in", "call"].contains(&kind), "{added}");
    }
}

#[test]
fn the_engineers_instructions_go_to_the_lab_and_back_and_on_to_the_next_build() {
    let world = World::headless();
    let model = model(&world, [spec(), edit()]);
    world.write("words.txt", "\u{feff}- Use feet.\r\n");
    world.json(&["instructions", "set", "--file", "words.txt"]);
    assert_eq!(world.json(&["instructions", "add", "- Be calm."])["text"], "- Use feet.\n- Be calm.");
    let name = open(&world, &["engineer"])["experiment"]["name"].as_str().unwrap().to_owned();
    let baseline = format!("{name}/variants/baseline.md");
    assert_eq!(file(&world, &baseline).trim(), "- Use feet.\n- Be calm.");

    world.write(format!("root/lab/{baseline}"), "Use metres.");
    let setup = file(&world, &format!("{name}/experiment.toml")).replace("\"internal\"", "\"private_sensitive\"");
    world.write(format!("root/lab/{name}/experiment.toml"), &setup);
    assert!(world.whittle(&["lab", "adopt", &name, "baseline"]).exited(1).stderr.contains("every build"));
    world.json(&["lab", "adopt", &name, "baseline", "--yes"]);
    world.json(&["build", REQUEST, "--yes"]);
    let told = |words| model.chats().iter().filter(|chat| chat.body.to_string().contains(words)).count();
    assert_eq!((told("Use metres."), told("Use feet.")), (2, 0));
    assert_eq!(world.json(&["instructions", "clear"])["text"], "");
}

#[test]
fn the_window_leads_in_from_settings_a_run_and_a_hub() {
    let world = World::desktop();
    let _model = model(&world, [Turn::text("Rye.")]);
    world.write("code/api/README.md", "");
    let window = world.open_window();
    let project = world.json(&["projects", "code"])[0]["id"].clone();
    world.json(&["ask", "Which <b>flour</b>?"]);

    window.script("location.hash = '#/settings/engineer'");
    window.fill("Extra instructions", "Use feet.");
    window.click("button", "Save");
    window.wait_for_text("Saved.");
    window.click("button", "Open in the Lab");
    window.wait_for("button", "Promote");
    world.json(&["instructions", "set", "Use metres."]);
    window.click("button", "Promote");
    window.wait_for_text("Replaces the engineer's extra instructions");
    window.click("button", "Adopt");
    window.wait_for("button", "Undo");
    assert_eq!(world.json(&["instructions"])["text"], "Use feet.");

    window.script(&format!("location.hash = '#/agents/traces/{}'", last_run(&world, "ask")));
    window.click("button", "Use in the Lab");
    assert_eq!(window.value("Input"), "Which <b>flour</b>?");
    window.fill("Name", "flour");
    window.click("button", "Add input");
    window.wait_for("heading", "flour");
    assert!(file(&world, "flour/experiment.toml").contains("Which <b>flour</b>?"));

    window.script(&format!("location.hash = '#/projects/{project}'"));
    window.wait_for_text("Nothing of this project is in the Lab.");
    window.click("button", "New experiment");
    window.fill("Name", "tone\u{e007}");
    window.wait_for("heading", "tone");
    window.script(&format!("location.hash = '#/projects/{project}'"));
    window.wait_for("link", "tone");
    assert_eq!(window.complaints(), [json!(null); 0]);
}
