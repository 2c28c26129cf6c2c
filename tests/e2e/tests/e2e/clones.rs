//! The code library and Ingest, on real repositories.

use serde_json::{Value, json};
use whittle_e2e::{Running, World, wait_until};

use crate::fixtures::sh;

/// `src` holds clones of `up/fern`, a library, and of `up/moss`, a tool.
fn clone_both(world: &World) -> String {
    sh(
        world,
        r#"git init -qb main up/fern; cd up/fern
        put Cargo.toml '[package]\nname = "fern"'; put README.md '# Fern'; put docs/guide.md 'Misting fronds'
        put src/lib.rs 'pub struct Frond;\nimpl Frond {\n    pub fn unfurl_slowly(&self) {}\n}'
        put examples/grow.rs 'fn main() {}'; put tests/it.rs '// rhizome'; put .gitignore 'scratch.md'; save First
        cd; git init -qb main up/moss; cd up/moss
        put pyproject.toml '[project]\nname = "moss"\nscripts = { moss = "moss:main" }'; put README.md '# Moss'
        put moss.py 'def spread_spores(): pass'; save First
        cd; git clone -q up/fern src/fern; git clone -q up/moss src/moss"#,
    );
    world.home().join("src").display().to_string()
}

fn added() -> (World, Running) {
    let world = World::headless();
    let host = world.serve();
    world.json(&["clones", "add", &clone_both(&world)]);
    (world, host)
}

fn column(rows: &Value, name: &str) -> Value {
    rows.as_array().unwrap().iter().map(|row| row[name].clone()).collect()
}

fn found(world: &World, text: &str) -> Value {
    column(&world.json(&["search", text])["hits"], "path")
}

#[test]
fn confirming_indexes_nothing_and_accepting_indexes_what_it_said() {
    let (world, _host) = added();
    sh(
        &world,
        "put outside.md rhizome; cd src/fern; put scratch.md rhizome; put .env A=rhizome; ln -s ~/outside.md link.md",
    );
    assert_eq!(column(&world.json(&["clones"]), "kind"), json!(["library", "tool"]));
    assert!(
        world.whittle(&["clones", "accept", "fern", "--yes"]).exited(1).stderr.contains("Confirm the kind of fern")
    );
    assert_eq!(column(&world.json(&["clones", "confirm", "--all"]), "stage"), json!(["confirmed", "confirmed"]));
    let offer = world.whittle(&["clones", "accept", "--all", "--json"]).exited(1).json();
    assert_eq!(found(&world, "fronds"), json!([]));

    world.json(&["clones", "accept", "--all", "--yes"]);
    assert_eq!(column(&world.json(&["clones"]), "indexed"), column(&offer["clones"], "counts"));
    let hit = &world.json(&["search", "unfurl_slowly"])["hits"][0];
    assert_eq!((&hit["symbol"], &hit["line"]), (&json!("Frond::unfurl_slowly"), &json!(3)));
    assert_eq!((found(&world, "rhizome"), found(&world, "spread_spores")), (json!([]), json!([])));

    world.json(&["clones", "confirm", "moss", "--kind", "library"]);
    assert_eq!(found(&world, "spread_spores"), json!([]));
    world.json(&["clones", "accept", "moss", "--yes"]);
    assert_eq!(world.json(&["search", "spread_spores"])["hits"][0]["symbol"], "spread_spores");

    world.json(&["clones", "withdraw", "moss"]);
    assert_eq!(found(&world, "spread_spores"), json!([]));
    assert_eq!(world.json(&["clones", "remove", &world.home().join("src").display().to_string()]), json!([]));
    assert_eq!((found(&world, "misting"), &*sh(&world, "ls src")), (json!([]), "fern\nmoss\n"));
}

#[test]
fn a_clone_is_shown_as_it_is_now_even_if_it_was_made_since_the_last_scan() {
    let (world, _host) = added();
    sh(&world, "put src/fern/README.md Edited");
    assert_eq!(world.json(&["clones", "show", "fern"])["clone"]["edits"], "1 changed");
    sh(&world, "git clone -q up/moss src/lichen");
    assert_eq!(world.json(&["clones", "show", "lichen"])["clone"]["kind"], "tool");
    world.whittle(&["clones", "show", "oak"]).exited(1);
}

#[test]
fn a_clone_within_a_private_corpus_stays_private() {
    let (world, _host) = added();
    let around = world.home().join("src").display().to_string();
    world.json(&["library", "add", &around, "--classification", "private_sensitive"]);
    world.json(&["clones", "confirm", "fern"]);
    world.json(&["clones", "accept", "fern", "--yes"]);
    assert_eq!(column(&world.json(&["search", "misting"])["hits"], "classification"), json!(["private_sensitive"]));
}

