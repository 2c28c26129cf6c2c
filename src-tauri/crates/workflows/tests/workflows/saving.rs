use jiff::SignedDuration;
use serde_json::json;
use whittle_gate::{Caller, Channel, NewRun, RunKind};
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

#[test]
fn a_models_reads_are_kept_with_their_run_and_the_one_row_that_it_found_is_followed() {
    let world = World::new();
    world.call("shop", "lists.create", json!({ "name": "Market" }));
    world.workflows.forget_calls(HERE).unwrap();
    let (kind, title, channel) = (RunKind::Call, "Look".into(), Channel::Ai);
    let new = NewRun { kind, title, channel, app: None, classification: None, route: None, model: None };
    let (run, shop) = (world.gate.ledger.begin(&new).unwrap(), "shop".parse().unwrap());
    for (operation, input) in
        [("lists.list", json!({ "where": { "name": "Market" } })), ("lists.get", json!({ "id": 1 }))]
    {
        world.apps.call(Caller::Ai(run), &shop, operation, &input).unwrap();
    }
    let calls = world.workflows.recent_calls(HERE).unwrap();
    assert_eq!(calls.iter().map(|call| call.run).collect::<Vec<_>>(), [Some(run); 2]);
    let draft = world.workflows.draft(&[calls[0].id, calls[1].id]).unwrap();
    assert_eq!(json!(draft.steps[1].input), json!({ "id": { "step": "lists_list", "path": "0.id" } }));
}

#[test]
fn a_parameter_left_blank_leaves_its_input_out() {
    let world = World::new();
    let parameters = json!([{ "name": "day", "optional": true, "default": { "today": 7 } }, { "name": "name" }]);
    let input = json!({ "name": { "parameter": "name" }, "day": { "parameter": "day" } });
    let workflow = world.save(parameters, json!([step("list", "shop", "lists.create", input)])).unwrap();
    assert_eq!(world.press(&workflow, json!({})).unwrap_err().field.as_deref(), Some("name"));
    world.press(&workflow, json!({ "values": { "name": "A" } })).unwrap();
    world.press(&workflow, json!({ "typed": { "name": "B", "day": "" } })).unwrap();
    assert_eq!(world.column("shop", "lists", "day"), json!(["2027-03-21", null]));
}
