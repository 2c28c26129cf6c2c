//! Conversations: their end, their bounds, steering, and the tiers.

use std::cell::{Cell, RefCell};

use whittle_gate::{EventKind, Place, Status, ToolUse};
use whittle_store::Code;

use crate::*;

fn look(word: &str) -> Turn {
    Turn::call("look", json!({ "word": word }))
}

fn looking<'a>() -> [Offered<'a>; 1] {
    [tool("look", Effect::Read, |input| Ok(format!("Found {}.", input["word"])))]
}

/// An external, through the gate.
fn sending<'a>(runner: &'a Runner<'a>, sent: &'a Cell<u32>) -> Offered<'a> {
    tool("send", Effect::External, move |input| {
        let send = ToolUse {
            caller: runner.caller(),
            toolbox: "connection:1",
            toolbox_name: "Mail",
            tool: "send",
            effect: Effect::External,
            input: &input,
            description: "Sends.",
            fingerprint: Some("1"),
            warning: None,
        };
        runner.gate().pass_tool(send, |_| Ok(sent.replace(sent.get() + 1)))?;
        Ok("Sent.".into())
    })
}

#[test]
fn a_talk_ends_with_the_plain_answer_and_its_words_stay_out_of_the_ledger() {
    let script = [look("quince"), Turn::call("quince", json!({})), Turn::text("A quince it is.")];
    let (bench, saves, overheard) = (Bench::new(script), Cell::new(0), Arc::new(Mutex::new(Vec::new())));
    let listener = overheard.clone();
    bench.runs.overhear(move |call| listener.lock().push((call.request.messages.len(), call.text.to_owned())));
    let (tools, save) = (looking(), &|_: &Conversation| {
        saves.set(saves.get() + 1);
        Ok(())
    });
    let mut conversation = Conversation::new("Find a quince.");
    let answer = bench.run(|runner| Ok(runner.converse(&Talk { save, ..talk(&tools) }, &mut conversation)?));
    assert_eq!((answer.unwrap().as_str(), saves.get()), ("A quince it is.", 3));
    assert!(bench.seen("ToolEnded")[0].contains("Found") && bench.seen("ToolStarted")[0].contains("quince"));
    assert_eq!(bench.seen("Said"), ["Said(\"A quince it is.\")"]);
    assert_eq!(overheard.lock()[2], (5, "A quince it is.".into()));

    let (run, events) = (bench.gate.ledger.run(FIRST).unwrap(), bench.gate.ledger.events(FIRST).unwrap());
    let (model, tool) = (EventKind::Model, EventKind::Tool);
    assert!(events.iter().map(|event| event.kind).eq([model, tool, model, tool, model]));
    assert!(!format!("{run:?} {events:?}").contains("quince"));
}

#[test]
fn the_person_steers_between_steps_and_after_an_answer_in_turns_of_their_own() {
    let bench = Bench::new([look("a"), Turn::text("Pears."), Turn::text("Plums.")]);
    let news = RefCell::new([None, Some("Only pears."), Some("No, plums.")].into_iter());
    let (tools, news) = (looking(), &|| Ok(news.borrow_mut().next().flatten().map(String::from)));
    let answer =
        bench.run(|runner| Ok(runner.converse(&Talk { news, ..talk(&tools) }, &mut Conversation::new("Go."))?));
    assert_eq!(answer.unwrap(), "Plums.");
    assert_eq!(bench.sent(1).last().unwrap(), &json!({ "role": "user", "content": "Only pears." }));
    assert_eq!(bench.told(2), "No, plums.");
}