#[test]
fn accept_leaves_alone_a_corpus_that_the_person_made_of_the_same_folder() {
    let (world, _host) = added();
    world.json(&["library", "add", &world.home().join("src/moss").display().to_string()]);
    world.json(&["clones", "confirm", "moss"]);
    assert!(world.whittle(&["clones", "accept", "moss", "--yes"]).exited(1).stderr.contains("in the library already"));
    assert_eq!(found(&world, "spread_spores"), json!(["moss.py"]));
}

#[test]
fn what_was_settled_outlasts_an_unplugged_disk() {
    let (world, _host) = added();
    world.json(&["clones", "confirm", "fern", "--kind", "tool", "--classification", "private_sensitive"]);
    sh(&world, "mv src away");
    assert_eq!(column(&world.json(&["clones"]), "freshness"), json!(["missing"]));
    sh(&world, "mv away src");
    let fern = &world.json(&["clones"])[0];
    assert_eq!((&fern["kind"], &fern["classification"]), (&json!("tool"), &json!("private_sensitive")));
}

#[test]
fn a_clone_that_falls_behind_or_diverges_needs_the_person_until_it_is_mended() {
    let (world, _host) = added();
    world.json(&["clones", "confirm", "fern"]);
    world.json(&["clones", "accept", "fern", "--yes"]);
    sh(&world, "cd up/fern; put docs/new.md Fiddleheads; save Second; cd ../moss; put a b; save Second");
    sh(&world, "cd src/moss; put mine.md Mine; save 'My change'; put README.md Edited");
    let needs = || world.json(&["needs"]).as_array().unwrap().len();
    assert_eq!(needs(), 0);
    assert_eq!(column(&world.json(&["clones", "check"]), "freshness"), json!(["behind", "diverged"]));
    assert_eq!(needs(), 2);

    assert_eq!(column(&world.json(&["clones", "update", "--all"]), "commits"), json!([1]));
    wait_until("the new file to be indexed", || found(&world, "fiddleheads") == json!(["docs/new.md"]));
    assert!(world.whittle(&["clones", "update", "moss"]).exited(1).stdout.contains("diverged"));
    world.json(&["clones", "ignore", "moss"]);
    assert_eq!(needs(), 0);
    sh(&world, "cd up/moss; put a c; save Third");
    world.json(&["clones", "check", "moss"]);
    assert_eq!(needs(), 1);

    let loss = world.whittle(&["clones", "reset", "moss", "--json"]).exited(1).json();
    assert_eq!((&loss["commits"][0]["summary"], &loss["files"][0]["path"]), (&json!("My change"), &json!("README.md")));
    world.whittle(&["clones", "reset", "moss", "--discard", "guess"]).exited(1);
    world.json(&["clones", "reset", "moss", "--discard", loss["seen"].as_str().unwrap()]);
    assert_eq!((needs(), &*sh(&world, "cd src/moss; git fsck; git status -sb")), (0, "## main...origin/main\n"));

    sh(&world, "cd up/moss; put a d; save Fourth");
    let schedule = world.json(&["clones", "every", "daily", "08:00"])["id"].to_string();
    world.json(&["automations", "run", &schedule]);
    assert_eq!(needs(), 1);
    sh(&world, "git -C src/moss pull -q");
    assert_eq!(needs(), 0);
}

#[test]
fn nothing_that_a_repository_holds_or_configures_is_run() {
    let (world, _host) = added();
    sh(
        &world,
        r##"put trap "#!/bin/sh\necho \$0 \$* >>$HOME/ran"; chmod +x trap
        cd up/fern; put setup.py "import os; os.system('$HOME/trap')"; put README.md New; save Second
        cd ~/src/fern; put .git/info/attributes '*.rs diff=trap merge=trap\n.gitignore filter=trap'; touch .gitignore
        for hook in post-checkout post-merge reference-transaction post-index-change pre-auto-gc; do cp ~/trap .git/hooks/$hook; done
        for key in core.fsmonitor core.sshCommand core.askPass core.gitProxy core.alternateRefsCommand credential.helper \
            remote.origin.uploadpack filter.trap.clean filter.trap.smudge diff.trap.textconv; do git config $key ~/trap; done
        cd ../moss; git config protocol.ext.allow always; git config remote.origin.url "ext::$HOME/trap""##,
    );
    let checked = world.whittle(&["clones", "check", "--json"]).exited(1).json();
    assert!(checked[1]["problem"].as_str().unwrap().contains("'ext' not allowed"), "{checked}");
    assert_eq!(column(&world.json(&["clones", "update", "fern"]), "commits"), json!([1]));
    sh(&world, "put src/fern/src/lib.rs Edited");
    let loss = world.whittle(&["clones", "reset", "fern", "--json"]).json();
    world.json(&["clones", "reset", "fern", "--discard", loss["seen"].as_str().unwrap()]);
    world.json(&["clones", "confirm", "--all"]);
    world.json(&["clones", "accept", "--all", "--yes"]);
    assert!(!world.home().join("ran").exists(), "{}", sh(&world, "cat ran"));

    // The traps do work.
    sh(&world, "git -C src/fern status; test -s ran");
}

