//! `whittle eval`, against scripted models that are good, wrong, careless with rows, slow or down.

mod reading;

use std::fs;

use reading::*;
use serde_json::{Value, json};
use whittle_e2e::World;
use whittle_scripted_model::{ScriptedModel, Turn};

use crate::fixtures::model;

const ONE: [&str; 4] = ["eval", "--case", "1", "--json"];

fn good() -> [Turn; 4] {
    [spec(false), app("finished"), quotes(""), out_of_ten("")]
}

fn each(report: &Value, field: &str) -> Value {
    report["lines"].as_array().unwrap().iter().map(|line| line.pointer(field).cloned().unwrap_or_default()).collect()
}

#[test]
fn a_good_model_is_found_good_sees_no_check_or_row_and_leaves_the_persons_apps_alone() {
    let world = World::headless();
    let model = model(&world, [spec(false), app("finished"), misfit(), quotes(""), out_of_ten("")]);
    let ended = world.whittle(&ONE).exited(0);
    let report = ended.json();
    assert!(ended.stderr.contains("3 stages: about"), "{ended:?}");
    assert_eq!([each(&report, "/right"), each(&report, "/cost/calls")], [json!([true, true, true]), json!([2, 2, 1])]);
    assert_eq!(report["lines"][1]["wasted"], json!([{ "cause": "an edit did not fit", "calls": 1 }]));
    let (rows, summary) = (&report["lines"][2]["rows"], &report["summaries"][0]);
    assert!(rows["before"].as_u64() > Some(0) && rows["kept"] == rows["before"], "{rows}");
    assert_eq!([&summary["grade"], &summary["meetsTarget"]], [&json!("good"), &json!(true)]);
    assert!(summary["verdict"].as_str().unwrap().contains("only 3 of the suite's 36"));

    let root = format!("{}/1-reading-log/root", report["evaluations"][0]["files"].as_str().unwrap());
    let seeded = "select title as text from books union select quote from quotes";
    let rows = world.json(&["--root", &root, "sql", "reading-log", seeded]);
    world.json(&["--root", &root, "stop"]);
    let checks = each(&report, "/checks");
    let checks = checks.as_array().unwrap().iter().flat_map(|checks| checks.as_array().unwrap());
    let hidden: Vec<_> =
        rows.as_array().unwrap().iter().map(|row| &row["text"]).chain(checks.map(|it| &it["name"])).collect();
    let sent: String = model.chats().iter().map(|chat| chat.body.to_string()).collect();
    assert!(hidden.len() > 8 && sent.contains("how many I read each month") && !sent.contains("read_page"));
    for text in hidden {
        assert!(!sent.contains(text.as_str().unwrap()), "the model was sent {text}");
    }

    assert_eq!([world.json(&["apps"]), world.json(&["needs"])], [json!([]), json!([])]);
    let runs = world.json(&["traces"]).to_string();
    assert_eq!(runs.matches("Evaluation 1: reading-log").count(), 3, "{runs}");
    assert_eq!(world.json(&["costs"])["total"]["calls"], 5);
    let markdown = world.whittle(&["eval", "report", "--markdown"]).exited(0).stdout;
    assert!(markdown.contains("| 1 reading-log | change 1 | live | direct |"), "{markdown}");

    // The recheck judges the kept source, and not what was found before.
    let source = format!("{}/app.tsx", report["lines"][0]["source"].as_str().unwrap());
    fs::write(&source, fs::read_to_string(&source).unwrap().replace("finished", "started")).unwrap();
    let recheck = world.whittle(&["eval", "recheck", "1", "--json"]).exited(1).json();
    assert_eq!(
        [each(&recheck, "/right"), each(&recheck, "/recheck")],
        [json!([false, true, true]), json!([true, true, true])]
    );
    assert_eq!((world.json(&["eval", "report", "1-2"]), model.chats().len()), (recheck, 5));

    world.json(&["eval", "remove", "1", "--keep-results"]);
    assert!(!fs::exists(root).unwrap() && world.json(&["eval", "report", "1"])["summaries"][0]["grade"] == "good");
    assert!(world.whittle(&["eval", "recheck", "1"]).exited(1).stderr.contains("no kept sources"));
    world.whittle(&["eval", "--case", "13"]).exited(2);
}

