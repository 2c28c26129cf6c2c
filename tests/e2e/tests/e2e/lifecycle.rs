//! How hosts start, are found, and end.

use std::{fs, path::Path, process::Command};

use serde_json::{Value, json};
use whittle_api::wire::Channel;
use whittle_e2e::{World, executable, wait_until};

use crate::fixtures::{install_plants, plant_names};

fn starts(world: &World) -> usize {
    fs::read_to_string(whittle_api::log::path(&world.root())).unwrap().matches(" started ").count()
}

#[test]
fn status_and_stop_start_nothing_and_make_no_root() {
    let world = World::headless();
    assert_eq!(world.json(&["status"])["running"], false);
    assert_eq!(world.json(&["stop"]), json!({ "stopped": false }));
    assert!(!world.root().path().exists());
}

#[test]
fn a_command_starts_a_host_that_stays_for_its_clients_and_then_leaves() {
    let world = World::headless();
    assert_eq!(world.json(&["apps"]), json!([]));
    let client = world.client(Channel::User);
    let status = world.json(&["status"]);
    assert_eq!((&status["presence"], &status["running"]), (&json!("transient"), &json!(true)));
    drop(client);
    wait_until("the host to leave", || world.json(&["status"])["running"] == false);
}

#[test]
fn racing_commands_all_succeed_on_one_host() {
    let world = World::headless();
    let racers: Vec<_> = (0..6).map(|_| world.start(&["apps", "--json"])).collect();
    for racer in racers {
        assert_eq!(racer.finish().exited(0).json(), json!([]));
    }
    assert_eq!(starts(&world), 1);
}

#[test]
fn serve_replaces_a_lingering_host_refuses_a_second_and_ends_on_stop() {
    let world = World::headless();
    world.json(&["apps"]);
    let host = world.serve();
    assert_eq!(world.json(&["status"])["pid"], host.pid());
    assert_eq!(world.whittle(&["serve", "--json"]).exited(1).json()["error"]["code"], "busy");
    assert_eq!(world.json(&["stop"]), json!({ "stopped": true }));
    assert_eq!(world.json(&["status"])["running"], false);
    host.finish().exited(0);
}

#[test]
fn sigterm_ends_the_host_in_order() {
    let world = World::headless();
    let host = world.serve();
    host.signal("TERM");
    host.finish().exited(0);
    assert!(fs::read_to_string(whittle_api::log::path(&world.root())).unwrap().trim_end().ends_with("stopped"));
}