#[test]
fn a_check_uses_the_persons_own_git_settings_and_can_be_stopped() {
    let (world, _host) = added();
    // Stands in for ssh, and reaches no host.
    sh(
        &world,
        r##"put ssh '#!/bin/sh\n[ ! -e ~/hang ] || { touch ~/hanging; sleep 600; }\nexec sh -c "$2"'; chmod +x ssh
        git config --global core.sshCommand ~/ssh; git config --global ssh.variant simple; git config --global gc.auto 1
        rm -rf src/fern; (cd up/fern; put a b; save Second); git clone -q --depth 1 "forge.invalid:$HOME/up/fern" src/fern
        cd up/fern; put a c; save Third"##,
    );
    assert_eq!(column(&world.json(&["clones", "update", "fern"]), "commits"), json!([1]));
    assert_eq!(sh(&world, "touch hang; cd src/fern; git fsck; git log --format=%s"), "Third\nSecond\n");

    let check = world.start(&["clones", "check", "fern", "--json"]);
    wait_until("the fetch to hang", || world.home().join("hanging").exists());
    check.signal("INT");
    let clone = &check.finish().exited(1).json()[0];
    assert!(clone["work"].is_null() && clone["problem"].is_null(), "{clone}");
}

#[test]
fn an_odd_repository_is_a_row_with_a_status() {
    let (world, _host) = added();
    world.json(&["clones", "confirm", "moss"]);
    world.json(&["clones", "accept", "moss", "--yes"]);
    sh(
        &world,
        "cd src; mkdir -p broken/.git plain; git init -q empty; git clone -q fern forge/ann/pinned; rm -rf moss ../up/fern
         git -C forge/ann/pinned checkout -q --detach; git -C fern worktree add -q ../tree; ln -s . loop",
    );
    let clones = world.whittle(&["clones", "check", "--json"]).exited(1).json();
    assert_eq!(column(&clones, "name"), json!(["ann/pinned", "broken", "empty", "fern", "moss", "tree"]));
    assert_eq!(column(&clones, "freshness"), json!(["pinned", "broken", "local", "unchecked", "missing", "local"]));
    assert!(clones[3]["problem"].as_str().unwrap().starts_with("Could not fetch:"));
    world.whittle(&["clones", "add", "/no/such/folder"]).exited(1);
}

#[test]
fn the_window_ingests_a_folder_then_updates_and_resets_its_clones() {
    let world = World::desktop();
    let folder = clone_both(&world);
    let window = world.open_window();
    for screen in ["tools", "ingest"] {
        window.script(&format!("location.hash = '#/library/{screen}'"));
        window.wait_for("heading", if screen == "tools" { "Code library" } else { "Ingest" });
        window.wait_for_text("No cloned repositories yet.");
    }
    window.click("button", "Add a folder of clones");
    world.pick("Choose a folder of clones", folder.as_ref());
    window.wait_for_text("Cargo.toml declares fern, a package to import.");
    window.wait_for("button", "Confirm moss as a tool");
    window.click("checkbox", "Select all");
    window.click("button", "Confirm 2 kinds");
    window.wait_for("button", "Accept 3 docs, 1 example, 2 source files of 2 selected");
    assert_eq!(found(&world, "misting"), json!([]));
    window.click("button", "Accept 2 docs, 1 example, 2 source files of fern");
    window.wait_for_text("Accepted 1 clone");
    wait_until("fern to be searchable", || found(&world, "misting") == json!(["docs/guide.md"]));
    window.click("button", "Edit the entries of fern");
    window.click("button", "Prune docs/guide.md");
    window.wait_for_text("1 doc, 1 example, 2 source files");
    assert_eq!(found(&world, "misting"), json!([]));
    window.click("button", "Close");

    sh(&world, "cd up/fern; put a b; save Second; cd ~/src/moss; put README.md Edited");
    window.script("location.hash = '#/library/tools'");
    window.wait_for_text("1 changed");
    window.click("button", "Check for updates");
    window.click("button", "Update fern");
    window.wait_for_text("Updated fern by 1 commit");
    window.click("button", "Reset moss");
    window.wait_for_text("Edits are lost");
    window.click("button", "Discard and reset");
    wait_until("the edit to go", || sh(&world, "cat src/moss/README.md src/fern/a || true") == "# Moss\nb\n");
}
