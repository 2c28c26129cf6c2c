//! Each capability obeyed and broken through the real host, judged by what a loopback server or the disk received.

use std::{fs, os::unix::fs::symlink};

use serde_json::{Value, json};
use whittle_api::{commands::Call, wire::Channel};
use whittle_e2e::{Running, World, executable, wait_for, wait_until};
use whittle_scripted_model::{ScriptedModel, Turn};
use whittle_store::{Clock, Store};

use crate::fixtures::model;

const KEY: &str = "k3y/of+the=person";

/// It does whatever it is told to, so that only the host stands in the way.
const PROBE: &str = r#"import { askModel, callApp, external, folder, notify, page, Table, z } from "whittle";

const text = z.string();
const answer = async (url: string) => {
  const response = await fetch(url);
  return { status: response.status, url: response.url, text: await response.text() };
};

export const get = external("Fetch", { url: text }, ({ url }) => answer(url));
export const twice = external("Fetch twice", { url: text }, async ({ url }) => [await answer(url), await answer(url)]);
export const save = external("Save", { to: text, path: text }, ({ to, path }) => folder(to).write(path, "saved"));
export const load = external("Load", { from: text, path: text }, ({ from, path }) => folder(from).read(path));
export const tell = external("Tell", { title: text }, ({ title }) => notify(title, "<b>Look</b>"));
export const ask = external("Ask", { prompt: text }, ({ prompt }) => askModel(prompt));
export const relay = external("Relay", { app: text, operation: text, input: text }, ({ app, operation, input }) =>
  callApp(app, operation, JSON.parse(input)),
);
export const home = page("/", "Notes", () => <Table id="notes" table="notes" />);
"#;

const TYPED: &str = r#"export const typed = external("Fetch", { url: z.address() }, ({ url }) => answer(url));"#;

