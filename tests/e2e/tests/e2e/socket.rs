//! The socket: its channels, its guards and its change events.

use std::{
    io::{BufRead, BufReader, Read, Write},
    os::unix::{fs::PermissionsExt, net::UnixStream},
    thread::{self, JoinHandle},
};

use serde_json::{Value, json};
use whittle_api::{
    Json, Subscription,
    commands::{Call, ListApps, OpenLink},
    wire::{Channel, MAX_REQUEST_BYTES, VERSION},
};
use whittle_e2e::{World, wait_for, wait_until};
use whittle_store::{Change, Code, Result};

use crate::{
    fixtures::{install_plants, plant_names},
    mcp::watch,
};

/// Speaks the wire by hand, as another program would.
struct Raw(BufReader<UnixStream>);

impl Raw {
    /// Also gives the reply to its hello.
    fn connect(world: &World, version: &str, channel: &str) -> (Self, Value) {
        let mut raw = Self(BufReader::new(UnixStream::connect(world.root().path().join("run/host.sock")).unwrap()));
        let welcome = raw.send(json!({ "version": version, "channel": channel }));
        (raw, welcome)
    }

    fn send(&mut self, line: impl ToString) -> Value {
        self.0.get_mut().write_all((line.to_string() + "\n").as_bytes()).unwrap();
        serde_json::from_str(&self.0.by_ref().lines().next().unwrap().unwrap()).unwrap()
    }

    fn command(&mut self, command: &str, args: Value) -> Value {
        self.send(json!({ "command": command, "args": args }))
    }
}

fn call(operation: &str, input: Value) -> Call {
    Call { app: "plants".parse().unwrap(), stage: None, operation: operation.into(), input }
}

/// Starts a write on the `mcp` channel, and gives it with the approval that it waits for.
fn ask_to_plant(world: &World, name: &str) -> (JoinHandle<Result<Json>>, Value) {
    let (mut mcp, create) = (world.client(Channel::Mcp), call("plants.create", json!({ "name": name })));
    let waiting = thread::spawn(move || mcp.call(create));
    (waiting, wait_for("an approval", || Some(world.json(&["needs"]).get(0)?["subject"]["approval"].clone())))
}

#[test]
fn an_mcp_write_waits_for_the_person_and_cannot_answer_for_them() {
    let world = World::headless();
    let _host = world.serve();
    install_plants(&world);
    let (mut mcp, _watcher) = (world.client(Channel::Mcp), watch(&world));
    assert_eq!(mcp.call(ListApps {}).unwrap().len(), 1);
    mcp.call(call("plants.list", json!({}))).unwrap();

    let (waiting, approval) = ask_to_plant(&world, "Fern");
    assert_eq!((&approval["channel"], &approval["input"]), (&json!("mcp"), &json!({ "name": "Fern" })));
    let (mut other, _) = Raw::connect(&world, VERSION, "mcp");
    let answer = json!({ "approval": approval["id"], "approve": true });
    for (command, args) in [("approval_answer", answer), ("needs", json!({})), ("stop", json!({})), ("sql", json!({}))]
    {
        assert_eq!(other.command(command, args)["error"]["code"], "denied", "{command}");
    }
    // An answer counts only for a question that this connection was sent.
    let aside = json!({ "command": "aside", "args": { "answer": { "approval": approval["id"], "approve": true } } });
    writeln!(other.0.get_mut(), "{aside}").unwrap();
    other.command("apps", json!({}));
    assert_eq!(plant_names(&world), json!([]));

    world.json(&["needs", "approve", &approval["id"].to_string()]);
    waiting.join().unwrap().unwrap();
    world.whittle(&["needs", "approve", &approval["id"].to_string()]).exited(1);

    let (waiting, approval) = ask_to_plant(&world, "Weed");
    world.json(&["needs", "deny", &approval["id"].to_string()]);
    assert_eq!(waiting.join().unwrap().unwrap_err().code, Code::Denied);
    assert_eq!(plant_names(&world), json!([{ "name": "Fern" }]));
}

#[test]
fn a_write_that_is_waiting_when_the_host_stops_never_runs() {
    let world = World::headless();
    install_plants(&world);
    let _watcher = watch(&world);
    let (waiting, _) = ask_to_plant(&world, "Fern");
    world.json(&["stop"]);
    assert_eq!(waiting.join().unwrap().unwrap_err().code, Code::Unavailable);
    assert_eq!([world.json(&["needs"]), plant_names(&world)], [json!([]), json!([])]);
}

