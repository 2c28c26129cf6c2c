//! Bots in the real window.

use serde_json::{Value, json};
use whittle_e2e::{Mailbox, Window, World, wait_until};
use whittle_scripted_model::{ScriptedModel, Turn};

use crate::fixtures::{install_plants, model};

const LEASE: &str = "Answer Priya about the lease";
const DENTIST: &str = "Confirm the dentist";

fn raise(title: &str, message: &str) -> [Turn; 2] {
    let item =
        json!({ "title": title, "why": "It is due by Friday.", "source": "Mail", "link": Mailbox::link(message) });
    [Turn::call("mail__read_message", json!({ "id": message })), Turn::call("raise_item", item)]
}

#[track_caller]
fn wait_for_count(window: &Window, count: &str) {
    let shown = || window.script("return document.querySelector('.rail .needs-count')?.firstChild.data ?? ''");
    wait_until(&format!("{count:?} on the rail"), || shown() == count);
}

fn bot(world: &World) -> Value {
    world.json(&["bot", "list"])[0].take()
}

#[test]
fn a_long_list_is_drawn_as_it_is_scrolled_and_the_palette_finds_what_it_leaves_out() {
    let world = World::desktop();
    let window = world.open_window();
    window.click("link", "Agents");
    window.wait_for_text("No bots yet.");
    for number in 10..80 {
        world.json(&["bot", "add", &format!("Bot {number}")]);
    }
    window.click("button", "Commands");
    window.wait_for_text("Type to find 186 more.");
    window.press("Bot 79");
    window.wait_for("option", "Talk to Bot 79");
    window.press("\u{e00c}");

    let drawn = "return document.querySelectorAll('.bot-row').length";
    assert_eq!(window.script(drawn), 30);
    wait_until("every bot", || {
        window.script(&format!("document.querySelector('main').scrollBy(0, 1e5); {drawn}")) == 70
    });
}

#[test]
fn a_ping_leads_to_an_item_which_is_started_allowed_once_and_marked_done() {
    let world = World::desktop();
    let mut notifications = world.notification_daemon();
    let model = model(&world, [Turn::call("mail__list_messages", json!({}))]);
    let window = world.open_window();
    window.click("link", "Agents");
    window.wait_for_text("No bots yet.");
    let mail = Mailbox::add(&world, "Mail");
    model.push(raise(LEASE, &mail.deliver("priya@example.com", "Lease", "Will you renew? Tell me by Friday.")));
    model.push(raise(DENTIST, &mail.deliver("desk@example.com", "Your visit", "Please confirm by Friday.")));
    model.push([Turn::text("Two things.")]);

    window.click("button", "Inbox");
    window.click("checkbox", "Mail");
    window.click("button", "Make bot");
    window.click("button", "Run now");
    let ping = notifications.daemon.wait_for_output(DENTIST);
    notifications.wait_until_showing(1);
    assert!(ping.contains("2 things need you"), "{ping}");
    wait_for_count(&window, "2");
    wait_until("the check-in to end", || bot(&world)["last"]["outcome"] == "raised");
    window.click("button", "Run now");
    window.wait_for_text("Inbox did not run.");

    notifications.click();
    wait_until("Needs you", || window.script("return document.querySelector('h1')?.innerText") == "Needs you");
    window.wait_for("button", "Open mail.example.com");
    window.click("button", &format!("Hide “{DENTIST}”"));
    wait_for_count(&window, "1");

    let reply = json!({ "to": "priya@example.com", "subject": "Re: Lease", "body": "Yes, I will renew." });
    model.push([Turn::call("mail__send_message", reply.clone()), Turn::text("I told Priya that you will renew.")]);
    window.click("button", "Start");
    window.wait_for("button", "Allow once");
    window.wait_for_text(&format!("For “{LEASE}”, from Inbox."));
    assert!(!window.text().contains("Always allow"));
    assert_eq!(world.json(&["needs"]).as_array().unwrap().len(), 1, "a task and its approval are one");
    assert!(mail.sent().is_empty());
    window.click("button", "Allow once");
    window.wait_for_text("Ready for review");
    assert_eq!(mail.sent(), [reply]);

    window.click("button", "Mark done");
    window.wait_for_text("Nothing needs you.");
    wait_for_count(&window, "");
    window.click("button", "Done in the last 7 days");
    window.click("button", "Reopen");
    wait_for_count(&window, "1");
    assert_eq!(model.turns_left(), 0);
}

#[test]
fn a_cloud_bot_is_confirmed_once_and_its_form_sends_only_what_changed() {
    let world = World::desktop();
    let model = ScriptedModel::start([]);
    let cloud = model.config().replace("\"local\"", "\"cloud\"");
    world.configure(&format!("{cloud}\n[policy.internal]\nallow = [\"lab\"]\n"));
    let window = world.open_window();
    window.wait_for("link", "Agents");
    install_plants(&world);
    world.json(&["bot", "add", "Garden", "--watch", "plants"]);
    window.click("link", "Agents");
    window.click("link", "Garden");

    window.click("button", "Turn on");
    window.wait_for_text("What it reads in Plants will leave this machine");
    assert_eq!(bot(&world)["isOn"], false);
    window.click("button", "Allow");
    window.wait_for("button", "Pause");

    window.click("button", "Edit");
    window.fill("Focus", "Thirsty ferns");
    world.json(&["bot", "set", "Garden", "--every", "120"]);
    window.click("button", "Save");
    wait_until("the focus", || bot(&world)["focus"] == "Thirsty ferns");
    assert_eq!(bot(&world)["minutes"], 120);
    assert!(model.chats().is_empty());
}
