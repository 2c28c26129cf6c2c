use jiff::SignedDuration;
use serde_json::json;
use whittle_store::Code;
use whittle_workflows::Definition;

use crate::support::*;

#[test]
fn what_was_done_by_hand_is_done_again_with_the_new_row_and_the_new_day() {
    let world = World::new();
    world.call("shop", "lists.create", json!({ "name": "Market", "day": "2027-03-14" }));
    world.call("shop", "items.create", json!({ "list_id": 1, "what": "Tea", "count": 1 }));
    world.call("shop", "items.update", json!({ "id": 1, "cost": 250 }));
    world.call("shop", "items.list", json!({}));
    let calls: Vec<_> = world.workflows.recent_calls(HERE).unwrap().iter().map(|call| call.id).collect();
    let mut draft = Definition { name: "Shop".into(), ..world.workflows.draft(&calls).unwrap() };
    let inputs: Vec<_> = draft.steps.iter().map(|step| json!(step.input)).collect();
    assert_eq!(
        inputs,
        [
            json!({ "day": { "today": 0 }, "name": "Market" }),
            json!({ "count": 1, "list_id": { "step": "lists_create", "path": "id" }, "what": "Tea" }),
            json!({ "cost": 250, "id": { "step": "items_create", "path": "id" } }),
        ]
    );
    draft.make_parameter("shop", "lists_create", "name").unwrap();
    draft.make_parameter("cost", "items_update", "cost").unwrap();
    let workflow = world.workflows.save(HERE, None, draft).unwrap();
    let form = world.workflows.form(HERE, workflow.id).unwrap();
    assert_eq!(json!(form.iter().map(|of| &of.field.initial).collect::<Vec<_>>()), json!(["Market", "2.50"]));

    world.clock.advance(SignedDuration::from_hours(24));
    let wrong = world.press(&workflow, json!({ "typed": { "cost": "lots" } })).unwrap_err();
    assert_eq!(wrong.field.as_deref(), Some("cost"));
    world.press(&workflow, json!({ "typed": { "shop": "{{cost}}'; --", "cost": "4.20" } })).unwrap();
    assert_eq!(world.column("shop", "lists", "name"), json!(["Market", "{{cost}}'; --"]));
    assert_eq!(world.column("shop", "lists", "day"), json!(["2027-03-14", "2027-03-15"]));
    assert_eq!(world.column("shop", "items", "list_id"), json!([1, 2]));
    assert_eq!(world.column("shop", "items", "cost"), json!([250, 420]));
}

#[test]
fn recent_calls_are_few_small_and_short_lived() {
    let world = World::new();
    for number in 0..205 {
        world.call("shop", "lists.create", json!({ "name": format!("List {number}") }));
    }
    world.call("shop", "lists.create", json!({ "name": "x".repeat(20_000) }));
    let calls = world.workflows.recent_calls(HERE).unwrap();
    assert_eq!((calls.len(), &calls[0].input["name"]), (200, &json!("List 204")));
    world.clock.advance(SignedDuration::from_hours(7 * 24 + 1));
    assert!(world.workflows.recent_calls(HERE).unwrap().is_empty());
    assert_eq!(world.workflows.draft(&[calls[0].id]).unwrap_err().code, Code::NotFound);
}

#[test]
fn every_problem_is_reported_with_its_step() {
    let world = World::new();
    let steps = json!([
        step("a", "shop", "lists.create", json!({ "nam": "x", "day": "soon" })),
        step("b", "shop", "items.create", json!({ "list_id": { "step": "c" }, "what": { "parameter": "p" } })),
        with(step("c", "shop", "lists.make", json!({})), "retries", json!(9)),
        step("c", "shop", "items.list", json!({ "limit": { "parameter": "word" } })),
    ]);
    let message = world.save(json!([{ "name": "word", "kind": "text" }]), steps).unwrap_err().message;
    for expected in [
        "Step 1 (a): Day must be",
        "Step 1 (a): lists.create has no input nam.",
        "Step 1 (a): lists.create needs name.",
        "Step 2 (b): It uses the result of c, which is not an earlier step.",
        "Step 2 (b): There is no parameter p.",
        "Step 3 (c): It can be tried again at most 5 times.",
        "Step 3 (c): There is no operation lists.make.",
        "Step 4 (c): Another has the same name.",
        "Step 4 (c): limit takes integer, but the parameter word is text.",
    ] {
        assert!(message.contains(expected), "{expected}\n{message}");
    }
    let many = vec![step("a", "shop", "refuse", json!({})); 51];
    assert_eq!(world.save(json!([]), many.into()).unwrap_err().code, Code::Limit);
    assert!(world.workflows.list().unwrap().is_empty());
}

#[test]
fn nothing_runs_once_an_app_has_lost_an_operation_of_a_later_step() {
    let world = World::new();
    let workflow = world.save(json!([]), json!([two_steps()[0], step("no", "shop", "refuse", json!({}))])).unwrap();
    world.install("shop", "Politely");
    let error = world.press(&workflow, json!({})).unwrap_err();
    assert!(error.message.starts_with("Step 2 (no): There is no operation refuse."), "{error}");
    assert_eq!(world.workflows.get(workflow.id).unwrap().problems, [error.message]);
    assert_eq!(world.column("shop", "lists", "id"), json!([]));
}
