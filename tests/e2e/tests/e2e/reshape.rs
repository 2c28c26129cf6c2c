//! Fields edited by hand, in the real window and from the command line.

use serde_json::json;
use whittle_e2e::World;
use whittle_scripted_model::Turn;

use crate::{books::install_books, fixtures::model};

#[test]
fn fields_are_edited_in_the_window_and_go_live_through_the_review() {
    let world = World::desktop();
    let window = world.open_window();
    window.wait_for("link", "Today");
    world.json(&["new", "expenses"]);
    world.json(&["call", "expenses", "expenses.create", r#"{"description": "Tea", "amount": 250}"#]);
    window.click("link", "Expenses");
    window.click("link", "Fields");

    window.click("button", "Remove Amount");
    window.click("button", "Remove");
    window.wait_for_text("sum(amount)");
    window.wait_for("button", "Ask the engineer");
    window.click("button", "Close");

    window.click("button", "Add a field to Expenses");
    window.fill("Name", "Follow-up");
    window.click("button", "Add");
    window.wait_for("button", "Rename Follow-up");
    world.json(&["field", "add", "expenses", "expenses", "Paid with", "--choice", "Card", "--default", "Card"]);
    window.click("button", "Add a choice to Paid with");
    window.fill("Name", "Cash");
    window.click("button", "Add");
    window.wait_for("button", "Rename the choice Cash");
    world.json(&["field", "rename", "expenses", "expenses", "amount", "Cost"]);
    window.wait_for("button", "Rename Cost");

    window.click("link", "Review");
    window.wait_for_text("Made by hand");
    assert!(!window.text().contains("Before you activate"));
    window.click("button", "Activate");
    window.wait_for("button", "Ask for a change");
    window.wait_for("gridcell", "Card");
    let rows = world.json(&["sql", "expenses", "select cost, paid_with, follow_up from expenses"]);
    assert_eq!(rows, json!([{ "cost": 250, "paid_with": "Card", "follow_up": null }]));
}

#[test]
fn a_field_cannot_be_edited_while_the_engineer_is_at_work() {
    let world = World::headless();
    let model = model(&world, [Turn::hang()]);
    install_books(&world);
    let _asking = world.start(&["change", "books", "Count my books"]);
    model.wait_for_chats(1);
    let refused = world.whittle(&["field", "add", "books", "books", "Shelf"]).exited(1);
    assert!(refused.stderr.contains("The engineer is at work"), "{refused:?}");
    world.json(&["discard", "books"]);
    world.json(&["field", "add", "books", "books", "Shelf"]);
    world.json(&["activate", "books"]);
    assert_eq!(world.json(&["releases", "books"])[0]["request"], "Add the field “Shelf” to Books");
}
