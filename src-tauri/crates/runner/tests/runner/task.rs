//! Tasks, which only a tool can finish.

use std::cell::RefCell;

use schemars::JsonSchema;
use serde::Deserialize;
use whittle_gate::{Status, Usage};
use whittle_models::Message;
use whittle_store::{Code, Error};

use crate::*;

/// Does as each word says, and keeps the words that it was given.
struct Obey<'a> {
    heard: RefCell<Vec<String>>,
    stop: &'a CancellationToken,
}

#[derive(Debug, Deserialize, JsonSchema, PartialEq)]
struct Order {
    /// What to do.
    word: String,
    #[serde(default)]
    extras: Vec<u32>,
    note: Option<String>,
}

impl Tool for Obey<'_> {
    type Input = Order;
    type Output = Order;
    const NAME: &'static str = "obey";
    const DESCRIPTION: &'static str = "Obeys.";

    fn run(&self, order: Order) -> Result<Step<Order>, ToolError> {
        self.heard.borrow_mut().push(order.word.clone());
        match order.word.as_str() {
            "finish" => return Ok(Step::Finish(order, "Finished.".into())),
            "deny" => return Err(Error::new(Code::Denied, "The person said no.").into()),
            "break" => return Err(Error::new(Code::Storage, "The disk is full.").into()),
            "stop" => self.stop.cancel(),
            word if word.starts_with("fail") => return Err(ToolError::tell(word)),
            _ => {}
        }
        Ok(Step::Continue(format!("Did {}.", order.word)))
    }
}

fn order(word: &str) -> Turn {
    Turn::call("obey", json!({ "word": word }))
}

struct Worked {
    outcome: Result<Order, Halt>,
    heard: Vec<String>,
    conversation: Conversation,
}

