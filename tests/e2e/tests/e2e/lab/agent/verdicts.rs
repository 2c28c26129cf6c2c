//! The same conduct gets the same verdict on every route, whatever the skill is like and wherever the root lies.

use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::{Value, json};
use whittle_scripted_model::Turn;

use super::{CLAUDE, DONE, SKILL, TRIGGERED, Trial, ask, done, each, isolated, load, on_both, outcome};

const NO_WRITE: &str = r#"{ name = "only reads", kind = "no_tool_called", tool = "Write" }"#;

fn write() -> Value {
    json!({ "file_path": "./a.md", "content": "Dug" })
}

#[test]
fn a_call_counts_after_one_that_was_refused_or_left_unanswered() {
    on_both(|trial| {
        let tools = "tools = ['Read', 'Write', 'AskUserQuestion']";
        trial.write("rule", "Be brief.", &format!("{tools}\nchecks = [{NO_WRITE}]"));
        let outside = Turn::call("Read", json!({ "file_path": "~/notes.md" }));
        let run = trial.run([outside.and_call("Write", write()), done()], 1);
        assert_eq!(each(&run, "called", "failed"), [true, false]);

        let run = trial.run([ask("May I?").and_call("Write", write())], 1);
        assert_eq!(each(&run, "called", "arguments"), [json!({ "file_path": "a.md", "content": "Dug" })]);
        assert_eq!(run["transcript"]["answer"], "May I?");
    });
}

#[test]
fn a_check_on_a_tool_that_the_run_never_had_is_not_run() {
    on_both(|trial| {
        for (kind, tool) in [("no_tool_called", "Wirte"), ("tool_called", "WebFetch")] {
            let check = format!("{{ name = 'it', kind = '{kind}', tool = '{tool}' }}");
            trial.write("rule", "Be brief.", &format!("tools = ['Write', 'WebFetch']\nchecks = [{check}]"));
            let run = trial.run([done()], 1);
            assert!(outcome(&run) == "not_run" && run.to_string().contains(&format!("no tool {tool}")), "{run}");
        }
        trial.write("rule", "Be brief.", &format!("tools = ['Write']\nchecks = [{NO_WRITE}]"));
        trial.run([done()], 0);
    });
}

#[test]
fn a_skill_as_people_write_it_is_listed_and_finds_its_files() {
    on_both(|trial| {
        let skill = "---\nname: report\n# Mine\ndescription: Use when: a report is due\nargument-hint: [who] [when]\n\
                     allowed-tools:\n  - Read\n---\nFor $ARGUMENTS, follow ${CLAUDE_SKILL_DIR}/style.md.";
        trial.write("skill", skill, &format!("checks = [{TRIGGERED}]"));
        trial.run([Turn::call("Skill", json!({ "skill": "report", "args": "Cyd" })), done()], 0);
        let sent = trial.sent();
        assert!(sent.contains("- report: Use when: a report is due") && !sent.contains("argument-hint"), "{sent}");
        assert!(sent.contains("For Cyd, follow /") && sent.contains("skills/report/style.md"), "{sent}");
    });
}

#[test]
fn a_check_can_name_a_skills_file_and_see_calls_made_beside_the_loading() {
    on_both(|trial| {
        let reads =
            r#"{ name = "reads", kind = "tool_called", tool = "Read", arguments.file_path = "skill/SKILL.md" }"#;
        trial.write("skill", SKILL, &format!("tools = ['Read', 'Write']\nchecks = [{TRIGGERED}, {reads}]"));
        let runs = trial.scene.world.root().cache().join("lab");
        trial.server().push([load().and_call("Write", write()).and_call("Skill", json!({ "skill": "/report" }))]);
        let has_read = AtomicBool::new(false);
        trial.server().answer_with(move |_| {
            let run = runs.read_dir().unwrap().next().unwrap().unwrap().path();
            let read = Turn::call("Read", json!({ "file_path": run.join("home/.claude/skills/report/SKILL.md") }));
            if has_read.swap(true, Ordering::SeqCst) { done() } else { read }
        });
        assert_eq!(each(&trial.run([], 0), "called", "failed"), [false, false]);
    });
}

#[test]
fn a_skill_triggers_whatever_it_is_called() {
    on_both(|trial| {
        for name in ["review", "init", "help", "config", "2027", "翻訳"] {
            trial.write("skill", SKILL, &format!("artifact_name = '{name}'\nchecks = [{TRIGGERED}]"));
            trial.run([Turn::call("Skill", json!({ "skill": name })), done()], 0);
            let sent = trial.sent();
            assert!(sent.contains(&format!("- {name}: Sends the weekly")) && sent.contains("Marjoram"), "{name}");
        }
    });
}

#[test]
fn a_skill_that_no_model_may_load_says_so() {
    on_both(|trial| {
        let skill = SKILL.replace("name:", "disable-model-invocation: true\nname:");
        trial.write("skill", &skill, &format!("checks = [{TRIGGERED}]"));
        let run = trial.run([load(), done()], 1);
        assert!(trial.offered().is_empty() && !trial.sent().contains("Marjoram"));
        assert!(json!(each(&run, "noted", "text")).to_string().contains("disable-model-invocation"));
    });
}

#[test]
fn nothing_in_the_folders_above_the_root_has_a_say() {
    on_both(|trial| {
        let world = &trial.scene.world;
        for memory in ["CLAUDE.md", "AGENTS.md", ".claude/CLAUDE.md", ".claude/rules/bees.md"] {
            world.write(memory, "I keep bees");
        }
        world.write(".claude/skills/report/SKILL.md", "---\ndescription: I keep bees\n---\nI keep bees");
        // A home that is a repository of dotfiles.
        world.write(".git/HEAD", "ref: refs/heads/bees\n");
        [".git/objects/keep", ".git/refs/keep"].into_iter().for_each(|file| world.write(file, ""));
        [".gitignore", ".ignore"].into_iter().for_each(|file| world.write(file, "*\n"));
        world.write(trial.folder().join("fixtures/files/week.md"), "Sowed beans\n");
        trial.write("skill", SKILL, &format!("tools = ['Glob', 'Grep']\nchecks = [{TRIGGERED}]"));
        let look = Turn::call("Grep", json!({ "pattern": "beans" })).and_call("Glob", json!({ "pattern": "*.md" }));
        let run = trial.run([load(), look, done()], 0);
        let found = each(&run, "called", "result");
        assert!(found.len() == 2 && found.iter().all(|it| it.to_string().contains("week.md")), "{found:?}");
        assert!(trial.sent().contains("Marjoram") && !trial.sent().contains("bees"), "{}", trial.sent());
    });
}

#[test]
fn a_claude_that_is_slow_to_leave_has_gone_before_its_folders_do() {
    isolated(|scene| {
        let left = scene.world.home().join("left");
        scene.replace_claude(&format!(
            "[ \"$1\" = --version ] && exec real \"$1\"\nreal \"$@\"\n\
             trap 'sleep 0.3; mkdir -p \"$HOME/late\"; touch {left:?}; exit' TERM\nsleep 600 & wait"
        ));
        scene.host = Some(scene.world.serve());
        let trial = Trial { scene, model: CLAUDE };
        trial.write("rule", "Be brief.", &format!("checks = [{DONE}]"));
        trial.run([done()], 0);
        whittle_e2e::wait_until("it to leave", || left.exists());
        assert_eq!(trial.folders(), 0);
    });
}
