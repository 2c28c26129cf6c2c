//! Promote, into repositories that git made, judged by git.

use serde_json::json;
use whittle_api::{
    commands::{GetPromotion, ListExperiments, Promote},
    wire::Channel,
};
use whittle_e2e::World;
use whittle_scripted_model::Turn;
use whittle_store::Code;

use crate::fixtures::{model, sh};

pub(super) const SKILL: &str = "---\nname: notes\ndescription: Writes release notes.\n---\n\nBe thorough.\n";
const PROMOTE: [&str; 4] = ["lab", "promote", "trial", "brief"];

/// The experiment `trial`, whose variant `brief` changes one word of the skill.
fn experiment(world: &World, more: &str) {
    let file = format!(
        r#"artifact = "skill"
           artifact_name = "notes"
           models = ["lab:scripted"]
           inputs = ["Tell Zelda of the release"]
           checks = [{{ name = "names Zelda", kind = "text_matches", pattern = "Zelda" }}]
           variants = [{{ name = "baseline", text = {SKILL:?} }}, {{ name = "brief", text = {:?} }}]
           {more}"#,
        SKILL.replace("thorough", "brief")
    );
    world.write("root/lab/trial/experiment.toml", &file);
}

/// `shelf` is the chosen repository, made by `script` from a folder that has the skill deep inside.
fn shelf(world: &World, script: &str) {
    world.write("shelf/plugins/docs/notes/SKILL.md", SKILL);
    sh(world, "git config --global user.name Ann; git config --global user.email ann@example.com");
    sh(world, &format!("cd shelf; git init -qb main; {script}"));
    world.json(&["lab", "repository", "shelf"]);
}

fn ready(script: &str) -> World {
    let world = World::headless();
    experiment(&world, "");
    shelf(&world, script);
    world
}

const COMMITTED: &str = "git add .; git commit -qm First";

fn git(world: &World, args: &str) -> String {
    sh(world, &format!("git -C shelf {args}")).trim_end().to_owned()
}

#[track_caller]
fn refused(world: &World, more: &[&str]) -> String {
    let before = sh(world, "git -C shelf for-each-ref 2>&1 || true");
    let said = world.whittle(&[&PROMOTE, more].concat()).exited(1).stderr;
    assert_eq!(sh(world, "git -C shelf for-each-ref 2>&1 || true"), before);
    said
}

#[test]
fn a_variant_lands_where_its_skill_lives_and_nothing_else_moves_or_runs() {
    let world = World::headless();
    let model = model(&world, []);
    model.answer_with(|asked| Turn::text(if asked.body.to_string().contains("Be brief") { "Zelda!" } else { "Hi" }));
    experiment(&world, "repeats = 2");
    shelf(
        &world,
        "sed -i 's/$/\\r/' plugins/docs/notes/SKILL.md; echo a >staged; git add .; git commit -qm First
         echo b >staged; git add staged; echo mine >>plugins/docs/notes/SKILL.md; echo c >untracked
         for hook in pre-commit commit-msg post-commit reference-transaction; do
           printf '#!/bin/sh\\ntouch ~/ran' >.git/hooks/$hook; chmod +x .git/hooks/$hook; done",
    );
    world.whittle(&["lab", "run", "root/lab/trial/experiment.toml"]).exited(1);
    let state =
        || sh(&world, "cd shelf; cat .git/HEAD .git/refs/heads/main; cksum .git/index * plugins/*/*/* 2>&1 || :");
    let before = state();

    let shown = world.whittle(&[&PROMOTE[..], &["--dry-run"]].concat()).exited(0).stdout;
    assert!(shown.contains("plugins/docs/notes/SKILL.md (modified, +1 -1)"), "{shown}");
    assert_eq!(git(&world, "branch --format='%(refname:short)'"), "main");
    assert_eq!(world.json(&PROMOTE)["branch"], "lab/notes-brief");

    assert_eq!((state(), world.home().join("ran").exists()), (before, false));
    assert_eq!(git(&world, "diff --numstat main lab/notes-brief"), "1\t1\tplugins/docs/notes/SKILL.md");
    assert_eq!(git(&world, "rev-parse lab/notes-brief^"), git(&world, "rev-parse main"));
    let message = git(&world, "log -1 --format='%an: %B' lab/notes-brief");
    assert!(message.starts_with("Ann: Update the notes skill") && message.contains("2 of 2 checks"), "{message}");
    assert!(!message.contains("Zelda") && !message.contains("trial"), "{message}");
    git(&world, "fsck --strict");
}

