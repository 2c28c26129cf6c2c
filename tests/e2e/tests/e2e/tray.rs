//! Answering from the tray and from a notification, on a real session bus.

use std::thread::{self, JoinHandle};

use serde_json::{Value, json};
use whittle_api::{Json, commands::Call, wire::Channel};
use whittle_e2e::{Running, World, executable, wait_for, wait_until};
use whittle_store::{Clock, Code, Result};

use crate::fixtures::{plant_names, plants};

/// Starts the host in the tray if need be.
fn install(world: &World) {
    world.json(&["install", &plants(), "--classification", "low_sensitive"]);
}

fn waiting(world: &World) -> usize {
    world.json(&["needs"]).as_array().unwrap().len()
}

/// Starts a write on the `mcp` channel, and returns once it is waiting.
fn ask_to_plant(world: &World, name: &str) -> JoinHandle<Result<Json>> {
    let call = json!({ "app": "plants", "operation": "plants.create", "input": { "name": name } });
    let (mut mcp, call) = (world.client(Channel::Mcp), serde_json::from_str::<Call>(&call.to_string()).unwrap());
    let before = waiting(world);
    let asking = thread::spawn(move || mcp.call(call));
    wait_until("the question", || waiting(world) > before);
    asking
}

/// The last answer in the record.
fn recorded(world: &World) -> Value {
    let read = "select answer from approvals where answer not null order by id desc limit 1";
    let mut sqlite = world.command("sqlite3");
    Running::start(sqlite.arg("-readonly").arg(world.root().database()).arg(read)).finish().exited(0).json()
}

#[test]
fn approving_in_the_tray_runs_the_call_and_clears_the_notification_and_the_window() {
    let world = World::desktop();
    let notifications = world.notification_daemon();
    let window = world.open_window();
    window.wait_for("link", "Today");
    install(&world);
    let tray = world.tray();
    tray.item("Plants");
    let calm = tray.icon().unwrap();

    let asking = ask_to_plant(&world, "Fern");
    let question = tray.item("Fern");
    window.wait_for("button", "Approve");
    notifications.wait_until_showing(1);
    wait_until("the icon to change", || tray.icon().is_some_and(|icon| icon != calm));
    assert_eq!(plant_names(&world), json!([]));

    tray.click(question.child("Approve").unwrap());
    asking.join().unwrap().unwrap();
    assert_eq!(plant_names(&world), json!([{ "name": "Fern" }]));
    assert_eq!(recorded(&world), json!({ "kind": "approved", "place": "tray" }));
    notifications.wait_until_showing(0);
    wait_until("the card to go", || !window.text().contains("asks to change"));
    tray.item("Nothing needs you");
    wait_until("the icon to change back", || tray.icon().as_ref() == Some(&calm));
}

#[test]
fn the_buttons_of_a_notification_answer_its_question_and_clear_the_tray() {
    let world = World::desktop();
    let notifications = world.notification_daemon();
    install(&world);
    let tray = world.tray();
    for (name, button, kind) in [("Weed", "Deny", "denied"), ("Fern", "Approve", "approved")] {
        let asking = ask_to_plant(&world, name);
        tray.item(name);
        notifications.wait_until_showing(1);
        assert_eq!(plant_names(&world), json!([]));

        assert_eq!(notifications.press(button), ["Approve", "Deny"]);
        assert_eq!(asking.join().unwrap().err().map(|error| error.code), (button == "Deny").then_some(Code::Denied));
        assert_eq!(recorded(&world), json!({ "kind": kind, "place": "notification" }));
        tray.item("Nothing needs you");
        notifications.wait_until_showing(0);
    }
    assert_eq!(plant_names(&world), json!([{ "name": "Fern" }]));
    assert_eq!(world.windows("Whittle"), [""; 0]);
}

