//! Today: the briefing, the kinds of Needs you that it brought, pins, and the window with only Apps.

use std::{fs, os::unix::fs::PermissionsExt};

use serde_json::{Value, json};
use whittle_e2e::{Mailbox, Window, World, wait_for, wait_until};
use whittle_scripted_model::Turn;

use crate::fixtures::{copy_plants, install_plants, model};

fn git(world: &World, folder: &str, args: &[&str]) {
    let mut git = world.command("/usr/bin/git");
    git.args(["-C", folder, "-c", "user.name=Ada", "-c", "user.email=ada@example.org"]).args(args);
    assert!(git.output().unwrap().status.success(), "git {args:?}");
}

fn commit(world: &World, folder: &str, file: &str, message: &str) {
    world.write(format!("{folder}/{file}"), &format!("{message}\n"));
    for args in [&["init", "-b", "main"][..], &["add", "."], &["commit", "-m", message]] {
        git(world, folder, args);
    }
}

/// One field of each.
fn each(list: &Value, pointer: &str) -> Value {
    list.as_array().unwrap().iter().map(|it| it.pointer(pointer).unwrap().clone()).collect()
}

fn needs(world: &World) -> Value {
    each(&world.json(&["needs"]), "/title")
}

fn system(world: &World, name: &str) -> Value {
    world.json(&["systems"]).as_array().unwrap().iter().find(|it| it["name"] == name).unwrap()["status"].clone()
}

/// Its one schedule fails until the gate has a row.
fn install_flock(world: &World) {
    world.write("flock/app.toml", "name = \"Flock\"");
    world.write("flock/migrations/001_gates.sql", "create table gates (id integer primary key, name text);");
    world.write(
        "flock/app.tsx",
        r#"import { fail, page, sql, write, Table } from "whittle";
        export const count = write("Count", {}, () => {
          if (sql`select * from gates`.count() === 0) fail("The field has no gate.");
        });
        export const home = page("/", "Flock", () => <Table id="gates" table="gates" />);"#,
    );
    world.json(&["install", "flock"]);
    world.json(&["automations", "set", "flock", "count", "4 weeks"]);
}

fn links_in(window: &Window<'_>, selector: &str) -> Value {
    window.script(&format!("return [...document.querySelectorAll('{selector} a')].map((it) => it.textContent)"))
}

#[test]
fn an_empty_root_has_a_briefing() {
    let world = World::headless();
    let text = world.whittle(&["today"]).exited(0).stdout;
    assert!(text.starts_with("Nothing needs you.\n\nSystems\n") && !text.contains("Commitments"), "{text}");
    assert_eq!(each(&world.json(&["today"])["systems"], "/status"), json!(["off", "off"]));
}