/// `capabilities` has `$` where each entry's reason goes.
fn install(world: &World, app: &str, capabilities: &str, options: &[&str]) {
    let capabilities = capabilities.replace('$', r#"reason = "To try it""#);
    world.write(format!("{app}/app.toml"), &format!("name = \"Probe\"\n[capabilities]\n{capabilities}\n"));
    world.write(format!("{app}/migrations/001_notes.sql"), "create table notes (id integer primary key, body text);");
    let typed = if capabilities.contains("addresses") { TYPED } else { "" };
    world.write(format!("{app}/app.tsx"), &format!("{PROBE}{typed}"));
    world.json(&[&["install", app, "--grant"], options].concat());
}

#[track_caller]
fn call(world: &World, operation: &str, input: Value) -> Value {
    world.json(&["call", "probe", operation, &input.to_string()])
}

#[track_caller]
fn refused(world: &World, operation: &str, input: Value, because: &str) {
    let said = world.whittle(&["call", "probe", operation, &input.to_string()]).exited(1).stderr;
    assert!(said.contains(because), "{said}");
}

/// A server, and its host as a manifest spells it.
fn sink() -> (ScriptedModel, String) {
    let server = ScriptedModel::start([]);
    server.on("/", Turn::raw(200, "text/plain", "één"));
    let host = server.origin().replace("http://", "");
    (server, host)
}

fn at(server: &ScriptedModel, path: &str) -> Value {
    json!({ "url": format!("{}{path}", server.origin()) })
}

fn redirect(to: &str) -> Turn {
    Turn::raw(302, "text/plain", "").header("location", to)
}

#[test]
fn an_app_reaches_its_granted_host_and_no_other_even_by_redirect_or_proxy() {
    let (mut world, (granted, host), (other, _)) = (World::headless(), sink(), sink());
    for variable in ["http_proxy", "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"] {
        world.set(variable, other.origin());
    }
    install(&world, "probe", &format!(r#"hosts = [{{ host = "{host}", $ }}]"#), &[]);
    assert_eq!(call(&world, "get", at(&granted, "/"))["text"], "één");

    refused(&world, "get", at(&other, "/"), "may not reach");
    granted.on("/away", redirect(&other.origin()));
    refused(&world, "get", at(&granted, "/away"), "has not been granted");
    granted.on("/huge", Turn::raw(200, "text/plain", "x".repeat((10 << 20) + 1)));
    refused(&world, "get", at(&granted, "/huge"), "more than 10 MB");
    assert_eq!((granted.connections(), other.connections()), (3, 0));
}

#[test]
fn only_typing_an_address_grants_it() {
    let (world, (server, _)) = (World::headless(), sink());
    install(&world, "probe", "addresses = { $ }", &[]);
    refused(&world, "get", at(&server, "/"), "Type that address");
    assert_eq!(server.connections(), 0);

    call(&world, "typed", at(&server, "/"));
    call(&world, "get", at(&server, "/"));
    world.json(&["revoke", "probe", &server.origin()]);
    refused(&world, "get", at(&server, "/"), "has not been granted");
    assert_eq!(server.connections(), 2);
}

#[test]
fn a_revocation_holds_in_the_middle_of_a_call() {
    let (world, (server, host)) = (World::headless(), sink());
    server.on("/slow", Turn::raw(200, "text/plain", "").held());
    install(&world, "probe", &format!(r#"hosts = [{{ host = "{host}", $ }}]"#), &[]);
    let running = world.start(&["call", "probe", "twice", &at(&server, "/slow").to_string()]);
    wait_until("the first request", || server.requests().len() == 1);
    world.json(&["revoke", "probe", &format!("host:{host}")]);
    server.release();
    assert!(running.finish().exited(1).stderr.contains("Grant it in the app's Permissions"));
    assert_eq!(server.connections(), 1);
}

#[test]
fn ctrl_c_stops_its_own_call_and_nothing_ticks_while_one_waits() {
    let (world, (server, host)) = (World::headless(), sink());
    let serving = world.serve();
    server.on("/slow", Turn::raw(200, "text/plain", "").held());
    install(&world, "probe", &format!(r#"hosts = [{{ host = "{host}", $ }}]"#), &[]);
    let start = |path: &str| world.start(&["call", "probe", "twice", &at(&server, path).to_string()]);
    let (stopped, other) = (start("/slow?a"), start("/slow?b"));
    wait_until("both requests", || server.requests().len() == 2);

    let threads = fs::read_dir(format!("/proc/{}/task", serving.pid())).unwrap();
    let mut statuses = threads.map(|thread| thread.unwrap().path().join("status"));
    let ticker = statuses.find(|status| fs::read_to_string(status).is_ok_and(|text| text.contains("sandbox-epoch")));
    let wakings = || {
        let status = fs::read_to_string(ticker.as_ref().unwrap()).unwrap();
        status.lines().find(|line| line.starts_with("voluntary_ctxt_switches")).unwrap().to_owned()
    };
    wait_until("the ticker to sleep", || {
        let before = wakings();
        std::thread::sleep(std::time::Duration::from_millis(500));
        wakings() == before
    });

    stopped.signal("INT");
    assert!(stopped.finish().exited(1).stderr.contains("The operation was stopped"));
    server.on("/slow", Turn::raw(200, "text/plain", ""));
    server.release();
    other.finish().exited(0);
    assert_eq!(server.requests().len(), 3);
}

#[test]
fn a_key_from_the_keychain_goes_to_its_own_host_and_is_never_seen_or_stored() {
    let (world, (own, host), (other, other_host)) = (World::desktop(), sink(), sink());
    world.write("key", KEY);
    let unlock = "echo test >password; exec gnome-keyring-daemon --foreground --unlock --components=secrets <password";
    let _keyring = Running::start(world.command("sh").args(["-c", unlock]));
    let status = || world.command("busctl").args(["--user", "status", "org.freedesktop.secrets"]).output().unwrap();
    wait_until("the keyring", || status().status.success());
    let host_process = world.serve();
    let capabilities = format!(
        r#"hosts = [{{ host = "{host}", $ }}, {{ host = "{other_host}", $ }}]
        secrets = [{{ name = "key", label = "Key", host = "{host}", header = "Authorization", prefix = "Bearer ", $ }}]"#
    );
    install(&world, "probe", &capabilities, &[]);
    refused(&world, "get", at(&own, "/"), "whittle secret probe key");
    assert_eq!(own.connections(), 0);
    let mut enter = world.command("sh");
    enter.args(["-c", r#"exec "$0" secret probe key <key"#]).arg(executable("whittle"));
    Running::start(&mut enter).finish().exited(0);

    own.on("/echo", Turn::raw(401, "text/plain", format!("{KEY} is wrong")));
    assert_eq!(call(&world, "get", at(&own, "/echo"))["text"], "[secret] is wrong");
    assert_eq!(own.requests()[0].headers["authorization"], format!("Bearer {KEY}"));

    call(&world, "get", at(&other, "/"));
    own.on("/away", redirect(&other.origin()));
    call(&world, "get", at(&own, "/away"));
    own.on("/leak", redirect(&format!("{}/{KEY}", other.origin())));
    refused(&world, "get", at(&own, "/leak"), "would take a secret to another host");
    assert!(other.requests().len() == 2 && !format!("{:?}", other.requests()).contains(KEY));

    drop(host_process);
    let mut search = world.command("grep");
    Running::start(search.args(["-rlF", KEY]).arg(world.root().path())).finish().exited(1);
}

#[test]
fn an_app_writes_inside_its_folder_and_nowhere_else() {
    let world = World::headless();
    install(&world, "probe", r#"folders = [{ name = "out", write = true, $ }, { name = "papers", $ }]"#, &[]);
    world.write("papers/letter.txt", "Dear you");
    fs::create_dir(world.home().join("out")).unwrap();
    symlink("../papers", world.home().join("out/link")).unwrap();
    let save = |to: &str, path: &str| json!({ "to": to, "path": path });
    refused(&world, "save", save("out", "early.txt"), "may not use the folder");
    world.whittle(&["folder", "probe", "out", "root/apps"]).exited(1);
    world.json(&["folder", "probe", "out", "out"]);
    world.json(&["folder", "probe", "papers", "papers"]);

    call(&world, "save", save("out", "2027/report.txt"));
    assert_eq!(fs::read_to_string(world.home().join("out/2027/report.txt")).unwrap(), "saved");
    assert_eq!(call(&world, "load", json!({ "from": "papers", "path": "letter.txt" })), "Dear you");

    let letter = world.home().join("papers/letter.txt");
    refused(&world, "save", save("papers", "letter.txt"), "may only read");
    refused(&world, "save", save("out", "../papers/letter.txt"), "not a path inside");
    refused(&world, "save", save("out", letter.to_str().unwrap()), "not a path inside");
    refused(&world, "save", save("out", "link/letter.txt"), "Could not write");
    refused(&world, "load", json!({ "from": "out", "path": "link/letter.txt" }), "Could not read");
    assert_eq!(fs::read_to_string(letter).unwrap(), "Dear you");
    assert!(!world.home().join("out/early.txt").exists());
}

#[test]
fn a_notification_names_its_app_and_needs_a_grant_and_a_desktop() {
    let mut world = World::headless();
    let title = |title: &str| json!({ "title": title });
    install(&world, "probe", "notify = { $ }", &[]);
    refused(&world, "tell", title("Nobody sees this"), "no desktop");
    world.whittle(&["stop"]).exited(0);

    world.add_display();
    let mut notifications = world.notification_daemon();
    world.json(&["revoke", "probe", "notify"]);
    world.tray();
    refused(&world, "tell", title("Ungranted"), "may not notify");
    world.json(&["grant", "probe", "notify"]);
    call(&world, "tell", title("Whittle needs your password"));
    let shown = notifications.daemon.wait_for_output("&lt;b&gt;Look");
    let is_named = shown.lines().any(|line| line.contains("Probe") && line.contains("Whittle needs your password"));
    assert!(is_named && !shown.contains("Ungranted"), "{shown}");

    let manifest = fs::read_to_string(world.home().join("probe/app.toml")).unwrap();
    world.write("probe/app.toml", &manifest.replace("Probe", "Whittle"));
    world.json(&["install", "probe"]);
    call(&world, "tell", title("Update"));
    notifications.daemon.wait_for_output("Your app Whittle");
}

fn prompt(text: &str) -> Value {
    json!({ "prompt": text })
}

#[test]
fn a_models_tokens_are_recorded_and_capped_for_the_day_across_a_restart() {
    let world = World::headless();
    let model = model(&world, [Turn::error(400, "Not now"), Turn::text("One"), Turn::text("Two"), Turn::text("Three")]);
    install(&world, "probe", "model = { daily_tokens = 300, $ }", &[]);
    refused(&world, "ask", prompt(&"long ".repeat(200)), "300 of its 300 tokens left");
    refused(&world, "ask", prompt("Hi"), "Not now");
    assert_eq!([call(&world, "ask", prompt("Hi")), call(&world, "ask", prompt("Hi"))], ["One", "Two"]);
    let limits: Vec<_> = model.chats().into_iter().map(|chat| chat.body["max_tokens"].clone()).collect();
    assert_eq!(limits, [299, 299, 179]);

    world.whittle(&["stop"]).exited(0);
    let store = wait_for("the root", || Store::open(world.root(), Clock::system()).ok());
    let spent = "select sum(input_tokens + output_tokens) from runs where app = 'probe'";
    assert_eq!(store.db.lock().query_row(spent, [], |row| row.get::<_, u32>(0)).unwrap(), 240);
    drop(store);
    refused(&world, "ask", prompt("Hi"), "60 of its 300 tokens left");
    assert_eq!(model.chats().len(), 3);
}

#[test]
fn a_model_that_ignores_its_limit_is_cut_off_and_counted() {
    let world = World::headless();
    let model = model(&world, [Turn::text("word ".repeat(5_000))]);
    install(&world, "probe", "model = { daily_tokens = 100, $ }", &[]);
    refused(&world, "ask", prompt("Hi"), "did not fit in 99 tokens");
    refused(&world, "ask", prompt("Hi"), "0 of its 100 tokens left");
    assert_eq!(model.chats().len(), 1);
}

#[test]
fn a_cloud_model_sees_internal_data_only_once_confirmed_and_private_data_never() {
    let (world, cloud) = (World::headless(), ScriptedModel::start([Turn::text("Seen")]));
    let config = cloud.config().replace("\"local\"", "\"cloud\"") + "[policy.internal]\nallow = [\"lab\"]\n";
    world.configure(&config);
    let capability = "model = { daily_tokens = 50000, $ }";
    install(&world, "probe", capability, &[]);
    refused(&world, "ask", prompt("Unconfirmed"), "Confirm it in the app's Permissions");
    world.json(&["grant", "probe", "--cloud", "lab:scripted"]);
    assert_eq!(call(&world, "ask", prompt("Confirmed")), "Seen");

    world.configure(&config.replace("lab", "next"));
    refused(&world, "ask", prompt("Another route"), "Confirm it");
    world.configure(&config);
    install(&world, "probe", capability, &["--classification", "private_sensitive"]);
    refused(&world, "ask", prompt("Private"), "never leaves this machine");
    assert_eq!(cloud.requests().len(), 1);
}

fn relay(app: &str, operation: &str, input: Value) -> Value {
    json!({ "app": app, "operation": operation, "input": input.to_string() })
}

fn may_call(operations: &[(&str, &str)]) -> String {
    let entry = |(app, operation): &(&str, &str)| format!(r#"{{ app = "{app}", operation = "{operation}", $ }}"#);
    format!("apps = [{}]", operations.iter().map(entry).collect::<Vec<_>>().join(", "))
}

fn notes(world: &World, app: &str) -> Value {
    world.json(&["sql", app, "select body from notes"])
}

#[test]
fn an_app_calls_the_granted_operations_of_another_and_cannot_be_called_back() {
    let world = World::headless();
    install(&world, "books", &may_call(&[("probe", "notes.create")]), &[]);
    install(&world, "probe", &may_call(&[("books", "notes.create"), ("books", "relay")]), &[]);
    let note = json!({ "body": "Paid" });
    let made = call(&world, "relay", relay("books", "notes.create", note.clone()));
    refused(&world, "relay", relay("books", "notes.delete", json!({ "id": made["id"] })), "may not call notes.delete");
    refused(&world, "relay", relay("books", "relay", relay("probe", "notes.create", note.clone())), "called back");
    assert_eq!([notes(&world, "books"), notes(&world, "probe")], [json!([note]), json!([])]);
}

#[test]
fn data_never_passes_to_an_app_of_a_lower_classification() {
    let world = World::headless();
    install(&world, "diary", "", &["--classification", "private_sensitive"]);
    install(&world, "blog", "", &["--classification", "low_sensitive"]);
    install(
        &world,
        "probe",
        &may_call(&[("diary", "notes.list"), ("blog", "notes.list"), ("blog", "notes.create")]),
        &[],
    );
    world.json(&["call", "blog", "notes.create", r#"{"body":"Public"}"#]);

    assert!(call(&world, "relay", relay("blog", "notes.list", json!({}))).to_string().contains("Public"));
    refused(&world, "relay", relay("diary", "notes.list", json!({})), "is private, so it cannot pass");
    refused(
        &world,
        "relay",
        relay("blog", "notes.create", json!({ "body": "Ours" })),
        "is internal, so it cannot pass",
    );
    assert_eq!(notes(&world, "blog"), json!([{ "body": "Public" }]));
}

#[test]
fn a_refusal_tells_an_mcp_client_nothing_of_a_private_app() {
    let world = World::headless();
    let _serving = world.serve();
    install(&world, "diary", "", &["--classification", "private_sensitive"]);
    let capabilities = may_call(&[("diary", "notes.list"), ("diar", "notes.list")]);
    install(&world, "probe", &capabilities, &["--classification", "low_sensitive"]);
    let _person = crate::mcp::watch(&world);
    let refusal = |app: &str| {
        let (mut client, input) = (world.client(Channel::Mcp), relay(app, "notes.list", json!({})));
        let call = Call { app: "probe".parse().unwrap(), stage: None, operation: "relay".into(), input };
        let call = std::thread::spawn(move || client.call(call).map(drop));
        let asked = || world.json(&["needs"])[0]["subject"]["approval"]["id"].as_u64();
        world.json(&["needs", "approve", &wait_for("the question", asked).to_string()]);
        call.join().unwrap().unwrap_err()
    };
    let private = refusal("diary");
    assert!(private.message.contains("cannot reach") && !private.message.contains("diary"), "{private}");
    assert_eq!(private, refusal("diar"));

    let missing = world.whittle(&["call", "probe", "relay", &relay("diar", "notes.list", json!({})).to_string()]);
    assert!(missing.stderr.contains("There is no app diar.") && !missing.stderr.contains("diary"), "{missing:?}");
}
