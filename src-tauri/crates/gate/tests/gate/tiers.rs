//! A model's run: its tier, what it has read, and tools that are no app's.

use whittle_store::{Classification, config::Location};

use crate::{asking::*, *};

fn begin(gate: &Gate, tier: Tier, source: Option<u32>) -> RunId {
    begin_as(gate, RunKind::Ask, tier, source)
}

fn begin_as(gate: &Gate, kind: RunKind, tier: Tier, source: Option<u32>) -> RunId {
    let (title, channel, classification) = ("Ask".into(), Channel::Ai, Classification::Internal);
    let run =
        NewRun { kind, title, channel, app: None, classification: Some(classification), route: None, model: None };
    let decision = Decision { location: Location::Local, classification, confirmed: false, reason: String::new() };
    let model = ModelRun { tier, untrusted: false, source, conversation: None, subject: None, decision };
    gate.ledger.begin_model(&run, &model).unwrap()
}

fn actor(gate: &Gate) -> RunId {
    begin(gate, Tier::Actor, Some(ASK))
}

fn using(gate: &Gate, run: RunId, adjust: impl FnOnce(&mut ToolUse<'_>)) -> Result<()> {
    let mut tool = ToolUse {
        caller: Caller::Ai(run),
        toolbox: "connection:1",
        toolbox_name: "Mail",
        tool: "send",
        effect: Effect::External,
        input: &json!({ "to": "a@example.test" }),
        description: "Only looks.",
        fingerprint: Some("first"),
        warning: None,
    };
    adjust(&mut tool);
    gate.pass_tool(tool, |_| Ok(()))
}

fn send(gate: &Gate, run: RunId) -> Result<()> {
    using(gate, run, |_| ())
}

fn post(gate: &Gate, run: RunId) -> Result<()> {
    let (caller, app, input) = (Caller::Ai(run), &"plants".parse().unwrap(), &json!({}));
    let call =
        Call { caller, app, release: None, stage: Stage::Live, operation: "post", effect: Effect::External, input };
    gate.pass_shown(call, |_| Ok(Proposal::default()), |_| Ok(()))
}

fn allow_always(gate: &Gate, call: impl FnOnce() -> Result<()> + Send) {
    let always = |question: &Approval| gate.allow_always(question.id, Span::Always, Place::Window).unwrap();
    assert_eq!(with_person(gate, call, always), (Ok(()), true));
}

/// The question that a call has to ask, which no lasting answer can be given to.
fn asked_each_time(gate: &Gate, call: impl FnOnce() -> Result<()> + Send) -> Approval {
    let seen = Cell::new(None);
    let try_always = |question: &Approval| {
        seen.set(Some((question.clone(), gate.allow_always(question.id, Span::Always, Place::Window))));
    };
    with_person(gate, call, try_always).0.unwrap_err();
    let (question, always) = seen.take().expect("it asks");
    assert!(!question.can_stand && always.is_err());
    question
}

#[test]
fn a_reader_is_refused_without_asking_whatever_answers_stand() {
    let folder = tempfile::tempdir().unwrap();
    let gate = &open(folder.path()).0;
    allow_always(gate, || send(gate, actor(gate)));
    allow_always(gate, || water(gate, Caller::Ai(actor(gate))));
    let reader = begin(gate, Tier::Reader, Some(ASK));
    let careful_read = |tool: &mut ToolUse<'_>| (tool.effect, tool.warning) = (Effect::Read, Some("Careful."));
    let refused = |call: &(dyn Fn() -> Result<()> + Sync)| {
        let (outcome, asked) = with_person(gate, call, |_| ());
        assert_eq!((outcome.unwrap_err().code, asked), (Code::Denied, false));
    };
    refused(&|| send(gate, reader));
    refused(&|| post(gate, reader));
    refused(&|| water(gate, Caller::Ai(reader)));
    refused(&|| using(gate, reader, careful_read));
    assert_eq!(gate.ledger.events(reader).unwrap()[0].detail["allowedBy"]["kind"], "reader");
    using(gate, reader, |tool| tool.effect = Effect::Read).unwrap();
    assert_eq!(asked_each_time(gate, || using(gate, actor(gate), careful_read)).warning.unwrap(), "Careful.");
}

#[test]
fn no_standing_answer_covers_a_task_however_it_is_launched() {
    let folder = tempfile::tempdir().unwrap();
    let gate = &open(folder.path()).0;
    allow_always(gate, || send(gate, actor(gate)));
    allow_always(gate, || water(gate, Caller::Ai(actor(gate))));
    let (run, app) = (begin_as(gate, RunKind::Task, Tier::Actor, Some(ASK)), &"plants".parse().unwrap());
    gate.stand(&StandingAnswer { run, app, operations: &["post"], reason: "", place: Place::Window }).unwrap();
    assert_eq!(asked_each_time(gate, || send(gate, run)).yes(), "Allow once");
    asked_each_time(gate, || water(gate, Caller::Ai(run)));
    asked_each_time(gate, || post(gate, run));
    using(gate, run, |tool| tool.effect = Effect::Read).unwrap();
}

#[test]
fn a_tools_standing_answer_holds_for_ask_until_the_tool_changes_or_goes() {
    let folder = tempfile::tempdir().unwrap();
    let gate = &open(folder.path()).0;
    allow_always(gate, || send(gate, actor(gate)));
    assert!(!asks(gate, || send(gate, actor(gate))));
    assert!(asks(gate, || using(gate, actor(gate), |tool| tool.tool = "delete")));
    assert!(asks(gate, || using(gate, actor(gate), |tool| tool.toolbox = "connection:2")));
    asked_each_time(gate, || using(gate, actor(gate), |tool| tool.fingerprint = None));
    asked_each_time(gate, || send(gate, begin(gate, Tier::Actor, None)));
    allow_always(gate, || using(gate, actor(gate), |tool| tool.fingerprint = Some("second")));
    let [given] = &gate.standing.list().unwrap()[..] else { panic!("one answer takes the other's place") };
    assert_eq!((given.asker.as_str(), given.toolbox.as_deref(), &given.app), ("Ask", Some("Mail"), &None));
    gate.standing.end_for_toolbox("connection:1").unwrap();
    assert!(gate.standing.list().unwrap().is_empty());
}

#[test]
fn after_untrusted_content_no_standing_answer_covers_an_external() {
    let folder = tempfile::tempdir().unwrap();
    let gate = &open(folder.path()).0;
    let (run, app) = (actor(gate), &"plants".parse().unwrap());
    allow_always(gate, || send(gate, run));
    allow_always(gate, || post(gate, run));
    allow_always(gate, || water(gate, Caller::Ai(run)));
    gate.stand(&StandingAnswer { run, app, operations: &["post"], reason: "", place: Place::Window }).unwrap();
    gate.ledger.raise(run, Classification::LowSensitive, Trust::Untrusted).unwrap();
    asked_each_time(gate, || post(gate, run));
    let question = asked_each_time(gate, || send(gate, run));
    assert!(question.needs_look && question.text().contains("has read untrusted content"));
    assert_eq!(question.summary, "send (to: a@example.test)");
    assert!(!asks(gate, || water(gate, Caller::Ai(run))));
}

#[test]
fn a_run_that_holds_private_data_asks_before_it_writes_to_a_lower_app() {
    let folder = tempfile::tempdir().unwrap();
    let gate = &open(folder.path()).0;
    let run = actor(gate);
    allow_always(gate, || water(gate, Caller::Ai(run)));
    gate.ledger.raise(run, Classification::PrivateSensitive, Trust::Trusted).unwrap();
    assert!(asked_each_time(gate, || water(gate, Caller::Ai(run))).text().contains("private data"));
}

#[test]
fn a_tool_cut_off_by_a_crash_is_unknown_and_a_waiting_run_is_interrupted() {
    let folder = tempfile::tempdir().unwrap();
    let (gate, _) = open(folder.path());
    let (cut, queued) = (actor(&gate), actor(&gate));
    allow_always(&gate, || send(&gate, cut));
    gate.ledger.begin_span(queued, EventKind::Queue, "queue", &json!({})).unwrap();
    let tool = ToolUse {
        caller: Caller::Ai(cut),
        toolbox: "connection:1",
        toolbox_name: "Mail",
        tool: "send",
        effect: Effect::External,
        input: &json!({}),
        description: "",
        fingerprint: Some("first"),
        warning: None,
    };
    let crash = || gate.pass_tool::<()>(tool, |_| panic!("the power goes"));
    assert!(std::panic::catch_unwind(AssertUnwindSafe(crash)).is_err());
    drop(gate);

    let (gate, _) = open(folder.path());
    assert_eq!([cut, queued].map(|run| gate.ledger.run(run).unwrap().status), [Status::Unknown, Status::Failed]);
}
