use serde_json::{Value, json};
use whittle_costs::{Cost, Money};

use super::{Outcome::*, *};
use crate::transcript::Moment;

fn run(answer: &str, happenings: impl IntoIterator<Item = Value>) -> Transcript {
    let moments = happenings.into_iter().map(|what| Moment { at_ms: 0, what: serde_json::from_value(what).unwrap() });
    Transcript { moments: moments.collect(), answer: answer.into(), ..Transcript::default() }
}

fn said(answer: &str) -> Transcript {
    run(answer, [])
}

fn call(tool: &str, arguments: Value) -> Value {
    json!({ "kind": "called", "tool": tool, "arguments": arguments, "result": "", "write": true, "failed": false })
}

fn outcome(keys: &str, transcript: &Transcript) -> Outcome {
    judge(&check(keys), transcript, None).outcome
}

/// The opposite check, where there is one, must give the opposite verdict on the same evidence.
#[track_caller]
fn expect(keys: &str, transcript: &Transcript, outcome: Outcome, evidence: &str) -> Verdict {
    let (check, opposite) = (check(keys), if outcome == Pass { Fail } else { Pass });
    let verdict = judge(&check, transcript, None);
    assert_eq!((verdict.outcome, verdict.evidence.as_str()), (outcome, evidence));
    if check.kind.keys().contains(&"not") {
        let negated = judge(&Check { not: true, ..check }, transcript, None);
        assert_eq!(negated, Verdict { outcome: opposite, ..verdict.clone() });
    }
    verdict
}

#[test]
fn a_match_is_shown_among_its_neighbours() {
    let keys = "kind = 'text_matches', pattern = '(?i)hello'";
    expect(keys, &said("Well,\r\nHello there"), Pass, "The answer matches: Well, «Hello» there");
    let (long, shown) = ("読".repeat(500), "読".repeat(14));
    expect(keys, &said(&format!("{long}hello{long}")), Pass, &format!("The answer matches: …{shown}«hello»{shown}…"));
    expect(keys, &said("Good\x1b[2J day\u{202e}"), Fail, "Nothing matches /(?i)hello/. The answer: “Good [2J day”");
    expect(keys, &said(" \n"), Fail, "Nothing matches /(?i)hello/. The answer is empty.");
}

#[test]
fn line_endings_do_not_decide_a_match() {
    assert_eq!(outcome("kind = 'text_matches', pattern = '^yes$'", &said("\nyes\r\n")), Pass);
    assert_eq!(outcome("kind = 'text_matches', pattern = '(?m)^yes$'", &said("a\r\nyes\r\nb")), Pass);
    assert_eq!(outcome("kind = 'text_matches', pattern = '^yes$'", &said("a\nyes\nb")), Fail);
}

#[test]
fn loading_and_asking_are_read_from_what_happened_and_not_from_the_answer() {
    let asked = |question| json!({ "kind": "asked", "question": question });
    let busy =
        run("Done.", [json!({ "kind": "triggered", "how": "Loaded it" }), asked("Which day?"), asked("Which room?")]);
    let idle = said("I loaded the skill.");
    expect("kind = 'triggered'", &busy, Pass, "Loaded it.");
    expect("kind = 'triggered'", &idle, Fail, "It never loaded the variant. The answer: “I loaded the skill.”");
    expect("kind = 'asked_user'", &idle, Fail, "It asked nothing. The answer: “I loaded the skill.”");
    assert_eq!(expect("kind = 'asked_user', pattern = 'room'", &busy, Pass, "It asked “Which room?”").moment, Some(2));
    expect("kind = 'asked_user', pattern = 'who'", &busy, Fail, "No question matches /who/. It asked “Which day?”");
}

