//! From a request to the review, and on to a release.

use serde_json::json;
use whittle_apps::{Activation, Evidence, Review};
use whittle_engineer::{ChangeStatus, NewChange, Retry, Terms};
use whittle_gate::RunKind;
use whittle_store::Code;

use crate::{books::*, world::*};

fn review(world: &World) -> Review {
    world.apps.review(HERE, &app(), false).unwrap().unwrap()
}

fn activate(world: &World, loss: Option<&str>) -> Activation {
    world
        .engineer
        .activate(HERE, &app(), &review(world).comparison.draft, whittle_apps::Accepted { loss, terms: None })
        .unwrap()
}

#[test]
fn one_call_with_everything_in_its_first_message_reaches_the_review_and_activation_closes_it() {
    let world = World::with_books([adds("total")]);
    let before = world.apps.get(&app()).unwrap().release;
    let change = world.change(asking("count my books"));
    assert_at(&change, ChangeStatus::Review, 1);
    assert_eq!(change.summaries, ["Added total."]);
    let schema = ["books_title", "values ('Bedside')", "migrations/001_start.sql", "migrations/002_name.sql"];
    world.assert_told(0, &schema);
    world.assert_told(0, &["Ratings are out of 5", "export const home", "'Emma', 4", "The request: count my books"]);
    let body = &world.model.chats()[0].body;
    let tools = body["tools"].as_array().unwrap().iter().map(|tool| tool["function"]["name"].as_str().unwrap());
    assert_eq!(Vec::from_iter(tools), ["edit", "plan", "reference", "read", "cannot"]);
    assert!(body.to_string().len() < 27_500, "the first call has grown to {} bytes", body.to_string().len());
    assert!(world.gate.ledger.recent(10).unwrap().iter().any(|run| run.kind == RunKind::Change));

    assert_eq!(world.apps.get(&app()).unwrap().release, before);
    assert_eq!(world.engineer.changes().unwrap().len(), 1);
    assert_eq!(world.engineer.start_change(HERE, &app(), asking("more")).unwrap_err().code, Code::Conflict);
    assert!(matches!(activate(&world, None), Activation::Live { .. }));
    assert_eq!(world.apps.releases(&app()).unwrap()[0].request, "count my books");
    assert!(world.engineer.change(&app()).unwrap().is_none() && world.engineer.changes().unwrap().is_empty());
}

#[test]
fn a_change_is_not_done_without_an_example_and_a_true_spec() {
    let world = World::with_books([edit([figure("total")]), told("", [example("total")]), told("", [criterion("n")])]);
    let change = world.change(asking("count"));
    assert_at(&change, ChangeStatus::Review, 3);
    world.assert_told(1, &["No example shows this change", "SPEC.md does not tell"]);
    world.assert_told(2, &["1 problem", "SPEC.md does not tell"]);
    assert_eq!(change.summaries.len(), 1);
}

#[test]
fn a_change_of_look_needs_neither() {
    let world = World::with_books([edit([hunk("app.tsx", "\"/\", \"Books\"", "\"/\", \"Library\"")])]);
    assert_at(&world.change(asking("call it Library")), ChangeStatus::Review, 1);
    assert_eq!(review(&world).comparison.evidence, Evidence::LookOnly);
}

#[test]
fn the_prompts_conversion_works_and_yes_stops_short_of_overwriting_values() {
    let world = World::with_books([edit(doubling()), edit([doubling_example()])]);
    assert_at(
        &world.change(NewChange { terms: Terms { yes: true, ..Terms::default() }, ..asking("out of 10") }),
        ChangeStatus::Review,
        2,
    );
    world.assert_told(1, &["002_out_of_ten.sql converts stored rows"]);
    assert!(matches!(activate(&world, None), Activation::Stopped { .. }));
    assert!(world.engineer.change(&app()).unwrap().is_some());
    assert_eq!(world.live_ratings(), json!([4, null]));
    assert!(matches!(activate(&world, review(&world).impact.loss.as_deref()), Activation::Live { .. }));
    assert_eq!(world.live_ratings(), json!([8, null]));
}

