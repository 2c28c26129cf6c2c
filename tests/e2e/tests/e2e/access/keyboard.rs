//! The main jobs, with no pointer.

use serde_json::{Value, json};
use whittle_e2e::{Window, World, wait_until};
use whittle_scripted_model::Turn;

use super::{
    audit::{ENTER, ESCAPE},
    beside,
    lived_in::{EXPERIMENT, ask_to_plant},
};
use crate::{
    books::{RESCALE, install_books, ratings, rescale},
    fixtures::{REQUEST, edit, install_plants, model, plant_names, question, spec},
};

const RIGHT: &str = "\u{e014}";
const DELETE: &str = "\u{e017}";
const SELECT_ALL: &str = "\u{e009}a\u{e000}";

fn choose(window: &Window, role: &str, name: &str) {
    window.tab_to(role, name);
    window.press(ENTER);
}

fn write(window: &Window, label: &str, text: &str) {
    window.tab_to("textbox", label);
    window.press(text);
}

#[track_caller]
pub fn wait_for_focus(window: &Window, selector: &str) {
    let is_there = format!("return document.activeElement.matches({})", json!(selector));
    wait_until(&format!("the focus to be on {selector}"), || window.script(&is_there) == true);
}

fn stored(world: &World, app: &str, query: &str) -> Value {
    world.json(&["sql", app, query])[0]["value"].take()
}

#[test]
fn an_app_is_built_and_a_change_is_reviewed_and_activated() {
    let world = World::desktop();
    let _model = model(&world, [question(), spec(), edit(), rescale()]);
    let window = world.open_window();
    write(&window, "Describe the app you want", REQUEST);
    for button in ["Build", "No ratings", "Approve"] {
        choose(&window, "button", button);
    }
    window.wait_for("button", "Add book");
    wait_for_focus(&window, "main, main *");
    write(&window, "Title", &format!("Middlemarch{ENTER}"));
    window.wait_for("gridcell", "Middlemarch");

    install_books(&world);
    window.script("location.hash = '#/apps/books/'");
    window.wait_for_text("Five stars");
    choose(&window, "button", "Ask for a change");
    write(&window, "Describe the change", RESCALE);
    choose(&window, "button", "Send");
    choose(&window, "link", "Review");
    window.wait_for_text("1 value overwritten");
    choose(&window, "button", "Activate");
    choose(&window, "button", "Accept the loss and activate");
    wait_until("the release", || ratings(&world) == json!([8]));
    wait_until("the review to go", || !window.text().contains("Review the change"));
    wait_for_focus(&window, "#root *");
}

#[test]
fn a_cell_is_edited_and_a_card_is_moved() {
    let world = World::desktop();
    let window = world.open_window();
    choose(&window, "button", "Skip to the screen");
    wait_for_focus(&window, "main");
    world.json(&["install", &beside("studio")]);
    window.script("location.hash = '#/apps/studio/table'");
    window.wait_for("gridcell", "Oak table");
    window.tab_to("grid", "Jobs");
    window.press(ENTER);
    wait_for_focus(&window, "input, textarea");
    window.press(SELECT_ALL);
    window.press(&format!("Elm table{ENTER}"));
    let first = |column| stored(&world, "studio", &format!("select {column} as value from jobs where id = 1"));
    wait_until("the name", || first("name") == "Elm table");
    wait_for_focus(&window, "[role=grid], [role=grid] *");

    choose(&window, "link", "Board");
    window.wait_for("heading", "Board");
    window.tab_to("button", "Elm table");
    window.press(&format!(" {RIGHT} "));
    wait_until("the move", || first("stage") == "Making");
    wait_for_focus(&window, ".lane[aria-label=Making] .entry-opener");
}

#[test]
fn a_dialog_gives_the_focus_back_to_the_button_of_the_menu_that_opened_it() {
    let world = World::desktop();
    let window = world.open_window();
    world.json(&["install", &beside("studio")]);
    window.script("location.hash = '#/apps/studio/table'");
    choose(&window, "button", "More for Jobs");
    window.wait_for("menuitem", "Export");
    window.press("e");
    wait_until("the item", || window.script("return document.activeElement.innerText.startsWith('Export')") == true);
    window.press(ENTER);
    window.wait_for("dialog", "Export rows");
    window.press(ESCAPE);
    wait_for_focus(&window, "[aria-label='More for Jobs']");

    // This one opens only once the rows have been fetched.
    window.click("checkbox", "Select all rows");
    window.click("button", "Set…");
    window.click("menuitem", "Stage");
    window.click("button", "Cancel");
    wait_for_focus(&window, ".selection-bar [aria-haspopup=menu]");
}

#[test]
fn a_call_is_approved_captures_are_triaged_and_the_focus_outlives_what_had_it() {
    let world = World::desktop();
    let window = world.open_window();
    install_plants(&world);
    ask_to_plant(&world);
    choose(&window, "button", "Approve");
    wait_until("the plant", || plant_names(&world) == json!([{ "name": "Ivy" }]));
    wait_until("the card to go", || !window.text().contains("asks to change"));
    wait_for_focus(&window, "main, main *");

    for text in ["Old news", "Call the bank"] {
        world.json(&["capture", text, "--classification", "internal"]);
    }
    choose(&window, "link", "Inbox");
    window.tab_to("button", "Edit Call the bank");
    window.press("c");
    write(&window, "Commitment", ENTER);
    wait_for_focus(&window, "[aria-label='Edit Old news']");
    window.press(DELETE);
    window.wait_for_text("The inbox is empty");
    wait_for_focus(&window, "main, main *");
    assert_eq!(world.json(&["commitments"])[0]["text"], "Call the bank");

    world.json(&["memory", "on"]);
    for fact in ["I keep bees", "I live by the sea"] {
        world.json(&["memory", "add", fact]);
    }
    window.script("location.hash = '#/settings/memory'");
    choose(&window, "button", "Forget “I keep bees");
    wait_until("the fact to go", || window.script("return document.querySelectorAll('main li').length") == 1);
    wait_for_focus(&window, "main li");
}

#[test]
fn an_experiment_is_run_and_a_result_is_read() {
    let world = World::desktop();
    let _model = model(&world, ["Hello there."; 4].map(Turn::text));
    world.write(world.root().path().join("lab/greeting/experiment.toml"), EXPERIMENT);
    let window = world.open_window();
    choose(&window, "link", "Lab");
    choose(&window, "link", "greeting");
    choose(&window, "button", "Run 4");
    window.wait_for_text("about 4 calls");
    choose(&window, "button", "Run 4");
    window.wait_for("button", "Run again");
    wait_for_focus(&window, "main, main *");
    choose(&window, "gridcell", "baseline on");
    window.wait_for_text("Hello there.");
}
