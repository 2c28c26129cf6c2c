//! A run's start and end: the queue, the budget, and what it may read.

use std::{sync::mpsc, thread};

use whittle_gate::{EventKind, Status};
use whittle_models::Location;
use whittle_store::{Change, Code};

use crate::*;

/// Starts a run that goes on until the sender is dropped, and waits until it has begun or is queued.
fn occupy<'a>(scope: &'a thread::Scope<'a, '_>, bench: &'a Bench, number: u32) -> mpsc::Sender<()> {
    let (hold, held) = mpsc::channel();
    scope.spawn(move || bench.run(|_| Ok(held.recv().ok())));
    until(|| bench.seen("").iter().any(|event| event.contains(&format!("RunId({number})"))));
    hold
}

fn started(bench: &Bench) -> Vec<u32> {
    bench
        .seen("Started")
        .iter()
        .map(|event| event.trim_matches(|c: char| !c.is_ascii_digit()).parse().unwrap())
        .collect()
}

#[test]
fn three_run_at_a_time_and_the_rest_wait_in_order_unless_stopped() {
    let bench = Bench::new([]);
    thread::scope(|scope| {
        let mut holds: Vec<_> = (1..=6).map(|number| occupy(scope, &bench, number)).collect();
        assert_eq!(started(&bench), [1, 2, 3]);
        assert_eq!(bench.seen("Queued")[2], "Queued { run: RunId(6), ahead: 5 }");
        assert!(bench.runs.stop(RunId(4)));
        bench.until_seen("Queued { run: RunId(6), ahead: 4");
        holds.remove(1);
        bench.until_seen("Started(RunId(5");
        bench.until_seen("Queued { run: RunId(6), ahead: 3");
        assert_eq!(started(&bench), [1, 2, 3, 5]);
    });
    assert_eq!(started(&bench), [1, 2, 3, 5, 6]);
    let wait = bench.gate.ledger.events(RunId(4)).unwrap().remove(0);
    assert_eq!((wait.kind, wait.status), (EventKind::Queue, Status::Cancelled));
    assert_eq!(bench.gate.ledger.run(RunId(4)).unwrap().status, Status::Cancelled);
}

#[test]
fn allowing_more_at_once_starts_one_that_waits() {
    let bench = Bench::new([]).configured("location = \"local\"", "[runs]\nat_once = 1\n");
    thread::scope(|scope| {
        let _holds = [1, 2].map(|number| occupy(scope, &bench, number));
        assert_eq!(started(&bench), [1]);
        std::fs::write(bench.store.root.config(), bench.model.config()).unwrap();
        bench.store.changes.announce(Change::Config);
        bench.until_seen("Started(RunId(2");
    });
}

#[test]
fn a_fault_ends_its_run_and_frees_its_place() {
    let bench = Bench::new([]).configured("location = \"local\"", "[runs]\nat_once = 1\n");
    assert_eq!(bench.run::<()>(|_| panic!("a fault")).unwrap_err().code, Code::Internal);
    assert_eq!(bench.gate.ledger.run(FIRST).unwrap().status, Status::Failed);
    bench.run(|_| Ok(())).unwrap();
}

#[test]
fn a_spent_budget_holds_background_work_and_warns_ask_once() {
    let script = [Turn::call("none", json!({})), Turn::text("Hello.")];
    let bench = Bench::new(script).configured("location = \"cloud\"", "[budget]\nmonthly = 0\n");
    let background = |launch: &mut Launch<'_>| launch.urgency = Urgency::Background;
    let held = bench.launch(&CancellationToken::new(), background, |runner| ask(runner, &[])).unwrap_err();
    assert_eq!((held.code, bench.model.connections()), (Code::Held, 0));
    assert_eq!(bench.gate.ledger.run(FIRST).unwrap().status, Status::Skipped);
    assert_eq!(bench.run(|runner| ask(runner, &[])).unwrap(), "Hello.");
    assert_eq!(bench.seen("Warned").len(), 1);
}

#[test]
fn a_run_rises_with_what_it_reads_and_never_falls() {
    let bench = Bench::new([]);
    let reads = |runner: &Runner<'_>| {
        runner.reads(Classification::PrivateSensitive, Trust::Trusted)?;
        runner.reads(Classification::LowSensitive, Trust::Untrusted)?;
        runner.reads(Classification::Internal, Trust::Trusted)?;
        Ok((runner.classification(), runner.untrusted()))
    };
    assert_eq!(bench.run(reads).unwrap(), (Classification::PrivateSensitive, true));
    let run = bench.gate.ledger.run(FIRST).unwrap();
    assert_eq!((run.classification, run.untrusted), (Some(Classification::PrivateSensitive), true));
    let decision = run.decision.unwrap();
    assert_eq!((decision.location, decision.classification), (Location::Local, Classification::LowSensitive));
}

#[test]
fn a_read_that_the_route_may_not_see_is_refused_and_raises_nothing() {
    let bench = Bench::new([]).configured("location = \"cloud\"", "[policy.internal]\nallow = [\"lab\"]\n");
    let refusals = bench.run(|runner| {
        assert!(runner.may_see(Classification::LowSensitive) && !runner.may_see(Classification::Internal));
        let refusal = |classification| runner.reads(classification, Trust::Untrusted).unwrap_err().code;
        Ok([Classification::Internal, Classification::PrivateSensitive].map(refusal))
    });
    assert_eq!(refusals.unwrap(), [Code::Unconfirmed, Code::Denied]);
    let run = bench.gate.ledger.run(FIRST).unwrap();
    assert_eq!((run.classification, run.untrusted), (Some(Classification::LowSensitive), false));
    assert!(bench.seen("Read").is_empty());
}

#[test]
fn a_retry_is_on_the_timeline_and_the_ledger_announces_its_changes() {
    let bench = Bench::new([Turn::error(429, "Slow down.").header("retry-after", "0"), Turn::text("Hello.")]);
    let (tell, changes) = mpsc::channel();
    bench.store.changes.listen(move |change| tell.send(change.clone()).is_ok());
    bench.run(|runner| ask(runner, &[])).unwrap();
    let events = bench.gate.ledger.events(FIRST).unwrap();
    let timeline = [(EventKind::Model, Status::Succeeded), (EventKind::Retry, Status::Failed)];
    assert!(events.iter().map(|event| (event.kind, event.status)).eq(timeline));
    assert_eq!(changes.try_iter().last(), Some(Change::Runs));
}
