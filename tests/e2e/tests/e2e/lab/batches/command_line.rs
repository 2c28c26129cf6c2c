//! `whittle lab run`, as CI uses it.

use std::time::Instant;

use serde_json::json;
use whittle_e2e::wait_until;
use whittle_scripted_model::Turn;

use super::{FILE, Trial};
use crate::claude_code::scene::isolated;

const LEAST: &str = r#"
models = ["lab:some-model"]
repeats = 5
inputs = ["Say hello"]
variants = [{ name = "baseline", text = "Answer politely." }]
checks = [{ name = "greets", kind = "text_matches", pattern = "(?i)hello" }]
"#;

fn with_file(text: &str) -> Trial {
    let trial = Trial::new();
    trial.world.write("ci.toml", text);
    trial
}

#[test]
fn the_least_file_makes_real_calls_each_time_and_passes() {
    let Trial { world, model, .. } = &with_file(LEAST);
    let ended = world.whittle(&["lab", "run", "ci.toml"]).exited(0);
    assert!(ended.stderr.contains("Model lab:some-model (local), classification internal."), "{ended:?}");
    assert!(ended.stderr.contains("5 runs, 2 at a time: about 5 calls"), "{ended:?}");
    assert!(ended.stdout.contains("5 of 5 runs answered. Checks: 5 passed, 0 failed, 0 not run."), "{ended:?}");
    let sent = json!([{ "role": "system", "content": "Answer politely." }, { "role": "user", "content": "Say hello" }]);
    assert!(model.chats().iter().all(|chat| chat.body["messages"] == sent && chat.body["tools"].is_null()));

    let report = world.json(&["lab", "run", "ci.toml"]);
    assert_eq!((&report["passed"], model.chats().len()), (&json!(true), 10));
    assert_eq!(report["results"][4]["verdicts"][0]["outcome"], "pass");
    let costs = world.json(&["costs"]);
    assert_eq!([&costs["bySurface"][0]["name"], &costs["bySurface"][0]["cost"]["calls"]], [&json!("Lab"), &json!(10)]);
}

#[test]
fn a_failed_check_exits_with_one_and_shows_its_evidence_as_plain_text() {
    let Trial { world, model, .. } = &with_file(LEAST);
    model.push([Turn::text("Go \u{1b}[2Jaway")]);
    let printed = world.whittle(&["lab", "run", "ci.toml"]).exited(1).stdout;
    assert!(printed.contains("✗ fail  greets: baseline on lab:some-model, in 1 run"), "{printed}");
    assert!(printed.contains("4 of 5") && printed.contains("away") && !printed.contains('\u{1b}'), "{printed}");
}

#[test]
fn a_provider_error_is_not_run_and_never_exits_with_zero() {
    for file in [LEAST, LEAST.split("checks").next().unwrap()] {
        let Trial { world, model, .. } = &with_file(file);
        model.push([Turn::error(400, "No such model")]);
        let report = world.whittle(&["lab", "run", "ci.toml", "--json"]).exited(1).json();
        assert_eq!([&report["tally"]["failed"], &report["cells"][0]["unanswered"]], [0, 1]);
        assert!(report["cells"][0]["failure"].as_str().unwrap().contains("No such model"));
    }
}

#[test]
fn a_model_that_keeps_failing_is_given_up_and_the_other_goes_on() {
    let Trial { world, model, .. } =
        &with_file(&LEAST.replace("= 5", "= 30").replace("\"lab:", "\"lab:gone\", \"lab:"));
    model.answer_with(|chat| if chat.body["model"] == "gone" { Turn::error(404, "Gone") } else { Turn::text("Hello") });
    let printed = world.whittle(&["lab", "run", "ci.toml"]).exited(1).stdout;
    assert!(printed.contains("lab:gone failed 10 times in a row") && printed.contains("30 of 60 runs"), "{printed}");
    assert!(model.chats().len() <= 41);
}

#[test]
fn ctrl_c_stops_it_and_reports_what_there_is() {
    let trial = with_file(LEAST);
    trial.model.push([Turn::text("Hello"), Turn::hang(), Turn::hang()]);
    let running = trial.world.start(&["lab", "run", "ci.toml"]);
    trial.model.wait_for_chats(3);
    assert_eq!(trial.world.json(&["status"])["batchesRunning"], 1);
    running.signal("INT");
    let printed = running.finish().exited(1).stdout;
    assert!(printed.contains("It was stopped.\n1 of 5 runs answered."), "{printed}");
    assert_eq!((trial.world.json(&["status"])["batchesRunning"].as_u64(), trial.model.chats().len()), (Some(0), 3));
}

