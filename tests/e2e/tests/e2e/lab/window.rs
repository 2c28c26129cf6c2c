//! The Lab's list, editor and Set up, in the real window.

use std::fs;

use serde_json::json;
use whittle_e2e::{Mailbox, Window, World, wait_until};
use whittle_scripted_model::Turn;

use super::promote::SKILL;
use crate::fixtures::{model, sh};

const ENTER: &str = "\u{e007}";
const ESCAPE: &str = "\u{e00c}";
const TO_THE_END: &str = "\u{e009}\u{e010}";
const BACKSPACE: &str = "\u{e003}";

/// The editor that is showing. Its text lies in a shadow root, where roles are not looked for.
const EDITOR: &str = "[...document.querySelectorAll('.lab-text')].findLast((it) => it.getClientRects().length)
    ?.shadowRoot?.querySelector('.cm-content')";

fn write(window: &Window<'_>, keys: &str) {
    wait_until("the editor", || window.script(&format!("const it = {EDITOR}; it?.focus(); return !!it")) == true);
    window.press(TO_THE_END);
    window.press(keys);
}

fn shown(window: &Window<'_>) -> String {
    let text = window.script(&format!("return {EDITOR}?.innerText"));
    text.as_str().unwrap_or_default().into()
}

fn rename(window: &Window<'_>, what: &str, to: &str) {
    window.click("button", &format!("More for {what}"));
    window.click("menuitem", "Rename");
    window.wait_for("textbox", "Name");
    // The old name is selected, so this takes its place.
    window.press(&format!("{to}{ENTER}"));
}

fn read(world: &World, file: &str) -> String {
    fs::read_to_string(world.home().join("root/lab").join(file)).unwrap_or_default()
}

fn trial(world: &World, more: &str) {
    world.write("root/lab/trial/variants/baseline.md", "Be polite.");
    let variants = r#"variants = [{ name = "baseline", file = "variants/baseline.md" }]"#;
    world.write(
        "root/lab/trial/experiment.toml",
        &format!("models = [\"lab:scripted\"]\ninputs = [\"Say hello\"]\n{variants}\n{more}"),
    );
}

fn open_trial(world: &World) -> Window<'_> {
    let window = world.open_window();
    window.click("link", "Lab");
    window.click("link", "trial");
    window.wait_for("heading", "trial");
    window
}

#[test]
fn a_skill_gets_a_variant_which_is_run_beside_it_and_promoted() {
    let world = World::desktop();
    let model = model(&world, []);
    // It loads the skill, and then does as that says.
    model.answer_with(|sent| match sent.body["messages"].to_string() {
        said if said.contains("Name the version") => Turn::text("Version 2.1 is out."),
        said if said.contains("Be thorough") => Turn::text("Much has changed."),
        _ => Turn::call("Skill", json!({ "skill": "notes" })),
    });
    world.write(".claude/skills/notes/SKILL.md", SKILL);
    world.write("shelf/notes/SKILL.md", SKILL);
    sh(&world, "git config --global user.name Ann; git config --global user.email ann@example.com");
    sh(&world, "cd shelf; git init -qb main; save First");
    let window = world.open_window();
    window.click("link", "Library");
    world.json(&["lab", "repository", "shelf"]);
    window.click("link", "Tools");
    window.click("button", "notes");
    window.click("button", "Open in the Lab");

    window.fill("What would someone ask?", "Announce the release");
    window.click("button", "Add input");
    window.wait_for("grid", "Variants by models");
    window.click("button", "1 check");
    window.click("button", "Add check");
    window.click("menuitem", "Text matches");
    window.fill("Pattern", r"Version \d");
    window.click("button", "Save");
    window.wait_for("button", "2 checks");

    window.click("button", "Add variant");
    window.wait_for_text("variants/variant-2.md");
    write(&window, "Name the version.");
    window.click("radio", "View: Diff");
    window.wait_for_text("+\nName the version.");

    window.click("button", "Run 6");
    window.wait_for_text("Run this experiment?");
    assert!(model.chats().is_empty());
    window.click("button", "Run 6");
    window.wait_for_text("3 of 6 checks passed");
    window.wait_for_text("6 of 6 checks passed");
    assert_eq!(model.chats().len(), 12);

    window.click("gridcell", "baseline on lab:scripted");
    window.wait_for("button", "Show the moment for triggered");
    let found = window.script("return document.querySelector('[aria-label=\"What the checks found\"]').innerText");
    let found = found.as_str().unwrap();
    assert!(found.contains("Fail") && found.contains(r"Version \d"), "{found}");
    window.wait_for_text("Much has changed.");

    window.click("tab", "variant 2");
    window.click("button", "Promote");
    window.click("button", "Commit");
    window.wait_for_text("Committed to the new branch lab/notes-variant-2");
    let git = |args: &str| sh(&world, &format!("git -C shelf {args}"));
    assert_eq!(git("show lab/notes-variant-2:notes/SKILL.md").trim_end(), format!("{SKILL}Name the version."));
    assert_eq!(git("status --short --branch"), "## main\n");
    assert_eq!(fs::read_to_string(world.home().join(".claude/skills/notes/SKILL.md")).unwrap(), SKILL);
}