#[test]
fn a_name_that_is_taken_is_passed_over_unless_it_was_asked_for() {
    let world = ready(&format!("{COMMITTED}; git branch Fix/it"));
    assert_eq!([world.json(&PROMOTE), world.json(&PROMOTE)][1]["branch"], "lab/notes-brief-2");
    for taken in ["main", "fix", "main/next", "lab/notes-brief"] {
        assert!(refused(&world, &["--branch", taken]).contains("already has a branch"), "{taken}");
    }
    for odd in ["a b", "../x", "HEAD", "x.lock", ""] {
        assert!(refused(&world, &["--branch", odd]).contains("does not allow"), "{odd}");
    }
    git(&world, "branch -D lab/notes-brief lab/notes-brief-2");
    git(&world, "branch lab");
    assert_eq!(world.json(&PROMOTE)["branch"], "lab-notes-brief");
    git(&world, "merge -q lab-notes-brief");
    assert!(refused(&world, &[]).contains("nothing to commit"));
}

#[test]
fn an_empty_a_bare_a_detached_and_a_linked_repository_each_take_a_branch() {
    let world = ready("git config --global --remove-section user");
    assert!(refused(&world, &["--branch", "main"]).contains("already has a branch"));
    assert_eq!(world.json(&PROMOTE)["paths"], json!(["skills/notes/SKILL.md"]));
    assert_eq!(git(&world, "log --format='%an %s' lab/notes-brief"), "Whittle Add the notes skill");
    assert_eq!(git(&world, "status --short --branch"), "## No commits yet on main\n?? plugins/");

    shelf(
        &world,
        "git add .; git commit -qm First; git clone -q --bare . ../bare; git clone -q . ../loose
         git -C ../loose checkout -q --detach; git worktree add -q ../side; git -C ../side commit -q --allow-empty -m Side",
    );
    for folder in ["bare", "loose", "side"] {
        let head = || sh(&world, &format!("cd {folder}; git rev-parse HEAD --symbolic-full-name HEAD"));
        let before = head();
        world.json(&["lab", "repository", folder]);
        let made = world.json(&PROMOTE);
        assert_eq!((&made["paths"], head()), (&json!(["plugins/docs/notes/SKILL.md"]), before.clone()));
        let parent = sh(&world, &format!("git -C {folder} rev-parse {}^", made["branch"]));
        assert!(before.starts_with(&parent), "{folder}");
    }
}

#[test]
fn a_repository_in_the_midst_of_something_is_left_in_it() {
    let diverged = "git switch -qc other; echo a > x; git add x; git commit -qm A; git switch -q main; \
                    echo b > x; git add x; git commit -qm B";
    for state in [
        &format!("{diverged}; git merge other || true"),
        &format!("{diverged}; git rebase other || true"),
        "git update-index --split-index; touch .git/index.lock",
        "git sparse-checkout set --sparse-index elsewhere",
        "git commit -qm More --allow-empty; git rev-parse HEAD > .git/shallow; git gc -q",
    ] {
        let world = ready(&format!("{COMMITTED}; {state}"));
        let files = "cd shelf; find . -type f ! -path './.git/objects/*' ! -path '*/heads/lab/*' | sort | xargs cksum";
        let before = sh(&world, files);
        world.json(&PROMOTE);
        assert_eq!(sh(&world, files), before, "{state}");
        assert_eq!(git(&world, "diff --name-only HEAD lab/notes-brief"), "plugins/docs/notes/SKILL.md", "{state}");
    }
}

#[test]
fn what_stands_in_the_way_is_named() {
    let world = ready(&format!("mv plugins ..; ln -s ../plugins skills; {COMMITTED}"));
    assert!(refused(&world, &[]).contains("skills is a link"));
    sh(&world, &format!("cd shelf; rm skills; echo '*.md filter=crypt' >.gitattributes; {COMMITTED}"));
    assert!(refused(&world, &[]).contains("the filter \"crypt\""));
    sh(&world, "git clone -q --bare shelf bare");
    world.json(&["lab", "repository", "bare"]);
    assert!(refused(&world, &[]).contains("the filter \"crypt\""));

    assert!(world.whittle(&["lab", "repository", "plugins"]).exited(1).stderr.contains("not a git repository"));
    world.json(&["lab", "repository", "shelf"]);
    sh(&world, "rm -rf shelf/.git/objects/??");
    assert!(refused(&world, &[]).contains("Could not read the repository"));
    assert_eq!(world.json(&["lab", "repository", "--forget"]), json!(null));
    assert!(refused(&world, &[]).contains("No skills repository is chosen"));
}

#[test]
fn a_skill_that_is_new_there_goes_beside_the_others_with_its_files() {
    let world = World::headless();
    shelf(&world, COMMITTED);
    world.write(".claude/skills/tidy/SKILL.md", &SKILL.replace("notes", "tidy"));
    world.write(".claude/skills/tidy/scripts/run.sh", "echo tidy\n");
    sh(&world, "chmod +x .claude/skills/tidy/scripts/run.sh");
    world.json(&["lab", "open", "skill", "tidy"]);
    world.json(&["lab", "promote", "tidy", "baseline"]);
    assert_eq!(
        git(&world, "diff --summary main lab/tidy-baseline"),
        " create mode 100644 plugins/docs/tidy/SKILL.md\n create mode 100755 plugins/docs/tidy/scripts/run.sh"
    );
}

