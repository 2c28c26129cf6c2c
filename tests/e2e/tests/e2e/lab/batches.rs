//! Running an experiment: what is sent, what is kept, and what stops it.

mod command_line;
mod ollama;

use std::fs;

use serde_json::{Value, json};
use whittle_api::{Command, commands::*, wire::Channel};
use whittle_e2e::{Running, World, wait_for};
use whittle_scripted_model::{Received, ScriptedModel, Turn};
use whittle_store::{Code, Result};

const FILE: &str = "root/lab/trial/experiment.toml";
const EXPERIMENT: &str = r#"
models = ["lab:scripted"]
repeats = 2
inputs = ["I am Ann", "I am Bo"]
variants = [{ name = "baseline", text = "Grunt." }, { name = "warm", text = "Hello there." }]
checks = [{ name = "greets", kind = "text_matches", pattern = "Hello" }]
"#;
const RUBRIC: &str = r#"checks = [{ name = "kind", kind = "rubric", rubric = "It is kind." }, "#;

/// Experiment 1 has eight runs. Its model repeats what it is sent, so only `warm` passes.
struct Trial {
    host: Running,
    world: World,
    model: ScriptedModel,
}

fn echo(chat: &Received) -> Turn {
    let said: Vec<_> = chat.body["messages"].as_array().unwrap().iter().flat_map(|it| it["content"].as_str()).collect();
    let is_grading = said[0].contains("It is kind.");
    Turn::text(if is_grading { json!({ "reason": "Kind.", "score": 5 }).to_string() } else { said.join(" ") })
}

impl Trial {
    fn new() -> Self {
        let (world, model) = (World::headless(), ScriptedModel::start([]));
        model.answer_with(echo);
        world.configure(&model.config());
        world.write(FILE, EXPERIMENT);
        let host = world.serve();
        world.json(&["lab", "list"]);
        Self { host, world, model }
    }

    fn edit(&self, from: &str, to: &str) {
        let text = fs::read_to_string(self.world.home().join(FILE)).unwrap();
        assert!(text.contains(from));
        self.world.write(FILE, &text.replace(from, to));
    }

    fn call<C: Command>(&self, args: Value) -> Result<Value> {
        Ok(json!(self.world.client(Channel::User).call::<C>(serde_json::from_value(args).unwrap())?))
    }

    fn estimate(&self, order: Value) -> Value {
        self.call::<EstimateBatch>(json!({ "subject": { "experiment": 1 }, "order": order })).unwrap()
    }

    fn start(&self, order: Value) -> Result<Value, Code> {
        self.call::<StartBatch>(json!({ "experiment": 1, "order": order })).map_err(|error| error.code)
    }

    fn grid(&self) -> Value {
        self.call::<GetLabGrid>(json!({ "experiment": 1 })).unwrap()
    }

    /// Gives the grid once the batch has ended.
    fn run(&self, order: Value) -> Value {
        self.start(order).unwrap();
        self.ended()
    }

    fn ended(&self) -> Value {
        wait_for("the batch to end", || Some(self.grid()).filter(|grid| grid["batch"]["state"] != "running"))
    }

    /// Of the first run of `warm`.
    fn evidence(&self) -> Value {
        let run = json!({ "experiment": 1, "variant": "warm", "model": "lab:scripted", "input": 0, "repeat": 1 });
        self.call::<GetLabEvidence>(run).unwrap()
    }

    fn count(&self, rows: &str) -> u32 {
        let db = rusqlite::Connection::open(self.world.root().path().join("whittle.db")).unwrap();
        db.query_row(&format!("select count(*) from {rows}"), [], |row| row.get(0)).unwrap()
    }
}

fn tally(passed: u32, failed: u32, not_run: u32) -> Value {
    json!({ "passed": passed, "failed": failed, "notRun": not_run })
}

