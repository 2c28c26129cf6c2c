//! Granting and revoking, on the command line and in the window, with a real keychain and folder dialog.

use std::fs;

use serde_json::{Value, json};
use whittle_e2e::{Running, World, wait_until};
use whittle_scripted_model::{ScriptedModel, Turn};

use crate::fixtures::model;

const KEY: &str = "sk-very-secret-123";

/// Writes the folder `rates`, whose `refresh` fetches from the server and saves what it got.
fn write_rates(world: &World, server: &ScriptedModel) -> String {
    let (origin, host) = (server.origin(), server.origin().replace("http://", ""));
    server.on("/rate", Turn::raw(200, "text/plain", "1.08"));
    let manifest = format!(
        r#"name = "Rates"
[capabilities]
hosts = [{{ host = "{host}", reason = "Fetch the rate" }}]
secrets = [{{ name = "key", label = "API key", host = "{host}", header = "X-Key", reason = "Sign in" }}]
folders = [{{ name = "reports", write = true, reason = "Save the rate" }}]
"#
    );
    let code = format!(
        r#"import {{ Button, external, folder, page }} from "whittle";
export const refresh = external("Refresh", async () => {{
  const rate = await (await fetch("{origin}/rate")).text();
  await folder("reports").write("rate.txt", rate);
  return `The rate is ${{rate}}`;
}});
export const home = page("/", "Rates", () => <Button label="Refresh" run={{refresh}} />);"#
    );
    world.write("rates/app.toml", &manifest);
    world.write("rates/app.tsx", &code);
    fs::create_dir_all(world.home().join("reports")).unwrap();
    host
}

pub fn keyring(world: &World) -> Running {
    let daemon =
        "printf password > password; exec gnome-keyring-daemon --foreground --unlock --components=secrets < password";
    let daemon = Running::start(world.command("sh").args(["-c", daemon]));
    let store = "printf x | secret-tool store --label=ready service ready";
    wait_until("the keyring", || world.command("sh").args(["-c", store]).output().unwrap().status.success());
    daemon
}

pub fn keychain(world: &World) -> String {
    let found = world.command("secret-tool").args(["search", "--all", "service", "whittle"]).output().unwrap();
    String::from_utf8_lossy(&found.stdout).into()
}

fn lacks(world: &World) -> Value {
    let shown = world.json(&["grants", "rates"]);
    shown["permissions"].as_array().unwrap().iter().map(|permission| permission["lacks"].clone()).collect()
}

fn enter_key(world: &World) -> whittle_e2e::Ended {
    let mut secret = world.start(&["secret", "rates", "key"]);
    secret.input(&format!("{KEY}\n"));
    secret.finish()
}

fn has_sent_the_key(server: &ScriptedModel) -> bool {
    server.requests().iter().any(|request| format!("{request:?}").contains(KEY))
}

#[test]
fn in_the_window_the_person_grants_a_host_stores_a_key_and_picks_a_folder() {
    let (world, server) = (World::desktop(), ScriptedModel::start([]));
    let (host, _keyring) = (write_rates(&world, &server), keyring(&world));
    let window = world.open_window();
    window.wait_for_text("Today");
    world.json(&["install", "rates"]);
    window.wait_for_text("your API key and a reports folder.");
    window.click("link", "Set up");
    window.click("button", "Grant: Connect to");
    window.fill("API key", &format!("{KEY}\u{e007}"));
    window.wait_for_text("In the keychain.");
    assert!(keychain(&world).contains(KEY));

    window.click("link", "Rates");
    window.wait_for_text("cannot do everything until it has these");
    window.click("button", "Pick folder");
    world.pick("Pick the reports folder for Rates", &world.home().join("reports"));
    wait_until("nothing to be lacking", || !window.text().contains("cannot do everything"));
    window.click("button", "Refresh");
    window.wait_for_text("The rate is 1.08");
    assert_eq!(fs::read_to_string(world.home().join("reports/rate.txt")).unwrap(), "1.08");
    assert!(has_sent_the_key(&server));
    assert!(!window.script("return document.body.innerHTML").to_string().contains(KEY));
    let in_root = world.command("grep").args(["-r", "-D", "skip", KEY]).arg(world.root().path()).output().unwrap();
    assert_eq!(in_root.status.code(), Some(1));

    window.click("link", "Permissions");
    window.click("button", &format!("Revoke: Connect to {host}"));
    window.click("button", "Forget");
    window.wait_for("textbox", "API key");
    assert_eq!((lacks(&world), keychain(&world)), (json!(["grant", "key", null]), String::new()));
    world.whittle(&["call", "rates", "refresh"]).exited(1);
    assert_eq!(server.requests().len(), 1);

    window.fill("API key", &format!("{KEY}\u{e007}"));
    window.wait_for_text("In the keychain.");
    window.click("link", "Rates");
    window.wait_for_text("Revoked");
    window.wait_for_text(&format!("Connect to {host}"));
}

