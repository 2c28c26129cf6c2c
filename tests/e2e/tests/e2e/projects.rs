//! Projects, on the command line and in the window, over repositories that git made.

use std::{fs, os::unix::fs::PermissionsExt};

use serde_json::{Value, json};
use whittle_api::Client;
use whittle_e2e::{World, wait_for, wait_until};
use whittle_scripted_model::Turn;

use crate::fixtures::{install_plants, model, sh};

/// In `code`, `fern` is a commit ahead of its remote and has an edit. The others are each odd in one way.
fn repositories(world: &World) {
    sh(
        world,
        "git config --global user.name Ann; git config --global user.email ann@example.com
         mkdir -p code/plain code/broken/.git; git init -qb main code/empty; git init -qb main code/fern; cd code/fern
         echo water >care.md; git add .; git commit -qm Plant; git clone -q . ../loose; git -C ../loose checkout -q --detach
         git remote add origin https://ann:s3cret@example.com/ann/fern.git
         git update-ref refs/remotes/origin/main HEAD; git branch -qu origin/main; git worktree add -q ../side
         echo feed >>care.md; git commit -qam '<b>Feed</b> it'; echo '<img src=x>repot' >>care.md",
    );
}

/// An editor and a terminal that note how they were started, ahead of any real ones.
fn programs(world: &mut World) {
    for name in ["code", "zed", "xdg-terminal-exec"] {
        let script =
            format!("#!/bin/sh\necho \"{name}|$PWD|$*\" >\"$HOME/noting\"; mv \"$HOME/noting\" \"$HOME/opened\"");
        world.write(format!("bin/{name}"), &script);
        fs::set_permissions(world.home().join("bin").join(name), fs::Permissions::from_mode(0o755)).unwrap();
    }
    let path = format!("{}/bin:/usr/bin:/bin", world.home().display());
    world.set("PATH", path);
}

fn opened(world: &World) -> String {
    let note = world.home().join("opened");
    let noted = wait_for("a program to start", || fs::read_to_string(&note).ok());
    fs::remove_file(note).unwrap();
    noted.trim_end().replace(world.home().canonicalize().unwrap().to_str().unwrap(), "~")
}

#[test]
fn every_directory_is_a_row_with_a_status() {
    let world = World::headless();
    let _host = world.serve();
    assert!(world.whittle(&["projects"]).exited(0).stdout.starts_with("No projects yet."));
    repositories(&world);
    let listed = world.json(&["projects", "code"]);
    let brief = |row: &Value| json!([row["name"], row["summary"], row["status"]["branch"]]);
    let rows = json!([
        ["broken", "Broken", null],
        ["empty", "No commits", "main"],
        ["fern", "1 changed", "main"],
        ["loose", "Clean", null],
        ["plain", "Plain folder", null],
        ["side", "Clean", "side"],
    ]);
    assert_eq!(listed.as_array().unwrap().iter().map(brief).collect::<Value>(), rows);
    assert!(!listed.to_string().contains("s3cret"));
    let text = world.whittle(&["projects"]).exited(0).stdout;
    for said in ["1 ahead", "detached at", "side (worktree)", "example.com/ann/fern", "broken: its .git folder lacks"] {
        assert!(text.contains(said), "{said}: {text}");
    }
    assert!(world.whittle(&["project", "diff", "fern"]).stdout.contains("3 + <img src=x>repot"));
    assert!(world.whittle(&["project", "diff", "./code/fern", "HEAD"]).stdout.contains("2 + feed"));
    assert_eq!(world.json(&["project", "log", "fern"])[1]["summary"], "Plant");
    for wrong in [&["projects", "nowhere"][..], &["project", "log", "plain"], &["project", "show", "oak"]] {
        world.whittle(wrong).exited(1);
    }

    world.json(&["projects", "code", "--remove"]);
    assert_eq!(world.json(&["projects"]), json!([]));
    assert!(world.home().join("code/fern/care.md").exists());
}

