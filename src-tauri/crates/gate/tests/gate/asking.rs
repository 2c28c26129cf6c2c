//! Where a question can be answered, standing answers that last, and questions that nobody answers.

use std::sync::Mutex;

use whittle_store::Error;

use super::*;

fn shown(gate: &Gate, caller: Caller, app: &str, operation: &str, description: &str) -> Result<()> {
    let (app, input) = (app.parse().unwrap(), json!({}));
    let call =
        Call { caller, app: &app, release: None, stage: Stage::Live, operation, effect: Effect::Write, input: &input };
    gate.pass_shown(call, |_| Ok(Proposal { description: description.into(), ..Proposal::default() }), |_| Ok(()))
}

pub fn water(gate: &Gate, caller: Caller) -> Result<()> {
    shown(gate, caller, "plants", "water", "Water")
}

/// Gives how the call ended, and whether it asked. A question that `person` leaves is denied.
pub fn with_person(
    gate: &Gate,
    call: impl FnOnce() -> Result<()> + Send,
    person: impl Fn(&Approval),
) -> (Result<()>, bool) {
    thread::scope(|scope| {
        let (call, mut asked) = (scope.spawn(call), None);
        while !call.is_finished() {
            if let Some(question) = gate.approvals.pending().pop().filter(|question| Some(question.id) != asked) {
                asked = Some(question.id);
                person(&question);
                gate.approvals.answer(question.id, false, Place::Window).ok();
            }
            thread::yield_now();
        }
        (call.join().unwrap(), asked.is_some())
    })
}

pub fn asks(gate: &Gate, call: impl FnOnce() -> Result<()> + Send) -> bool {
    with_person(gate, call, |_| ()).1
}

fn allow_watering(gate: &Gate, caller: Caller, span: Span) {
    let always = |question: &Approval| gate.allow_always(question.id, span, Place::CommandLine).unwrap();
    assert_eq!(with_person(gate, || water(gate, caller), always), (Ok(()), true));
}

fn begin_workflow(gate: &Gate, id: u32) -> RunId {
    let (kind, title, channel) = (RunKind::Workflow, "Morning".into(), Channel::Workflow);
    let run = NewRun { kind, title, channel, app: None, classification: None, route: None, model: None };
    gate.ledger.begin_for(&run, id).unwrap()
}

#[test]
fn always_allow_covers_one_asker_one_app_and_one_operation_through_a_restart() {
    let folder = tempfile::tempdir().unwrap();
    allow_watering(&open(folder.path()).0, CLIENT, Span::Always);

    let (gate, _) = open(folder.path());
    assert!(!asks(&gate, || water(&gate, CLIENT)));
    let event = gate.ledger.events(RunId(2)).unwrap().remove(0);
    assert_eq!(event.detail["allowedBy"], json!({ "kind": "lasting", "id": 1, "place": "command_line" }));
    assert!(asks(&gate, || water(&gate, Caller::Mcp(ClientId(2)))));
    assert!(asks(&gate, || water(&gate, Caller::Workflow(begin_workflow(&gate, 1)))));
    assert!(asks(&gate, || shown(&gate, CLIENT, "diary", "water", "")));
    assert!(asks(&gate, || shown(&gate, CLIENT, "plants", "prune", "")));
    assert!(asks(&gate, || pass(&gate, CLIENT, "plants", Effect::External, || ())));

    gate.standing.revoke(gate.standing.list().unwrap()[0].id).unwrap();
    assert!(asks(&gate, || water(&gate, CLIENT)));
}

#[test]
fn an_answer_for_an_hour_covers_later_runs_of_its_workflow_for_that_hour() {
    let folder = tempfile::tempdir().unwrap();
    let (gate, clock) = open(folder.path());
    let workflow = || Caller::Workflow(begin_workflow(&gate, 7));
    allow_watering(&gate, workflow(), Span::Hour);
    assert_eq!(gate.standing.list().unwrap()[0].asker, "The workflow “Morning”");
    clock.advance(SignedDuration::from_mins(59));
    assert!(!asks(&gate, || water(&gate, workflow())));
    clock.advance(SignedDuration::from_mins(1));
    assert!(asks(&gate, || water(&gate, workflow())));
    assert!(gate.standing.list().unwrap().is_empty());
}

#[test]
fn a_standing_answer_is_bound_to_the_reach_that_was_shown() {
    let folder = tempfile::tempdir().unwrap();
    let (gate, _) = open(folder.path());
    let reach = Arc::new(Mutex::new("one host"));
    let shared = reach.clone();
    gate.standing.bind_to(move |_| Ok(shared.lock().unwrap().to_string()));
    let widen_then_allow = |question: &Approval| {
        *reach.lock().unwrap() = "two hosts";
        gate.allow_always(question.id, Span::Always, Place::Window).unwrap();
    };
    with_person(&gate, || water(&gate, CLIENT), widen_then_allow).0.unwrap();
    assert!(asks(&gate, || water(&gate, CLIENT)));

    let widen_then_approve = |question: &Approval| {
        *reach.lock().unwrap() = "three hosts";
        gate.approvals.answer(question.id, true, Place::Window).unwrap();
    };
    let (outcome, _) =
        with_person(&gate, || pass(&gate, CLIENT, "plants", Effect::External, || ()), widen_then_approve);
    assert_eq!(outcome.unwrap_err().code, Code::Conflict);
}