#[test]
fn after_a_kill_the_next_command_replaces_the_stale_socket_and_finds_the_data() {
    let world = World::headless();
    let host = world.serve();
    install_plants(&world);
    world.json(&["call", "plants", "plants.create", r#"{"name": "Fern"}"#]);
    host.signal("KILL");
    assert_eq!(host.finish().code, None);
    assert_eq!(world.json(&["status"])["running"], false);
    assert_eq!(plant_names(&world), json!([{ "name": "Fern" }]));
}

#[test]
fn a_root_with_a_long_path_works_and_the_flag_beats_the_variable() {
    let mut world = World::headless();
    let long = world.home().join("a long name ".repeat(12)).join("root");
    assert_eq!(world.json(&["apps", "--root", long.to_str().unwrap()]), json!([]));
    assert!(!world.root().path().exists());
    world.set("WHITTLE_ROOT", &long);
    assert_eq!(world.json(&["status"])["root"], json!(long));
}

#[test]
fn a_root_that_cannot_be_opened_is_named_and_left_alone() {
    let world = World::headless();
    world.write("a-file", "mine");
    assert!(world.whittle(&["apps", "--root", "a-file"]).exited(1).stderr.contains("a-file"));

    let garbage = "not a database, ".repeat(100);
    world.write(world.root().database(), &garbage);
    let error = world.whittle(&["apps", "--json"]).exited(1).json()["error"].take();
    assert_eq!(error["code"], "storage");
    assert!(error["message"].as_str().unwrap().contains("whittle.db"), "{error}");
    assert_eq!(world.whittle(&["doctor", "--json"]).exited(1).json()[0]["health"], "fail");
    assert_eq!(fs::read_to_string(world.root().database()).unwrap(), garbage);
}

#[test]
fn with_no_usable_display_the_window_says_so_and_commands_work() {
    let mut world = World::headless();
    assert!(world.whittle(&[]).exited(1).stderr.contains("no display"));
    world.set("WAYLAND_DISPLAY", world.home().join("gone"));
    assert!(world.whittle(&[]).exited(1).stderr.contains("no display"));
    assert_eq!(world.json(&["apps"]), json!([]));
    assert_eq!(world.json(&["status"])["presence"], "transient");
}

#[test]
fn misuse_exits_with_two_and_starts_nothing() {
    let world = World::headless();
    let misuses: [&[&str]; _] = [
        &["frobnicate"],
        &["call", "plants"],
        &["call", "plants", "water", "{id: 1}"],
        &["page", "../plants"],
        &["install", ".", "--classification", "secret"],
        &["build", "an interview with no terminal"],
    ];
    for args in misuses {
        let ended = world.whittle(args).exited(2);
        assert!(ended.stdout.is_empty() && !ended.stderr.is_empty(), "{ended:?}");
        assert_eq!(world.whittle(&[args, &["--json"]].concat()).exited(2).json()["error"]["code"], "invalid");
    }
    assert!(world.whittle(&["build", "a", "reading", "log"]).exited(2).stderr.contains("in quotes"));
    assert!(!world.whittle(&["build", "a log", "--fast"]).exited(2).stderr.contains("in quotes"));
    assert!(world.whittle(&["help", "undo"]).exited(0).stdout.contains("as `whittle apps` lists it"));
    assert!(world.whittle(&["--help"]).exited(0).stdout.contains("doctor"));
    assert!(!world.root().path().exists());
}

#[test]
fn doctor_passes_an_empty_root_and_a_broken_config_needs_you_until_it_is_mended() {
    let world = World::headless();
    let health = |findings: &Value, subject: &str| {
        findings.as_array().unwrap().iter().find(|finding| finding["subject"] == subject).unwrap()["health"].clone()
    };
    let findings = world.json(&["doctor"]);
    assert_eq!(
        ["App engine", "Default model", "Keychain"].map(|subject| health(&findings, subject)),
        ["ok", "warn", "warn"]
    );

    world.configure("[routes.lab\n");
    assert_eq!(health(&world.whittle(&["doctor", "--json"]).exited(1).json(), "Config"), "fail");
    assert_eq!(world.json(&["needs"])[0]["subject"]["kind"], "broken_config");
    world.configure("");
    assert_eq!(world.json(&["needs"]), json!([]));
}

#[test]
fn the_command_line_does_not_link_webkit_or_gtk() {
    let thin = String::from_utf8(Command::new("ldd").arg(executable("whittle")).output().unwrap().stdout).unwrap();
    assert!(thin.contains("libc.so") && !thin.contains("libwebkit") && !thin.contains("libgtk"), "{thin}");
}

#[test]
#[cfg(target_arch = "x86_64")]
fn only_the_window_needs_webkit_and_gtk() {
    let mut world = World::desktop();
    for library in ["libwebkit2gtk-4.1.so.0", "libgtk-3.so.0", "libglib-2.0.so.0"] {
        world.write(format!("broken/{library}"), "not a library");
    }
    world.set("LD_LIBRARY_PATH", world.home().join("broken"));
    let said = world.whittle(&[]).exited(1).stderr;
    assert!(said.contains("needs WebKitGTK") && said.contains("libwebkit2gtk-4.1.so.0: file too short"), "{said}");
    install_plants(&world);
    world.json(&["call", "plants", "plants.create", r#"{"name": "Fern"}"#]);
    assert_eq!(plant_names(&world), json!([{ "name": "Fern" }]));
}

#[test]
fn the_host_has_no_tcp_socket() {
    let world = World::headless();
    let host = world.serve();
    let process = Path::new("/proc").join(host.pid().to_string());
    let sockets: Vec<_> = (fs::read_dir(process.join("fd")).unwrap())
        .filter_map(|fd| fs::read_link(fd.ok()?.path()).ok())
        .filter_map(|target| Some(target.to_str()?.strip_prefix("socket:[")?.trim_end_matches(']').to_owned()))
        .collect();
    let tcp = ["net/tcp", "net/tcp6"].map(|table| fs::read_to_string(process.join(table)).unwrap_or_default()).concat();
    assert!(!sockets.is_empty());
    assert!(!tcp.lines().filter_map(|row| row.split_whitespace().nth(9)).any(|inode| sockets.contains(&inode.into())));
}
