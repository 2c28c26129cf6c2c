//! `whittle change` and the commands that decide on its draft, against a scripted model.

use serde_json::{Value, json};
use whittle_api::{commands::ChangeStart, wire::Channel};
use whittle_e2e::{World, wait_until};
use whittle_scripted_model::{ScriptedModel, Turn};

use crate::{books::*, fixtures::model};

fn with_books(script: impl IntoIterator<Item = Turn>) -> (World, ScriptedModel) {
    let world = World::headless();
    let model = model(&world, script);
    install_books(&world);
    (world, model)
}

fn live_page(world: &World) -> String {
    world.whittle(&["page", "books"]).exited(0).stdout
}

#[test]
fn with_yes_a_change_that_loses_nothing_goes_live_and_the_model_sees_no_row() {
    let (world, model) = with_books([add_figure("Owned")]);
    let ended = world.whittle(&["change", "books", "Count my books", "--yes", "--json"]).exited(0);
    assert_eq!([&ended.json()["status"], &ended.json()["review"]], [&json!("live"), &Value::Null]);
    assert!(ended.stderr.contains("lab:scripted (local)"), "{}", ended.stderr);
    assert_eq!(ended.stderr.matches("Added Owned").count(), 1, "{}", ended.stderr);
    assert!(live_page(&world).contains("Owned"));
    assert_eq!(world.json(&["releases", "books"])[0]["request"], "Count my books");
    assert_eq!([world.json(&["needs"]), world.json(&["review", "books"])], [json!([]), Value::Null]);
    assert!(!model.chats()[0].body.to_string().contains(TITLE));
}

