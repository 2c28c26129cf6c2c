mod asking;
mod tiers;

use std::{cell::Cell, panic::AssertUnwindSafe, path::Path, sync::Arc, thread};

use jiff::SignedDuration;
use serde_json::json;
use whittle_gate::*;
use whittle_store::{AppId, Clock, Code, Result, Root, RunId, Store};

const CLIENT: Caller = Caller::Mcp(ClientId(1));

fn open(folder: &Path) -> (Arc<Gate>, Clock) {
    let (gate, clock) = open_unattended(folder);
    gate.approvals.attend_always();
    (gate, clock)
}

fn open_unattended(folder: &Path) -> (Arc<Gate>, Clock) {
    let clock = Clock::stopped("2027-03-01T09:00[UTC]".parse().unwrap());
    let store = Store::open(Root::locate(Some(folder.into())).unwrap(), clock.clone()).unwrap();
    (Gate::open(store).unwrap(), clock)
}

fn pass<T>(gate: &Gate, caller: Caller, app: &str, effect: Effect, work: impl FnOnce() -> T) -> Result<T> {
    let (app, input) = (app.parse().unwrap(), json!({ "id": 1 }));
    let call = Call { caller, app: &app, release: None, stage: Stage::Live, operation: "water", effect, input: &input };
    gate.pass(call, |_| Ok(work()))
}

/// Makes a write that has to ask, and lets `person` deal with the question. Returns whether the work ran.
fn asked_write(gate: &Gate, caller: Caller, app: &str, person: impl FnOnce(Approval) + Send) -> Result<()> {
    let ran = Cell::new(false);
    let outcome = thread::scope(|scope| {
        scope.spawn(|| {
            while gate.approvals.pending().is_empty() {
                thread::yield_now();
            }
            person(gate.approvals.pending().remove(0));
        });
        pass(gate, caller, app, Effect::Write, || ran.set(true))
    });
    assert_eq!(ran.get(), outcome.is_ok());
    outcome
}

fn begin_build(gate: &Gate) -> RunId {
    let (kind, title, channel) = (RunKind::Build, "Plants".into(), Channel::Ai);
    gate.ledger
        .begin(&NewRun { kind, title, channel, app: None, classification: None, route: None, model: None })
        .unwrap()
}

#[test]
fn the_persons_writes_are_recorded_and_their_reads_are_not() {
    let folder = tempfile::tempdir().unwrap();
    let (gate, _) = open(folder.path());
    pass(&gate, Caller::Person(Place::Window), "plants", Effect::Read, || ()).unwrap();
    assert!(gate.ledger.recent(9).unwrap().is_empty());
    pass(&gate, Caller::Person(Place::Window), "plants", Effect::Write, || ()).unwrap();
    assert_eq!(gate.ledger.recent(9).unwrap()[0].status, Status::Succeeded);
}

#[test]
fn another_channels_call_is_in_the_ledger_before_it_starts() {
    let folder = tempfile::tempdir().unwrap();
    let (gate, _) = open(folder.path());
    let during = pass(&gate, CLIENT, "plants", Effect::Read, || gate.ledger.events(RunId(1)).unwrap()).unwrap();
    assert_eq!((during[0].name.as_str(), during[0].status), ("water", Status::Running));
    assert_eq!(gate.ledger.run(RunId(1)).unwrap().status, Status::Succeeded);
}

#[test]
fn an_approval_is_used_once_and_says_who_answered() {
    let folder = tempfile::tempdir().unwrap();
    let (gate, _) = open(folder.path());
    asked_write(&gate, CLIENT, "plants", |approval| {
        gate.approvals.answer(approval.id, true, Place::Window).unwrap();
        assert_eq!(gate.approvals.answer(approval.id, false, Place::Window).unwrap_err().code, Code::Conflict);
    })
    .unwrap();
    let event = gate.ledger.events(RunId(1)).unwrap().pop().unwrap();
    assert_eq!(event.detail["allowedBy"], json!({ "kind": "approved", "place": "window" }));

    let deny = |approval: Approval| gate.approvals.answer(approval.id, false, Place::CommandLine).unwrap();
    assert_eq!(asked_write(&gate, CLIENT, "plants", deny).unwrap_err().code, Code::Denied);
}