#[test]
fn an_empty_lab_with_no_model_leads_to_a_first_experiment() {
    let world = World::desktop();
    let window = world.open_window();
    window.click("link", "Lab");
    window.wait_for_text("No experiments yet.");
    window.wait_for_text("An experiment tries variants of a skill or a prompt");
    window.click("button", "New experiment");
    window.fill("Name", &format!("a/b{ENTER}"));
    window.wait_for("alert", "This names its folder too");
    window.fill("Name", &format!("{BACKSPACE}{BACKSPACE}{ENTER}"));
    window.wait_for_text("Before the first run");
    window.wait_for("link", "Add one in Settings");

    // Leaving at once loses nothing.
    write(&window, "Be brief.");
    window.click("link", "Overview");
    window.wait_for_text("1 variant × 0 models × 0 inputs");
    wait_until("the typing to be saved", || read(&world, "a/variants/baseline.md") == "Be brief.");
}

#[test]
fn typing_and_an_edit_made_elsewhere_are_both_kept() {
    let world = World::desktop();
    let model = model(&world, []);
    trial(&world, "");
    let window = open_trial(&world);
    wait_until("the text", || shown(&window) == "Be polite.");
    world.write("root/lab/trial/variants/baseline.md", "Be kind.");
    window.script("window.dispatchEvent(new Event('focus'))");
    wait_until("the new text", || shown(&window) == "Be kind.");

    // With the file out of reach the typing stays unsaved, whenever the pause comes.
    sh(&world, "cd root/lab/trial/variants; rm baseline.md; mkdir baseline.md");
    write(&window, "!");
    window.wait_for_text("Not saved");
    sh(&world, "cd root/lab/trial/variants; rmdir baseline.md; printf 'Be warm.' >baseline.md");
    window.script("window.dispatchEvent(new Event('focus'))");
    window.click("button", "Run 1");
    window.wait_for_text("Your typing in baseline is kept, but not saved.");
    window.wait_for_text("baseline was changed elsewhere while you were typing.");
    assert!(model.chats().is_empty());

    window.script("document.body.hidden = true; setTimeout(() => location.reload())");
    window.click("button", "Keep mine as a new variant");
    window.wait_for("tab", "variant 2");
    assert_eq!(read(&world, "trial/variants/baseline.md"), "Be warm.");
    assert_eq!(read(&world, "trial/variants/variant-2.md"), "Be kind.!");
}

