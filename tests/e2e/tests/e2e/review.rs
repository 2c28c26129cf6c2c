//! Changing an app in the real window, from the request to the release.

use serde_json::json;
use whittle_e2e::{Window, World, wait_until};

use crate::{books::*, fixtures::model};

/// WebDriver holds a modifier down until this null key.
const UNDO: &str = "\u{e009}z\u{e000}";
const REDO: &str = "\u{e009}\u{e008}z\u{e000}";

fn open_books(world: &World) -> Window<'_> {
    let window = world.open_window();
    window.wait_for("link", "Today");
    install_books(world);
    window.click("link", "Books");
    window.wait_for("gridcell", TITLE);
    window
}

#[test]
fn a_change_that_overwrites_values_is_tried_on_a_copy_outlasts_a_restart_and_goes_live_once_accepted() {
    let world = World::desktop();
    let model = model(&world, [rescale()]);
    let window = open_books(&world);
    window.click("button", "Ask for a change");
    window.fill("Describe the change", RESCALE);
    window.click("button", "Send");
    window.click("link", "Review");
    window.wait_for("heading", "Review the change to Books");
    for shown in [RESCALED, "1 value overwritten", "old ratings are doubled", "Ten out of ten"] {
        window.wait_for_text(shown);
    }
    window.wait_for("gridcell", "8");
    window.fill("Title", "Only a trial");
    window.click("button", "Add book");
    window.wait_for("gridcell", "Only a trial");
    assert_eq!([ratings(&world), preview_ratings(&world)], [json!([4]), json!([8, null])]);
    drop(window);

    let window = world.open_window();
    window.click("link", "Today");
    window.wait_for_text("A change to Books is ready to review");
    window.click("link", "Apps");
    window.click("link", "Books");
    window.wait_for_text("Five stars");
    window.fill("Title", "Half a tit");
    window.click("link", "Review");
    window.wait_for_text("1 value overwritten");
    window.wait_for("gridcell", "Only a trial");
    window.click("button", "Activate");
    window.wait_for("button", "Accept the loss and activate");
    assert_eq!(ratings(&world), json!([4]));
    window.click("button", "Accept the loss and activate");

    window.wait_for("button", "Ask for a change");
    wait_until("the live page", || {
        let text = window.text();
        text.contains("Ten out of ten") && !text.contains("Only a trial") && !text.contains("Review the change")
    });
    window.wait_for("gridcell", "8");
    assert_eq!(window.value("Title"), "Half a tit");
    assert_eq!([ratings(&world), world.json(&["needs"])], [json!([8]), json!([])]);
    let chats = model.chats();
    assert_eq!(chats.len(), 1);
    assert!(chats[0].body.to_string().contains(RESCALE) && !chats[0].body.to_string().contains(TITLE));
}

#[test]
fn an_open_page_follows_an_activation_and_keeps_what_was_being_typed() {
    let world = World::desktop();
    let _model = model(&world, [rescale()]);
    let window = open_books(&world);
    window.fill("Title", "Middle");
    world.json(&["change", "books", RESCALE]);
    world.json(&["activate", "books", "--accept-data-loss"]);
    window.wait_for_text("Ten out of ten");
    window.wait_for("gridcell", "8");
    window.press("march");
    window.click("button", "Add book");
    window.wait_for("gridcell", "Middlemarch");
}

#[test]
fn ctrl_z_takes_back_a_delete_made_elsewhere_and_ctrl_shift_z_makes_it_again() {
    let world = World::desktop();
    let window = open_books(&world);
    world.json(&["call", "books", "books.delete", r#"{"id": 1}"#]);
    wait_until("the row to go", || !window.text().contains(TITLE));
    window.press(UNDO);
    window.wait_for("gridcell", TITLE);
    assert_eq!(ratings(&world), json!([4]));
    window.press(REDO);
    wait_until("the row to go again", || ratings(&world) == json!([]));
}
