use jiff::SignedDuration;
use serde_json::{Value, json};
use whittle_gate::{Channel, Span, Status};
use whittle_store::{Classification, Code};
use whittle_workflows::{Arguments, StepState::*};

use crate::support::*;

#[test]
fn a_step_is_skipped_on_its_condition_and_so_is_one_that_needs_its_result() {
    let world = World::new();
    let find = step("find", "shop", "lists.list", json!({ "where": { "fields": { "name": "Market" } } }));
    let list = with(
        two_steps()[0].clone(),
        "skip",
        json!({ "when": { "step": "find", "path": "length" }, "is": "above", "value": 0 }),
    );
    let workflow = world.save(json!([]), json!([find, list, two_steps()[1]])).unwrap();
    assert_eq!(states(&world.press(&workflow, json!({})).unwrap()), [Succeeded; 3]);
    let again = world.press(&workflow, json!({})).unwrap();
    assert_eq!((again.status, states(&again)), (Status::Succeeded, vec![Succeeded, Skipped, Skipped]));
    assert_eq!(world.column("shop", "items", "what"), json!(["Tea"]));
    assert_eq!(world.gate.ledger.run(again.id).unwrap().channel, Channel::Workflow);
}

#[test]
fn a_failure_is_retried_and_passed_over_or_stops_the_run_but_a_broken_external_is_not_repeated() {
    let world = World::new();
    let refuse = with(with(step("no", "shop", "refuse", json!({})), "retries", json!(2)), "failure", json!("continue"));
    let send = with(step("send", "shop", "send", json!({ "text": "Lost" })), "retries", json!(2));
    let run = world.press(&world.save(json!([]), json!([refuse, send, two_steps()[0]])).unwrap(), json!({})).unwrap();
    assert_eq!((run.status, states(&run)), (Status::Failed, vec![Failed, Failed, NotRun]));
    assert_eq!(run.steps.iter().map(|step| step.attempts).collect::<Vec<_>>(), [3, 1, 0]);
    assert!(run.error.unwrap().starts_with("Step 2 (send): "));
}

#[test]
fn an_external_is_not_repeated_when_a_write_within_it_finds_its_input_invalid() {
    let world = World::new();
    let relay = with(step("relay", "shop", "relay", json!({ "text": "a" })), "retries", json!(2));
    let run = world.press(&world.save(json!([]), json!([relay])).unwrap(), json!({})).unwrap();
    assert_eq!((states(&run), run.steps[0].attempts), (vec![Failed], 1));
    assert!(run.steps[0].note.as_ref().unwrap().contains('3'), "{:?}", run.steps[0].note);
}

#[test]
fn with_the_steps_unseen_each_write_asks_and_a_denial_is_never_retried() {
    let world = World::new();
    let steps = json!([two_steps()[0], with(two_steps()[1].clone(), "retries", json!(3))]);
    let run = world.start_unseen(&world.save(json!([]), steps).unwrap());
    world.question();
    assert!(world.workflows.run(run).unwrap().asking);
    assert_eq!(world.column("shop", "lists", "id"), json!([]));
    world.answer(true);
    world.answer(false);
    let run = world.ended(run);
    assert_eq!((states(&run), run.steps[1].attempts, run.resumable), (vec![Succeeded, Denied], 1, false));
    assert_eq!(world.column("shop", "items", "id"), json!([]));
}

#[test]
fn stop_withdraws_the_question_and_runs_nothing_more() {
    let world = World::new();
    let workflow = world.save(json!([]), two_steps()).unwrap();
    let run = world.start_unseen(&workflow);
    world.question();
    assert_eq!(world.press(&workflow, json!({})).unwrap_err().code, Code::Busy);
    world.workflows.stop(run).unwrap();
    let run = world.ended(run);
    assert_eq!((run.status, states(&run)), (Status::Cancelled, vec![NotRun, NotRun]));
    assert!(world.gate.approvals.pending().is_empty());
}

#[test]
fn an_expired_run_is_resumed_once_from_its_step_with_the_earlier_results() {
    let world = World::new();
    let workflow = world.save(json!([]), two_steps()).unwrap();
    let run = world.start_unseen(&workflow);
    world.answer(true);
    world.question();
    world.clock.advance(SignedDuration::from_mins(11));
    assert_eq!(states(&world.ended(run)), [Succeeded, Expired]);
    let resumed = world.ended(world.workflows.resume(HERE, run, Some(&workflow.fingerprint)).unwrap());
    assert_eq!(states(&resumed), [Succeeded, Succeeded]);
    assert_eq!(world.column("shop", "items", "list_id"), json!([1]));
    assert_eq!(world.workflows.resume(HERE, run, None).unwrap_err().code, Code::Conflict);
}

