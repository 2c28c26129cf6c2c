//! Commitments, captures and triage, on the command line.

mod spoken;
mod window;

use serde_json::{Value, json};
use whittle_api::{commands::ListCaptures, wire::Channel};
use whittle_e2e::{Running, World, executable};
use whittle_scripted_model::Turn;
use whittle_store::Code;

use crate::fixtures::{REQUEST, edit, model, spec};

fn capture(world: &World, text: &str, classification: &str) -> String {
    world.json(&["capture", text, "--classification", classification])["id"].to_string()
}

fn each(world: &World, args: &[&str], field: &str) -> Value {
    world.json(args).as_array().unwrap().iter().map(|row| row[field].clone()).collect()
}

fn add_project(world: &World, name: &str, domain: &str) {
    std::fs::create_dir_all(world.home().join("code")).unwrap();
    world.json(&["project", "new", name, "--domain", domain, "--in", "code"]);
}

#[test]
fn commitments_are_dated_from_their_words_scoped_and_ticked_off() {
    let world = World::headless();
    assert!(world.whittle(&["week"]).exited(0).stdout.contains("Nothing is due this week"));
    add_project(&world, "atlas", "work");
    let added = world.json(&["commitments", "add", "Send the invoice by 15 March 2099", "--project", "atlas"]);
    assert_eq!([&added["text"], &added["due"]["day"]], ["Send the invoice", "2099-03-15"]);
    world.json(&["commitments", "add", "Plan", "Friday", "--due", "2020-01-02"]);
    assert!(
        world.whittle(&["commitments", "add", "Pay", "--due", "soon"]).exited(1).stderr.contains("“soon” is not a day")
    );
    assert_eq!(each(&world, &["commitments"], "text"), json!(["Plan Friday", "Send the invoice"]));
    assert_eq!(each(&world, &["commitments", "--project", "atlas"], "text"), json!(["Send the invoice"]));
    assert!(world.whittle(&["week"]).stdout.contains("(overdue)  Plan Friday"));

    world.json(&["commitments", "done", "2"]);
    world.json(&["commitments", "edit", "1", "--due", "none", "--project", ""]);
    world.json(&["stop"]);
    assert_eq!(each(&world, &["commitments", "--done"], "text"), json!(["Plan Friday"]));
    let edited = world.json(&["commitments", "show", "1"]);
    assert!(edited["due"].is_null() && edited["project"].is_null(), "{edited}");
}

#[test]
fn nothing_is_captured_until_it_has_a_classification() {
    let world = World::headless();
    assert!(world.whittle(&["capture", "A thought"]).exited(2).stderr.contains("needs a classification"));
    let mut asked = world.start_on_terminal("capture A thought");
    asked.wait_for_output("Classification:");
    asked.input("\n");
    asked.wait_for_output("Type l, i or p.");
    assert_eq!(world.json(&["inbox"]), json!([]));
    asked.input("p\n");
    asked.finish().exited(0);

    add_project(&world, "atlas", "work");
    let mut at_work = world.start_on_terminal("capture At work --project atlas");
    at_work.wait_for_output("[internal]");
    at_work.input("\n");
    at_work.finish().exited(0);
    assert_eq!(each(&world, &["inbox"], "classification"), json!(["internal", "private_sensitive"]));
    assert_eq!(each(&world, &["inbox", "--project", "atlas"], "text"), json!(["At work"]));
    let listing = world.client(Channel::Mcp).call(ListCaptures { project: None, filed: None, limit: None });
    assert_eq!(listing.unwrap_err().code, Code::Denied);
}

#[test]
fn piped_text_is_read_as_it_was_saved_and_an_endless_pipe_is_refused() {
    let world = World::headless();
    let utf16: Vec<_> = "\u{feff}Café\r\nat nine\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    std::fs::write(world.home().join("note.txt"), utf16).unwrap();
    let from = |file| {
        let script = r#""$0" capture -c internal < "$1""#;
        Running::start(world.command("/bin/sh").args(["-c", script]).arg(executable("whittle")).arg(file)).finish()
    };
    from("note.txt").exited(0);
    assert!(from("/dev/zero").exited(1).stderr.contains("100000 characters at most"));
    assert_eq!(each(&world, &["inbox"], "text"), json!(["Café\nat nine"]));
}

#[test]
fn a_note_is_searchable_in_a_corpus_of_the_captures_classification() {
    let world = World::headless();
    let id = capture(&world, "Blood results\nFerritin is low", "private_sensitive");
    let entry = world.json(&["inbox", "note", &id])["filed"]["entry"].take();
    let found = world.json(&["search", "ferritin"]);
    let hit = &found["hits"][0];
    assert_eq!(
        json!([hit["id"], hit["title"], hit["classification"]]),
        json!([entry, "Blood results", "private_sensitive"]),
        "{found}"
    );
    assert!(world.whittle(&["inbox", "note", &id]).exited(1).stderr.contains("already filed"));
    assert_eq!(world.json(&["inbox"]), json!([]));
}

#[test]
fn a_row_is_added_only_when_it_is_whole_and_any_lowering_is_confirmed() {
    let world = World::headless();
    world.json(&["new", "expenses"]);
    let id = capture(&world, "Lunch\nwith Ana", "private_sensitive");
    let refusal = |more: &[&str]| world.whittle(&[&["inbox", "row", &id, "expenses"], more].concat()).exited(1).stderr;
    assert!(refusal(&[]).contains("categories.create, expenses.create"));
    assert!(refusal(&["expenses", "--set", "amount=12.50"]).contains("Pass --lower"));
    assert!(refusal(&["expenses", "--lower"]).contains("--set amount="));
    assert!(refusal(&["expenses", "--lower", "--set", "cost=1"]).contains("no field cost"));
    assert_eq!(each(&world, &["inbox"], "id"), json!([1]));

    world.json(&["inbox", "row", &id, "expenses", "expenses", "--lower", "--set", "amount=12.50"]);
    let rows = world.json(&["sql", "expenses", "select description, amount from expenses"]);
    assert_eq!(rows, json!([{ "description": "Lunch with Ana", "amount": 1250 }]));
    assert_eq!(each(&world, &["inbox", "--filed"], "filed"), json!([{ "as": "row", "app": "expenses" }]));
}

#[test]
fn no_notification_has_the_words_of_a_private_idea() {
    let world = World::desktop();
    let mut notifications = world.notification_daemon();
    let _model = model(&world, [Turn::error(400, "Bad request")]);
    let private = capture(&world, "A log of my symptoms", "private_sensitive");
    world.whittle(&["inbox", "idea", &private, "--yes"]).exited(1);
    let shown = notifications.daemon.wait_for_output("It is private.");
    assert!(!shown.contains("symptoms"), "{shown}");
}

#[test]
fn an_idea_is_built_under_its_classification_and_a_refused_one_stays_in_the_inbox() {
    let world = World::headless();
    let model = model(&world, [spec(), edit()]);
    world.configure(&model.config().replace("\"local\"", "\"cloud\""));
    let private = capture(&world, "A log of my symptoms", "private_sensitive");
    assert_eq!(
        world.whittle(&["inbox", "idea", &private, "--yes", "--json"]).exited(1).json()["error"]["code"],
        "denied"
    );
    assert_eq!(model.connections(), 0);

    let public = capture(&world, REQUEST, "low_sensitive");
    assert_eq!(world.json(&["inbox", "idea", &public, "--yes"])["status"], "live");
    assert_eq!(each(&world, &["inbox"], "text"), json!(["A log of my symptoms"]));
}