#[test]
fn the_grid_sets_each_variant_against_the_baseline_and_leads_to_a_runs_evidence() {
    let trial = Trial::new();
    trial.edit("repeats = 2", "repeats = 4");
    let grid = trial.run(json!({}));
    assert_eq!([&grid["cells"][0]["tally"], &grid["cells"][1]["tally"]], [&tally(0, 8, 0), &tally(8, 0, 0)]);
    assert_eq!(grid["cells"][1]["differences"][0]["finding"], "better");
    assert_eq!([&grid["lacking"], &grid["batch"]["done"], &grid["cost"]["calls"]], [0, 16, 16]);
    let evidence = trial.evidence();
    assert_eq!(evidence["transcript"]["answer"], "Hello there. I am Ann");
    assert_eq!(evidence["run"]["verdicts"][0]["outcome"], "pass");
    // The ledger is read by more than may see the experiment.
    assert_eq!(trial.count("runs where kind = 'lab' and subject = 1 and title not like '%warm%'"), 16);

    trial.model.push([Turn::error(400, "Not now")]);
    trial.run(json!({ "afresh": true }));
    assert_eq!((trial.model.chats().len(), trial.count("cell_transcripts")), (32, 15));
    assert_eq!(trial.run(json!({}))["tally"], tally(8, 8, 0));
    assert_eq!(trial.model.chats().len(), 33);
    trial.world.json(&["lab", "delete", "trial", "--yes"]);
    assert_eq!(trial.count("cell_transcripts") + trial.count("cell_runs"), 0);
}

#[test]
fn a_cells_runs_come_failing_first_and_in_pages() {
    let trial = Trial::new();
    trial.edit("\"Hello\" }", "\"Ann\" }");
    trial.run(json!({}));
    let page = json!({ "experiment": 1, "variant": "warm", "model": "lab:scripted", "offset": 1, "limit": 2 });
    let cell = trial.call::<GetLabCell>(page).unwrap();
    let runs = cell["runs"].as_array().unwrap().iter().map(|run| json!([run["input"], run["repeat"], run["outcome"]]));
    assert_eq!(json!([cell["total"], runs.collect::<Value>()]), json!([4, [[1, 2, "fail"], [0, 1, "pass"]]]));
}

#[test]
fn an_edit_costs_only_the_runs_that_it_touches_and_a_copy_gets_calls_of_its_own() {
    let trial = Trial::new();
    trial.run(json!({}));
    for (from, to, lacking) in [
        ("\"warm\"", "\"kind\"", 0),
        ("Grunt.", "Growl.", 4),
        ("Growl.", "Grunt.", 0),
        ("there.\" }", "there.\" }, { name = \"copy\", text = \"Grunt.\" }", 4),
        ("repeats = 2", "repeats = 3", 10),
        ("\"I am Bo\"", "\"I am Bo\", \"I am Bo\"", 19),
    ] {
        trial.edit(from, to);
        assert_eq!(trial.grid()["lacking"], lacking, "{to}");
    }
}

#[test]
fn an_edited_check_is_judged_on_the_kept_transcripts_and_a_rubric_costs_only_its_grading() {
    let trial = Trial::new();
    trial.run(json!({}));
    trial.edit("\"Hello\" }", "\"I am\" }");
    assert_eq!((&trial.grid()["tally"], trial.model.chats().len()), (&tally(8, 0, 0), 8));

    trial.edit("checks = [", RUBRIC);
    assert_eq!(trial.grid()["tally"], tally(8, 0, 8));
    let estimate = trial.estimate(json!({}));
    assert_eq!([&estimate["onlyGraded"], &estimate["cost"]["calls"], &estimate["grading"]["calls"]], [8; 3]);
    assert_eq!(trial.estimate(json!({ "afresh": true }))["cost"]["calls"], 16);
    let grid = trial.run(json!({}));
    assert_eq!((&grid["tally"], &grid["cost"]["calls"], trial.model.chats().len()), (&tally(16, 0, 0), &json!(16), 16));
}