#[test]
fn a_wrong_app_a_lost_row_and_a_model_that_gives_up_are_each_told_apart() {
    let world = World::headless();
    let model = model(&world, [spec(false), app("started"), quotes(""), out_of_ten(DROPS_ROWS)]);
    let report = world.whittle(&ONE).exited(1).json();
    assert_eq!(each(&report, "/outcome"), json!(["live", "live", "live"]));
    assert!(report["lines"][0]["findings"][0].as_str().unwrap().starts_with("Check failed"), "{report}");
    assert!(report["summaries"][0]["rowsLost"].as_u64() > Some(0) && report["summaries"][0]["grade"] == "poor");

    model.push([spec(false), app("finished")]);
    model.answer_with(|_| Turn::call("cannot", json!({ "reason": "It is too hard." })));
    let report = world.whittle(&ONE).exited(1).json();
    assert_eq!(each(&report, "/outcome"), json!(["live", "failed", "not_reached"]));
    let asked = model.chats().len();
    world.whittle(&["eval", "resume", "2"]).exited(1);
    assert_eq!(model.chats().len(), asked);

    // Nobody asked for a loss at this stage, so the review is refused.
    model.push([spec(false), app("finished"), quotes(DROPS_ROWS)]);
    let report = world.whittle(&ONE).exited(1).json();
    assert!(report["lines"][1]["why"].as_str().unwrap().contains("did not ask for"), "{report}");
}

#[test]
fn a_provider_failure_a_stop_and_a_kill_are_not_run_and_a_resume_plays_only_what_is_lacking() {
    let world = World::headless();
    let model = model(&world, [spec(false), app("finished"), Turn::error(400, "The server is on fire.")]);
    let host = world.serve();
    let report = world.whittle(&ONE).exited(1).json();
    assert_eq!(each(&report, "/outcome"), json!(["live", "not_run", "not_run"]));
    assert_eq!([&report["summaries"][0]["measured"], &report["summaries"][0]["notRun"]], [1, 2]);

    model.push([misfit(), Turn::hang()]);
    let stopped = world.start(&["eval", "resume", "1", "--json"]);
    model.wait_for_chats(5);
    stopped.signal("INT");
    let line = &stopped.finish().exited(1).json()["lines"][1];
    assert!(line["outcome"] == "not_run" && line["cells"][7].as_str().unwrap().starts_with('≥'), "{line}");

    model.push([quotes(""), Turn::hang()]);
    let killed = world.start(&["eval", "resume", "1"]);
    model.wait_for_chats(7);
    host.signal("KILL");
    host.finish();
    assert!(killed.finish().exited(1).stderr.contains("whittle eval resume 1"));
    assert_eq!(each(&world.json(&["eval", "report"]), "/outcome"), json!(["live", "live", "not_run"]));

    model.push([out_of_ten("")]);
    let report = world.json(&["eval", "resume", "1"]);
    assert_eq!([each(&report, "/cost/calls"), each(&report, "/restarts")], [json!([2, 1, 1]), json!([0, 1, 1])]);
    assert!(report["lines"][2]["rows"]["kept"].as_u64() > Some(0) && model.chats().len() == 8);
}