#[test]
fn a_model_that_repeats_itself_says_nothing_or_never_finishes_is_stopped() {
    let halt = |bench: &Bench| {
        let tools = looking();
        let talk = Talk { steps: 6, ..talk(&tools) };
        bench.run(|runner| Ok(runner.converse(&talk, &mut Conversation::new("Go.")).unwrap_err())).unwrap()
    };
    let repeating = Bench::new(vec![look("same"); 5]);
    assert!(matches!(halt(&repeating), Halt::Repeating) && repeating.model.turns_left() == 1);
    assert!(repeating.told(2).contains("this very call before"));
    assert!(matches!(halt(&Bench::new([" "; 3].map(Turn::text))), Halt::Silent));
    let endless = Bench::new((0..7).map(|number| look(&number.to_string())));
    assert!(matches!(halt(&endless), Halt::OutOfSteps(6)) && endless.model.turns_left() == 1);
}

#[test]
fn a_model_that_cannot_call_tools_answers_without_them() {
    let bench = Bench::new([Turn::error(400, "This model does not support tools"), Turn::text("Hello.")]);
    assert_eq!(bench.run(|runner| ask(runner, &looking())).unwrap(), "Hello.");
    assert!(bench.model.chats()[1].body["tools"].is_null() && bench.seen("Warned").len() == 1);
}

#[test]
fn a_reader_is_offered_only_reads_and_cannot_call_the_rest_by_name() {
    let (bench, wrote) = (Bench::new([Turn::call("write", json!({})), Turn::text("I cannot.")]), Cell::new(false));
    let [look] = looking();
    let tools = [look, tool("write", Effect::Write, |_| Ok(wrote.replace(true).to_string()))];
    bench.launch(&CancellationToken::new(), |launch| launch.tier = Tier::Reader, |runner| ask(runner, &tools)).unwrap();
    assert_eq!(bench.model.chats()[0].body["tools"].as_array().unwrap().len(), 1);
    assert!(!wrote.get() && bench.told(1).contains("You are a reader"));
}

#[test]
fn a_denied_call_is_not_put_to_the_person_again() {
    let send = || Turn::call("send", json!({ "to": "a@example.test" }));
    let bench = Bench::new([send(), send(), Turn::text("Not sent.")]);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            until(|| !bench.gate.approvals.pending().is_empty());
            let question = bench.gate.approvals.pending().remove(0);
            bench.gate.approvals.answer(question.id, false, Place::Window).unwrap();
            assert_eq!((question.run, question.conversation), (FIRST, Some(7)));
        });
        let sent = Cell::new(0);
        bench.run(|runner| ask(runner, &[sending(runner, &sent)])).unwrap();
        assert_eq!(sent.get(), 0);
    });
    assert!(bench.told(1).contains("the person denied it") && bench.told(2).contains("denied already"));
}

#[test]
fn stop_withdraws_the_question() {
    let (bench, sent) = (Bench::new([Turn::call("send", json!({}))]), Cell::new(0));
    let outcome = std::thread::scope(|scope| {
        scope.spawn(|| {
            until(|| !bench.gate.approvals.pending().is_empty());
            assert!(bench.runs.stop(FIRST));
        });
        bench.run(|runner| ask(runner, &[sending(runner, &sent)]))
    });
    assert_eq!((outcome.unwrap_err().code, sent.get()), (Code::Cancelled, 0));
    assert!(bench.gate.approvals.pending().is_empty() && !bench.runs.stop(FIRST));
    assert_eq!(bench.gate.ledger.run(FIRST).unwrap().status, Status::Cancelled);
}

#[test]
fn an_answer_that_is_stopped_is_kept_and_costed_as_cut() {
    let bench = Bench::new([Turn::text("Once upon a time").paused()]).configured("location = \"cloud\"", "");
    let mut conversation = Conversation::new("Go.");
    let outcome = std::thread::scope(|scope| {
        scope.spawn(|| {
            bench.until_seen("Streaming");
            bench.runs.stop(FIRST);
        });
        bench.run(|runner| Ok(runner.converse(&talk(&[]), &mut conversation)?))
    });
    assert_eq!(outcome.unwrap_err().code, Code::Cancelled);
    assert!(conversation.last_said().unwrap().starts_with("Once"));
    assert_eq!(bench.costs.of_run(FIRST).unwrap().calls, 1);
    assert_eq!(bench.gate.ledger.events(FIRST).unwrap()[0].detail["cut"], true);
}