#[test]
fn an_approval_is_withdrawn_when_its_client_hangs_up() {
    let world = World::headless();
    let _host = world.serve();
    install_plants(&world);
    let _watcher = watch(&world);
    world.json(&["clients", "allow", "Unnamed client"]);
    let (mut mcp, _) = Raw::connect(&world, VERSION, "mcp");
    let request = json!({ "command": "call", "args": call("plants.create", json!({ "name": "Fern" })) });
    writeln!(mcp.0.get_mut(), "{request}").unwrap();
    let approval =
        wait_for("an approval", || Some(world.json(&["needs"]).get(0)?["subject"]["approval"]["id"].to_string()));
    drop(mcp);
    wait_until("it to be withdrawn", || world.json(&["needs"]) == json!([]));
    world.whittle(&["needs", "approve", &approval]).exited(1);
    assert_eq!(plant_names(&world), json!([]));
}

#[test]
fn an_mcp_client_can_use_no_preview_and_undo_nothing() {
    let world = World::headless();
    let _host = world.serve();
    install_plants(&world);
    let (mut mcp, _) = Raw::connect(&world, VERSION, "mcp");
    let list = json!({ "app": "plants", "stage": "preview", "operation": "plants.list", "input": {} });
    assert_eq!(mcp.command("call", list)["error"]["code"], "denied");
    for command in ["undo", "review", "draft_discard", "app_remove"] {
        assert_eq!(mcp.command(command, json!({ "app": "plants" }))["error"]["code"], "denied", "{command}");
    }
}

#[test]
fn a_payload_cannot_choose_its_channel() {
    let world = World::headless();
    let _host = world.serve();
    assert_eq!(Raw::connect(&world, VERSION, "ai").1["error"]["code"], "invalid");
    let (mut mcp, _) = Raw::connect(&world, VERSION, "mcp");
    assert_eq!(mcp.send(json!({ "command": "needs", "args": {}, "channel": "user" }))["error"]["code"], "invalid");
    assert_eq!(mcp.send(json!({ "version": VERSION, "channel": "user" }))["error"]["code"], "invalid");
    assert_eq!(mcp.command("needs", json!({}))["error"]["code"], "denied");
}

#[test]
fn a_bad_request_is_refused_and_the_connection_goes_on() {
    let world = World::headless();
    let _host = world.serve();
    let (mut raw, welcome) = Raw::connect(&world, VERSION, "user");
    assert_eq!(welcome, json!({ "result": null }));
    assert_eq!(raw.send("not json")["error"]["code"], "invalid");
    assert_eq!(raw.command("frobnicate", json!({}))["error"]["code"], "invalid");
    assert_eq!(raw.command("app", json!({ "app": "../up" }))["error"]["code"], "invalid");
    assert_eq!(raw.command("check", json!({ "dir": "relative" }))["error"]["code"], "invalid");
    assert_eq!(raw.send("x".repeat(MAX_REQUEST_BYTES + 1))["error"]["code"], "limit");
    assert_eq!(raw.command("apps", json!({})), json!({ "result": [] }));
}

#[test]
fn another_version_can_only_stop_the_host() {
    let world = World::headless();
    let host = world.serve();
    let (mut raw, welcome) = Raw::connect(&world, "0.0.0", "user");
    assert!(welcome["error"]["message"].as_str().unwrap().contains("whittle stop"));
    assert_eq!(raw.command("apps", json!({}))["error"]["code"], "conflict");
    assert_eq!(raw.command("stop", json!({})), json!({ "result": null }));
    host.finish().exited(0);
}

#[test]
fn the_socket_is_closed_to_other_users_even_in_an_open_root() {
    let world = World::headless();
    let run = world.root().path().join("run");
    std::fs::create_dir_all(&run).unwrap();
    std::fs::set_permissions(&run, PermissionsExt::from_mode(0o777)).unwrap();
    let _host = world.serve();
    assert!(run.join("host.sock").exists());
    assert_eq!(run.metadata().unwrap().permissions().mode() & 0o777, 0o700);
}

#[test]
fn a_subscriber_hears_of_a_write_and_ends_with_the_host() {
    let world = World::headless();
    let _host = world.serve();
    install_plants(&world);
    let mut changes = Subscription::open(&world.root()).unwrap();
    world.client(Channel::User).call(call("plants.create", json!({ "name": "Fern" }))).unwrap();
    assert_eq!(changes.next(), Some(Change::AppData { app: "plants".parse().unwrap() }));
    world.json(&["stop"]);
    assert!(changes.all(|change| !matches!(change, Change::AppData { .. })));
}

#[test]
fn only_web_and_mail_links_are_opened() {
    let world = World::headless();
    let _host = world.serve();
    let refusal = |url: &str| world.client(Channel::User).call(OpenLink { url: url.into() }).unwrap_err().code;
    for url in ["file:///notes.txt", "javascript:void(0)", "--help", ""] {
        assert_eq!(refusal(url), Code::Invalid, "{url}");
    }
    // This one is allowed, and fails only for want of a desktop.
    assert_eq!(refusal("mailto:someone@example.invalid"), Code::Unavailable);
}