#[test]
fn a_name_reaches_the_editor_as_one_argument_and_the_editor_outlives_the_host() {
    let mut world = World::headless();
    programs(&mut world);
    let _host = world.serve();
    let name = "a $(touch x); 'b'";
    sh(&world, "mkdir code");
    assert_eq!(world.json(&["project", "new", name, "--in", "code", "--domain", "work"])["classification"], "internal");
    assert_eq!(world.json(&["project", "open", name]), "Visual Studio Code");
    assert_eq!(opened(&world), format!("code|~/code/{name}|~/code/{name}"));
    world.json(&["project", "terminal", name]);
    assert_eq!(opened(&world), format!("xdg-terminal-exec|~/code/{name}|"));

    world.configure("[projects]\neditor = 'no-such-editor'");
    assert!(
        world.whittle(&["project", "open", name]).exited(1).stderr.contains("`no-such-editor` is not on your PATH")
    );

    // Whittle sets this for itself where there is no GPU.
    world.write("switch", "exec zed \"${WEBKIT_DISABLE_COMPOSITING_MODE-unset}\"");
    world.configure("[projects]\neditor = 'sh ../../switch'");
    world.json(&["project", "open", name]);
    assert_eq!(opened(&world), format!("zed|~/code/{name}|unset"));

    world.write("slow", "for _ in $(seq 600); do test -e ~/go && exec zed \"$@\"; sleep 0.1; done");
    world.configure("[projects]\neditor = 'sh ../../slow --at={path}'");
    world.json(&["project", "open", name]);
    Client::stop(&world.root()).unwrap();
    world.write("go", "");
    assert_eq!(opened(&world), format!("zed|~/code/{name}|--at=~/code/{name}"));
}

#[test]
fn the_empty_list_takes_a_folder_and_makes_a_project() {
    let world = World::desktop();
    repositories(&world);
    let window = world.open_window();
    window.click("link", "Projects");
    window.wait_for_text("Add the folder that holds your projects.");
    window.click("button", "Add a folder");
    world.pick("Choose the folder that holds your projects", &world.home().join("code"));
    for said in
        ["1 changed", "1 ahead", "<b>Feed</b> it", "Plain folder", "Broken", "No commits", "detached", "Worktree"]
    {
        window.wait_for_text(said);
    }
    window.click("radio", "Show: Uncommitted");
    wait_until("the others to go", || !window.text().contains("Plain folder"));
    window.wait_for_text("1 changed");

    window.click("button", "New project");
    window.fill("Name", "fern\u{e007}");
    window.wait_for_text("is there already");
    window.fill("Name", "s");
    window.script(
        "const box = [...document.querySelectorAll('dialog select')].at(-1);
         box.value = 'work';
         box.dispatchEvent(new Event('change', { bubbles: true }))",
    );
    window.wait_for_text("starts as Internal");
    window.click("button", "Create");
    window.wait_for("heading", "ferns");
    for empty in ["Nothing is uncommitted.", "No commits yet.", "Nothing has run", "No apps", "No connections"] {
        window.wait_for_text(empty);
    }
    sh(&world, "test \"$(git -C code/ferns branch --show-current)\" = main");
    assert_eq!(world.json(&["project", "show", "ferns"])["domain"], "work");
}

#[test]
fn a_hub_shows_diffs_opens_programs_and_gathers_what_belongs_to_it() {
    let mut world = World::desktop();
    programs(&mut world);
    repositories(&world);
    let _model = model(&world, [Turn::text("Repot it next.")]);
    let window = world.open_window();
    install_plants(&world);
    world.json(&["projects", "code"]);
    window.click("link", "Projects");
    window.click("link", "fern");
    window.wait_for_text("<img src=x>repot");
    window.click("button", "Plant Ann");
    wait_until("the commit's own diff", || window.text().matches("water").count() == 2);

    window.click("button", "More for this project");
    window.click("menuitem", "Choose the editor");
    window.click("menuitem", "Zed");
    window.wait_for_text("Zed is now your editor");
    window.click("button", "Open in editor");
    assert_eq!(opened(&world), "zed|~/code/fern|~/code/fern");
    window.click("button", "Terminal");
    assert_eq!(opened(&world), "xdg-terminal-exec|~/code/fern|");

    sh(&world, "git -C code/fern commit -qam Repot");
    window.script("dispatchEvent(new Event('focus'))");
    window.wait_for_text("Nothing is uncommitted.");
    window.wait_for("button", "Repot Ann");

    window.click("button", "Link an app");
    window.click("option", "Plants");
    window.wait_for("button", "Unlink Plants");
    assert_eq!(world.json(&["project", "show", "fern"])["apps"], json!(["plants"]));

    window.click("button", "Ask about this project");
    window.fill("Message", "What is left?\u{e007}");
    window.wait_for_text("Repot it next.");
    let runs = "return [...document.querySelectorAll('.project-hub a')].map((link) => link.textContent).join()";
    wait_until("its run to be listed", || window.script(runs).to_string().contains("What is left?"));
}
