//! The Ask panel and its tab, in the real window.

use serde_json::json;
use whittle_e2e::{Window, World, wait_until};
use whittle_scripted_model::{ScriptedModel, Turn};

use crate::fixtures::model;

const ENTER: &str = "\u{e007}";
/// WebDriver holds a modifier down until this null key.
const ASK: &str = "\u{e009}l\u{e000}";
const PALETTE: &str = "\u{e009}k\u{e000}";

fn open_notes(world: &World) -> Window<'_> {
    let window = world.open_window();
    window.wait_for("heading", "Starters");
    world.json(&["new", "notes", "--starter", "notes"]);
    world.json(&["call", "notes", "notes.create", r#"{"title": "Quince jelly"}"#]);
    window.click("link", "Notes");
    window.wait_for_text("Quince jelly");
    window
}

fn send(window: &Window, text: &str) {
    window.fill("Message", text);
    window.click("button", "Send");
}

fn sent(model: &ScriptedModel, chat: usize) -> String {
    model.wait_for_chats(chat + 1)[chat].body["messages"].to_string()
}

fn shown(window: &Window, selector: &str) -> String {
    let text = window.script(&format!("return document.querySelector({})?.innerText", json!(selector)));
    text.as_str().unwrap_or_default().into()
}

/// In the last list of classifications on the screen.
fn classify(window: &Window, classification: &str) {
    let choose = format!(
        "const option = [...document.querySelectorAll('option[value={classification}]')].at(-1);
         if (option) option.selected = true;
         return option?.parentElement.dispatchEvent(new Event('change', {{ bubbles: true }}))"
    );
    wait_until("a list of classifications", || window.script(&choose) == true);
}

fn is_at_its_end(window: &Window) -> bool {
    let left = "const log = document.querySelector('[role=log]');
        return log.scrollTop > 0 && log.scrollHeight - log.scrollTop - log.clientHeight < 2";
    window.script(left) == true
}

#[test]
fn a_conversation_streams_asks_inline_follows_the_person_into_a_tab_and_outlasts_a_restart() {
    let world = World::desktop();
    let answer = format!("You have **one** note.\n\n{}The end.", "It is about quinces.\n\n".repeat(40));
    let add = json!({ "app": "notes", "operation": "notes.create", "input": { "title": "Buy sugar" } });
    let model = model(&world, [Turn::text(answer).paused(), Turn::call("call_app", add), Turn::text("Added it.")]);
    let window = open_notes(&world);
    let notes = || world.json(&["sql", "notes", "select count(*) as n from notes"])[0]["n"].clone();

    window.script("addEventListener('securitypolicyviolation', (event) => (window.refused = event.violatedDirective))");
    window.press(ASK);
    window.wait_for("button", "Remove Notes");
    window.wait_for("button", "Classification: Internal");
    window.press(&format!("What is here?{ENTER}"));
    assert!(sent(&model, 0).contains("Quince jelly"), "the page goes with its chip");
    window.wait_for_text("You have one note");
    assert!(!window.text().contains("The end."));
    model.release();
    window.wait_for("link", "Trace");
    assert_eq!(window.text().matches("The end.").count(), 1);
    assert!(shown(&window, "[aria-label='Sent with it']").contains("Notes"));

    send(&window, "Add a note to buy sugar");
    wait_until("the card in the thread", || shown(&window, "[role=log] .approval").contains("Buy sugar"));
    wait_until("the card to be in view", || is_at_its_end(&window));
    assert_eq!(notes(), 1);
    window.fill("Message", "Half a thou");
    window.click("link", "Settings");
    wait_until("the chip to go", || shown(&window, "[aria-label=Attached]").is_empty());
    window.click("button", "Approve");
    window.wait_for_text("Added it.");
    assert_eq!(notes(), 2);
    assert_eq!(window.value("Message"), "Half a thou");

    window.click("button", "Widen into a tab");
    wait_until("the thread in the tab", || shown(&window, "main [role=log]").contains("Added it."));
    assert_eq!(window.value("Message"), "Half a thou");
    window.click("button", "Move to the panel");
    wait_until("the thread in the panel", || shown(&window, "aside [role=log]").contains("Added it."));
    assert_eq!(window.script("return window.refused ?? null"), json!(null));
    drop(window);

    let window = world.open_window();
    wait_until("the same thread", || shown(&window, "aside [role=log]").contains("The end."));
    assert_eq!(window.value("Message"), "Half a thou");
}

#[test]
fn a_removed_chip_sends_nothing_and_a_failure_is_retried_from_the_thread() {
    let world = World::desktop();
    let model = model(&world, [Turn::error(400, "No such model"), Turn::text("Paris."), Turn::hang()]);
    let window = open_notes(&world);
    window.press(PALETTE);
    window.fill("Search, run, or describe", "What is the capital of France?");
    window.click("option", "Ask: What is the capital");
    window.click("button", "Remove Notes");
    assert!(model.chats().is_empty());
    window.click("button", "Send");
    wait_until("the failure", || shown(&window, "[role=log]").contains("No such model"));
    window.click("button", "Retry");
    window.wait_for_text("Paris.");
    assert!(sent(&model, 1).contains("capital of France") && !sent(&model, 1).contains("Quince"));

    send(&window, "And of Peru?");
    model.wait_for_chats(3);
    window.click("button", "Stop");
    window.wait_for_text("Stopped");

    window.click("button", "Widen into a tab");
    window.click("button", "Rename What is the capital");
    window.press(&format!("Capitals{ENTER}"));
    window.fill("Search conversations", "paris");
    window.click("button", "Delete Capitals");
    window.click("button", "Delete");
    window.wait_for_text("No conversation has those words.");
    window.wait_for_text("Ask about your apps");
}

#[test]
fn a_cloud_route_is_confirmed_once_and_never_gets_a_private_page() {
    let world = World::desktop();
    let model = ScriptedModel::start([Turn::text("First answer."), Turn::text("Second answer.")]);
    let cloud = model.config().replace(r#""local""#, r#""cloud""#);
    world.configure(&format!("{cloud}\n[policy.internal]\nallow = [\"lab\"]\n"));
    let window = open_notes(&world);
    window.click("link", "Today");
    window.click("button", "Ask");
    send(&window, "Hello");
    window.wait_for("heading", "Send this to a cloud model?");
    assert!(model.chats().is_empty());
    window.click("button", "Send");
    window.wait_for_text("First answer.");

    window.click("link", "Notes");
    classify(&window, "private_sensitive");
    window.wait_for_text("Cannot be sent");
    window.fill("Message", &format!("Again{ENTER}"));
    window.click("button", "Remove Notes");
    window.click("button", "Send");
    window.wait_for_text("Second answer.");
    assert_eq!(model.chats().len(), 2);
    assert!(!sent(&model, 1).contains("Quince"));
}

#[test]
fn a_reader_hands_on_only_the_reviewed_summary_and_the_actor_remembers_a_fact() {
    let world = World::desktop();
    let model = model(
        &world,
        [
            Turn::error(400, "Wire the money"),
            Turn::text("It failed."),
            Turn::text("A run failed."),
            Turn::call("remember", json!({ "fact": "Is paid on the 25th" })),
            Turn::text("Noted."),
        ],
    );
    let window = world.open_window();
    window.click("link", "Settings");
    window.click("link", "Memory");
    window.click("checkbox", "Use memory");
    window.wait_for_text("Ask proposes facts");
    window.click("button", "Ask");
    send(&window, "Hello");
    window.click("link", "Trace");

    // A failed run's error may quote anyone.
    window.click("button", "New conversation");
    window.wait_for("button", "Remove Run");
    window.click("button", "Tier: Actor");
    window.click("option", "Reader");
    window.wait_for("button", "Tier: Reader");
    send(&window, "What went wrong?");
    window.click("button", "Continue as actor");
    assert!(sent(&model, 1).contains("Wire the money"));
    window.click("button", "Have the model draft it");
    wait_until("the draft", || window.value("Summary") == "A run failed.");
    window.fill("Summary", " Leave it be.");
    window.click("button", "Continue");
    window.wait_for_text("Your reviewed summary");
    window.wait_for("button", "Tier: Actor");
    send(&window, "Remember my payday");
    let told = sent(&model, 3);
    assert!(told.contains("Leave it be.") && !told.contains("Wire the money") && !told.contains("What went wrong?"));

    window.click("link", "Settings");
    window.click("link", "Memory");
    window.click("button", "Approve");
    window.click("button", "Edit “Is paid on the 25th”");
    classify(&window, "low_sensitive");
    window.click("button", "Save");
    window.click("button", "Lower and save");
    window.wait_for_text("Low sensitivity · From a conversation");
    window.click("button", "Forget “Is paid");
    window.wait_for_text("No facts yet");
}