#[test]
fn yes_stops_at_a_loss_and_the_preview_is_apart_from_the_live_data_until_it_is_accepted() {
    let (world, _model) = with_books([rescale()]);
    let stopped = world.whittle(&["change", "books", RESCALE, "--yes"]).exited(1);
    for shown in [RESCALED, "old ratings are doubled", "“Five stars”", "1 value overwritten", "Zuleika Dobson: 4 → 8"]
    {
        assert!(stopped.stdout.contains(shown), "{shown}: {stopped:?}");
    }
    assert!(stopped.stderr.contains("whittle activate books --accept-data-loss"), "{stopped:?}");
    world.json(&["call", "books", "books.create", r#"{"title": "Kim", "rating": 9}"#, "--preview"]);
    world.json(&["stop"]);

    assert_eq!(world.json(&["needs"])[0]["subject"], json!({ "kind": "change_review", "app": "books" }));
    assert_eq!([ratings(&world), preview_ratings(&world)], [json!([4]), json!([8, 9])]);
    assert!(world.whittle(&["page", "books", "--preview"]).exited(0).stdout.contains("Ten out of ten"));
    assert!(world.whittle(&["review", "books", "--diff"]).exited(0).stdout.contains("+ update books set rating"));
    assert_eq!(world.whittle(&["activate", "books", "--json"]).exited(1).json()["error"]["code"], "data_loss");
    assert_eq!(ratings(&world), json!([4]));

    assert_eq!(world.json(&["activate", "books", "--accept-data-loss"])["status"], "live");
    assert_eq!([ratings(&world), world.json(&["needs"])], [json!([8]), json!([])]);
    world.whittle(&["page", "books", "--preview"]).exited(1);
}

#[test]
fn accepting_a_loss_covers_neither_later_rows_nor_a_draft_that_nobody_has_reviewed() {
    let (world, _model) = with_books([rescale()]);
    assert!(world.whittle(&["change", "books", RESCALE]).exited(0).stdout.contains("whittle activate books"));
    add_book(&world, "Kim", 2);
    let accept = || world.whittle(&["activate", "books", "--accept-data-loss"]);
    assert!(accept().exited(1).stdout.contains("2 values overwritten"));
    assert_eq!(ratings(&world), json!([4, 2]));
    accept().exited(0);
    assert_eq!(ratings(&world), json!([8, 4]));

    let workspace = world.whittle(&["workspace", "books"]).exited(0).stdout;
    world.write(format!("{}/migrations/003_by_hand.sql", workspace.trim()), "delete from books where rating < 5;");
    assert!(accept().exited(1).stdout.contains("1 row lost"));
    world.json(&["discard", "books"]);
    world.whittle(&["discard", "books"]).exited(1);
    assert_eq!([ratings(&world), world.json(&["review", "books"])], [json!([8, 4]), Value::Null]);
}

#[test]
fn a_loss_that_only_the_engineer_has_measured_is_shown_before_it_can_be_accepted() {
    let (world, _model) = with_books([rescale()]);
    let _host = world.serve();
    let mut start = ChangeStart { app: "books".parse().unwrap(), change: Default::default() };
    start.change.message.request = RESCALE.into();
    world.client(Channel::User).call(start).unwrap();
    wait_until("the review", || world.json(&["needs"])[0]["subject"]["kind"] == "change_review");
    let accept = || world.whittle(&["activate", "books", "--accept-data-loss"]);
    assert!(accept().exited(1).stdout.contains("1 value overwritten"));
    assert_eq!(ratings(&world), json!([4]));
    accept().exited(0);
}

#[test]
fn on_a_terminal_the_person_keeps_working_and_then_accepts_the_loss() {
    let (world, model) = with_books([rescale(), add_figure("Owned")]);
    let mut change = world.start_on_terminal(&format!("change books '{RESCALE}'"));
    assert!(change.wait_for_output("Keep working (k)").contains("1 value overwritten"));
    change.input("k\n");
    change.wait_for_output("What else");
    change.input("and count them\n");
    change.wait_for_output("New: The figure “Owned”");
    change.input("a\n");
    change.wait_for_output("Accept the loss?");
    assert_eq!(ratings(&world), json!([4]));
    change.input("y\n");
    assert!(change.finish().exited(0).stdout.contains("The change to books is live"));
    assert_eq!(ratings(&world), json!([8]));
    assert!(model.chats()[1].body.to_string().contains("and count them"));
}

#[test]
fn on_a_terminal_a_change_is_discarded_or_left_or_decided_elsewhere() {
    let (world, _model) = with_books([add_figure("Owned"), add_figure("Shelved")]);
    let asked = |args| {
        let mut change = world.start_on_terminal(args);
        change.wait_for_output("Keep working (k)");
        change
    };
    let mut change = asked("change books count");
    change.input("d\n");
    assert!(change.finish().exited(0).stdout.contains("was discarded"));

    let mut change = asked("change books count");
    change.input("\n");
    assert!(change.finish().exited(0).stdout.contains("whittle activate books"));
    let change = asked("change books --resume");
    world.json(&["activate", "books"]);
    assert!(change.finish().exited(0).stdout.contains("is live"));
    let page = live_page(&world);
    assert!(page.contains("Shelved") && !page.contains("Owned"), "{page}");
}

#[test]
fn a_second_request_adds_to_the_open_change_but_never_under_another_classification() {
    let (world, model) = with_books([add_figure("Owned"), add_figure("Shelved")]);
    assert_eq!(world.json(&["change", "books", "Count them"])["review"]["impact"]["loss"], Value::Null);
    let private = world.whittle(&["change", "books", "A secret", "--classification", "private_sensitive", "--json"]);
    assert_eq!((private.exited(1).json()["error"]["code"].take(), model.chats().len()), (json!("conflict"), 1));
    assert_eq!(world.json(&["change", "books", "Again", "--yes"])["status"], "live");
    assert_eq!(world.json(&["releases", "books"])[0]["request"], "Count them\nAgain");
}

#[test]
fn a_failed_change_needs_the_person_and_a_stopped_one_does_not_and_both_resume() {
    let (world, model) = with_books([Turn::error(401, "bad key"), Turn::hang()]);
    assert!(world.whittle(&["change", "books", "Count them"]).exited(1).stderr.contains("change books --resume"));
    assert_eq!(world.json(&["needs"])[0]["subject"], json!({ "kind": "change_failed", "app": "books" }));

    let change = world.start(&["change", "books", "--resume", "--json"]);
    model.wait_for_chats(2);
    assert_eq!(world.whittle(&["activate", "books", "--json"]).exited(1).json()["error"]["code"], "conflict");
    change.signal("INT");
    assert_eq!(change.finish().exited(1).json()["error"]["code"], "cancelled");
    wait_until("the work to stop", || world.json(&["status"])["changesRunning"] != 1);
    let needs = world.json(&["needs"]);
    assert_eq!((&needs[0]["subject"]["kind"], needs.get(1)), (&json!("route_failing"), None));
    model.push([add_figure("Owned")]);
    assert_eq!(world.json(&["change", "books", "--resume", "--yes"])["status"], "live");
    assert_eq!(world.json(&["needs"]), json!([]));
}

#[test]
fn a_yes_lapses_with_the_run_that_it_was_given_for() {
    let (world, _model) = with_books([Turn::error(400, "no"), add_figure("Owned")]);
    world.whittle(&["change", "books", "Count them", "--yes"]).exited(1);
    assert_eq!(world.json(&["change", "books", "--resume"])["status"], "review");
}

#[test]
fn a_change_outlives_its_command_and_then_the_host_leaves() {
    let (world, model) = with_books([add_figure("Owned").held()]);
    let change = world.start(&["change", "books", "Count them", "--yes"]);
    model.wait_for_chats(1);
    change.signal("KILL");
    change.finish();
    assert_eq!(world.json(&["status"])["changesRunning"], 1);
    // A host that is started later, and has no work, leaves first.
    world.json(&["--root", "idle", "apps"]);
    wait_until("an idle host to leave", || world.json(&["--root", "idle", "status"])["running"] == false);
    assert_eq!(world.json(&["status"])["changesRunning"], 1);
    model.release();
    wait_until("the host to leave", || world.json(&["status"])["running"] == false);
    assert!(live_page(&world).contains("Owned"));
}
