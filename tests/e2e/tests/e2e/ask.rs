//! `whittle ask` with Whittle's own tools, judged by what the model was sent and what became of the data.

mod lifecycle;
mod tiers;

use serde_json::{Value, json};
use whittle_e2e::{Running, World, wait_for};
use whittle_scripted_model::{ScriptedModel, Turn};

use crate::{
    books::{TITLE, add_figure, install_books},
    fixtures::{REQUEST, edit, install_plants, model, plant_names, spec},
};

/// A host that stays, with Plants.
pub fn hosted(script: impl IntoIterator<Item = Turn>) -> (World, ScriptedModel, Running) {
    let world = World::headless();
    let (model, host) = (model(&world, script), world.serve());
    install_plants(&world);
    (world, model, host)
}

pub fn begin(world: &World, args: &[&str]) -> Running {
    world.start(&[&["--json", "ask"], args].concat())
}

#[track_caller]
pub fn question(world: &World) -> Value {
    wait_for("a question", || world.json(&["approvals"]).get(0).cloned())
}

/// Gives the next question this answer, such as `approve --always`, and gives the question.
#[track_caller]
pub fn answer(world: &World, answer: &str) -> Value {
    let question = question(world);
    let (id, mut args) = (question["id"].to_string(), Vec::from_iter(answer.split(' ')));
    args.insert(1, &id);
    world.json(&[&["approvals"], &args[..]].concat());
    question
}

/// The last thing that the model was told before that reply.
pub fn told(model: &ScriptedModel, reply: usize) -> String {
    model.chats()[reply].body["messages"].as_array().unwrap().last().unwrap()["content"].as_str().unwrap().into()
}

pub fn last_sent(model: &ScriptedModel) -> String {
    model.chats().pop().unwrap().body.to_string()
}

/// Each entry in a few words.
fn thread(world: &World, conversation: &str) -> Vec<String> {
    let brief = |entry: &Value| {
        let word = |field: &Value| field.as_str().unwrap_or_default().to_owned();
        match entry["kind"].as_str().unwrap() {
            "tool" => format!("{}: {}", word(&entry["name"]), word(&entry["status"])),
            "end" => format!("end {}", word(&entry["failure"]["code"])).trim().into(),
            "notice" => "notice".into(),
            _ => word(&entry["text"]),
        }
    };
    world.json(&["conversations", "show", conversation])["entries"].as_array().unwrap().iter().map(brief).collect()
}

fn call(app: &str, operation: &str, input: Value) -> Turn {
    Turn::call("call_app", json!({ "app": app, "operation": operation, "input": input }))
}

fn plant(name: &str) -> Turn {
    call("plants", "plants.create", json!({ "name": name }))
}

fn query(app: &str, sql: &str) -> Turn {
    Turn::call("query_app", json!({ "app": app, "sql": sql }))
}

/// Installs `news`, whose one external fetches from the server that this gives.
fn install_news(world: &World, reply: Turn) -> ScriptedModel {
    let site = ScriptedModel::start([]);
    site.on("/", reply);
    let (origin, host) = (site.origin(), site.origin().replace("http://", ""));
    let app = format!(
        r#"import {{ external, page, Table }} from "whittle";
        export const refresh = external("Fetch the news", {{}}, async () => (await fetch("{origin}/")).text());
        export const home = page("/", "News", () => <Table id="stories" table="stories" />);"#
    );
    world.write("news/app.tsx", &app);
    world.write(
        "news/app.toml",
        &format!("name = 'News'\ncapabilities.hosts = [{{ host = '{host}', reason = 'News' }}]"),
    );
    world.write("news/migrations/001_stories.sql", "create table stories (id integer primary key, title text);");
    world.json(&["install", "news", "--grant"]);
    site
}

/// So that the engineer waits for the conversation, and they take the script's replies in a known order.
fn one_at_a_time(world: &World, model: &ScriptedModel) {
    world.configure(&format!("{}[runs]\nat_once = 1", model.config()));
}

fn refresh() -> Turn {
    call("news", "refresh", json!({}))
}

#[test]
fn it_answers_from_sql_and_pages_without_asking_and_no_sql_can_write() {
    let (world, model, _host) = hosted([
        Turn::call("list_apps", json!({})),
        Turn::call("describe_app", json!({ "app": "plants" })),
        query("plants", "select room, sum(every_days) as days from plants group by room"),
        query("plants", "delete from plants returning name"),
        Turn::call("read_page", json!({ "app": "plants", "path": "/" })),
        Turn::text("Ten days, in the **Study**.\u{1b}[2J"),
        Turn::text("Two."),
    ]);
    for plant in [r#"{"name": "Fern", "room": "Study"}"#, r#"{"name": "Ivy", "room": "Study", "every_days": 3}"#] {
        world.json(&["call", "plants", "plants.create", plant]);
    }
    let ended = world.whittle(&["ask", "How many days?"]).exited(0);
    assert_eq!(ended.stdout, "Ten days, in the **Study**.\\u{1b}[2J\n");
    assert!(ended.stderr.starts_with("Model lab:scripted (local), classification internal."), "{ended:?}");
    assert_eq!(told(&model, 0), "How many days?", "nothing is attached without a chip");
    assert!(told(&model, 1).starts_with("plants: Plants"));
    assert!(told(&model, 2).contains("every_days") && told(&model, 2).contains("water (write)"));
    assert!(!model.chats()[2].body.to_string().contains("Fern"));
    assert_eq!(told(&model, 3), "[\"room\",\"days\"]\n[\"Study\",10]");
    assert_eq!(thread(&world, "1")[3..5], ["query_app: succeeded", "query_app: failed"]);
    assert!(told(&model, 5).contains("Need water") && told(&model, 5).contains("Ivy"));

    world.json(&["stop"]);
    let next = world.json(&["ask", "--continue", "And here?", "--app", "plants", "--page", "/"]);
    assert_eq!([&next["conversation"], &next["answer"]], [&json!(1), &json!("Two.")]);
    assert!(last_sent(&model).contains("Ten days") && told(&model, 6).contains("Fern"));
}