#[test]
fn the_briefing_counts_and_lists_it_all_and_a_project_narrows_it() {
    let world = World::headless();
    let _host = world.serve();
    commit(&world, "code/loom", "a.txt", "Thread the loom");
    commit(&world, "code/kiln", "a.txt", "Fire the kiln");
    world.json(&["projects", "code"]);
    install_plants(&world);
    world.json(&["call", "plants", "plants.create", r#"{"name":"Fern"}"#]);
    world.json(&["commitments", "add", "Glaze the bowls", "--due", "today", "--project", "kiln"]);
    world.json(&["commitments", "add", "Renew the lease", "--due", "yesterday"]);
    world.json(&["capture", "Try a blue glaze", "--classification", "internal"]);
    // Nothing has told the host of this edit.
    world.write("code/loom/a.txt", "Unpicked\n");

    let all = world.json(&["today"]);
    assert_eq!(
        all["sentence"],
        "Nothing needs you, 1 commitment is overdue, 1 is due today, 1 app is live, \
         2 projects changed in the past week and 1 capture waits in the inbox."
    );
    assert_eq!(each(&all["leftOff"], "/name"), json!(["loom", "Plants", "kiln"]));
    assert_eq!(all["leftOff"][2]["note"], "Fire the kiln");
    assert_eq!(all["runs"]["recent"][0]["apps"], json!(["plants"]));
    let text = world.whittle(&["today"]).exited(0).stdout;
    let at = ["Renew the lease", "Glaze the bowls", "Where you left off", "Try a blue glaze", "Spend", "Recent runs"];
    assert!(at.map(|words| text.find(words).expect(words)).is_sorted(), "{text}");

    let kiln = world.json(&["today", "--project", "kiln"]);
    assert_eq!(
        kiln["sentence"],
        "Nothing needs you, 1 commitment is due today and 1 project changed in the past week."
    );
    assert_eq!([each(&kiln["leftOff"], "/name"), kiln["runs"]["recent"].clone()], [json!(["kiln"]), json!([])]);
    assert!(world.whittle(&["today", "--project", "forge"]).exited(1).stderr.contains("no project \"forge\""));
}

#[test]
fn a_route_needs_the_person_from_a_failed_call_until_it_answers_again() {
    let world = World::headless();
    let refused = || Turn::error(401, "Bad key");
    let model = model(&world, [Turn::error(400, "Bad request"), refused(), Turn::text("Hello"), refused(), refused()]);
    let route = world.json(&["systems"])[0]["name"].as_str().unwrap().to_owned();
    let ask = |code| drop(world.whittle(&["ask", "Hi"]).exited(code));
    ask(1);
    assert_eq!([needs(&world), system(&world, &route)], [json!([]), json!("not_run")], "the request was at fault");
    ask(1);
    world.json(&["stop"]);
    assert_eq!([needs(&world), system(&world, &route)], [json!([format!("Route {route} is failing")]), json!("fail")]);
    ask(0);
    assert_eq!([needs(&world), system(&world, &route)], [json!([]), json!("ok")]);
    for verb in ["dismiss", "try"] {
        ask(1);
        assert_eq!(world.json(&["needs"])[0]["subject"]["kind"], "route_failing");
        world.json(&["systems", verb, &route]);
        assert_eq!(needs(&world), json!([]));
    }
    assert_eq!(model.chats().len(), 5, "trying a route sends no prompt");
}

#[test]
fn an_automation_that_failed_or_is_off_needs_the_person_until_it_is_dismissed() {
    let world = World::headless();
    let _host = world.serve();
    install_flock(&world);
    let (failed, off) = (json!(["“Flock: Count” failed"]), json!(["“Flock: Count” is off"]));
    let after = |verb| {
        world.whittle(&["automations", verb, "flock"]);
        needs(&world)
    };
    assert_eq!(after("run"), failed);
    assert_eq!(world.json(&["needs"])[0]["detail"], "The field has no gate.");
    assert_eq!([after("dismiss"), after("run")], [json!([]), failed]);
    assert_eq!(
        [after("pause"), after("dismiss"), after("resume"), after("off")],
        [off.clone(), json!([]), json!([]), off]
    );
    after("resume");
    after("run");
    world.json(&["call", "flock", "gates.create", "{}"]);
    assert_eq!(after("run"), json!([]));
}

#[test]
fn a_pin_follows_its_app_into_the_trash_and_back() {
    let world = World::headless();
    install_plants(&world);
    commit(&world, "code/kiln", "a.txt", "Fire the kiln");
    world.json(&["projects", "code"]);
    let pins = |args: &[&str]| each(&world.json(&[&["pins"], args].concat()), "/title");
    pins(&["add", "app", "plants"]);
    pins(&["add", "project", "kiln"]);
    assert_eq!(pins(&["add", "app", "plants"]), json!(["Plants", "kiln"]));
    for bad in
        [&["add", "app", "ferns"][..], &["add", "app", "plants", "x"], &["add", "workflow", "9"], &["remove", "9"]]
    {
        world.whittle(&[&["pins"], bad].concat()).exited(1);
    }
    world.json(&["remove", "plants"]);
    assert_eq!(pins(&[]), json!(["kiln"]));
    install_plants(&world);
    assert_eq!(pins(&["remove", "2"]), json!(["Plants"]));
}

#[test]
fn the_empty_window_takes_a_commitment_and_a_pin_and_can_show_only_apps() {
    let world = World::desktop();
    let window = world.open_window();
    for empty in ["Nothing needs you.", "Projects and apps that you change show here", "No run is under way."] {
        window.wait_for_text(empty);
    }
    window.fill("Add a commitment", "Call the bank today\u{e007}");
    window.click("link", "1 commitment is due today");
    assert_eq!(
        window.script("return [document.activeElement.id, location.hash]"),
        json!(["today-commitments", "#/today"])
    );

    window.click("link", "All costs");
    window.click("button", "Pin to the sidebar");
    window.wait_for("button", "Unpin from the sidebar");
    window.click("link", "Today");
    window.click("button", "Close the tab “Costs”");
    wait_until("the tab to close", || links_in(&window, "[aria-label=Tabs]") == json!(["Today"]));
    window.click("link", "Costs");
    window.click("button", "Unpin from the sidebar");
    wait_until("the pin to go", || world.json(&["pins"]) == json!([]));

    window.click("link", "Settings");
    window.click("link", "Appearance");
    window.click("checkbox", "Show only Apps");
    assert_eq!(links_in(&window, ".rail"), json!(["Apps", "Settings"]));
    window.click("link", "Apps");
    window.click("button", "Build an app");
    window.wait_for("heading", "Connect a model");
    let text = window.text();
    assert!(["Commitments", "Inbox", "Systems", "Today"].iter().all(|hidden| !text.contains(hidden)), "{text}");
}

#[test]
fn each_row_of_needs_you_is_settled_where_it_stands() {
    let world = World::desktop();
    install_flock(&world);
    world.whittle(&["automations", "run", "flock"]).exited(1);
    let mail = Mailbox::add(&world, "Mail");
    mail.go_down();
    world.whittle(&["connections", "test", "Mail"]).exited(1);
    commit(&world, "upstream", "a.txt", "One");
    for clone in ["anvil", "bellows"] {
        git(&world, ".", &["clone", "upstream", &format!("clones/{clone}")]);
    }
    commit(&world, "upstream", "b.txt", "Two");
    commit(&world, "clones/bellows", "c.txt", "Mine");
    world.json(&["clones", "add", "clones"]);
    world.json(&["clones", "check"]);
    assert_eq!(
        needs(&world),
        json!(["“Flock: Count” failed", "Mail is failing", "bellows has diverged", "anvil has fallen behind"])
    );
    world.json(&["stop"]);

    let window = world.open_window();
    window.wait_for("link", "4 things need you");
    world.json(&["call", "flock", "gates.create", "{}"]);
    window.click("button", "Run again");
    window.wait_for("link", "3 things need you");
    mail.come_back();
    window.click("button", "Test again");
    window.wait_for("link", "2 things need you");
    window.wait_for("link", "Mail OK");
    window.click("button", "Update");
    window.wait_for("link", "1 thing needs you");
    assert!(world.home().join("clones/anvil/b.txt").exists());
    world.json(&["automations", "off", "flock"]);
    window.click("button", "Turn on");
    wait_until("it to be on", || world.json(&["automations"])[0]["state"] == "on");
}

#[test]
fn where_you_left_off_opens_a_terminal_and_a_diff_and_the_run_in_hand_can_be_stopped() {
    let world = World::desktop();
    let model = model(&world, [Turn::hang()]);
    let opener = world.home().join("opener");
    world.write(&opener, "#!/bin/sh\necho \"$1 $PWD\" >> \"$HOME/opened\"\n");
    fs::set_permissions(&opener, fs::Permissions::from_mode(0o700)).unwrap();
    let opener = opener.display();
    world.configure(&format!("{}\n[projects]\nterminal = '{opener} shell'\neditor = '{opener} edit'", model.config()));
    commit(&world, "code/kiln", "glaze.txt", "Celadon");
    world.json(&["projects", "code"]);
    install_plants(&world);
    copy_plants(&world);
    world.write("plants/SPEC.md", "Cacti need little water.\n");
    world.json(&["install", "plants"]);
    world.json(&["stop"]);
    world.write("code/kiln/glaze.txt", "Tenmoku\n");

    let window = world.open_window();
    let opened = |line: usize, label: &str| {
        window.click("button", label);
        wait_for(label, || Some(fs::read_to_string(world.home().join("opened")).ok()?.lines().nth(line)?.to_owned()))
    };
    // The edit was made while Whittle was away, and moves its row up once it has been read.
    wait_until("the edit", || links_in(&window, ".left-off") == json!(["kiln", "Plants"]));
    for (name, line) in [("kiln", "Tenmoku"), ("Plants", "Cacti need little water.")] {
        window.click("button", &format!("Diff of {name}"));
        window.wait_for_text(line);
        assert!(!window.text().contains("create table"), "only what changed is shown");
        window.click("button", "Close");
    }
    let kiln = world.home().canonicalize().unwrap().join("code/kiln");
    assert_eq!(opened(0, "Open kiln in the editor"), format!("edit {}", kiln.display()));
    assert_eq!(opened(1, "Terminal in kiln"), format!("shell {}", kiln.display()));
    assert!(opened(2, "Terminal in Plants").ends_with("apps/plants/draft"));

    let asking = world.start(&["ask", "Is the fern dry?"]);
    model.wait_for_chats(1);
    assert_eq!(world.json(&["today"])["runs"]["running"][0]["title"], "Is the fern dry?");
    window.click("button", "End run");
    asking.finish().exited(1);
    window.wait_for("link", "Is the fern dry? Stopped");

    window.click("button", "Project: All projects");
    window.click("option", "kiln");
    wait_until("only the project", || links_in(&window, ".left-off") == json!(["kiln"]));
    wait_until("none of its runs", || !window.text().contains("Is the fern dry?"));
    window.wait_for_text("Not scoped");
}