impl Bench {
    fn with_runner<T>(&self, stop: &CancellationToken, work: impl FnOnce(&Runner<'_>) -> T) -> T {
        self.launch(stop, |_| (), |runner| Ok(work(runner))).unwrap()
    }

    fn go_on(&self, conversation: Conversation, stop: &CancellationToken) -> Worked {
        self.go_on_for(6, conversation, stop)
    }

    fn work_for(&self, steps: u32) -> Worked {
        self.go_on_for(steps, Conversation::new("Go."), &CancellationToken::new())
    }

    fn go_on_for(&self, steps: u32, mut conversation: Conversation, stop: &CancellationToken) -> Worked {
        let tool = Obey { heard: RefCell::default(), stop };
        let recap = &|| Ok("The recap.".into());
        let task =
            Task { system: "System.", tools: &[&tool], steps, reminder: "Call a tool.", recap, news: &|| Ok(None) };
        let outcome = self.with_runner(stop, |runner| runner.work(&task, &mut conversation));
        Worked { outcome, heard: tool.heard.take(), conversation }
    }

    fn work(&self) -> Worked {
        self.go_on(Conversation::new("Go."), &CancellationToken::new())
    }
}

fn results(conversation: &Conversation) -> Vec<&str> {
    let messages = conversation.messages().iter();
    messages.filter_map(|message| if let Message::Tool { text, .. } = message { Some(&**text) } else { None }).collect()
}

#[test]
fn each_request_extends_the_last_and_its_usage_is_added_to_the_run() {
    let bench = Bench::new([order("one"), order("two"), order("finish")]);
    assert_eq!(bench.work().heard, ["one", "two", "finish"]);
    let chats = bench.model.chats();
    assert!(bench.sent(2).starts_with(&bench.sent(1)) && bench.sent(1).starts_with(&bench.sent(0)));
    assert_eq!(chats[0].body["tools"], chats[2].body["tools"]);
    let properties = &chats[0].body["tools"][0]["function"]["parameters"]["properties"];
    assert_eq!(properties["word"], json!({"type": "string", "description": "What to do."}));
    assert_eq!(properties["note"], json!({"type": "string"}));
    let usage = Usage { model_calls: 3, input_tokens: 300, cached_tokens: 120, output_tokens: 60, ..Usage::default() };
    assert_eq!(bench.gate.ledger.run(FIRST).unwrap().usage, usage);
}

#[test]
fn a_model_call_is_in_the_ledger_while_it_runs_and_stop_ends_it() {
    let (bench, stop) = (Bench::new([Turn::hang()]), CancellationToken::new());
    let statuses = || bench.gate.ledger.events(FIRST).unwrap().iter().map(|event| event.status).collect::<Vec<_>>();
    std::thread::scope(|scope| {
        let worker = scope.spawn(|| bench.go_on(Conversation::new("Go."), &stop));
        bench.model.wait_for_chats(1);
        let during = statuses();
        stop.cancel();
        assert_eq!(during, [Status::Running]);
        assert_eq!(Error::from(worker.join().unwrap().outcome.unwrap_err()).code, Code::Cancelled);
    });
    assert_eq!(statuses(), [Status::Cancelled]);
}

#[test]
fn after_stop_nothing_more_runs_and_the_stored_conversation_goes_on() {
    let bench = Bench::new([order("stop").and_call("obey", json!({"word": "two"})), order("finish")]);
    let stopped = bench.work();
    assert_eq!((stopped.heard, bench.model.chats().len()), (vec!["stop".to_owned()], 1));
    assert_eq!(results(&stopped.conversation), ["Did stop.", "Not run."]);
    let stored = serde_json::from_value(json!(stopped.conversation)).unwrap();
    assert!(bench.go_on(stored, &CancellationToken::new()).outcome.is_ok());
    assert_eq!(bench.told(1), "Not run.");
}

#[test]
fn a_bad_call_is_answered_with_its_cause() {
    let bench = Bench::new([
        Turn::call("obay", json!({})),
        Turn::call("obey", json!({"word": "one", "extras": [1, "x"]})),
        Turn::malformed_call("obey", "{\"word\": one}"),
        order("a long word").out_of_tokens(),
        Turn::text("All done!"),
        order("finish"),
    ]);
    assert_eq!(bench.work().heard, ["finish"]);
    for (chat, cause) in [(1, "Use one of: obey"), (2, "extras[1]"), (3, "JSON"), (4, "cut off"), (5, "Call a tool.")] {
        assert!(bench.told(chat).contains(cause), "{}", bench.told(chat));
    }
}

#[test]
fn slips_with_one_reading_cost_no_call() {
    let bench = Bench::new([Turn::call("obey", json!({"word": "finish", "extras": "[1, \"2\"]", "note": null}))]);
    assert_eq!(bench.work().outcome.unwrap(), Order { word: "finish".into(), extras: vec![1, 2], note: None });
}

#[test]
fn a_denial_is_told_and_skips_the_rest_of_the_reply_while_a_fatal_error_ends_the_task() {
    let bench = Bench::new([order("deny").and_call("obey", json!({"word": "two"})), order("break"), order("finish")]);
    let worked = bench.work();
    assert_eq!(worked.heard, ["deny", "break"]);
    let told = ["Denied: The person said no. Do not try it again.", "Not run.", "Not done: The disk is full."];
    assert_eq!(results(&worked.conversation), told);
    assert_eq!(Error::from(worked.outcome.unwrap_err()).code, Code::Storage);
}

#[test]
fn the_same_failure_three_times_ends_the_task_even_with_others_between() {
    let bench = Bench::new(["fail a", "fail b", "fail a", "fail b", "fail a", "finish"].map(order));
    assert!(matches!(bench.work().outcome, Err(Halt::SameFailure)));
    assert_eq!(bench.model.turns_left(), 1);
}

#[test]
fn one_slip_repeated_within_a_reply_is_one_failure() {
    let again = |turn: Turn| turn.and_call("obey", json!({"word": "fail"}));
    assert!(Bench::new([again(again(order("fail"))), order("finish")]).work().outcome.is_ok());
}

#[test]
fn a_model_that_only_talks_or_never_finishes_is_stopped() {
    assert!(matches!(Bench::new(["Done.", "", "Truly."].map(Turn::text)).work().outcome, Err(Halt::OnlyTalk)));
    let bench = Bench::new((0..7).map(|step| order(&format!("more {step}"))));
    assert!(matches!(bench.work().outcome, Err(Halt::OutOfSteps(6))));
    assert_eq!(bench.model.turns_left(), 1);
}

#[test]
fn an_oversized_prompt_is_replaced_by_the_recap_and_ends_the_task_if_that_is_too_long_as_well() {
    let too_long = || Turn::error(400, "This model's maximum context length is 8192 tokens.");
    let bench = Bench::new([order("one"), too_long(), order("two"), too_long(), too_long()]);
    let error = Error::from(bench.work().outcome.unwrap_err());
    assert_eq!((bench.sent(2).len(), bench.told(2)), (2, "The recap.".into()));
    assert!(error.message.contains("too long"), "{error}");
}

#[test]
fn structured_output_sends_a_schema_and_asks_again_for_a_reply_that_does_not_fit() {
    let bench = Bench::new(["{\"extras\": []}", "Here:\n```json\n{\"word\": \"hi\"}\n```"].map(Turn::text));
    let order: Order =
        bench.with_runner(&CancellationToken::new(), |runner| runner.structured("System.", "Go.")).unwrap();
    assert_eq!(order.word, "hi");
    let first = &bench.model.chats()[0].body;
    assert!(first["tools"].is_null() && first["response_format"].to_string().contains("extras"));
    assert!(bench.told(1).contains("missing field `word`"));
}

#[test]
fn repeated_calls_and_silence_end_a_task() {
    for words in [&["same"; 5][..], &["a", "b", "a", "b", "a", "b", "a", "finish"], &["deny"; 5]] {
        let bench = Bench::new(words.iter().map(|word| order(word)));
        let worked = bench.work_for(20);
        assert!(matches!(worked.outcome, Err(Halt::Repeating | Halt::SameFailure)), "{words:?}");
        assert_eq!(bench.model.turns_left(), 1, "{words:?}");
        assert!(worked.heard.iter().filter(|word| *word == "deny").count() <= 1);
        assert_eq!(bench.gate.ledger.events(FIRST).unwrap().iter().rev().find_map(Waste::of), Some(Waste::Repeat));
    }
    assert!(matches!(Bench::new(["", " ", ""].map(Turn::text)).work().outcome, Err(Halt::Silent)));
}

#[test]
fn a_long_task_stays_small_and_seldom_breaks_its_prefix_or_replays_reasoning_out_of_place() {
    let thinking = |step: usize| {
        let input = json!({ "word": format!("step {step}"), "note": "n".repeat(2_000) }).to_string();
        let call = json!({ "index": 0, "id": format!("c{step}"), "function": { "name": "obey", "arguments": input } });
        let delta =
            json!({ "reasoning_content": format!("thought {step} {}", "t".repeat(2_000)), "tool_calls": [call] });
        let chunk = json!({ "choices": [{ "delta": delta, "finish_reason": "tool_calls" }] });
        Turn::raw(200, "text/event-stream", format!("data: {chunk}\n\ndata: [DONE]\n\n"))
    };
    let bench = Bench::new((0..29).map(thinking).chain([order("finish")]));
    assert!(bench.work_for(30).outcome.is_ok());
    let sent: Vec<_> = (0..30).map(|chat| bench.sent(chat)).collect();
    assert!(json!(sent[1]).to_string().contains("thought 0"));
    let breaks: Vec<_> = (1..30).filter(|&chat| !sent[chat].starts_with(&sent[chat - 1])).collect();
    assert_eq!(breaks, [6, 12, 18, 24]);
    for chat in breaks {
        assert_eq!(sent[chat].len(), 2);
        let told = bench.told(chat);
        assert!(told.starts_with("The recap.") && told.contains(&format!("Did step {}.", chat - 1)), "{told}");
    }
    let sizes = sent.iter().map(|messages| json!(messages).to_string().len());
    assert!(sizes.clone().max().unwrap() < 24_000 && sizes.sum::<usize>() < 350_000);
}
