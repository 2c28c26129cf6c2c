//! What goes with a removed app, and what a new app of the same id does not inherit.

use jiff::SignedDuration;
use serde_json::json;
use whittle_gate::Span;
use whittle_store::Code;
use whittle_workflows::{StepState, WorkflowPage};

use crate::support::*;

fn remove_shop(world: &World) {
    world.apps.remove_app(HERE, &"shop".parse().unwrap()).unwrap();
    world.clock.advance(SignedDuration::from_secs(1));
}

#[test]
fn an_apps_values_go_with_it_and_no_others() {
    let world = World::new();
    for app in ["shop", "diary"] {
        world.call(app, "lists.create", json!({ "name": "By hand" }));
        let steps = json!([step("list", app, "lists.create", json!({ "name": "Market" }))]);
        world.press(&world.save(json!([]), steps).unwrap(), json!({})).unwrap();
    }
    assert_eq!(world.workflows.recent_calls(HERE).unwrap().len(), 2);
    world.call("shop", "lists.create", json!({ "name": "Not written yet" }));
    remove_shop(&world);
    for table in ["recent_calls", "workflow_runs"] {
        let count = world.store.db.lock().query_row(&format!("select count(*) from {table}"), [], |row| row.get(0));
        assert_eq!(count, Ok(1), "{table}");
    }
    world.install("shop", "");
    let calls = world.workflows.recent_calls(HERE).unwrap();
    assert_eq!(calls.iter().map(|call| call.app.as_str()).collect::<Vec<_>>(), ["diary"]);
}

#[test]
fn always_allow_said_of_a_removed_app_does_not_cover_the_next() {
    let world = World::new();
    let workflow = world.save(json!([]), json!([two_steps()[0]])).unwrap();
    let (run, question) = (world.start_unseen(&workflow), world.question());
    remove_shop(&world);
    world.gate.allow_always(question.id, Span::Always, HERE).unwrap();
    world.ended(run);

    world.install("shop", "");
    assert!(world.gate.standing.list().unwrap().is_empty());
    let run = world.start_unseen(&workflow);
    world.answer(false);
    assert_eq!(states(&world.ended(run)), [StepState::Denied]);
}

#[test]
fn a_yes_to_a_workflows_steps_and_flows_does_not_pass_to_the_next_app() {
    let world = World::new();
    let send = step("send", "shop", "send", json!({ "text": { "step": "lists", "path": "0.name" } }));
    let before = world.save(json!([]), json!([step("lists", "diary", "lists.list", json!({})), send])).unwrap();
    world.workflows.allow_flows(HERE, before.id, &before.fingerprint).unwrap();
    remove_shop(&world);
    world.install("shop", "");
    assert_ne!(world.workflows.fingerprint(before.id).unwrap(), before.fingerprint);
    assert_eq!(world.press(&before, json!({})).unwrap_err().code, Code::Unconfirmed);
}

#[test]
fn a_form_does_not_pass_to_the_next_apps_page() {
    let world = World::new();
    let id = world.save(json!([]), two_steps()).unwrap().id;
    let pages = ["diary", "shop"].map(|app| WorkflowPage { app: app.parse().unwrap(), path: "/".into() });
    pages.iter().for_each(|page| world.workflows.place(HERE, id, page, true).unwrap());
    remove_shop(&world);
    world.install("shop", "");
    assert_eq!(world.workflows.get(id).unwrap().pages, pages[..1]);
}

#[test]
fn a_run_under_way_keeps_none_of_a_removed_apps_values_and_cannot_be_resumed() {
    let world = World::new();
    world.call("shop", "lists.create", json!({ "name": "Secret" }));
    let write = step("write", "diary", "lists.create", json!({ "name": "Market" }));
    let steps = json!([step("read", "shop", "lists.list", json!({})), write]);
    let run = world.start_unseen(&world.save(json!([]), steps).unwrap());
    let is_kept = || {
        let db = world.store.db.lock();
        db.prepare("select 1 from workflow_runs where instr(record, 'Secret')").unwrap().exists([]).unwrap()
    };
    world.question();
    assert!(is_kept());
    remove_shop(&world);
    assert!(!is_kept());
    world.clock.advance(SignedDuration::from_mins(11));
    let run = world.ended(run);
    assert_eq!(states(&run), [StepState::Succeeded, StepState::Expired]);
    assert!(!is_kept() && !run.resumable);
    assert!(world.gate.ledger.lapsed().unwrap().is_empty());
}