#[test]
fn evaluations_of_slow_routes_run_side_by_side_and_join_in_one_report() {
    let world = World::headless();
    let planned = ScriptedModel::start([spec(true).held(), app("finished"), plan()]);
    planned.answer_with(
        |chat| if chat.body["tools"].to_string().contains(r#""name":"edit""#) { quotes("") } else { plan() },
    );
    let direct = ScriptedModel::start([spec(false).held(), app("finished"), quotes("")]);
    let route =
        format!("[routes.other]\nkind = \"openai-compatible\"\nbase_url = \"{}\"\nlocation = \"local\"", direct.url());
    world.configure(&format!("{}\n{route}\n[runs]\nat_once = 1", planned.config()));
    let _host = world.serve();
    world.json(&["lessons", "write", "Group months with strftime.", "--cues", "reading log books month"]);
    let start = |more: &[&str]| world.start(&[&ONE, &["--stages", "2"][..], more].concat());
    let first = start(&["--approach", "planned"]);
    let second = start(&["--approach", "direct", "--lessons", "off", "--model", "other:scripted"]);
    for model in [&planned, &direct] {
        model.wait_for_chats(1);
    }
    assert_eq!(world.json(&["status"])["evaluationsRunning"], 2);
    planned.release();
    direct.release();
    first.finish().exited(0);
    second.finish().exited(0);
    let report = world.json(&["eval", "report", "1", "2"]);
    assert_eq!(each(&report, "/steps"), json!([null, null, 1, 1]));
    assert_eq!(report["summaries"][0]["title"], "scripted (direct, lessons off)");
    assert!(planned.chats().last().unwrap().body.to_string().contains("Only if known"));
    let is_taught =
        |model: &ScriptedModel| model.chats().iter().any(|chat| chat.body.to_string().contains("Group months with"));
    assert_eq!([is_taught(&planned), is_taught(&direct)], [true, false]);
}

#[test]
fn a_cloud_route_is_sent_nothing_unconfirmed_and_a_spent_cap_is_not_the_models_failure() {
    let world = World::headless();
    let model = ScriptedModel::start(good());
    let cloud = model.config().replace("\"local\"", "\"cloud\"");
    world.configure(&format!("{cloud}\n[policy.internal]\nallow = [\"lab\"]\n[budget]\nbuild = 0.0"));
    assert_eq!(world.whittle(&ONE).exited(1).json()["error"]["code"], "unconfirmed");
    assert_eq!(world.json(&["eval", "--estimate"])["stages"], 36);
    assert_eq!(world.json(&["eval", "list"]), json!([]));
    let report = world.whittle(&["eval", "--yes", "--json"]).exited(1).json();
    assert_eq!([&report["summaries"][0]["notRun"], &report["summaries"][0]["grade"]], [&json!(36), &json!("unknown")]);
    assert!(report["lines"][0]["why"].as_str().unwrap().contains("cap") && model.chats().is_empty());
}

#[test]
fn a_provider_that_reports_no_usage_gives_floors_and_no_claim_on_the_target() {
    let function = json!({ "name": "cannot", "arguments": r#"{"reason": "No."}"# });
    let delta = json!({ "tool_calls": [{ "index": 0, "id": "a", "type": "function", "function": function }] });
    let frame = json!({ "choices": [{ "index": 0, "delta": delta, "finish_reason": "tool_calls" }] });
    let uncounted = Turn::raw(200, "text/event-stream", format!("data: {frame}\n\ndata: [DONE]\n\n"));
    let world = World::headless();
    let _model = model(&world, [spec(false), app("finished"), uncounted]);
    let report = world.whittle(&ONE).exited(1).json();
    assert_eq!(each(&report, "/usageMissing"), json!([false, true, false]));
    assert_eq!(
        [&report["lines"][1]["cells"][7], &report["summaries"][0]["meetsTarget"]],
        [&json!("≥ 0"), &Value::Null]
    );
}

#[test]
fn settings_gives_the_command_starts_an_evaluation_and_shows_its_verdict() {
    let world = World::desktop();
    let _model = model(&world, good().into_iter().chain([Turn::hang()]));
    let window = world.open_window();
    window.click("link", "Settings");
    window.click("link", "Measure it on the suite");
    window.wait_for_text("whittle eval --model lab:scripted --root");
    window.click("button", "Start");
    window.wait_for_text("3 of 36 measured");
    window.click("button", "Stop");
    window.wait_for("button", "Resume");
    window.wait_for_text("Good enough: 3 of 3 requests");
}