#[test]
fn every_alteration_that_the_prompt_names_works() {
    let world = World::with_books([]);
    let mut source = world.apps.live_source(&app()).unwrap();
    let sql = "alter table books add column shelf_id integer references shelves on delete set null;
        alter table books add column pages integer not null default 1 check (pages > 0);
        alter table books add column spare text check (spare in ('a', 'b'));
        alter table books drop column spare;
        alter table books rename column pages to length;
        alter table books alter column length drop not null;
        alter table books alter column length set not null;
        alter table books add constraint short check (length < 9000);
        alter table books drop constraint short;
        alter table shelves rename to cases;";
    source.set("migrations/002_altered.sql", sql.into()).unwrap();
    let report = world.apps.check(&source);
    assert!(report.passed(), "{report}");
}

#[test]
fn yes_activates_a_change_that_loses_nothing() {
    let world = World::with_books([adds("total")]);
    assert_at(
        &world.change(NewChange { terms: Terms { yes: true, ..Terms::default() }, ..asking("count") }),
        ChangeStatus::Live,
        1,
    );
    assert!(world.apps.live_source(&app()).unwrap().get("app.tsx").unwrap().contains("total"));
    assert!(world.engineer.change(&app()).unwrap().is_none());
}

#[test]
fn an_applied_migration_or_the_spec_cannot_be_undone_and_an_external_is_not_done() {
    let external =
        "import { external } from \"whittle\";\nexport const sync = external(\"Sync\", {}, async () => 1);\n";
    let world = World::with_books([
        edit([hunk("migrations/001_start.sql", "1 and 5", "1 and 10"), json!({"path": "SPEC.md", "delete": true})]),
        edit([hunk("app.tsx", "export const home", &format!("{external}export const home"))]),
        whittle_scripted_model::Turn::call("cannot", json!({"reason": "No network."})),
    ]);
    let change = world.change(asking("sync"));
    assert_at(&change, ChangeStatus::Failed, 3);
    world.assert_told(1, &["No file was changed", "in a new migration", "SPEC.md: it cannot be removed"]);
    world.assert_told(2, &["`sync` is an `external`"]);
    assert!(change.note().contains("No network."));
}

#[test]
fn hand_edits_are_sent_and_kept_even_when_made_mid_run() {
    let world = World::with_books([edit([file("sample.sql", "insert into books (title) values ('X');")]).held()]);
    world.model.push([adds("total")]);
    world.edit_by_hand("app.tsx", "\"Book\"", "\"Volume\"");
    let started = world.engineer.start_change(HERE, &app(), asking("count"));
    world.model.wait_for_chats(1);
    world.edit_by_hand("sample.sql", "Emma", "Ulysses");
    world.model.release();
    assert_at(&world.rested(started), ChangeStatus::Review, 2);
    world.assert_told(0, &["Volume"]);
    world.assert_told(1, &["the person has just edited it", "Ulysses"]);
    assert!(world.drafted("app.tsx").contains("Volume") && world.drafted("sample.sql").contains("Ulysses"));
}

#[test]
fn a_migration_rewritten_by_hand_is_reported_before_any_call() {
    let world = World::with_books([adds("total")]);
    world.edit_by_hand("migrations/001_start.sql", "1 and 5", "1 and 6");
    let change = world.change(asking("count"));
    assert_at(&change, ChangeStatus::Failed, 0);
    assert!(change.note().contains("Put it back"));
    world.edit_by_hand("migrations/001_start.sql", "1 and 6", "1 and 5");
    assert_at(&world.rested(world.engineer.retry_change(HERE, &app(), &Retry::default())), ChangeStatus::Review, 1);
}

#[test]
fn discard_closes_the_change_and_both_decisions_work_on_a_draft_with_none() {
    let world = World::with_books([adds("total")]);
    world.change(asking("count"));
    world.engineer.discard_draft(HERE, &app()).unwrap();
    assert_eq!(world.engineer.last_change(&app()).unwrap().unwrap().status, ChangeStatus::Discarded);
    assert!(!world.apps.has_draft(&app()).unwrap());

    world.edit_by_hand("app.tsx", "\"Book\"", "\"Tome\"");
    world.engineer.discard_draft(HERE, &app()).unwrap();
    world.edit_by_hand("app.tsx", "\"Book\"", "\"Volume\"");
    assert!(matches!(activate(&world, None), Activation::Live { .. }));
    assert!(world.apps.live_source(&app()).unwrap().get("app.tsx").unwrap().contains("Volume"));
}
