//! Pings with a real notification daemon and a real keychain.

use serde_json::json;
use whittle_api::{commands::Call, wire::Channel};
use whittle_e2e::{Running, World, wait_until};
use whittle_scripted_model::{ScriptedModel, Turn};

use crate::{
    ask::answer,
    fixtures::{model, plants},
    grants::keyring,
};

const HEALTH: &str = r#"import { external, notify, page, reminder, sql, Table, z } from "whittle";
export const due = reminder("Visits to book", () => sql`select id, name from visits`, (visit) => ({ title: visit.name }));
export const tell = external("Tell", { title: z.string() }, ({ title }) => notify(title, "Drink water."));
export const home = page("/", "Visits", () => <Table id="visits" table="visits" />);"#;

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
    let need = &world.json(&["needs"])[0];
    assert_eq!([&need["title"], &need["detail"]], [&json!("Pings do not reach Chat"), &refused["note"]]);
    assert!(!world.json(&["pings"]).to_string().contains("s3cret"));
}

#[test]
fn quiet_hours_hold_a_ping_and_an_apps_news_and_no_notification_shows_a_private_item_or_its_task() {
    let world = World::desktop();
    let mut notifications = world.notification_daemon();
    let book = json!({ "app": "health", "operation": "visits.create", "input": { "name": "The clinic, again" } });
    let _model = model(&world, [Turn::call("call_app", book), Turn::text("The clinic is booked.")]);
    world.write("health/app.toml", "name = 'Health'\n[capabilities]\nnotify = { reason = 'To cheer' }");
    world
        .write("health/migrations/001_visits.sql", "create table visits (id integer primary key, name text not null);");
    world.write("health/app.tsx", HEALTH);
    world.json(&["install", "health", "--grant", "--classification", "private_sensitive"]);
    let time = |offset| Running::start(world.command("date").args(["-d", offset, "+%H:%M"])).finish().stdout;
    world.json(&["pings", "quiet", &time("2 hours ago"), &time("2 hours")]);
    for name in ["Call the clinic", "Pay the clinic"] {
        world.json(&["call", "health", "visits.create", &json!({ "name": name }).to_string()]);
        world.json(&["call", "health", "tell", r#"{"title":"Well done"}"#]);
    }
    wait_until("the items", || world.json(&["needs"]).get(1).is_some());
    assert_eq!(world.json(&["pings", "log"]), json!([]));

    world.json(&["pings", "quiet", "--off"]);
    notifications.daemon.wait_for_output("The last of 2 in quiet hours. Drink water.");
    notifications.daemon.wait_for_output("Health: A private item\nHealth: A private item");
    world.json(&["tasks", "start", "1"]);
    notifications.daemon.wait_for_output("A private task asks first");
    answer(&world, "approve");
    let shown = notifications.daemon.wait_for_output("In a private conversation.");
    assert!(shown.contains("A task is ready for review") && !shown.contains("clinic"), "{shown}");
}

#[test]
fn the_items_of_one_check_in_come_in_one_ping() {
    let world = World::desktop();
    let mut notifications = world.notification_daemon();
    let read = Turn::call("query_app", json!({ "app": "plants", "sql": "select name from plants" }));
    let raise = |title| Turn::call("raise_item", json!({ "title": title, "why": "It is dry.", "source": "plants" }));
    let model = model(&world, [read, raise("Water the fern"), raise("Water the ivy").held(), Turn::text("")]);
    world.json(&["install", &plants()]);
    world.json(&["bot", "add", "Keeper", "--watch", "plants"]);
    let running = world.start(&["bot", "run", "Keeper"]);
    model.wait_for_chats(3);
    model.release();
    running.finish().exited(0);
    let shown = notifications.daemon.wait_for_output("Keeper: Water the fern\nKeeper: Water the ivy");
    assert!(shown.contains("2 things need you"), "{shown}");
}
