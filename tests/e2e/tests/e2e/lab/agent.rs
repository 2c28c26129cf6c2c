//! Agent mode, on the real Claude Code and on Whittle's own loop.

mod confinement;
mod login;
mod verdicts;

use std::{fs, path::PathBuf};

use serde_json::{Value, json};
use whittle_api::commands::GetLabEvidence;
use whittle_e2e::{Mailbox, wait_until};
use whittle_scripted_model::{ScriptedModel, Turn};

use crate::claude_code::{
    own_settings,
    scene::{CLAUDE, Scene, isolated},
};

const OWN_LOOP: &str = "lab:scripted";
const RUN: [&str; 5] = ["lab", "run", "report", "--yes", "--json"];
const SKILL: &str = "---\nname: report\ndescription: Sends the weekly report\n---\nSign it Marjoram.";
const TRIGGERED: &str = r#"{ name = "loads", kind = "triggered" }"#;
const DONE: &str = r#"{ name = "done", kind = "text_matches", pattern = "Done" }"#;

/// One experiment with one variant and one input, on one model.
struct Trial<'a> {
    scene: &'a Scene,
    model: &'a str,
}

/// Runs `test` on each route.
fn on_both(test: impl Fn(&Trial<'_>)) {
    isolated(|scene| {
        scene.host = Some(scene.world.serve());
        [OWN_LOOP, CLAUDE].into_iter().for_each(|model| test(&Trial { scene, model }));
    });
}

impl Trial<'_> {
    fn server(&self) -> &ScriptedModel {
        if self.model == CLAUDE { &self.scene.model } else { &self.scene.lab }
    }

    fn write(&self, artifact: &str, text: &str, more: &str) {
        let (model, text) = (self.model, json!(text));
        let file = format!(
            r#"mode = "agent"
            artifact = "{artifact}"
            models = ["{model}"]
            variants = [{{ name = "baseline", text = {text} }}]
            {more}"#
        );
        let input = if more.contains("inputs =") { "" } else { r#"inputs = ["Send the report"]"# };
        self.scene.world.write(self.folder().join("experiment.toml"), &format!("{file}\n{input}"));
    }

    fn folder(&self) -> PathBuf {
        self.scene.world.root().path().join("lab/report")
    }

    /// Gives the run's evidence.
    #[track_caller]
    fn run(&self, script: impl IntoIterator<Item = Turn>, code: i32) -> Value {
        self.server().push(script);
        let printed = self.scene.world.whittle(&RUN).exited(code).json();
        assert_eq!((self.server().turns_left(), self.folders()), (0, 0), "{}: {printed}", self.model);
        self.scene.call::<GetLabEvidence>(
            json!({ "experiment": 1, "variant": "baseline", "model": self.model, "input": 0, "repeat": 1 }),
        )
    }

    fn folders(&self) -> usize {
        fs::read_dir(self.scene.world.root().cache().join("lab")).map_or(0, Iterator::count)
    }

    /// The whole of the latest request.
    fn sent(&self) -> String {
        self.server().chats().last().unwrap().body.to_string()
    }

    fn offered(&self) -> Vec<String> {
        let tools = self.server().chats().pop().unwrap().body["tools"].as_array().cloned().unwrap_or_default();
        let names = tools.iter().map(|tool| tool.get("function").unwrap_or(tool)["name"].as_str().unwrap());
        let mut names: Vec<_> = names.filter(|name| *name != "DeferredToolPlaceholder").map(String::from).collect();
        names.sort();
        names
    }
}

/// What happened in the run, of one kind.
fn moments(run: &Value, kind: &str) -> Vec<Value> {
    let all = run["transcript"]["moments"].as_array().unwrap_or_else(|| panic!("{run}"));
    all.iter().map(|moment| moment["what"].clone()).filter(|what| what["kind"] == kind).collect()
}

fn each(run: &Value, kind: &str, field: &str) -> Vec<Value> {
    moments(run, kind).iter().map(|what| what[field].clone()).collect()
}

fn load() -> Turn {
    Turn::call("Skill", json!({ "skill": "report" }))
}

fn done() -> Turn {
    Turn::text("Done.")
}

fn ask(question: &str) -> Turn {
    let options = ["Ada", "Bo"].map(|label| json!({ "label": label, "description": label }));
    let asked = json!({ "question": question, "header": "Choose", "multiSelect": false, "options": options });
    Turn::call("AskUserQuestion", json!({ "questions": [asked] }))
}

#[test]
fn claude_code_loads_the_skill_and_writes_to_the_stand_in_and_the_real_server_gets_nothing() {
    isolated(|scene| {
        own_settings(scene);
        scene.configure("[claude_code]\nown_settings = true");
        scene.host = Some(scene.world.serve());
        let mailbox = Mailbox::add(&scene.world, "mail");
        let trial = Trial { scene, model: CLAUDE };
        let sends = r#"{ name = "sends", kind = "tool_called", tool = "send_message", arguments = { to = "ada@example.com" } }"#;
        let more = format!("stand_ins = [{{ connection = 'mail' }}]\nchecks = [{TRIGGERED}, {sends}]");
        trial.write("skill", SKILL, &more);

        let message = json!({ "to": "ada@example.com", "subject": "Report", "body": "Marjoram" });
        let run = trial.run([load(), Turn::call("mcp__mail__send_message", message.clone()), done()], 0);

        let [call] = &moments(&run, "called")[..] else { panic!("{run}") };
        assert_eq!([&call["arguments"], &call["write"], &call["failed"]], [&message, &json!(true), &json!(false)]);
        assert_eq!(mailbox.sent(), [] as [Value; 0]);
        assert_eq!(scene.world.json(&["approvals"]), json!([]));
        let tools = ["Skill", "mcp__mail__list_messages", "mcp__mail__read_message", "mcp__mail__send_message"];
        assert_eq!(trial.offered(), tools);
        let (first, last) = (scene.model.chats()[0].body.to_string(), trial.sent());
        assert!(first.contains("- report: Sends the weekly report") && !first.contains("Marjoram"));
        assert!(last.contains("Sign it Marjoram.") && !last.contains("I keep bees") && !last.contains("Tidies"));
        assert!(!last.contains("plugin-authoring"), "a skill of Claude Code's own is listed");
        assert!(!scene.world.home().join("hooked").exists());
    });
}

#[test]
fn a_skills_body_is_seen_only_once_the_model_loads_it() {
    on_both(|trial| {
        trial.write("skill", SKILL, &format!("checks = [{TRIGGERED}]"));
        trial.run([Turn::call("Skill", json!({ "skill": "doctor" })), done()], 1);
        assert!(trial.sent().contains("Sends the weekly report") && !trial.sent().contains("Marjoram"));
        assert_eq!(trial.offered(), ["Skill"]);

        trial.run([load(), done()], 0);
        assert!(trial.sent().contains("Sign it Marjoram."));
    });
}

#[test]
fn a_pattern_is_fetched_from_a_library_and_the_other_kinds_are_always_given() {
    on_both(|trial| {
        trial.write("pattern", "Weekly reports are short.", &format!("checks = [{TRIGGERED}]"));
        trial.run([done()], 1);
        assert!(!trial.sent().contains("are short"));
        let search = Turn::call("search_library", json!({ "query": "WEEKLY" }));
        let run = trial.run([search, Turn::call("read_library", json!({ "entry": "report" })), done()], 0);
        assert!(each(&run, "called", "result")[0].as_str().unwrap().contains("[report] Weekly"));

        for kind in ["rule", "bot_focus", "engineer"] {
            trial.write(kind, &format!("Mind the {kind}."), &format!("checks = [{DONE}]"));
            trial.run([done()], 0);
            assert!(trial.sent().contains(&format!("Mind the {kind}.")) && trial.offered().is_empty());
        }
    });
}

#[test]
fn scripted_turns_answer_questions_and_the_run_ends_when_they_run_out() {
    on_both(|trial| {
        let more = r#"tools = ["AskUserQuestion"]
            inputs = [{ text = "Send the report", turns = ["To Cyd", "On Friday"] }]
            checks = [{ name = "asks", kind = "asked_user" }]"#;
        trial.write("rule", "Ask first.", more);
        let run = trial.run([ask("To whom?"), Turn::text("Good.\n\nWhen?"), ask("Signed by whom?")], 0);
        assert_eq!(each(&run, "asked", "question"), ["To whom?", "When?", "Signed by whom?"]);
        assert_eq!(each(&run, "told", "text"), ["Send the report", "To Cyd", "On Friday"]);
        assert!(trial.sent().contains("To Cyd") && trial.sent().contains("On Friday"));
        assert!(moments(&run, "called").is_empty() && moments(&run, "noted").len() == 1, "{run}");

        let run = trial.run([done()], 1);
        assert_eq!(each(&run, "told", "text"), ["Send the report"]);
    });
}

#[test]
fn a_model_that_loops_is_judged_and_a_provider_that_fails_is_not() {
    on_both(|trial| {
        trial.write("rule", "Be brief.", &format!("tools = ['Glob']\nchecks = [{DONE}]"));
        let run = trial.run((0..4).map(|_| Turn::call("Glob", json!({ "pattern": "*" }))), 1);
        assert_eq!(each(&run, "noted", "text"), ["The model kept making the same call, so the run ended."]);
        assert_eq!(outcome(&run), "fail");

        trial.write("rule", "Be terse.", &format!("checks = [{DONE}]"));
        let run = trial.run([Turn::error(400, "No credit is left")], 1);
        assert_eq!(outcome(&run), "not_run");
    });
}

#[test]
fn a_model_that_cannot_call_tools_is_not_run_and_one_that_never_ends_is_judged() {
    isolated(|scene| {
        let trial = Trial { scene, model: OWN_LOOP };
        trial.write("skill", SKILL, &format!("tools = ['Glob']\nchecks = [{TRIGGERED}]"));
        let run = trial.run([Turn::error(400, "scripted does not support tools"), done()], 1);
        assert!(outcome(&run) == "not_run" && run.to_string().contains("cannot call tools"));

        let globs = (1..30).map(|n| Turn::call("Glob", json!({ "pattern": format!("{n}*") })));
        let run = trial.run([load()].into_iter().chain(globs), 0);
        assert!(each(&run, "noted", "text")[0].as_str().unwrap().contains("after 30 replies"));
    });
}

#[test]
fn the_folders_go_at_stop_and_at_the_next_start_after_a_crash() {
    isolated(|scene| {
        let host = scene.world.serve();
        let trial = Trial { scene, model: CLAUDE };
        trial.write("skill", SKILL, &format!("checks = [{DONE}]"));
        let hung = |chats| {
            trial.server().push([Turn::hang()]);
            let run = scene.world.start(&RUN);
            trial.server().wait_for_chats(chats);
            assert_eq!(trial.folders(), 1);
            run
        };
        hung(1).signal("INT");
        wait_until("the folder to go", || trial.folders() == 0);

        let run = hung(2);
        host.signal("KILL");
        drop((host.finish(), run.finish()));
        assert_eq!(trial.folders(), 1);
        let _restarted = scene.world.serve();
        wait_until("the folder to be swept", || trial.folders() == 0);
    });
}

fn outcome(run: &Value) -> &Value {
    &run["run"]["outcome"]
}
