//! Find, in the real window.

use serde_json::json;
use whittle_e2e::{World, wait_until};
use whittle_scripted_model::Turn;

use super::{STARTER, add_notes, paths};
use crate::{ask::last_sent, fixtures::model};

const BOX: &str = "Search the library";
const DOWN: &str = "\u{e015}";

#[test]
fn an_empty_library_takes_a_folder_and_a_file_of_it_is_pruned() {
    let world = World::desktop();
    world.write("notes/starter.md", STARTER);
    let window = world.open_window();
    window.script("location.hash = '#/library/find'");
    window.wait_for_text("The library is empty.");
    window.click("button", "Add a folder");
    window.click("button", "Choose the folder");
    world.pick("Choose a folder to search", &world.home().join("notes"));
    window.wait_for("option", "Sourdough starter");

    window.click("button", "Corpora");
    window.click("button", "Files of notes");
    window.click("button", "Prune starter.md");
    window.wait_for("button", "Restore starter.md");
    assert_eq!(paths(&world, &["rye"]), json!([]));
}

#[test]
fn a_result_is_read_captured_cited_and_asked_about() {
    let world = World::desktop();
    let model = model(&world, [Turn::text("At 240.")]);
    let window = world.open_window();
    add_notes(&world);
    window.script("location.hash = '#/library/find'");
    window.fill(BOX, "starte");
    window.wait_for_text("2 results");
    let marked = "return [...document.querySelectorAll('.hit mark')].map((mark) => mark.textContent)";
    assert_eq!(window.script(marked), json!(["starter", "starter"]));
    window.press(DOWN);
    let read = || window.script("return document.querySelector('.find-reader')?.innerText ?? ''");
    wait_until("the second result", || read().as_str().unwrap().contains("240 degrees"));

    window.click("button", "Cite");
    window.wait_for_text("Citation copied");
    window.click("button", "Capture from this entry");
    let captured = || window.script("return document.querySelector('dialog textarea')?.value ?? ''");
    wait_until("the snippet", || captured().as_str().unwrap().contains("has doubled"));
    window.click("button", "Cancel");

    window.click("button", "Ask about this entry");
    window.wait_for("button", "Remove Baking");
    window.fill("Message", "How hot?");
    window.click("button", "Send");
    window.wait_for_text("At 240.");
    assert!(last_sent(&model).contains("240 degrees"));
}
