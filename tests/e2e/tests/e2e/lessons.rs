//! Lessons and the Knowledge panel, judged by what the model was sent.

use serde_json::{Value, json};
use whittle_api::{commands::*, wire::Channel};
use whittle_e2e::World;
use whittle_scripted_model::{ScriptedModel, Turn};
use whittle_store::Code;

use crate::{
    ask::{answer, last_sent},
    books::install_books,
    fixtures::{edit, model, spec},
    web::engine,
};

const REQUEST: &str = "Count the books that Dr Okonkwo lent me";
const ADVICE: &str = "Select only columns that a migration has made.";
const MISTAKE: &str = "SQL: no such column: …";

fn hunks(hunks: &[(&str, &str, &str)]) -> Turn {
    let file = |(path, old, new): &(&str, &str, &str)| json!({ "path": path, "hunks": [{ "old": old, "new": new }] });
    Turn::call("edit", json!({ "summary": "Counted them", "files": Vec::from_iter(hunks.iter().map(file)) }))
}

/// A whole change that adds a figure. It passes if `column` is one that the app has.
fn figure(column: &str) -> Turn {
    let stat = format!(r#"<Stat id="lent" label="Okonkwo" value={{sql`select {column} from books`.count()}} /></>"#);
    let example = r#"example("lent", (app) => { expect(app.page("/").value("lent")).toBe(0); }); example("a new"#;
    hunks(&[("app.tsx", "</>", &stat), ("examples.ts", r#"example("a new"#, example)])
}

fn repair() -> Turn {
    hunks(&[("app.tsx", "select lender", "select title")])
}

fn lesson(advice: &str) -> Turn {
    Turn::text(json!({ "advice": advice, "cues": ["count", "column", "select"] }).to_string())
}

/// Asks for the change, and discards its draft.
fn change(world: &World, model: &ScriptedModel, request: &str, script: impl IntoIterator<Item = Turn>) {
    model.push(script);
    world.json(&["change", "books", request, "--classification", "private_sensitive"]);
    world.json(&["discard", "books"]);
}

fn with_a_case(world: &World) -> ScriptedModel {
    let model = model(world, []);
    install_books(world);
    change(world, &model, REQUEST, [figure("lender"), repair()]);
    model
}

#[test]
fn a_repair_becomes_a_lesson_with_nothing_personal_that_is_served_only_where_it_bears() {
    let world = World::headless();
    let model = with_a_case(&world);
    let case = &world.json(&["lessons", "cases"])[0];
    assert_eq!([&case["mistake"], &case["app"], &case["classification"]], [MISTAKE, "books", "private_sensitive"]);
    assert!(world.whittle(&["lessons", "cases", "1"]).exited(0).stdout.contains("select title from books"));

    model.push([lesson("Okonkwo's books have no lender."), lesson(ADVICE)]);
    let distilled = world.whittle(&["lessons", "distil", "1", "--json"]).exited(0);
    assert!(distilled.stderr.contains("lab:scripted (local)"), "{distilled:?}");
    assert_eq!([&distilled.json()["advice"], &distilled.json()["status"]], [ADVICE, "provisional"]);
    let asked = model.chats()[2].body.to_string();
    assert!(asked.contains("no such column") && !["Okonkwo", "books", "lender"].iter().any(|own| asked.contains(own)));

    change(&world, &model, "Show what I lent", [figure("lender"), repair()]);
    let is_served = |chat: usize| model.chats()[chat].body.to_string().contains(ADVICE);
    assert_eq!([is_served(4), is_served(5)], [false, true]);
    change(&world, &model, "Count one column", [figure("title")]);
    assert!(is_served(6));
    let servings: Value =
        world.json(&["lessons", "turns"]).as_array().unwrap().iter().map(|it| it["servings"].clone()).collect();
    let by_request = json!({ "cues": ["count", "column"], "mistake": null });
    assert_eq!(servings[0], json!([{ "lesson": 1, "why": by_request, "outcome": "avoided" }]));
    assert_eq!([&servings[1][0]["why"]["mistake"], &servings[1][0]["outcome"]], [MISTAKE, "mended"]);
    assert_eq!(world.json(&["lessons", "mistakes"])[0]["despiteLesson"], 1);
    assert_eq!(world.json(&["lessons", "show", "1"])["status"], "provisional");

    world.whittle(&["lessons", "replace", "1", "Mind Okonkwo."]).exited(1);
    world.json(&["lessons", "replace", "1", "Read the schema first."]);
    change(&world, &model, "Count one column", [figure("title")]);
    assert!(last_sent(&model).contains("Read the schema first.") && !last_sent(&model).contains(ADVICE));

    world.json(&["remove", "books"]);
    assert_eq!([world.json(&["lessons", "cases"]), world.json(&["lessons", "turns"])], [json!([]), json!([])]);
    assert_eq!(world.json(&["lessons"])["lessons"].as_array().unwrap().len(), 2);
}

#[test]
fn a_replay_runs_both_ways_on_a_route_that_may_see_the_case_and_touches_nothing() {
    let world = World::headless();
    let model = with_a_case(&world);
    model.push([lesson(ADVICE), figure("lender"), repair(), figure("title")]);
    world.json(&["lessons", "distil", "1"]);
    let replayed = world.whittle(&["lessons", "replay", "1"]).exited(0).stdout;
    assert!(["better with it", "weak evidence", "provisional"].iter().all(|it| replayed.contains(it)), "{replayed}");
    let sent = Vec::from_iter(model.chats()[3..].iter().map(|chat| chat.body.to_string()));
    assert_eq!(Vec::from_iter(sent.iter().map(|sent| sent.contains(ADVICE))), [false, false, true]);
    assert!(sent[0].contains(REQUEST) && !sent[2].contains("lender"));
    assert_eq!(world.json(&["review", "books"]), Value::Null);
    assert_eq!(world.json(&["lessons", "cases"]).as_array().unwrap().len(), 1);

    model.push([Turn::hang()]);
    let stopped = world.start(&["lessons", "replay", "1"]);
    model.wait_for_chats(7);
    stopped.signal("INT");
    stopped.finish().exited(1);
    assert_eq!(world.json(&["lessons", "show", "1"])["replays"].as_array().unwrap().len(), 1);

    world.configure(&model.config().replace("\"local\"", "\"cloud\""));
    for verb in ["replay", "distil"] {
        assert_eq!(
            world.whittle(&["lessons", verb, "1", "--yes", "--json"]).exited(1).json()["error"]["code"],
            "denied"
        );
    }
    assert_eq!(model.chats().len(), 7);
}

#[test]
fn a_build_is_served_too_and_a_repair_that_comes_only_after_a_retry_is_a_case() {
    let world = World::headless();
    let broken = json!({ "files": [{ "path": "app.tsx", "content": "export const home = <div />;" }] });
    let model = model(&world, [spec(), Turn::call("edit", broken), Turn::error(400, "No."), edit()]);
    world.json(&["lessons", "write", ADVICE, "--cues", "reading log"]);
    world.whittle(&["build", "Build me a reading log", "--yes"]).exited(1);
    assert!(last_sent(&model).contains(ADVICE) && world.json(&["lessons", "cases"]) == json!([]));
    world.json(&["build", "--resume", "1", "--yes"]);
    assert_eq!(world.json(&["lessons", "cases"])[0]["mistake"], "An app has no HTML, so there is no <div>.");
    let turns = world.json(&["lessons", "turns", "--build", "1"]);
    assert_eq!([&turns[0]["servings"][0]["outcome"], &turns[1]["servings"][0]["outcome"]], ["finished", "unknown"]);
}

#[test]
fn a_lesson_from_a_run_that_read_the_web_is_served_only_once_it_is_confirmed() {
    let (world, (_engine, config)) = (World::headless(), engine());
    let search = Turn::call("search", json!({ "query": "lending" }));
    let model = ScriptedModel::start([search, figure("lender"), repair(), lesson(ADVICE)]);
    world.configure(&(model.config() + &config));
    let _host = world.serve();
    install_books(&world);
    let changing = world.start(&["change", "books", "Count loans as the lending API on the web does"]);
    answer(&world, "approve");
    changing.finish().exited(0);
    world.json(&["discard", "books"]);
    assert_eq!(world.json(&["lessons", "distil", "1"])["readWeb"], true);
    let is_served = || {
        change(&world, &model, "Count one column", [figure("title")]);
        last_sent(&model).contains(ADVICE)
    };
    assert!(!is_served());
    world.json(&["lessons", "confirm", "1"]);
    assert!(is_served());
}

#[test]
fn an_mcp_client_can_neither_read_nor_change_a_lesson() {
    let world = World::headless();
    let _host = world.serve();
    world.json(&["lessons", "write", ADVICE, "--cues", "select column"]);
    let mut client = world.client(Channel::Mcp);
    assert_eq!(client.call(RetireLesson { lesson: 1 }).err().map(|error| error.code), Some(Code::Denied));
    assert_eq!(client.call(GetKnowledge {}).err().map(|error| error.code), Some(Code::Denied));
    assert_eq!(world.json(&["lessons", "show", "1"])["status"], "confirmed");
}

#[test]
fn in_the_window_a_case_is_distilled_replayed_confirmed_and_replaced() {
    let world = World::desktop();
    let window = world.open_window();
    let model = with_a_case(&world);
    model.push([lesson(ADVICE), figure("lender"), repair(), figure("title")]);
    window.script("location.hash = '#/agents/knowledge'");
    window.click("radio", "Show: Cases");
    window.click("button", "Distil case 1");
    window.wait_for_text("Classification: Private");
    window.click("button", "Distil");
    window.click("button", "Replay lesson 1");
    window.wait_for_text("Classification: Private");
    window.click("button", "Replay");
    window.wait_for_text("Better with it");
    window.click("button", "Confirm lesson 1");
    window.wait_for_text("Confirmed");
    window.click("button", "Replace lesson 1");
    window.fill("Advice", " Ask Okonkwo.");
    window.click("button", "Save");
    window.wait_for_text("it cannot hold words from the request or the app");
    window.click("button", "Cancel");
    window.click("button", "Retire lesson 1");
    window.wait_for("button", "Distil case 1");
    assert_eq!(world.json(&["lessons", "show", "1"])["status"], "retired");
}