#[test]
fn a_question_is_answered_by_the_next_scripted_turn() {
    let trial = Trial::new();
    trial.edit("\"I am Ann\"", r#"{ text = "Greet me", turns = ["Ann", "Unused"] }"#);
    trial
        .model
        .answer_with(|chat| Turn::text(if chat.body["messages"][3].is_null() { "Who are you?" } else { "Hello." }));
    trial.run(json!({}));
    let moments = trial.evidence()["transcript"]["moments"].take();
    let kinds: Vec<_> = moments.as_array().unwrap().iter().map(|moment| moment["what"]["kind"].clone()).collect();
    assert_eq!(
        (json!(kinds), &moments[3]["what"]["text"]),
        (json!(["told", "said", "asked", "told", "said"]), &json!("Ann"))
    );
}

#[test]
fn after_stop_or_a_crash_nothing_starts_by_itself_and_a_resume_makes_only_what_is_lacking() {
    let mut trial = Trial::new();
    let two_then_hang = || [Turn::text("Hello"), Turn::text("Hello"), Turn::hang(), Turn::hang()];
    trial.model.push(two_then_hang());
    trial.start(json!({})).unwrap();
    trial.model.wait_for_chats(4);
    assert_eq!((&trial.grid()["batch"]["done"], trial.start(json!({}))), (&json!(2), Err(Code::Conflict)));
    trial.world.json(&["lab", "stop", "trial"]);
    let grid = trial.grid();
    assert_eq!(json!([grid["batch"]["state"], grid["lacking"], grid["tally"]]), json!(["stopped", 6, tally(2, 0, 0)]));

    trial.model.push(two_then_hang());
    trial.start(json!({})).unwrap();
    trial.model.wait_for_chats(8);
    trial.host.signal("KILL");
    wait_for("the host to end", || (!trial.host.is_running()).then_some(()));
    trial.host = trial.world.serve();
    let grid = trial.grid();
    assert_eq!(
        json!([grid["batch"], grid["lacking"], trial.world.json(&["status"])["batchesRunning"]]),
        json!([null, 4, 0])
    );
    assert_eq!((&trial.run(json!({}))["lacking"], trial.model.chats().len()), (&json!(0), 12));
}

#[test]
fn ask_has_a_place_however_many_batches_run() {
    let trial = Trial::new();
    trial.world.write("other.toml", EXPERIMENT);
    trial.model.push([Turn::hang(), Turn::hang(), Turn::text("I am here.")]);
    trial.start(json!({})).unwrap();
    trial.model.wait_for_chats(2);
    let other = trial.world.start(&["lab", "run", "other.toml"]);
    wait_for("both batches", || (trial.world.json(&["status"])["batchesRunning"] == 2).then_some(()));
    assert!(trial.world.whittle(&["ask", "Are you there?"]).exited(0).stdout.contains("I am here."));
    assert_eq!(trial.world.json(&["lab", "stop"])["stopped"], 2);
    other.finish().exited(1);
}

#[test]
fn a_cloud_route_is_confirmed_once_for_each_experiment_and_never_sees_a_private_one() {
    let trial = Trial::new();
    let cloud = trial.model.config().replace("\"local\"", "\"cloud\"") + "[policy.internal]\nallow = [\"lab\"]";
    trial.world.configure(&cloud);
    assert_eq!(trial.estimate(json!({}))["models"][0]["routing"]["verdict"], "confirm");
    assert_eq!((trial.start(json!({})), trial.model.chats().len()), (Err(Code::Unconfirmed), 0));
    trial.run(json!({ "confirmed": true }));
    assert_eq!(trial.estimate(json!({ "afresh": true }))["models"][0]["routing"]["verdict"], "allowed");
    assert_eq!(trial.run(json!({ "afresh": true }))["cost"]["unpriced"], 8);

    trial.world.write("other.toml", EXPERIMENT);
    assert!(trial.world.whittle(&["lab", "run", "other.toml"]).exited(1).stderr.contains("Pass --yes"));
    trial.world.configure(&cloud.replace("/v1", "/v2"));
    assert_eq!(trial.start(json!({ "afresh": true })), Err(Code::Unconfirmed));
    trial.edit("repeats", "classification = \"private_sensitive\"\nrepeats");
    assert_eq!(trial.start(json!({ "afresh": true, "confirmed": true })), Err(Code::Denied));
    assert_eq!((&trial.grid()["lacking"], trial.model.chats().len()), (&json!(0), 16));
}

#[test]
fn a_spent_budget_holds_the_batch_and_one_run_can_still_go() {
    let trial = Trial::new();
    trial.world.configure(&(trial.model.config() + "[budget]\nmonthly = 3\n[runs]\nat_once = 2"));
    // A dollar a call.
    trial.world.json(&["prices", "set", "lab:scripted", "--input", "8000", "--output", "10000"]);
    let guessed = trial.estimate(json!({}));
    assert!(guessed["isMeasured"] == false && guessed["warnings"][0].as_str().unwrap().contains("monthly budget"));
    let grid = trial.run(json!({}));
    assert_eq!(json!([grid["batch"]["state"], grid["lacking"], grid["tally"]["notRun"]]), json!(["held", 5, 0]));
    assert!(grid["batch"]["reason"].as_str().unwrap().contains("monthly budget is spent"));

    let measured = trial.estimate(json!({}));
    assert!(measured["isMeasured"] == true && measured["held"]["spent"] == true, "{measured}");
    assert!(measured["text"].as_str().unwrap().contains("100 out. Cost: $5."), "{measured}");
    assert_eq!(trial.start(json!({ "afresh": true })), Err(Code::Held));
    assert_eq!((&trial.run(json!({ "one": true }))["lacking"], trial.model.chats().len()), (&json!(4), 4));
}

#[test]
fn a_long_transcript_is_judged_whole_and_kept_short_and_is_not_judged_again() {
    let trial = Trial::new();
    trial.edit("repeats = 2", "repeats = 1");
    trial.model.answer_with(|_| Turn::text("é".repeat(150_000) + "Hello"));
    assert_eq!(trial.run(json!({}))["tally"], tally(4, 0, 0));
    assert_eq!(trial.count("cell_transcripts where octet_length(transcript) <= 262144"), 4);
    assert_eq!(trial.evidence()["shortened"], true);
    trial.edit("\"Hello\" }", "\"Hello$\" }");
    let grid = trial.grid();
    assert_eq!(json!([grid["tally"], grid["lacking"]]), json!([tally(0, 0, 4), 4]));
}

#[test]
fn making_an_experiment_more_private_ends_its_batch() {
    let trial = Trial::new();
    trial.model.answer_with(|chat| echo(chat).held());
    trial.start(json!({})).unwrap();
    trial.model.wait_for_chats(2);
    trial.world.json(&["lab", "set", "trial", "--classification", "private_sensitive"]);
    trial.model.release();
    assert!(trial.ended()["batch"]["reason"].as_str().unwrap().contains("become private."));
    assert_eq!(trial.model.chats().len(), 2);
}

#[test]
fn a_grader_that_keeps_failing_is_given_up_and_the_answers_are_kept() {
    let trial = Trial::new();
    trial.edit("checks = [", RUBRIC);
    trial.edit("repeats = 2", "repeats = 5\ngrader = \"lab:gone\"");
    trial.model.answer_with(|chat| if chat.body["model"] == "gone" { Turn::error(404, "Gone") } else { echo(chat) });
    assert_eq!(trial.run(json!({}))["tally"], tally(10, 10, 20));
    assert!(trial.model.chats().len() <= 31);
    trial.model.answer_with(echo);
    assert_eq!(trial.estimate(json!({}))["onlyGraded"], 20);
    assert_eq!(trial.run(json!({}))["tally"], tally(30, 10, 0));
}

#[test]
fn a_fresh_start_keeps_the_earlier_results_until_it_has_an_answer() {
    let trial = Trial::new();
    trial.run(json!({}));
    trial.model.answer_with(|_| Turn::error(400, "Not today"));
    let report = trial.world.whittle(&["lab", "run", "trial", "--json"]).exited(1).json();
    let grid = trial.grid();
    assert_eq!([&report["tally"], &grid["tally"]], [&tally(0, 0, 8), &tally(4, 4, 0)]);
    let reason = grid["batch"]["reason"].as_str().unwrap();
    assert!(reason.contains("keeps its earlier results") && reason.contains("Not today"), "{reason}");

    trial.model.push([Turn::error(400, "No"), Turn::error(400, "No"), Turn::error(400, "No"), Turn::text("Hello")]);
    assert_eq!(trial.run(json!({ "afresh": true }))["tally"], tally(1, 0, 7));
}

#[test]
fn one_models_answer_does_not_drop_the_earlier_results_of_another() {
    let trial = Trial::new();
    trial.edit(r#"["lab:scripted"]"#, r#"["lab:scripted", "lab:other"]"#);
    assert_eq!(trial.run(json!({}))["tally"], tally(8, 8, 0));
    trial
        .model
        .answer_with(|chat| if chat.body["model"] == "other" { Turn::error(401, "No") } else { Turn::text("Hello") });
    let grid = trial.run(json!({ "afresh": true }));
    assert_eq!(grid["tally"], tally(12, 4, 0));
    let reason = grid["batch"]["reason"].as_str().unwrap();
    assert!(reason.starts_with("lab:other answered no run"), "{reason}");
}

#[test]
fn a_batch_leaves_the_cap_on_tokens_to_the_bots() {
    let trial = Trial::new();
    trial.world.configure(&(trial.model.config() + "[budget]\nbackground_tokens = 10"));
    assert_eq!(trial.estimate(json!({}))["warnings"], json!([]));
    assert_eq!(trial.run(json!({}))["lacking"], 0);
    assert_eq!(trial.count("cost_days where background_tokens > 0"), 0);
}

#[test]
fn earlier_runs_become_as_private_as_their_experiment_and_never_less() {
    let trial = Trial::new();
    trial.model.answer_with(|_| Turn::error(400, "Cannot read “I am Ann”"));
    trial.run(json!({}));
    for classification in ["private_sensitive", "low_sensitive"] {
        trial.world.json(&["lab", "set", "trial", "--classification", classification]);
        assert_eq!(trial.count("runs where error like '%Ann%' and classification = 'private_sensitive'"), 8);
    }
}