#[test]
fn no_lasting_answer_covers_an_activation_or_a_confirmation() {
    let folder = tempfile::tempdir().unwrap();
    let (gate, _) = open(folder.path());
    let (app, input, effect, place) = (&"plants".parse().unwrap(), &json!(null), Effect::Write, Place::Window);
    let (channel, operations) = (Channel::Mcp, &["release:activate", "water"]);
    let answer =
        Lasting { channel, source: 1, asker: "", app, operations, effect, description: "", until: None, place };
    gate.standing.give(&answer).unwrap();
    assert!(!asks(&gate, || water(&gate, CLIENT)));
    assert!(asks(&gate, || shown(&gate, CLIENT, "plants", "release:activate", "")));

    let call = Call { caller: CLIENT, app, release: None, stage: Stage::Live, operation: "water", effect, input };
    let wording = Wording { title: "May it?".into(), detail: "It would.".into(), needs_look: false, relay: false };
    let try_always = |question: &Approval| {
        assert_eq!(gate.allow_always(question.id, Span::Day, place).unwrap_err().code, Code::Invalid);
        assert_eq!(gate.approvals.answer(question.id, true, Place::McpClient).unwrap_err().code, Code::Denied);
    };
    assert!(with_person(&gate, || gate.confirm(call, wording, |_| Ok(())), try_always).1);
}

#[test]
fn what_needs_a_look_cannot_be_approved_from_the_tray_or_a_notification() {
    let folder = tempfile::tempdir().unwrap();
    let (gate, _) = open(folder.path());
    let person = |question: &Approval| {
        for place in [Place::Tray, Place::Notification] {
            assert_eq!(gate.approvals.answer(question.id, true, place).unwrap_err().code, Code::Denied);
        }
        gate.approvals.answer(question.id, true, Place::Window).unwrap();
    };
    with_person(&gate, || shown(&gate, CLIENT, "plants", "water", &"long ".repeat(30)), person).0.unwrap();
}

#[test]
fn with_nobody_to_ask_a_client_is_denied_at_once() {
    let folder = tempfile::tempdir().unwrap();
    let (gate, _) = open_unattended(folder.path());
    let attendance = gate.approvals.attend();
    assert!(asks(&gate, || water(&gate, CLIENT)));
    drop(attendance);
    assert!(water(&gate, CLIENT).unwrap_err().message.contains("nobody to ask"));

    let shared = gate.clone();
    gate.approvals.relay(move |question| shared.approvals.answer(question.id, true, Place::McpClient).is_ok());
    water(&gate, CLIENT).unwrap();
    gate.approvals.relay(|_| false);
    assert!(water(&gate, CLIENT).unwrap_err().message.contains("nobody to ask"));
    assert!(gate.approvals.pending().is_empty());
}

#[test]
fn one_asker_cannot_crowd_out_the_rest() {
    let folder = tempfile::tempdir().unwrap();
    let (gate, _) = open(folder.path());
    thread::scope(|scope| {
        let fill = |client, count| {
            let (gate, wanted) = (&gate, gate.approvals.pending().len() + count);
            (0..count).for_each(|_| drop(scope.spawn(move || water(gate, Caller::Mcp(ClientId(client))))));
            while gate.approvals.pending().len() < wanted {
                thread::yield_now();
            }
            water(gate, Caller::Mcp(ClientId(client))).unwrap_err()
        };
        let rest = MAX_WAITING - 2 * MAX_WAITING_FOR_ONE;
        let refusals = [fill(1, MAX_WAITING_FOR_ONE), fill(2, MAX_WAITING_FOR_ONE), fill(3, rest)];
        gate.approvals.pending().iter().for_each(|one| gate.approvals.answer(one.id, false, Place::Tray).unwrap());
        assert!(refusals.iter().all(|refusal| refusal.message.contains("too many")));
    });
}

#[test]
fn a_run_whose_question_expired_has_lapsed_until_a_later_one_succeeds() {
    let folder = tempfile::tempdir().unwrap();
    let (gate, clock) = open(folder.path());
    let run = |minutes| {
        let run = begin_workflow(&gate, 7);
        let wait = |_: &Approval| clock.advance(SignedDuration::from_mins(minutes));
        let (outcome, _) = with_person(&gate, || water(&gate, Caller::Workflow(run)), wait);
        gate.ledger.end(run, outcome.as_ref().err()).unwrap();
        run
    };
    let lapsed = || gate.ledger.lapsed().unwrap().iter().map(|run| run.id).collect::<Vec<_>>();
    let denied = run(0);
    assert_eq!((lapsed(), gate.approvals.expired(denied)), (vec![], Ok(false)));
    let [_, newest] = [run(10), run(10)];
    assert_eq!((lapsed(), gate.approvals.expired(newest)), (vec![newest], Ok(true)));
    gate.ledger.end(begin_workflow(&gate, 7), None).unwrap();
    assert_eq!(lapsed(), []);
}

#[test]
fn an_approval_given_after_its_run_ended_does_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let (gate, _) = open(folder.path());
    let run = begin_workflow(&gate, 1);
    let stop_then_approve = |question: &Approval| {
        gate.ledger.end(run, Some(&Error::new(Code::Cancelled, "Stopped."))).unwrap();
        gate.approvals.answer(question.id, true, Place::Window).unwrap();
    };
    let (outcome, _) = with_person(&gate, || water(&gate, Caller::Workflow(run)), stop_then_approve);
    assert_eq!(outcome.unwrap_err().code, Code::Cancelled);
}