#[test]
fn a_click_meant_for_a_closed_question_never_lands_on_the_next() {
    let world = World::desktop();
    install(&world);
    let tray = world.tray();
    let (first, second) = (ask_to_plant(&world, "Fern"), ask_to_plant(&world, "Weed"));
    tray.item("Weed");
    let stale = tray.item("Fern");
    world.json(&["needs", "deny", &world.json(&["needs"])[0]["subject"]["approval"]["id"].to_string()]);
    first.join().unwrap().unwrap_err();
    tray.item("1 thing needs you");

    tray.click(stale.child("Approve").unwrap());
    tray.click(tray.item("Weed").child("Deny").unwrap());
    assert_eq!(second.join().unwrap().unwrap_err().code, Code::Denied);
    assert_eq!(plant_names(&world), json!([]));
}

#[test]
fn a_late_click_does_nothing_and_says_so() {
    let world = World::desktop();
    let mut notifications = world.notification_daemon();
    world.configure("[approvals]\nseconds = 10\n");
    let mut host = Running::start(world.command(executable("whittle-desktop")).arg("--tray"));
    host.wait_for_output("on the desktop");
    install(&world);
    let asking = ask_to_plant(&world, "Fern");
    let expires_at = world.json(&["needs"])[0]["subject"]["approval"]["expiresAt"].as_i64().unwrap();
    notifications.wait_until_showing(1);

    // As if the machine slept: the question expires before Whittle can take its notification down.
    host.signal("STOP");
    wait_until("the question to expire", || Clock::system().now_ms() > expires_at);
    notifications.press("Approve");
    host.signal("CONT");
    asking.join().unwrap().unwrap_err();
    notifications.daemon.wait_for_output("your click did nothing");
    assert_eq!(plant_names(&world), json!([]));
}

#[test]
fn a_question_that_expires_leaves_the_tray_and_the_screen() {
    let world = World::desktop();
    let mut notifications = world.notification_daemon();
    world.configure("[approvals]\nseconds = 5\n");
    install(&world);
    let tray = world.tray();
    let asking = ask_to_plant(&world, "Fern");
    notifications.daemon.wait_for_output("Fern");
    asking.join().unwrap().unwrap_err();
    notifications.wait_until_showing(0);
    tray.item("Nothing needs you");
    assert_eq!((recorded(&world), plant_names(&world)), (json!({ "kind": "expired" }), json!([])));
}

#[test]
fn a_question_too_long_to_show_can_only_be_opened() {
    let world = World::desktop();
    let notifications = world.notification_daemon();
    install(&world);
    let _asking = ask_to_plant(&world, &"Fern ".repeat(60));
    let question = world.tray().item("Fern");
    assert_eq!(["Approve", "Deny", "Open"].map(|label| question.child(label).is_some()), [false, false, true]);
    notifications.wait_until_showing(1);
    assert_eq!(notifications.press("Open"), ["Open"]);
    world.wait_for_window("Whittle");
    assert_eq!((waiting(&world), plant_names(&world)), (1, json!([])));
}

#[test]
fn many_questions_share_one_notification() {
    let world = World::desktop();
    let mut notifications = world.notification_daemon();
    install(&world);
    let asking: Vec<_> = (0..10).map(|number| ask_to_plant(&world, &format!("Fern {number}"))).collect();
    world.tray().item("And 2 more");
    notifications.wait_until_showing(4);
    for need in world.json(&["needs"]).as_array().unwrap() {
        world.json(&["needs", "deny", &need["subject"]["approval"]["id"].to_string()]);
    }
    assert!(asking.into_iter().all(|call| call.join().unwrap().is_err()));
    notifications.wait_until_showing(0);
    assert_eq!(notifications.daemon.wait_for_output("More questions").matches("summary: ").count(), 4);
}

#[test]
fn text_stays_text_in_the_tray_and_in_a_notification() {
    let world = World::desktop();
    let mut notifications = world.notification_daemon();
    install(&world);
    let _asking = ask_to_plant(&world, "<b>A&B_c\u{202e}\u{7}</b>");
    let shown = notifications.daemon.wait_for_output("&lt;b&gt;A&amp;B_c");
    let tray = world.tray();
    let lines = wait_for("the question", || tray.items().into_iter().find(|item| !item.children.is_empty())).children;
    let drawn: String = lines.into_iter().map(|line| line.label).collect();
    assert!(drawn.contains("<b>A&B_c"), "{drawn}");
    assert!(!(shown + &drawn).contains(['\u{202e}', '\u{7}']));
}
