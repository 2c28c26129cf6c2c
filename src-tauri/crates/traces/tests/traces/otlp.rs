use tokio::runtime::Runtime;
use whittle_scripted_model::{ScriptedModel, Turn};

use super::*;

/// The scripted server stands in for a collector, and gives these answers in order.
fn sending(answers: impl IntoIterator<Item = Turn>, more: &str) -> (Fixture, ScriptedModel, Runtime) {
    let (it, collector, runtime) = (Fixture::new(), ScriptedModel::start(answers), Runtime::new().unwrap());
    it.ask("From before it was turned on", None, |_| ());
    it.configure(&format!("[otlp]\nendpoint = {:?}\n{more}", collector.origin()));
    it.traces.start_sending(runtime.handle().clone()).unwrap();
    (it, collector, runtime)
}

fn taken() -> Turn {
    Turn::json(200, json!({}))
}

fn settled(it: &Fixture, runs: u32) -> Delivery {
    until(|| it.traces.delivery().ok().filter(|so_far| so_far.sent + so_far.dropped == runs))
}

fn spans(body: &Value) -> &[Value] {
    body["resourceSpans"][0]["scopeSpans"][0]["spans"].as_array().unwrap()
}

fn wordy_run(it: &Fixture) -> RunId {
    it.ask("SECRET title", Some("SECRET error"), |run| {
        let detail = json!({ "model": "lab:atlas", "provider": "gemini", "usage": { "inputTokens": 12 } });
        it.span(run, EventKind::Model, "model", detail, |event| {
            it.traces.overhear(run, event, || Prompt {
                system: json!([]),
                input: json!("SECRET prompt"),
                output: json!([]),
            });
            it.wait(40);
        });
        it.span(run, EventKind::Tool, "call", json!({}), |_| {
            it.read(Caller::Ai(run), "diary", "find", 5, Some("SECRET row"))
        });
    })
}

#[test]
fn an_ended_run_is_sent_once_as_a_tree_of_spans_with_no_text() {
    let (it, collector, _runtime) = sending([taken(), taken()], "link = 'http://viewer.test/t/{trace_id}'");
    let slow = it.begin(RunKind::Build, "Ends last");
    let run = wordy_run(&it);
    settled(&it, 1);
    let request = collector.requests().remove(0);
    assert_eq!((&*request.path, &*request.headers["content-type"]), ("/v1/traces", "application/json"));
    assert!(!request.body.to_string().contains("SECRET"));
    let [root, chat, tool, call] = spans(&request.body) else { panic!("{}", request.body) };
    let names = [root, chat, tool, call].map(|span| &span["name"]);
    assert_eq!(names, ["invoke_agent ask", "chat atlas", "execute_tool call", "call find"]);
    assert_eq!([&chat["parentSpanId"], &call["parentSpanId"]], [&root["spanId"], &tool["spanId"]]);
    assert_eq!([&chat["startTimeUnixNano"], &chat["endTimeUnixNano"]], ["1803891600000000000", "1803891600040000000"]);
    let attributes = chat["attributes"].as_array().unwrap();
    assert!(attributes.contains(&json!({ "key": "gen_ai.usage.input_tokens", "value": { "intValue": "12" } })));
    assert!(attributes.contains(&json!({ "key": "gen_ai.provider.name", "value": { "stringValue": "gcp.gemini" } })));
    assert_eq!(root["status"]["code"], 2);
    let link = |run| it.traces.get(run).unwrap().link;
    assert_eq!(
        [link(run), link(slow)],
        [Some(format!("http://viewer.test/t/{}", root["traceId"].as_str().unwrap())), None]
    );

    it.gate.ledger.end(slow, None).unwrap();
    settled(&it, 2);
    assert_eq!(spans(&collector.requests()[1].body).len(), 1);
}

#[test]
fn text_goes_to_this_machine_once_it_is_turned_on() {
    let (it, collector, _runtime) = sending([taken()], "prompts = true");
    wordy_run(&it);
    settled(&it, 1);
    let body = collector.requests()[0].body.to_string();
    assert!(["title", "error", "prompt", "row"].iter().all(|text| body.contains(&format!("SECRET {text}"))), "{body}");
}

#[test]
fn a_busy_collector_is_sent_the_same_request_again() {
    let answers = [Turn::json(503, json!({})), Turn::json(429, json!({})).header("retry-after", "1"), taken()];
    let (it, collector, _runtime) = sending(answers, "");
    wordy_run(&it);
    let delivery = settled(&it, 1);
    assert_eq!((delivery.sent, delivery.problem), (1, None));
    let requests = collector.requests();
    assert_eq!((requests.len(), &requests[0].body), (3, &requests[2].body));
}

#[test]
fn a_refusal_and_a_partial_success_are_reported_and_not_sent_again() {
    let partial = json!({ "partialSuccess": { "rejectedSpans": "1", "errorMessage": "too old" } });
    let (it, collector, _runtime) =
        sending([Turn::json(500, json!({ "message": "full" })), Turn::json(200, partial)], "");
    wordy_run(&it);
    let first = settled(&it, 1);
    assert_eq!(
        (first.dropped, &*first.problem.unwrap()),
        (1, "The collector answered 500 Internal Server Error: full")
    );
    wordy_run(&it);
    assert_eq!(settled(&it, 2).problem.unwrap(), "The collector rejected 1 of the spans: too old");
    assert_eq!(collector.requests().len(), 2);
}

#[test]
fn runs_go_on_while_the_collector_hangs_and_then_go_in_bounded_requests() {
    let (it, collector, _runtime) = sending([taken().held(), taken(), taken()], "");
    it.ask("Ask", None, |_| ());
    until(|| collector.requests().pop());
    (0..250).for_each(|_| _ = it.ask("Ask", None, |_| ()));
    collector.release();
    assert_eq!(settled(&it, 251).sent, 251);
    assert_eq!(collector.requests().iter().map(|request| spans(&request.body).len()).collect::<Vec<_>>(), [1, 200, 50]);
}