#[test]
fn a_key_waits_in_the_trash_reaches_no_other_app_and_goes_with_its_own() {
    let (world, server) = (World::desktop(), ScriptedModel::start([]));
    let (_, _keyring, _host) = (write_rates(&world, &server), keyring(&world), world.serve());
    world.json(&["install", "rates", "--grant"]);
    assert!(!enter_key(&world).exited(0).stdout.contains(KEY));
    let remove = || world.json(&["remove", "rates"])["number"].to_string();

    world.json(&["trash", "restore", &remove()]);
    assert_eq!(lacks(&world), json!(["grant", "grant", "folder"]));
    let first = remove();
    world.json(&["install", "rates", "--grant"]);
    assert_eq!(lacks(&world), json!([null, "key", "folder"]));
    world.whittle(&["call", "rates", "refresh"]).exited(1);
    assert!(!has_sent_the_key(&server) && keychain(&world).contains(KEY));
    world.json(&["trash", "delete", &first, "--yes"]);
    assert_eq!(keychain(&world), "");
}

#[test]
fn the_command_line_says_what_is_lacking_and_how_to_give_it() {
    let (mut world, server) = (World::headless(), ScriptedModel::start([]));
    let host = write_rates(&world, &server);
    let capability = format!("host:{host}");
    let said = world.whittle(&["install", "rates"]).exited(0).stdout;
    for advice in
        [&format!("whittle grant rates '{capability}'"), "whittle secret rates key", "whittle folder rates reports"]
    {
        assert!(said.contains(advice), "{said}");
    }
    assert_eq!(world.json(&["needs"])[0]["subject"], json!({ "kind": "permissions", "app": "rates" }));
    world.whittle(&["secret", "rates", "key", KEY]).exited(2);
    world.whittle(&["grant", "rates", "notify"]).exited(1);
    assert!(enter_key(&world).exited(1).stderr.contains("WHITTLE_KEY_RATES__KEY"));

    world.json(&["stop"]);
    world.set("WHITTLE_KEY_RATES__KEY", format!("{host} {KEY}"));
    world.json(&["grant", "rates", "--all"]);
    world.json(&["folder", "rates", "reports", "reports"]);
    assert_eq!(world.json(&["call", "rates", "refresh"]), "The rate is 1.08");
    assert!(has_sent_the_key(&server));
    world.json(&["revoke", "rates", &capability]);
    assert_eq!((lacks(&world), world.json(&["needs"])), (json!(["grant", null, null]), json!([])));

    let other = ScriptedModel::start([]);
    write_rates(&world, &other);
    world.json(&["install", "rates", "--grant"]);
    let said = world.whittle(&["call", "rates", "refresh"]).exited(1).stderr;
    assert!(said.contains("WHITTLE_KEY_RATES__KEY holds no key for") && other.requests().is_empty(), "{said}");
}