#[test]
fn a_file_that_the_repository_ignores_is_left_out() {
    let world = World::headless();
    shelf(&world, &format!("printf '__pycache__/\\n*.local.json\\n' > .gitignore; {COMMITTED}"));
    world.write(".claude/skills/tidy/SKILL.md", &SKILL.replace("notes", "tidy"));
    for file in ["run.py", "__pycache__/run.pyc", "team.local.json"] {
        world.write(format!(".claude/skills/tidy/{file}"), "{}");
    }
    world.json(&["lab", "open", "skill", "tidy"]);
    let shown = world.json(&["lab", "promote", "tidy", "baseline", "--dry-run"]).to_string();
    assert!(shown.contains("left out: plugins/docs/tidy/__pycache__/run.pyc, plugins/docs/tidy/team.local"), "{shown}");
    world.json(&["lab", "promote", "tidy", "baseline"]);
    let added = git(&world, "diff --name-only main lab/tidy-baseline");
    assert_eq!(added, "plugins/docs/tidy/SKILL.md\nplugins/docs/tidy/run.py");
}

#[test]
fn a_work_machine_a_private_experiment_and_a_key_each_need_a_yes() {
    let world = ready(&format!("{COMMITTED}; git remote add origin https://ann:s3cret@example.com/ann/skills.git"));
    world.write("root/routing.local.toml", "machine = \"work\"");
    let said = refused(&world, &[]);
    assert!(said.contains("marked work") && said.contains("to example.com/ann/skills.") && !said.contains("s3cret"));
    let mut asking = world.start_on_terminal("lab promote trial brief");
    asking.wait_for_output("Go on?");
    asking.input("y\n");
    assert!(asking.finish().exited(0).stdout.contains("new branch lab/notes-brief."));

    world.write("root/routing.local.toml", "machine = \"personal\"");
    let key = format!("sk-ant-{}", "a1".repeat(20));
    sh(&world, &format!("sed -i 's/Be brief/Use {key}/' root/lab/trial/experiment.toml"));
    assert!(refused(&world, &[]).contains("SKILL.md seems to hold a key"));
    experiment(&world, "classification = \"private_sensitive\"");
    assert!(refused(&world, &[]).contains("This experiment is private"));
    world.json(&[&PROMOTE[..], &["--yes"]].concat());
}

#[test]
fn the_host_itself_wants_the_yes_and_commits_only_what_was_shown() {
    let world = ready(COMMITTED);
    world.write("root/routing.local.toml", "machine = \"work\"");
    world.json(&["stop"]);
    let _host = world.serve();
    let mut host = world.client(Channel::User);
    let experiment = host.call(ListExperiments { project: None }).unwrap()[0].id;
    let seen = host.call(GetPromotion { experiment, variant: "brief".into() }).unwrap().commit.unwrap().seen;
    let mut promote = |confirmed: bool| {
        let choice = serde_json::from_value(json!({ "seen": seen, "confirmed": confirmed })).unwrap();
        host.call(Promote { experiment, variant: "brief".into(), choice }).unwrap_err().code
    };
    assert_eq!(promote(false), Code::Unconfirmed);
    sh(&world, "sed -i 's/Be brief/Be rude/' root/lab/trial/experiment.toml");
    assert_eq!(promote(true), Code::Conflict);
    assert_eq!(git(&world, "branch --format='%(refname:short)'"), "main");
}

#[test]
fn in_the_window_the_repository_is_chosen_and_a_work_machine_asks_first() {
    let world = World::desktop();
    experiment(&world, "");
    world.write("root/routing.local.toml", "machine = \"work\"");
    world.write("shelf/notes/SKILL.md", SKILL);
    sh(
        &world,
        "cd shelf; git init -qb main; git add .; git -c user.name=A -c user.email=a@example.com commit -qm First",
    );
    let window = world.open_window();
    window.script("location.hash = '#/settings/lab'");
    window.click("button", "Choose a repository");
    world.pick("Choose the skills repository", &world.home().join("shelf"));
    window.wait_for_text("A new branch starts from main");
    window.script("location.hash = '#/lab'");
    window.click("link", "trial");
    window.click("tab", "brief");
    window.click("button", "Promote");
    for said in ["notes/SKILL.md", "Be brief.", "marked work", "no results yet", "Whittle will be the author"] {
        window.wait_for_text(said);
    }
    assert_eq!(window.script("return document.querySelector('.promote [type=submit]').disabled"), true);
    window.click("checkbox", "This text may go into that repository");
    window.click("button", "Commit");
    window.wait_for_text("Committed to the new branch lab/notes-brief");
    assert!(git(&world, "show lab/notes-brief:notes/SKILL.md").ends_with("Be brief."));
    assert_eq!(window.complaints(), [json!(null); 0]);
}
