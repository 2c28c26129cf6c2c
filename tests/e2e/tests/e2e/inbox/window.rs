//! This week, the inbox and each way to capture, in the real window.

use serde_json::{Value, json};
use whittle_e2e::{Window, World, wait_until};
use whittle_scripted_model::Turn;

use super::{add_project, capture, each};
use crate::fixtures::model;

const ENTER: &str = "\u{e007}";
/// WebDriver holds a modifier down until this null key.
const PALETTE: &str = "\u{e009}k\u{e000}";
const ASK: &str = "\u{e009}l\u{e000}";

fn open_at<'a>(world: &'a World, address: &str) -> Window<'a> {
    let window = world.open_window();
    window.wait_for("link", "Today");
    window.script(&format!("location.hash = '{address}'"));
    window
}

fn wait_for_each(world: &World, args: &[&str], field: &str, expected: Value) {
    wait_until(&format!("{field} to be {expected}"), || each(world, args, field) == expected);
}

fn wait_for_no_dialog(window: &Window<'_>) {
    wait_until("the dialog to close", || window.script("return !document.querySelector('dialog[open]')") == true);
}

fn idea_is_private(window: &Window<'_>) -> bool {
    let chosen = "return [...document.querySelectorAll('.idea select')].map((select) => select.value)";
    window.script(chosen).as_array().unwrap().contains(&json!("private_sensitive"))
}

#[test]
fn a_commitment_is_typed_moved_ticked_deleted_and_brought_back() {
    let world = World::desktop();
    let window = open_at(&world, "#/today/week");
    window.wait_for_text("Nothing is due this week");
    window.fill("Add a commitment", "Send the invoice by 2 Jan 2020");
    window.wait_for("button", "That is not its date");
    window.press(ENTER);
    window.wait_for("heading", "Overdue");

    window.click("button", "Send the invoice is overdue");
    window.fill("Type a day", "in 1 day");
    window.click("option", "in 1 day");
    wait_until("the date", || world.json(&["commitments"])[0]["due"]["state"] != "overdue");
    wait_until("the row to move", || !window.text().contains("Overdue"));
    window.click("checkbox", "Send the invoice");
    wait_for_each(&world, &["commitments", "--done"], "text", json!(["Send the invoice"]));

    window.script("document.querySelector('.commitments input').focus()");
    window.press("\u{e017}");
    window.wait_for_text("Nothing is due this week");
    wait_until("the news of the tick to go", || !window.text().contains("Ticked off"));
    window.click("button", "Undo");
    window.wait_for("checkbox", "Send the invoice");

    window.fill("Add a commitment", "Watch Freaky Friday");
    window.click("button", "That is not its date");
    window.click("button", "Add the commitment");
    wait_for_each(&world, &["commitments"], "text", json!(["Watch Freaky Friday", "Send the invoice"]));
}

#[test]
fn the_palette_and_the_tray_capture_only_once_a_classification_is_chosen() {
    let world = World::desktop();
    let window = open_at(&world, "#/today/inbox");
    window.wait_for_text("The inbox is empty");
    window.press(PALETTE);
    window.fill("Search, run", "capture <b>Try</b> the bakery");
    window.click("option", "Capture “<b>Try</b> the bakery”");
    window.click("button", "Add to the inbox");
    window.wait_for_text("Choose a classification first.");
    assert_eq!(world.json(&["inbox"]), json!([]));
    window.click("radio", "Private");
    window.click("button", "Add to the inbox");
    wait_for_no_dialog(&window);
    window.wait_for_text("<b>Try</b> the bakery");

    world.tray().choose("Capture…", || window.text().contains("Add to the inbox"));
    window.fill("What to capture", "Half a thought");
    window.click("button", "Cancel");
    wait_for_no_dialog(&window);
    add_project(&world, "atlas", "work");
    window.script("location.hash = '#/projects/1'");
    window.wait_for("heading", "atlas");
    window.press("\u{e009}\u{e008}n\u{e000}");
    assert_eq!(window.value("What to capture"), "Half a thought");
    wait_until("the default of work", || {
        window.script("return document.querySelector('dialog input:checked')?.ariaLabel") == "Internal"
    });
    window.click("button", "Add to the inbox");
    wait_for_each(&world, &["inbox"], "classification", json!(["internal", "private_sensitive"]));
    assert_eq!(each(&world, &["inbox", "--project", "atlas"], "text"), json!(["Half a thought"]));
}