#[test]
fn a_key_is_erased_when_it_is_revoked_and_when_a_release_drops_or_moves_it() {
    let (world, server) = (World::desktop(), ScriptedModel::start([]));
    let (_, _keyring, _host) = (write_rates(&world, &server), keyring(&world), world.serve());
    let manifest = world.home().join("rates/app.toml");
    let install = |text: &str| {
        fs::write(&manifest, text).unwrap();
        world.json(&["install", "rates", "--grant"]);
    };
    let first = fs::read_to_string(&manifest).unwrap();
    install(&first);
    enter_key(&world).exited(0);
    install(&first.replace("Sign in", "Say who you are"));
    assert!(keychain(&world).contains(KEY));
    world.json(&["revoke", "rates", "secret:key"]);
    assert_eq!(keychain(&world), "");

    enter_key(&world).exited(0);
    install(&first.replace("secrets =", "# secrets ="));
    assert_eq!(keychain(&world), "");

    install(&first);
    enter_key(&world).exited(0);
    write_rates(&world, &ScriptedModel::start([]));
    world.json(&["install", "rates"]);
    assert_eq!(keychain(&world), "");
}

#[test]
fn an_archive_brings_no_grant_and_unpack_grants_only_when_told() {
    let (world, server) = (World::headless(), ScriptedModel::start([]));
    write_rates(&world, &server);
    world.json(&["install", "rates", "--grant"]);
    world.json(&["folder", "rates", "reports", "reports"]);
    world.json(&["pack", "rates", "rates.whittle"]);
    world.json(&["remove", "rates"]);
    world.json(&["unpack", "rates.whittle"]);
    assert_eq!(lacks(&world), json!(["grant", "key", "folder"]));
    world.json(&["remove", "rates"]);
    world.json(&["unpack", "rates.whittle", "--grant"]);
    assert_eq!(lacks(&world), json!([null, "key", "folder"]));
}

#[test]
fn a_new_capability_in_a_draft_is_granted_only_after_a_review_has_shown_it() {
    let world = World::headless();
    world.json(&["new", "notes"]);
    let manifest = world.root().path().join("apps/notes/draft/app.toml");
    let ask = |more: &str| world.write(&manifest, &(fs::read_to_string(&manifest).unwrap() + more));
    ask("\n[capabilities]\nnotify = { reason = \"Remind you\" }\n");
    assert!(
        world.whittle(&["activate", "notes", "--grant"]).exited(1).stdout.contains("Show notifications: Remind you")
    );
    assert!(world.whittle(&["activate", "notes"]).exited(1).stderr.contains("whittle activate notes --grant"));
    world.json(&["activate", "notes", "--grant"]);
    assert_eq!(world.json(&["grants", "notes"])["permissions"][0]["granted"], true);
}

#[test]
fn build_with_yes_stops_at_a_spec_that_needs_a_capability() {
    let world = World::headless();
    let spec = json!({"name": "Pings", "icon": "bell", "purpose": "Ping.", "records": [{"name": "pings"}], "pages": [],
        "criteria": ["A ping is listed."], "capabilities": {"notify": {"reason": "Ping you"}}});
    let model = model(&world, [Turn::call("spec", spec)]);
    let said = world.whittle(&["build", "pings", "--yes"]).exited(1).stderr;
    assert!(said.contains("Show notifications: Ping you") && said.contains("--yes does not approve"), "{said}");
    assert_eq!((world.json(&["apps"]), model.chats().len()), (json!([]), 1));
}

#[test]
fn a_yes_to_one_cloud_model_does_not_pass_to_another() {
    let world = World::headless();
    let configure = |name: &str| {
        let route = "[routes.lab]\nkind = 'openai-compatible'\nbase_url = 'https://models.invalid/v1'";
        world.configure(&format!("{route}\n[models]\ndefault = 'lab:{name}'\n[policy.internal]\nallow = ['lab']\n"));
    };
    configure("one");
    world.write("rates/app.toml", "name = 'Rates'\n[capabilities]\nmodel = { daily_tokens = 9, reason = 'Explain' }");
    world
        .write("rates/app.tsx", "import { page } from 'whittle';\nexport const home = page('/', 'Rates', () => 'Hi');");
    assert!(world.whittle(&["install", "rates", "--grant"]).exited(0).stdout.contains("--cloud lab:one"));
    world.json(&["grant", "rates", "--cloud", "lab:one"]);
    assert_eq!(lacks(&world), json!([null]));
    configure("two");
    assert_eq!(lacks(&world), json!(["confirmation"]));
}