#[test]
fn a_write_waits_for_the_person_is_on_record_and_can_be_saved_as_a_workflow() {
    let water = call("plants", "water", json!({ "id": 1 }));
    let (world, model, _host) = hosted([plant("Fern"), water, plant("Weed"), plant("Weed"), Turn::text("No weed.")]);
    let mut terminal = world.start_on_terminal("ask 'Plant and water'");
    terminal.wait_for_output("+ Name: Fern");
    terminal.wait_for_output("Type 1 to approve");
    assert_eq!(plant_names(&world), json!([]));
    terminal.input("1\n");
    terminal.wait_for_output("Type 2 to approve");
    let run = answer(&world, "approve")["run"].to_string();
    terminal.wait_for_output("Type 3 to approve");
    terminal.input("no\n");
    terminal.finish().exited(0);
    assert_eq!(plant_names(&world), json!([{ "name": "Fern" }]));
    assert!(told(&model, 3).contains("the person denied it") && told(&model, 4).contains("denied already"));
    let trace = world.whittle(&["traces", "show", &run]).exited(0).stdout.to_lowercase();
    assert!(["approved", "denied", "command line"].iter().all(|word| trace.contains(word)), "{trace}");

    let saved = world.json(&["workflow", "save", "Again", "--run", &run]);
    assert_eq!(saved["definition"]["steps"].as_array().unwrap().len(), 2, "the denied call is no step");
    world.json(&["workflow", "run", "Again", "--yes"]);
    let watered = world.json(&["sql", "plants", "select plant_id from waterings order by id"]);
    assert_eq!(watered, json!([{ "plant_id": 1 }, { "plant_id": 2 }]));
}

#[test]
fn it_reports_on_runs_and_their_cost() {
    let (world, model, _host) = hosted([Turn::error(400, "Out of order.")]);
    let run = world.whittle(&["--json", "ask", "Hello"]).exited(1).json()["run"].clone();
    model.push([
        Turn::call("list_runs", json!({ "problems": true })),
        Turn::call("describe_run", json!({ "run": run })),
        Turn::call("model_costs", json!({ "days": 7 })),
        Turn::text("One failed."),
        Turn::text("That one."),
    ]);
    world.json(&["ask", "What went wrong?"]);
    assert!([2, 3].iter().all(|reply| told(&model, *reply).contains("Out of order")), "{}", last_sent(&model));
    assert!(told(&model, 4).contains("scripted"), "{}", told(&model, 4));
    world.json(&["ask", "And this?", "--run", &run.to_string()]);
    assert!(told(&model, 5).contains("Out of order"));
}

#[test]
fn it_starts_a_build_only_once_approved_and_the_spec_still_waits() {
    let start = Turn::call("start_build", json!({ "request": REQUEST }));
    let script = [start.clone(), Turn::text("Not started."), start, Turn::text("Started."), spec(), edit()];
    let (world, model, _host) = hosted(script);
    one_at_a_time(&world, &model);
    let turn = begin(&world, &["Maybe an app"]);
    answer(&world, "deny");
    turn.finish().exited(0);
    assert_eq!(world.json(&["status"])["buildsRunning"], 0);

    let turn = begin(&world, &["An app for the books that my aunt lent me"]);
    let asked = answer(&world, "approve");
    assert_eq!([&asked["title"], &asked["input"]["model"]], ["Ask wants to start building an app", "lab:scripted"]);
    turn.finish().exited(0);
    let need = wait_for("the spec", || world.json(&["needs"]).get(0).cloned());
    assert_eq!(need["subject"]["kind"], "build_spec");
    assert!(last_sent(&model).contains(REQUEST) && !last_sent(&model).contains("aunt"));
    assert_eq!(world.json(&["apps"]).as_array().unwrap().len(), 1);
    world.json(&["build", "--resume", &need["subject"]["build"].to_string(), "--yes"]);
    assert_eq!(world.json(&["apps"]).as_array().unwrap().len(), 2);
}

#[test]
fn a_change_ends_at_its_review_and_one_from_a_private_conversation_warns() {
    let change = Turn::call("change_app", json!({ "app": "books", "request": "Count my books" }));
    let script = [query("books", "select title from books"), change, Turn::text("Asked."), add_figure("Owned")];
    let (world, model, _host) = hosted(script);
    one_at_a_time(&world, &model);
    install_books(&world);
    let turn = begin(&world, &["Count them on the page", "--classification", "private_sensitive"]);
    assert!(answer(&world, "approve")["warning"].as_str().unwrap().contains("private data"));
    turn.finish().exited(0);
    let need = wait_for("the review", || world.json(&["needs"]).get(0).cloned());
    assert_eq!(need["subject"], json!({ "kind": "change_review", "app": "books" }));
    assert!(told(&model, 1).contains(TITLE) && !last_sent(&model).contains(TITLE));
    let shows_it = || world.whittle(&["page", "books"]).exited(0).stdout.contains("Owned");
    assert!(!shows_it());
    world.json(&["activate", "books"]);
    assert!(shows_it());
}
