//! Pings with a real notification daemon and a real keychain.

use serde_json::json;
use whittle_api::{commands::Call, wire::Channel};
use whittle_e2e::{Running, World, wait_until};
use whittle_scripted_model::{ScriptedModel, Turn};

use crate::{fixtures::plants, grants::keyring};

/// A bot, and items that it found before Whittle was last quit.
fn found(world: &World, items: &[(&str, &str)]) {
    let insert = |(title, classification): &(&str, &str)| {
        format!(
            "insert into items (bot, raiser_name, title, title_key, why, source_name, classification, untrusted, raised_at)
             values (1, 'Mail', '{title}', '{title}', 'It is due.', 'Inbox', '{classification}', true, 0);"
        )
    };
    let statements =
        format!("insert or ignore into bots (name) values ('Mail'); {}", String::from_iter(items.iter().map(insert)));
    Running::start(world.command("sqlite3").arg(world.root().database()).arg(statements)).finish().exited(0);
}

fn add_channel(world: &World, name: &str, service: &str, server: &ScriptedModel) {
    let mut adding = world.start(&["pings", "add", name, service]);
    adding.input(&format!("{}/s3cret\n", server.origin()));
    adding.finish().exited(0);
}

#[test]
fn a_ping_reaches_the_desktop_and_a_phone_once_and_a_click_opens_needs_you() {
    let world = World::desktop();
    let (mut notifications, _keyring) = (world.notification_daemon(), keyring(&world));
    let phone = ScriptedModel::start([0, 1].map(|id| Turn::json(200, json!({ "id": id.to_string() }))));
    add_channel(&world, "Phone", "ntfy", &phone);
    world.json(&["stop"]);
    found(&world, &[("Answer <b>Ann</b> & Bob", "internal"), ("Call the clinic", "private_sensitive")]);

    let window = world.open_window();
    notifications.daemon.wait_for_output("summary: '2 things need you'");
    notifications.daemon.wait_for_output("Mail: Answer &lt;b&gt;Ann&lt;/b&gt; &amp; Bob\nMail: A private item");
    assert_eq!(phone.wait_for_chats(1)[0].body["message"], "Mail: Answer <b>Ann</b> & Bob\n1 private item");
    notifications.click();
    wait_until("Needs you", || window.script("return location.hash") == "#/today/needs");
    window.wait_for_text("Call the clinic");
    wait_until("the log", || world.json(&["pings", "log"])[0]["outcome"] == "sent");
    drop(window);

    found(&world, &[("Pay the rent", "internal")]);
    let window = world.open_window();
    window.script("location.hash = '#/settings/notifications'");
    window.click("button", "Test Phone");
    window.wait_for_text("Sent a test to Phone");
    let log = world.json(&["pings", "log"]);
    let sent = Vec::from_iter(log.as_array().unwrap().iter().map(|entry| json!([entry["place"], entry["what"]])));
    assert_eq!(
        json!(sent),
        json!([["Phone", "A test"], ["Phone", "A ping of 2 items"], ["Desktop", "A ping of 2 items"]])
    );
}

#[test]
fn an_approval_goes_where_the_person_chose_and_a_chat_is_told_only_its_kind() {
    let world = World::desktop();
    let (mut notifications, _keyring) = (world.notification_daemon(), keyring(&world));
    let chat = ScriptedModel::start([Turn::raw(200, "text/plain", "ok"), Turn::raw(404, "text/plain", "no_service")]);
    world.json(&["install", &plants(), "--classification", "low_sensitive"]);
    add_channel(&world, "Chat", "slack", &chat);
    world.json(&["pings", "on", "approval", "--channel", "Chat"]);
    world.json(&["pings", "off", "approval"]);
    let ask = |name: &str| {
        let call = json!({ "app": "plants", "operation": "plants.create", "input": { "name": name } });
        let (mut mcp, call) = (world.client(Channel::Mcp), serde_json::from_str::<Call>(&call.to_string()).unwrap());
        std::thread::spawn(move || mcp.call(call).is_ok())
    };

    ask("Fern");
    let told = chat.wait_for_chats(1).remove(0).body;
    assert!(told["text"] == "An approval is waiting" && !told.to_string().contains("Fern"));
    world.json(&["pings", "off", "approval", "--channel", "Chat"]);
    world.json(&["pings", "on", "approval"]);
    ask("Ivy");
    notifications.daemon.wait_for_output("Ivy");
    notifications.wait_until_showing(1);

    let refused = world.whittle(&["--json", "pings", "test", "Chat"]).exited(1).json();
    assert_eq!(refused["note"], "Slack does not know this address. Add the channel again with a new one.");
    assert!(!world.json(&["pings"]).to_string().contains("s3cret"));
}