#[test]
fn an_approval_is_denied_after_ten_minutes() {
    let folder = tempfile::tempdir().unwrap();
    let (gate, clock) = open(folder.path());
    let outcome = asked_write(&gate, CLIENT, "plants", |approval| {
        clock.advance(SignedDuration::from_mins(10));
        assert_eq!(gate.approvals.answer(approval.id, true, Place::Window).unwrap_err().code, Code::Conflict);
    });
    assert!(outcome.unwrap_err().message.contains("nobody answered"));
}

#[test]
fn a_standing_answer_covers_one_app_while_its_run_lasts() {
    let folder = tempfile::tempdir().unwrap();
    let (gate, _) = open(folder.path());
    let (run, app) = (begin_build(&gate), "plants".parse::<AppId>().unwrap());
    let reason = "Approved the spec";
    gate.stand(&StandingAnswer { run, app: &app, operations: &["water"], reason, place: Place::Window }).unwrap();

    pass(&gate, Caller::Ai(run), "plants", Effect::Write, || ()).unwrap();
    assert_eq!(gate.ledger.events(run).unwrap()[0].detail["allowedBy"]["reason"], reason);

    let deny = |approval: Approval| gate.approvals.answer(approval.id, false, Place::Window).unwrap();
    asked_write(&gate, Caller::Ai(run), "diary", deny).unwrap_err();
    asked_write(&gate, Caller::Ai(begin_build(&gate)), "plants", deny).unwrap_err();

    gate.ledger.end(run, None).unwrap();
    assert_eq!(pass(&gate, Caller::Ai(run), "plants", Effect::Write, || ()).unwrap_err().code, Code::Cancelled);
}

#[test]
fn after_untrusted_content_a_runs_standing_answer_covers_its_edits_and_no_activation() {
    let folder = tempfile::tempdir().unwrap();
    let (gate, _) = open(folder.path());
    let (run, app, input) = (begin_build(&gate), &"plants".parse::<AppId>().unwrap(), &json!({}));
    let operations = ["draft:edit", "release:first"];
    gate.stand(&StandingAnswer { run, app, operations: &operations, reason: "", place: Place::Window }).unwrap();
    // A question now ends at once, so only what is covered runs.
    gate.approvals.withdraw(run);
    let (caller, stage, effect) = (Caller::Ai(run), Stage::Live, Effect::Write);
    let runs = |operation| gate.pass(Call { caller, app, release: None, stage, operation, effect, input }, |_| Ok(()));
    assert_eq!(operations.map(|operation| runs(operation).is_ok()), [true, true]);
    gate.ledger.raise(run, Default::default(), Trust::Untrusted).unwrap();
    assert_eq!(operations.map(|operation| runs(operation).is_ok()), [true, false]);
}

#[test]
fn a_write_cut_off_by_a_crash_is_reported_as_unknown() {
    let folder = tempfile::tempdir().unwrap();
    let (gate, _) = open(folder.path());
    let (cut, idle, app) = (begin_build(&gate), begin_build(&gate), "plants".parse::<AppId>().unwrap());
    gate.stand(&StandingAnswer { run: cut, app: &app, operations: &["water"], reason: "", place: Place::Window })
        .unwrap();
    let crash = || pass(&gate, Caller::Ai(cut), "plants", Effect::Write, || panic!("the power goes"));
    assert!(std::panic::catch_unwind(AssertUnwindSafe(crash)).is_err());
    // As when its asker is edited while it runs.
    gate.ledger.acknowledge(cut).unwrap();
    drop(gate);

    let (gate, _) = open(folder.path());
    assert_eq!(gate.ledger.unknown().unwrap().iter().map(|run| run.id).collect::<Vec<_>>(), [cut]);
    assert_eq!(gate.ledger.run(idle).unwrap().status, Status::Failed);
    gate.ledger.acknowledge(cut).unwrap();
    assert!(gate.ledger.unknown().unwrap().is_empty());
}
