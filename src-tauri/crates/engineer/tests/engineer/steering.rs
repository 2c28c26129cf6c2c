//! Messages during and after a change's work, and stopping, retrying and crashing.

use whittle_engineer::{ChangeStatus, NewChange, Retry, Terms};
use whittle_scripted_model::Turn;
use whittle_store::Code;

use crate::{books::*, world::*};

/// Sends a second request while the model is giving its first reply.
fn steered(script: [Turn; 2], yes: bool) -> World {
    let [first, second] = script;
    let world = World::with_books([first.held(), second]);
    world
        .engineer
        .start_change(HERE, &app(), NewChange { terms: Terms { yes, ..Terms::default() }, ..asking("count") })
        .unwrap();
    world.model.wait_for_chats(1);
    let sent = world.engineer.send_change(HERE, &app(), message("and again"));
    world.model.release();
    assert_at(&world.rested(sent), ChangeStatus::Review, 2);
    world
}

#[test]
fn a_message_steers_the_next_step() {
    let world = steered([edit([figure("one")]), edit([example("one"), criterion("one")])], false);
    world.assert_told(1, &["No example shows", "The person adds: and again"]);
}

#[test]
fn a_message_during_the_last_step_gets_another_and_ends_an_earlier_yes() {
    let world = steered([adds("one"), adds("two")], true);
    world.assert_told(1, &["id=\"one\"", "made for this request: count", "The request: and again"]);
}

#[test]
fn keep_working_edits_the_same_draft_and_must_update_the_spec_again() {
    let world = World::with_books([adds("one"), told("Added two", [figure("two"), example("two")])]);
    world.model.push([told("", [criterion("two")])]);
    world.change(asking("count"));
    let change = world.rested(world.engineer.send_change(HERE, &app(), message("and again")));
    assert_at(&change, ChangeStatus::Review, 3);
    assert_eq!((change.requests.len(), change.summaries.join(" ")), (2, "Added one. Added two.".into()));
    world.assert_told(2, &["SPEC.md does not tell"]);
}

#[test]
fn retry_after_stop_still_sends_a_request_that_the_draft_has_not_answered() {
    let world = World::with_books([adds("one"), Turn::hang(), adds("two")]);
    world.change(asking("count"));
    world.engineer.send_change(HERE, &app(), message("and again")).unwrap();
    world.model.wait_for_chats(2);
    let draft = world.apps.get(&app()).unwrap().release;
    assert_eq!(world.engineer.activate(HERE, &app(), &draft, Default::default()).unwrap_err().code, Code::Conflict);
    assert_eq!(world.rested(world.engineer.stop_change(&app())).work.failure.unwrap().code, Code::Cancelled);
    assert_at(&world.rested(world.engineer.retry_change(HERE, &app(), &Retry::default())), ChangeStatus::Review, 2);
    world.assert_told(2, &["The request: and again"]);
}

#[test]
fn a_crash_leaves_the_draft_for_a_retry_with_another_model() {
    let before = World::with_books([edit([figure("one")]), Turn::hang()]);
    before.engineer.start_change(HERE, &app(), asking("count")).unwrap();
    before.model.wait_for_chats(2);
    let world = before.after_crash([edit([example("one"), criterion("one")])]);
    let change = world.engineer.change(&app()).unwrap().unwrap();
    assert!(change.note().contains("Whittle closed") && world.model.connections() == 0);
    let model = format!("{}:stronger", change.work.model.route()).parse().ok();
    let change = world.rested(world.engineer.retry_change(HERE, &app(), &Retry { model, confirmed: false }));
    assert_at(&change, ChangeStatus::Review, 2);
    assert_eq!(world.model.chats()[0].body["model"], "stronger");
    world.assert_told(0, &["id=\"one\"", "No example shows"]);
}

#[test]
fn a_builds_retry_on_a_cloud_route_needs_its_own_confirmation() {
    let world = World::new([Turn::error(400, "no"), spec()]);
    let id = world.start().id;
    let cloud = format!("[routes.far]\nkind = \"openai-compatible\"\nbase_url = \"{}\"\n", world.model.url());
    let config = format!("{}\n{cloud}[policy.internal]\nallow = [\"far\"]\n", world.model.config());
    std::fs::write(world.store.root.config(), config).unwrap();
    let mut retry = Retry { model: "far:big".parse().ok(), confirmed: false };
    assert_eq!(world.engineer.retry(HERE, id, &retry).unwrap_err().code, Code::Unconfirmed);
    retry.confirmed = true;
    assert!(world.settled(world.engineer.retry(HERE, id, &retry)).spec.is_some());
    assert_eq!(world.model.chats()[1].body["model"], "big");
}

#[test]
fn a_review_survives_a_restart_and_one_whose_draft_went_live_is_closed() {
    let before = World::with_books([adds("one")]);
    before.change(asking("count"));
    let world = before.after_crash([]);
    assert_at(&world.engineer.change(&app()).unwrap().unwrap(), ChangeStatus::Review, 1);
    let draft = world.apps.review(HERE, &app(), false).unwrap().unwrap().comparison.draft;
    world.apps.activate_draft(HERE, &app(), &draft, Default::default(), "count").unwrap();
    assert_at(&world.after_crash([]).engineer.last_change(&app()).unwrap().unwrap(), ChangeStatus::Live, 1);
}
