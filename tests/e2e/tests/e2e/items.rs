//! Items and Needs you.

use serde_json::{Value, json};
use whittle_e2e::{Mailbox, World, wait_for, wait_until};
use whittle_scripted_model::{ScriptedModel, Turn};

use crate::fixtures::model;

/// A mailbox with two messages.
fn mailbox(world: &World) -> Mailbox {
    let mailbox = Mailbox::add(world, "mail");
    mailbox.deliver("ann@example.com", "Lease", "Please sign by Friday.");
    mailbox.deliver("gas@example.com", "Bill", "It is due on Monday.");
    mailbox
}

/// Adds a bot, whose model reads each message and raises it under the title beside it. Gives all that the model was sent.
fn check_in(world: &World, model: &ScriptedModel, bot: &str, found: &[(&str, &str)]) -> String {
    world.json(&["bot", "add", bot, "--watch", "mail"]);
    for (id, title) in found {
        let item = json!({ "title": title, "why": "It is due soon.", "source": "mail", "link": Mailbox::link(id) });
        model.push([Turn::call("mail__read_message", json!({ "id": id })), Turn::call("raise_item", item)]);
    }
    model.push([Turn::text("That is all.")]);
    world.json(&["bot", "run", bot]);
    model.chats().pop().unwrap().body.to_string()
}

/// The kind of each entry.
fn needs(world: &World, flags: &[&str]) -> Vec<Value> {
    let needs = world.json(&[&["needs"], flags].concat());
    needs.as_array().unwrap().iter().map(|need| need["subject"]["kind"].clone()).collect()
}

#[test]
fn an_item_is_raised_once_across_bots_and_can_be_opened_hidden_and_brought_back() {
    let world = World::headless();
    let (model, _host) = (model(&world, []), world.serve());
    mailbox(&world);
    check_in(&world, &model, "Inbox", &[("m1", "Sign Ann’s lease")]);
    let listed = world.whittle(&["needs"]).exited(0).stdout;
    for said in ["Sign Ann’s lease", "It is due soon.", "From Inbox, in mail (mail.example.com)", "items hide 1"] {
        assert!(listed.contains(said), "{listed}");
    }
    assert!(world.whittle(&["items", "open", "1"]).exited(0).stdout.contains(&Mailbox::link("m1")));

    world.json(&["items", "hide", "1"]);
    assert_eq!(world.whittle(&["needs"]).stdout.trim(), "Nothing needs you.");
    let found = [("m1", "A contract waits"), ("m2", "sign anns LEASE!"), ("m2", "Pay the gas")];
    let sent = check_in(&world, &model, "Bills", &found);
    assert_eq!(sent.matches("the person has hidden this").count(), 2, "{sent}");
    assert!(!sent.contains("Sign Ann’s lease"), "{sent}");
    assert_eq!(world.json(&["items", "hidden"])[0]["id"], 1);

    assert_eq!(world.json(&["items", "unhide", "1"])["state"], "open");
    assert_eq!(needs(&world, &[]), ["item", "item"]);
    assert_eq!(needs(&world, &["--bot", "bills"]), ["item"]);
    world.json(&["bot", "remove", "Inbox"]);
    let left = world.json(&["items"]);
    assert_eq!([&left[0]["title"], &left[1]], [&json!("Pay the gas"), &Value::Null]);
    assert!(world.whittle(&["items", "hide", "9"]).exited(1).stderr.contains("There is no item 9"));
}

#[test]
fn a_task_counts_once_in_the_list_and_the_tray_whatever_it_waits_for() {
    let world = World::desktop();
    let model = model(&world, []);
    mailbox(&world);
    let tray = world.tray();
    check_in(&world, &model, "Inbox", &[("m1", "Sign the lease"), ("m2", "Pay the gas")]);
    tray.item("2 things need you");

    let reply = json!({ "to": "ann@example.com", "subject": "Lease", "body": "Signed." });
    model.push([Turn::call("mail__send_message", reply), Turn::text("I told Ann.")]);
    let _task = world.start(&["tasks", "start", "1"]);
    let approval = wait_for("the approval", || world.json(&["approvals"]).get(0).map(|card| card["id"].to_string()));
    assert_eq!(needs(&world, &[]), ["approval", "item"]);
    assert_eq!(needs(&world, &["--bot", "Inbox"]), ["approval", "item"]);
    tray.item("ann@example.com");
    tray.item("2 things need you");

    world.json(&["approvals", "approve", &approval]);
    wait_until("the task to be ready for review", || needs(&world, &["--bot", "Inbox"]) == ["task", "item"]);
    world.json(&["tasks", "done", "1"]);
    tray.item("1 thing needs you");
}