#[test]
fn stopping_the_host_ends_the_batch_and_leaves_no_run_open() {
    let mut trial = with_file(LEAST);
    trial.model.push([Turn::hang(), Turn::hang()]);
    let running = trial.world.start(&["lab", "run", "ci.toml"]);
    trial.model.wait_for_chats(2);
    trial.world.whittle(&["stop"]).exited(0);
    assert!(running.finish().exited(1).stdout.contains("It was stopped."));
    wait_until("the host to end", || !trial.host.is_running());
    assert_eq!(trial.count("runs where kind = 'lab' and status = 'cancelled'"), 2);
}

#[test]
fn a_name_is_run_afresh_into_the_lab_and_a_wrong_one_is_explained() {
    let trial = Trial::new();
    for calls in [8, 16] {
        trial.world.whittle(&["lab", "run", "trial"]).exited(1);
        assert_eq!(trial.model.chats().len(), calls);
    }
    assert!(trial.world.whittle(&["lab", "results", "trial"]).exited(0).stdout.contains("4 passed, 4 failed"));
    assert!(trial.world.whittle(&["lab", "run", "trail"]).exited(1).stderr.contains("no experiment \"trail\""));
    assert!(trial.world.whittle(&["lab", "run", "gone.toml"]).exited(1).stderr.contains("gone.toml"));
    trial.world.whittle(&["lab", "run", FILE, "--estimate"]).exited(0);
    assert_eq!(trial.model.chats().len(), 16);
}

#[test]
fn claude_code_answers_a_prompt_and_a_scripted_turn_with_no_tools() {
    isolated(|scene| {
        let input = r#"{ text = "Say hello", turns = ["To Ann"] }"#;
        let file =
            LEAST.replace("lab:some-model", "claude:sonnet").replace("= 5", "= 1").replace("\"Say hello\"", input);
        scene.world.write("ci.toml", &file);
        scene.model.push([Turn::text("To whom?"), Turn::text("Hello, Ann.")]);
        assert_eq!(scene.world.json(&["lab", "run", "ci.toml", "--yes"])["cells"][0]["cost"]["calls"], 2);
        let last = scene.model.chats().pop().unwrap().body;
        assert!(last["system"].to_string().contains("Answer politely."), "{last}");
        assert!(
            ["Say hello", "To whom?", "To Ann"].iter().all(|it| last["messages"].to_string().contains(it)),
            "{last}"
        );
        assert!(last["tools"].as_array().is_none_or(Vec::is_empty), "{last}");
    });
}

#[test]
fn a_batch_ends_with_its_client_and_no_other_batch_does() {
    for signal in ["TERM", "KILL"] {
        let trial = with_file(LEAST);
        trial.model.answer_with(|_| Turn::hang());
        let running = trial.world.start(&["lab", "run", "ci.toml"]);
        trial.model.wait_for_chats(2);
        // It waits for the places that the first holds.
        trial.start(json!({})).unwrap();
        running.signal(signal);
        wait_until("one batch to end", || trial.world.json(&["status"])["batchesRunning"] == 1);
        assert_eq!(trial.count("runs where subject is null and status = 'cancelled'"), 2);
        assert_eq!(trial.grid()["batch"]["state"], "running");
    }
}

#[test]
fn a_file_with_no_kept_results_is_not_resumed_and_a_refused_estimate_exits_with_one() {
    let Trial { world, model, .. } = &with_file(LEAST);
    assert!(world.whittle(&["lab", "run", "ci.toml", "--resume"]).exited(1).stderr.contains("none to resume"));
    world.configure(&model.config().replace("\"local\"", "\"cloud\""));
    assert!(world.whittle(&["lab", "run", "ci.toml", "--estimate"]).exited(1).stdout.contains("is not allowed"));
    assert!(model.chats().is_empty());
}

#[test]
fn the_wait_for_a_busy_provider_is_no_part_of_a_runs_time() {
    let Trial { world, model, .. } = &with_file(&LEAST.replace("= 5", "= 1"));
    model.push([Turn::error(429, "Slow down").header("retry-after", "1")]);
    let began = Instant::now();
    let ms = world.json(&["lab", "run", "ci.toml"])["results"][0]["ms"].as_u64().unwrap();
    assert!(u128::from(ms) + 1000 <= began.elapsed().as_millis() && model.chats().len() == 2, "{ms}");
}

#[test]
fn what_a_model_thinks_aloud_passes_no_check() {
    let Trial { world, model, .. } = &with_file(LEAST);
    model.answer_with(|_| Turn::text("<think>Shall I say hello?</think>\n\nNo."));
    let printed = world.whittle(&["lab", "run", "ci.toml"]).exited(1).stdout;
    assert!(printed.contains("0 of 5") && printed.contains(" 0% ") && printed.contains("“No.”"), "{printed}");
}
