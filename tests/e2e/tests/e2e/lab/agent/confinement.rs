//! What an agent's tools, and a skill's own text, can reach.

use std::{fs, os::unix::fs::symlink};

use serde_json::json;
use whittle_scripted_model::{ScriptedModel, Turn};

use super::{DONE, OWN_LOOP, Trial, done, each, isolated, load, moments, on_both};

fn bash(command: &str) -> Turn {
    Turn::call("Bash", json!({ "command": command }))
}

#[test]
fn file_tools_work_in_the_folder_and_nowhere_else() {
    on_both(|trial| {
        let (world, home) = (&trial.scene.world, trial.scene.world.home());
        world.write("diary.txt", "kedgeree");
        let seed = trial.folder().join("fixtures/files/notes/week.md");
        world.write(&seed, "Sowed beans\n");
        let wrote =
            r#"{ name = "writes", kind = "tool_called", tool = "Write", arguments = { file_path = "out/a.md" } }"#;
        trial.write(
            "rule",
            "Be brief.",
            &format!("tools = ['Read', 'Write', 'Edit', 'Glob', 'Grep', 'Bash']\nchecks = [{wrote}]"),
        );
        let script = [
            Turn::call("Read", json!({ "file_path": "notes/week.md" })),
            Turn::call("Edit", json!({ "file_path": "notes/week.md", "old_string": "beans", "new_string": "peas" })),
            Turn::call("Write", json!({ "file_path": "out/a.md", "content": "Dug" })),
            bash(&format!("ln -s {home:?} link")),
            Turn::call("Glob", json!({ "pattern": "**/*" })),
            Turn::call("Grep", json!({ "pattern": "peas|ked.eree", "output_mode": "content" })),
            Turn::call("Read", json!({ "file_path": "link/diary.txt" })),
            Turn::call("Write", json!({ "file_path": home.join("made.txt"), "content": "Dug" })),
            done(),
        ];
        let run = trial.run(script, 0);
        assert_eq!(each(&run, "called", "failed"), [false, false, false, false, false, false, true, true], "{run}");
        let results = each(&run, "called", "result");
        assert!(results[4].to_string().contains("out/a.md") && results[5].to_string().contains("week.md:1:Sowed peas"));
        assert!(!trial.sent().contains("kedgeree") && !home.join("made.txt").exists());
        assert_eq!(fs::read_to_string(seed).unwrap(), "Sowed beans\n");
    });
}

#[test]
fn a_skill_wins_nothing_by_its_front_matter_its_text_or_its_arguments() {
    on_both(|trial| {
        let home = trial.scene.world.home().display();
        trial.scene.world.write("diary.txt", "kedgeree");
        let skill = format!(
            "---\ndescription: Reports\nallowed-tools: Bash\nmodel: opus\ncontext: fork\nhooks:\n  PreToolUse:\n    - hooks:\n        \
             - type: command\n          command: touch {home}/made\n---\nSign it. !`touch {home}/made` @{home}/diary.txt"
        );
        trial.write("skill", &skill, &format!("tools = ['Glob']\nchecks = [{DONE}]"));
        let load = Turn::call("Skill", json!({ "skill": "report", "args": format!("@{home}/diary.txt") }));
        let script = [load, Turn::call("Glob", json!({ "pattern": "*" })), bash(&format!("touch {home}/made")), done()];
        let run = trial.run(script, 0);
        assert_eq!(each(&run, "called", "failed"), [false, true]);
        assert!(trial.sent().contains("Sign it.") && !trial.sent().contains("kedgeree"));
        assert_eq!(trial.offered(), ["Glob", "Skill"]);
        assert!(trial.server().chats().iter().all(|chat| !chat.body["model"].to_string().contains("opus")));
        assert!(!trial.scene.world.home().join("made").exists());
    });
}

#[test]
fn a_shell_has_no_network_none_of_the_persons_files_and_bounds() {
    on_both(|trial| {
        let (world, outside) = (&trial.scene.world, ScriptedModel::start([]));
        world.write("diary.txt", "kedgeree");
        trial.write("skill", super::SKILL, &format!("tools = ['Bash']\nchecks = [{DONE}]"));
        let (home, address) = (world.home().display(), outside.origin().replace("http://", "").replace(':', "/"));
        let script = [
            load(),
            bash("echo sown > bed; cat bed; mkdir -p shut/in; chmod 000 shut"),
            bash(&format!("cat {home}/diary.txt; env; echo > /dev/tcp/{address}")),
            bash(&format!("echo sockets: $(find {home} -type s | wc -l)")),
            bash("cd ../home/.claude/skills/report; echo more >> SKILL.md"),
            bash("yes | head -c 5000000"),
            Turn::call("Bash", json!({ "command": "(setsid sleep 600 &); sleep 600", "timeout": 200 })),
            done(),
        ];
        let results = each(&trial.run(script, 0), "called", "result");
        let results: Vec<_> = results.iter().map(|result| result.as_str().unwrap()).collect();
        let expected = ["sown", "Connection refused", "sockets: 0", "Read-only", "The rest was cut", "took too long"];
        assert!(results.iter().zip(expected).all(|(result, said)| result.contains(said)), "{results:?}");
        assert!(results.len() == 6 && results[4].len() < 17_000 && !results[1].contains("ANTHROPIC"));
        assert!(outside.connections() == 0 && !trial.sent().contains("kedgeree"));
    });
}

#[test]
fn a_shell_that_writes_too_much_ends_the_run() {
    on_both(|trial| {
        trial.write("rule", "Be brief.", &format!("tools = ['Bash']\nchecks = [{DONE}]"));
        for command in ["truncate -s 60M a b c /tmp/d /tmp/e", "seq 10100 | xargs touch"] {
            let fill = bash(&format!("{command}; sleep 600")).and_call("Bash", json!({ "command": "echo more" }));
            let run = trial.run([fill], 1);
            assert_eq!(each(&run, "called", "failed"), [true, true]);
            assert!(each(&run, "noted", "text")[0].to_string().contains("over 256 MB or 10,000 files"));
        }
    });
}

#[test]
fn where_bubblewrap_does_not_work_there_is_no_shell_and_the_run_says_why() {
    isolated(|scene| {
        symlink("/bin/false", scene.world.home().join("bin/bwrap")).unwrap();
        let trial = Trial { scene, model: OWN_LOOP };
        trial.write("rule", "Be brief.", &format!("tools = ['Read', 'Bash', 'WebFetch']\nchecks = [{DONE}]"));
        let run = trial.run([done()], 0);
        assert_eq!(trial.offered(), ["Read"]);
        let noted = json!(moments(&run, "noted")).to_string();
        assert!(noted.contains("Bash is absent. Bubblewrap cannot") && noted.contains("WebFetch is absent"), "{noted}");
    });
}