#[test]
fn ask_captures_a_message_unsent_and_an_answer_at_its_conversations_classification() {
    let world = World::desktop();
    let model = model(&world, [Turn::text("Take iron with vitamin C.")]);
    let window = open_at(&world, "#/today/inbox");
    window.wait_for_text("The inbox is empty");
    window.press(ASK);
    window.fill("Message", "Remember the milk");
    window.click("button", "Capture to the inbox");
    window.click("radio", "Low sensitivity");
    window.click("button", "Add to the inbox");
    wait_until("the message to leave its box", || window.value("Message").is_empty());
    assert_eq!(model.chats().len(), 0);

    world.json(&["ask", "About my blood", "--classification", "private_sensitive"]);
    window.script("location.hash = '#/agents/ask/1'");
    window.click("button", "Capture the answer");
    window.click("button", "Add to the inbox");
    wait_for_each(&world, &["inbox"], "text", json!(["Take iron with vitamin C.", "Remember the milk"]));
    let answer = &world.json(&["inbox"])[0];
    assert_eq!([&answer["classification"], &answer["source"]["address"]], ["private_sensitive", "#/agents/ask/1"]);
}

#[test]
fn selected_words_keep_the_classification_of_their_note_or_conversation() {
    let world = World::desktop();
    let _model = model(&world, [Turn::text("Take iron with vitamin C.")]);
    let window = open_at(&world, "#/today/inbox");
    let filed = world.json(&["inbox", "note", &capture(&world, "Ferritin was low", "private_sensitive")]);
    world.json(&["ask", "About my blood", "--classification", "private_sensitive"]);
    let note = format!("#/library/find?entry={}", filed["filed"]["entry"].as_str().unwrap());
    let pick = |address: &str, words: &str, option: &str| {
        window.script(&format!("location.hash = '{address}'"));
        let select = format!(
            "const found = [...document.querySelectorAll('main p')].findLast((it) => it.textContent === '{words}');
             if (found) {{ document.activeElement.blur(); getSelection().selectAllChildren(found) }}
             return !!found"
        );
        // A screen that is still loading may draw the words anew, which drops the selection.
        wait_until("the palette to have the words", || {
            wait_until("the words", || window.script(&select) == true);
            window.press(PALETTE);
            window.wait_for("option", "Build a new app");
            let has_them = window.text().contains(option);
            if !has_them {
                window.press("\u{e00c}");
                wait_for_no_dialog(&window);
            }
            has_them
        });
        window.click("option", option);
    };
    for (address, words) in [("#/agents/ask/1", "Take iron with vitamin C."), (&note, "Ferritin was low")] {
        pick(address, words, "Capture the selected text");
        window.click("button", "Add to the inbox");
        wait_for_no_dialog(&window);
    }
    assert_eq!(each(&world, &["inbox"], "classification"), json!(["private_sensitive", "private_sensitive"]));
    world.json(&["new", "notes"]);
    pick(&note, "Ferritin was low", "Save as a note");
    window.wait_for_text("This text is private");
    window.click("button", "Lower and go on");
    window.fill("Title", "Blood\u{e007}");
    wait_for_no_dialog(&window);
    assert_eq!(world.json(&["sql", "notes", "select body from notes"]), json!([{ "body": "Ferritin was low" }]));
    pick("#/agents/ask/1", "Take iron with vitamin C.", "Use as an app idea");
    wait_until("the idea", || window.value("Describe the app you want") == "Take iron with vitamin C.");
    assert!(idea_is_private(&window));
}

#[test]
fn triage_makes_a_commitment_a_note_a_row_and_an_idea() {
    let world = World::desktop();
    let window = open_at(&world, "#/today/inbox");
    world.json(&["new", "notes"]);
    for text in
        ["Call the bank by 2 Jan 2099\nAbout the fee", "Quinces keep", "Boiler\nServiced in March", "A symptom log"]
    {
        capture(&world, text, "private_sensitive");
    }
    window.click("button", "Commitment: Call the bank");
    window.fill("Commitment", ENTER);
    wait_for_each(&world, &["commitments"], "notes", json!(["About the fee"]));
    assert_eq!(world.json(&["commitments"])[0]["due"]["day"], "2099-01-02");
    wait_for_no_dialog(&window);

    window.click("button", "Note: Quinces keep");
    wait_until("the note", || world.whittle(&["search", "quinces"]).stdout.contains("Quinces keep"));

    window.click("button", "Row: Boiler");
    window.wait_for("option", "Add note");
    assert!(!window.text().contains("Mark a note"));
    window.click("option", "Add note");
    window.click("button", "Lower and go on");
    window.click("button", "Add note");
    wait_for_each(&world, &["inbox"], "text", json!(["A symptom log"]));
    let rows = world.json(&["sql", "notes", "select title, body from notes"]);
    assert_eq!(rows, json!([{ "title": "Boiler", "body": "Serviced in March" }]));

    window.click("button", "Idea: A symptom log");
    wait_until("the idea", || window.value("Describe the app you want") == "A symptom log");
    assert!(idea_is_private(&window));
    assert_eq!(world.json(&["inbox"]), json!([]));
}