#[test]
fn the_nearest_call_says_how_its_arguments_differed() {
    let far = call("mail__send", json!({ "to": ["bo"] }));
    let near = call("mail__send", json!({ "to": ["al"], "on": "2026-03-01", "meta": { "n": 2.0, "x": 1 } }));
    let calls = run("", [far, call("Read", json!({})), near]);
    let with = |arguments| format!("kind = 'tool_called', tool = 'send', arguments = {{ {arguments} }}");
    let found = r#"It called mail__send with {"to":["al"],"on":"2026-03-01","meta":{"n":2.0,"x":1}}."#;
    expect(&with("on = 2026-03-01, meta.n = 2, to = [{ matches = '^a' }]"), &calls, Pass, found);
    let missed =
        r#"No call has those arguments. In the nearest, to mail__send, meta.n is 2.0, not "2"; cc is missing."#;
    assert_eq!(expect(&with("to = ['al'], meta.n = '2', cc = true"), &calls, Fail, missed).moment, Some(2));
    assert_eq!(outcome(&with("to = []"), &calls), Fail);
    expect("kind = 'tool_called', tool = 'sen'", &calls, Fail, "It did not call sen. It called Read, mail__send.");
    expect("kind = 'no_tool_called'", &calls, Fail, r#"It called mail__send with {"to":["bo"]}."#);
    expect("kind = 'no_tool_called'", &said("Hi"), Pass, "It called no tool.");
    assert_eq!(outcome("kind = 'no_tool_called', tool = 'send', arguments.to = ['cy']", &calls), Pass);
}

#[test]
fn a_call_that_failed_counts_and_says_so() {
    let mut failed = call("Read", json!({}));
    (failed["failed"], failed["note"]) = (json!(true), json!("It has no fixture."));
    let evidence = "It called Read with {}, and the call failed. It has no fixture.";
    expect("kind = 'tool_called', tool = 'Read'", &run("", [failed]), Pass, evidence);
}

#[test]
fn a_star_stands_for_any_text_in_each_spelling_of_a_tool() {
    let calls = run("", [call("whittle-plants__plants_create", json!({}))]);
    let named = |tool| outcome(&format!("kind = 'tool_called', tool = '{tool}'"), &calls);
    for tool in ["*", "whittle-plants__*", "plants.*", "*_CREATE", "mcp__*plants*", "plants.create"] {
        assert_eq!(named(tool), Pass, "{tool}");
    }
    for tool in ["create*", "*delete", "plants_create*create", "*create*plants*"] {
        assert_eq!(named(tool), Fail, "{tool}");
    }
}

#[test]
fn json_evidence_names_the_path() {
    let answer = said(r#"{"items":[{"name":"Fern","n":1},{"name":"Ivy","n":2}],"a.b":null}"#);
    let at = |more| format!("kind = 'json_matches', {more}");
    expect(&at("path = 'items[*].name', equals = 'Ivy'"), &answer, Pass, r#"$.items[1].name is "Ivy"."#);
    expect(&at("path = '$.items.0.n', equals = 3"), &answer, Fail, "$.items.0.n is 1, not 3.");
    expect(&at(r#"path = '["a.b"]', pattern = '^null$'"#), &answer, Pass, r#"$["a.b"] is null."#);
    let nearest = "None of 2 fits. Nearest: $.items[1].n is 2, not 5.";
    expect(&at("path = 'items[*]', equals = { name = 'Ivy', n = 5 }"), &answer, Fail, nearest);
    expect(&at("path = 'items[2]'"), &answer, Fail, "There is no $.items[2]: $.items is a list of 2.");
    expect(&at("path = 'item'"), &answer, Fail, "There is no $.item: $ has only items, a.b.");
    assert_eq!(outcome(&at("equals = 9007199254740993"), &said("9007199254740992")), Fail);
}

#[test]
fn json_is_found_in_prose_and_fences_but_not_inside_broken_json() {
    let keys = "kind = 'json_matches', path = 'ok', equals = true";
    let wrapped = "As [1] and [the docs](x) say of {name}:\r\n```json\r\n{\"ok\": true}\r\n```\r\nSee [2].";
    assert_eq!([wrapped, "\u{feff}{\"ok\":true}"].map(|answer| outcome(keys, &said(answer))), [Pass; 2]);
    for broken in [r#"[{"ok":true},{"ok""#, r#"{a: {"ok":true}}"#, r#"{"a":{"ok":true},}"#, &"[".repeat(200_000)] {
        let verdict = judge(&check(keys), &said(broken), None);
        assert!(verdict.outcome == Fail && verdict.evidence.starts_with("The answer's JSON is broken"), "{verdict:?}");
    }
    expect("kind = 'json_matches'", &said("No."), Fail, "The answer holds no JSON. The answer: “No.”");
    assert_eq!(outcome("kind = 'json_matches', path = 'error', not = true", &said("No.")), Fail);
}

#[test]
fn a_cost_that_is_not_known_is_not_run_unless_it_is_already_over() {
    let (keys, priced) = ("kind = 'max_cost', dollars = 0.01", Cost { calls: 2, ..Cost::default() });
    let costing = |amount, cost| Transcript { cost: Cost { amount: Money(amount), ..cost }, ..Transcript::default() };
    expect(keys, &costing(10_000_000, priced), Pass, "It cost $0.01, within the limit of $0.01.");
    expect(keys, &costing(10_000_100, priced), Fail, "It cost $0.0100001, over the limit of $0.01.");
    expect(keys, &costing(0, Cost { local: 2, ..priced }), Pass, "It ran on this machine, and cost nothing.");
    for unsure in [Cost { unpriced: 1, ..priced }, Cost { cut: 1, ..priced }] {
        assert_eq!(outcome(keys, &costing(5, unsure)), NotRun);
        expect(keys, &costing(20_000_000, unsure), Fail, "It cost at least $0.02, over the limit of $0.01.");
    }
    assert_eq!(outcome(keys, &Transcript::default()), NotRun);
}

#[test]
fn a_limit_of_time_includes_the_limit() {
    let (keys, taking) = ("kind = 'max_time', seconds = 2", |ms| Transcript { ms, ..Transcript::default() });
    expect(keys, &taking(2000), Pass, "It took 2 s, within the limit of 2 s.");
    expect(keys, &taking(2001), Fail, "It took 2.001 s, over the limit of 2 s.");
}

#[test]
fn a_broken_check_and_a_rubric_with_no_grader_are_not_run() {
    assert_eq!(outcome("kind = 'text_matches', pattern = '(', not = true", &said("Hi")), NotRun);
    assert_eq!(outcome("kind = 'rubric', rubric = 'Kind'", &said("Hi")), NotRun);
}