#[test]
fn a_yes_to_the_steps_does_not_outlast_an_edit() {
    let world = World::new();
    let first = world.save(json!([]), two_steps()).unwrap();
    let unattended = || world.workflows.run_unattended(first.id, &Value::Null, Some((HERE, &first.fingerprint)), false);
    unattended().unwrap();
    let mut edited = first.definition.clone();
    edited.steps[0].input.insert("name".into(), json!("Other").try_into().unwrap());
    world.workflows.save(HERE, Some(first.id), edited).unwrap();
    let pressed = world.workflows.start(HERE, first.id, &Arguments::default(), Some(&first.fingerprint));
    assert_eq!(pressed.unwrap_err().code, Code::Conflict);
    std::thread::scope(|scope| {
        scope.spawn(|| world.answer(false));
        assert_eq!(unattended().unwrap_err().code, Code::Denied);
    });
    assert_eq!(world.column("shop", "lists", "name"), json!(["Market"]));
}

#[test]
fn always_allow_cannot_be_said_to_a_run_of_the_steps_as_they_were() {
    let world = World::new();
    let first = world.save(json!([]), two_steps()).unwrap();
    let run = world.start_unseen(&first);
    assert!(world.question().can_stand);
    let mut edited = first.definition.clone();
    edited.steps[0].input.insert("name".into(), json!("Other").try_into().unwrap());
    world.workflows.save(HERE, Some(first.id), edited).unwrap();
    for _ in &first.definition.steps {
        let question = world.question();
        assert_eq!(world.gate.allow_always(question.id, Span::Always, HERE).unwrap_err().code, Code::Conflict);
        assert!(!question.can_stand);
        world.answer(true);
    }
    assert_eq!(states(&world.ended(run)), [Succeeded; 2]);

    let run = world.start_unseen(&first);
    assert_eq!(world.column("shop", "lists", "name"), json!(["Market"]));
    world.gate.allow_always(world.question().id, Span::Always, HERE).unwrap();
    world.answer(false);
    assert_eq!(states(&world.ended(run)), [Succeeded, Denied]);
}

#[test]
fn a_run_of_the_steps_as_they_were_is_not_offered_for_resuming() {
    let world = World::new();
    let first = world.save(json!([]), two_steps()).unwrap();
    let run = world.start_unseen(&first);
    world.question();
    let mut edited = first.definition.clone();
    edited.steps.pop();
    world.workflows.save(HERE, Some(first.id), edited).unwrap();
    world.clock.advance(SignedDuration::from_mins(11));
    assert_eq!(states(&world.ended(run)), [Expired, NotRun]);
    assert!(world.gate.ledger.lapsed().unwrap().is_empty());
}

#[test]
fn data_goes_to_a_less_guarded_app_or_outside_only_after_a_yes_to_that() {
    let world = World::new();
    world.call("diary", "lists.create", json!({ "name": "Secret" }));
    let read = step("read", "diary", "lists.get", json!({ "id": 1 }));
    let name = json!({ "join": ["Re: ", { "step": "read", "path": "name" }] });
    let copy =
        world.save(json!([]), json!([read, step("copy", "shop", "lists.create", json!({ "name": name }))])).unwrap();
    assert!(copy.flows.is_empty());
    let out = world.save(json!([]), json!([read, step("out", "shop", "send", json!({ "text": name }))])).unwrap();
    assert_eq!(world.press(&out, json!({})).unwrap_err().code, Code::Unconfirmed);

    world.apps.set_classification(HERE, &"diary".parse().unwrap(), Classification::PrivateSensitive).unwrap();
    let copy = world.workflows.get(copy.id).unwrap();
    assert_eq!(copy.flows, ["Step 2 (copy) takes private data from diary into shop, whose data is internal."]);
    assert_eq!(world.press(&copy, json!({})).unwrap_err().code, Code::Unconfirmed);
    assert_eq!(world.workflows.check_unattended(copy.id, &Value::Null).unwrap_err().code, Code::Unconfirmed);
    assert_eq!(world.column("shop", "lists", "name"), json!([]));
    world.workflows.allow_flows(HERE, copy.id, &copy.fingerprint).unwrap();
    world.press(&copy, json!({})).unwrap();
    assert_eq!(world.column("shop", "lists", "name"), json!(["Re: Secret"]));
}