#[test]
fn variants_and_experiments_are_renamed_and_removed_and_a_pin_follows() {
    let world = World::desktop();
    trial(&world, "");
    let window = open_trial(&world);
    window.click("button", "Add variant");
    window.wait_for_text("variants/variant-2.md");
    write(&window, " Very.");
    rename(&window, "variant 2", "firm");
    window.wait_for_text("variants/firm.md");
    assert_eq!(read(&world, "trial/variants/firm.md"), "Be polite. Very.");
    window.click("button", "Pin to the sidebar");
    window.click("tab", "baseline");
    window.wait_for("button", "Unpin from the sidebar");
    window.click("button", "More for baseline");
    window.click("menuitem", "Remove");
    window.wait_for_text("firm becomes the baseline.");
    window.click("button", "Remove");
    window.wait_for("tab", "firm baseline");

    rename(&window, "the experiment", "manners");
    window.wait_for("button", "Close manners");
    let pins = world.json(&["pins"]);
    assert_eq!(pins[0]["title"], "manners");
    assert_eq!(world.json(&["pins", "add", "experiment", "manners"]), pins);
    window.click("button", "More for the experiment");
    window.click("menuitem", "Remove");
    window.click("button", "Remove");
    window.wait_for_text("No experiments yet.");
    assert_eq!(world.json(&["pins"]), json!([]));
}

#[test]
fn a_broken_file_is_mended_at_its_line() {
    let world = World::desktop();
    let _model = model(&world, []);
    trial(&world, "repeats = \n# The end.");
    let window = open_trial(&world);
    window.click("button", "experiment.toml, line 4");
    window.press("2");
    window.click("button", "Save");
    window.wait_for("button", "Run 2");
    assert!(read(&world, "trial/experiment.toml").ends_with("repeats = 2\n# The end."));
    assert!(!window.text().contains("Cannot run"));
}

#[test]
fn set_up_shows_a_mistake_beside_its_field_and_gives_an_agent_its_stand_ins() {
    let world = World::desktop();
    let _model = model(&world, []);
    trial(&world, "");
    let window = open_trial(&world);
    Mailbox::add(&world, "mail");
    window.click("button", "Add a check");
    window.click("button", "Add check");
    window.click("menuitem", "Text matches");
    window.fill("Pattern", "(hello");
    window.click("tab", "Inputs");
    window.click("button", "Scripted turn");
    window.fill("Turn 1", "To Ann");
    window.click("button", "Save");
    // It goes back to the part that is at fault.
    let at_fault = "return document.activeElement.matches('[aria-invalid=true]') && document.activeElement.value";
    wait_until("the focus on the mistake", || window.script(at_fault) == "(hello");
    window.press(ESCAPE);
    window.click("button", "0 checks");
    window.fill("Pattern", ")");

    window.click("button", "Add check");
    window.click("menuitem", "Tool called");
    window.fill("Tool", "*send_message");
    window.click("button", "Match an argument");
    window.fill("Argument 1’s name", "to");
    window.fill("Argument 1’s value", "ann@example.com");
    window.click("tab", "Tools");
    window.click("button", "Use agent mode");
    window.click("checkbox", "Read");
    window.click("checkbox", "mail");
    window.click("button", "Add the fixture of mail__list_messages");
    window.wait_for_text("fixtures/tools/mail/list_messages.toml");
    write(&window, "# Mine");
    window.click("button", "Save fixture");
    window.wait_for("button", "Edit the fixture of mail__list_messages");
    wait_until("the fixture to close", || !window.text().contains("Save fixture"));
    window.click("button", "Add the fixture of mail__send_message");
    window.wait_for_text("fixtures/tools/mail/send_message.toml");
    window.press(ESCAPE);
    window.click("button", "Remove the fixture of mail__send_message");
    window.wait_for_text("Remove this fixture?");
    window.click("button", "Remove");
    window.wait_for("button", "Add the fixture of mail__send_message");
    window.click("button", "Save");
    window.wait_for("button", "1 stand-in");

    assert!(read(&world, "trial/fixtures/tools/mail/list_messages.toml").ends_with("# Mine"));
    let setup = &world.json(&["lab", "show", "trial"])["setup"];
    let call = json!({
        "name": "calls the tool", "kind": "tool_called", "tool": "*send_message", "arguments": { "to": "ann@example.com" }
    });
    assert_eq!(setup["checks"], json!([{ "name": "matches", "kind": "text_matches", "pattern": "(hello)" }, call]));
    assert_eq!(setup["inputs"][0]["turns"], json!(["To Ann"]));
    assert_eq!([&setup["mode"], &setup["tools"]], [&json!("agent"), &json!(["Read"])]);
    assert_eq!(setup["standIns"], json!([{ "connection": "mail" }]));
}
