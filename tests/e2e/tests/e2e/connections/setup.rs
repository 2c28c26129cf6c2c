//! Adding, importing and signing in, and where the secrets go.

use whittle_e2e::Running;

use super::*;
use crate::grants::{keychain, keyring};

fn is_in_root(world: &World, text: &str) -> bool {
    world.command("grep").args(["-rqaF", "-D", "skip", text]).arg(world.root().path()).status().unwrap().success()
}

#[test]
fn imported_servers_get_their_values_from_the_keychain_and_nothing_shows_them() {
    let world = with_servers(World::desktop());
    let (_keyring, _host) = (keyring(&world), world.serve());
    let long = format!("{KEY}-{}", "0a".repeat(2500));
    let env = json!({ "API_KEY": KEY, "LONG": long, "BORROWED": "${FROM_PROFILE}", "MODE": "production" });
    let everything = json!({ "mcpServers": { "everything": { "command": "mcp-server-everything", "env": env } } });
    world.write(".config/Claude/claude_desktop_config.json", &everything.to_string());
    world.write(".claude.json", &everything.to_string());
    let gone = json!({ "command": "no-such-server", "args": ["--api-key", KEY] });
    world.write(".cursor/mcp.json", &json!({ "mcpServers": { "gone": gone } }).to_string());

    let found = world.whittle(&["connections", "import"]).exited(0).stdout;
    assert!(found.contains("everything (Claude Desktop)") && found.contains("With API_KEY, LONG"), "{found}");
    assert_eq!(connections(&world, &[]), json!([]));
    let added = &connections(&world, &["import", "--all"])["added"];
    assert_eq!([&added[0]["state"], &added[1]["state"], &added[2]], [&json!("ok"), &json!("failed"), &Value::Null]);
    let doctor = world.whittle(&["doctor"]).stdout;
    assert!(doctor.contains("`no-such-server` is not on your PATH") && doctor.contains("It answers."), "{doctor}");

    connections(&world, &["edit", "everything", "--env", "MODE=staging"]);
    let seen = connections(&world, &["call", "everything", "get-env"]);
    let seen: Value = serde_json::from_str(seen.as_str().unwrap()).unwrap();
    let values = ["API_KEY", "LONG", "BORROWED", "MODE", "UNRELATED"].map(|name| seen[name].as_str());
    assert_eq!(values, [Some("[secret]"), Some("[secret]"), Some("[secret]"), Some("staging"), None]);
    assert_eq!(
        connections(&world, &["call", "everything", "get-sum", r#"{"a": 2, "b": 3}"#]),
        "The sum of 2 and 3 is 5."
    );
    assert!(
        connections(&world, &["call", "everything", "get-tiny-image"]).to_string().contains("[An image, image/png")
    );
    assert!(!format!("{found}{added}{doctor}").contains(KEY) && !is_in_root(&world, KEY));

    assert!(keychain(&world).contains("part 6"));
    for name in ["everything", "gone"] {
        connections(&world, &["remove", name]);
    }
    assert!(!keychain(&world).contains("part"));
}

#[test]
fn servers_that_differ_only_in_a_key_are_each_imported_once() {
    let (world, server) = (World::desktop(), ScriptedModel::start([]));
    let (_keyring, _host) = (keyring(&world), world.serve());
    let project = |query: &str, key: &str| {
        let url = format!("{}/mcp?project_ref={query}", server.origin());
        json!({ "mcpServers": { "db": { "url": url, "headers": { "Authorization": key }, "disabled": true } } })
    };
    let mut projects = json!({ "/first": project("A", "one"), "/twin": project("A", "one") });
    let import = |projects: &Value| {
        world.write(".claude.json", &json!({ "projects": projects }).to_string());
        let known = world.whittle(&["connections", "import"]).exited(0).stdout.matches("Added already.").count();
        (known, connections(&world, &["import", "--all"])["added"].as_array().unwrap().len())
    };
    assert_eq!(import(&projects), (0, 1));
    projects["/key"] = project("A", "two");
    projects["/query"] = project("B", "one");
    projects["/reference"] = project("A", "${THREE}");
    assert_eq!(import(&projects), (2, 3));
    assert_eq!(import(&projects), (5, 0));
}

#[test]
fn with_no_keychain_a_value_is_refused_and_a_reference_works() {
    let world = with_servers(World::headless());
    let add = |value| world.whittle(&["connections", "add", "one", "--env", value, "--", "mcp-server-everything"]);
    assert!(add("API_KEY=s3cret").exited(1).stderr.contains("${ITS_NAME}"));
    assert_eq!(connections(&world, &[]), json!([]));
    assert!(add("API_KEY=${NOT_SET}").exited(1).stdout.contains("NOT_SET is not set"));
    assert_eq!(connections(&world, &["edit", "one", "--env", "API_KEY=${FROM_PROFILE}"])["state"], "ok");
}

#[test]
fn a_sign_in_is_kept_refreshed_and_asked_for_again_once_revoked() {
    let world = with_servers(World::desktop());
    let (_keyring, host) = (keyring(&world), world.serve());
    let mut server = Running::start(world.command(node()).args([&script("guarded.mjs"), KEY]));
    let url = server.wait_for_output("listens").split(' ').next().unwrap().to_owned();
    let echo = |name| world.whittle(&["--json", "connections", "call", name, "echo", r#"{"message": "hi"}"#]);

    let added = world.whittle(&["--json", "connections", "add", "web", "--url", &url]).exited(1).json();
    assert_eq!(added["state"], "signed_out");
    assert_eq!(world.json(&["needs"])[0]["title"], "web is signed out");
    let signing_in = world.start(&["connections", "sign-in", "web"]);
    let page = wait_for("the page", || connections(&world, &[])[0]["signInPage"].as_str().map(String::from));
    let browser = "fetch(process.argv[1]).then((page) => page.text()).then(console.log)";
    let shown = Running::start(world.command(node()).args(["-e", browser, &page])).finish().exited(0).stdout;
    assert!(shown.contains("You are signed in."), "{shown}");
    signing_in.finish().exited(0);
    assert_eq!(world.json(&["needs"]), json!([]));
    assert_eq!(echo("web").exited(0).json(), "Echo: hi");

    server.input("expire\n");
    server.wait_for_output("expired");
    assert_eq!(echo("web").exited(0).json(), "Echo: hi");
    drop(host);
    let _host = world.serve();
    assert_eq!(echo("web").exited(0).json(), "Echo: hi", "the refreshed tokens were kept");
    assert!(!is_in_root(&world, "access-") && !is_in_root(&world, "refresh-"));

    server.input("revoke\n");
    server.wait_for_output("revoked");
    assert_eq!(echo("web").exited(1).json()["error"]["code"], "key");
    assert_eq!(connections(&world, &[])[0]["state"], "signed_out");
    connections(&world, &["sign-out", "web"]);
    assert!(!keychain(&world).contains("part"));

    connections(&world, &["add", "keyed", "--url", &url, "--header", &format!("Authorization: Bearer {KEY}")]);
    assert_eq!(echo("keyed").exited(0).json(), "Echo: hi");
    drop(server);
    assert_eq!(echo("keyed").exited(1).json()["error"]["code"], "unavailable");
}
