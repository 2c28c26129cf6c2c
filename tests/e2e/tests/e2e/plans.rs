//! Plans, from the command line.

use serde_json::{Value, json};
use whittle_api::{commands::ChangeSend, wire::Channel};
use whittle_e2e::World;
use whittle_scripted_model::{ScriptedModel, Turn};

use crate::{books::*, fixtures::model};

fn with_books(script: impl IntoIterator<Item = Turn>) -> (World, ScriptedModel) {
    let world = World::headless();
    let model = model(&world, script);
    install_books(&world);
    (world, model)
}

/// Owned, then Lent, which needs it, then Wanted, which needs neither.
fn steps() -> Value {
    let step = |title: &str, needs: &[u32]| json!({ "title": title, "criteria": [format!("{title} is counted")], "needs": needs });
    json!([step("Owned", &[]), step("Lent", &[1]), step("Wanted", &[])])
}

fn plan() -> Turn {
    Turn::call("plan", json!({ "steps": steps() }))
}

/// Adds a figure, with an example for the criterion of that number.
fn does(number: u32, name: &str) -> Turn {
    let figure = format!("<Stat id=\"{name}\" label=\"{name}\" value={{sql`select id from books`.count()}} />\n</>");
    let example = format!(
        r#"example("{number}. {name}", (app) => {{
  app.call("books.create", {{ title: "Emma" }});
  expect(app.page("/").value("{name}")).toBe(1);
}});"#
    );
    let hunk = |path, old, new| json!({ "path": path, "hunks": [{ "old": old, "new": new }] });
    let files = [hunk("app.tsx", "</>", figure), hunk("examples.ts", "", example)];
    Turn::call("edit", json!({ "summary": format!("Added {name}"), "files": files }))
}

fn declines() -> Turn {
    Turn::call("cannot", json!({ "reason": "I do not know what to count." }))
}

fn each(world: &World, key: &str) -> Value {
    world.json(&["plan", "show", "books"])["plan"]["steps"]
        .as_array()
        .unwrap()
        .iter()
        .map(|step| step[key].clone())
        .collect()
}

#[test]
fn a_plan_asks_first_is_edited_and_runs_each_step_on_the_model_that_was_shown() {
    let questions = json!([{ "question": "Count lost books?", "choices": ["Yes", "No"], "recommended": "No" }]);
    let (world, model) = with_books([Turn::call("plan", json!({ "steps": steps(), "questions": questions }))]);
    let cloud = ScriptedModel::start([does(2, "Owned")]);
    let route = format!("[routes.far]\nkind = \"openai-compatible\"\nbase_url = \"{}\"\n", cloud.url());
    world.configure(&format!("{}{route}[policy.internal]\nallow = [\"far\"]\n", model.config()));
    let refused = |args: &[&str]| world.whittle(&[&["plan"], args].concat()).exited(1).stderr;

    assert!(
        world.whittle(&["change", "books", "Count them three ways"]).exited(0).stdout.contains("Count lost books?")
    );
    assert!(refused(&["start", "books"]).contains("Answer the open question first"));
    assert!(world.whittle(&["change", "books", "No"]).exited(0).stdout.contains("Step 2. Lent"));
    assert_eq!(world.json(&["needs"])[0]["subject"], json!({ "kind": "change_plan", "app": "books" }));

    assert!(refused(&["move", "books", "2", "1"]).contains("“Lent” depends on “Owned”, so it must come after"));
    assert!(refused(&["remove", "books", "1"]).contains("“Owned” is needed by “Lent”"));
    assert!(refused(&["edit", "books", "1", "--operations", "look:external"]).contains("has no capability"));
    assert!(refused(&["edit", "books", "4", "--title", "Sold"]).contains("from 1 to 3"));
    assert!(refused(&["model", "books", "nowhere:big"]).contains("nowhere"));
    world.json(&["plan", "remove", "books", "2"]);
    world.json(&["plan", "move", "books", "2", "1"]);
    world.json(&["plan", "edit", "books", "1", "--hint", "Put it last on the page"]);
    world.json(&["plan", "tier", "light", "lab:small"]);
    world.json(&["plan", "model", "books", "far:big", "--step", "2"]);
    assert_eq!(
        [each(&world, "title"), each(&world, "model")],
        [json!(["Wanted", "Owned"]), json!(["lab:small", "far:big"])]
    );

    assert!(refused(&["start", "books", "--yes"]).contains("whittle plan start books --confirm far"));
    assert_eq!([model.chats().len(), cloud.connections()], [1, 0]);
    model.push([does(1, "Wanted")]);
    assert_eq!(world.json(&["plan", "start", "books", "--confirm", "far"])["status"], "review");
    let (first, second) = (model.chats()[1].body.clone(), cloud.chats()[0].body.clone());
    assert_eq!([&first["model"], &second["model"]], ["small", "big"]);
    for told in ["Put it last on the page", "Count lost books? No"] {
        assert!(first.to_string().contains(told), "{told}");
    }
    assert!(!world.whittle(&["page", "books"]).exited(0).stdout.contains("Wanted"));
    assert!(refused(&["remove", "books", "1"]).contains("has finished"));
    world.json(&["activate", "books"]);
    assert_eq!(world.json(&["backlog"]), json!([]));
}

#[test]
fn a_stopped_plan_needs_the_person_and_after_a_revert_yes_does_not_activate_it() {
    let (world, model) = with_books([plan(), declines()]);
    let stopped = world.whittle(&["change", "books", "Count them three ways", "--yes"]).exited(1).stderr;
    assert!(
        stopped.contains("1. Owned (light, lab:scripted)") && stopped.contains("then retry  (advised)"),
        "{stopped}"
    );
    assert_eq!(world.json(&["needs"])[0]["title"], "The plan for Books stopped at step 1");
    assert!(world.whittle(&["backlog"]).exited(0).stdout.contains("0 of 3"));
    assert!(world.whittle(&["plan", "accept", "books"]).exited(1).stderr.contains("nothing to accept"));

    model.push([does(3, "Wanted")]);
    assert!(world.whittle(&["plan", "revert", "books", "--yes"]).exited(1).stderr.contains("A step was left out"));
    assert_eq!(each(&world, "state"), json!(["reverted", "skipped", "done"]));
    assert_eq!(world.json(&["needs"])[0]["subject"]["kind"], "change_review");
}

#[test]
fn on_a_terminal_another_answer_gets_a_new_plan_and_a_hint_follows_a_stop() {
    let questions = json!([{ "question": "Count lost books?", "choices": ["Yes", "No"], "recommended": "No" }]);
    let asks = || Turn::call("plan", json!({ "steps": steps(), "questions": questions }));
    let script = [asks(), asks(), does(1, "Owned"), declines(), does(2, "Lent"), does(3, "Wanted")];
    let (world, model) = with_books(script);
    let converse = |args, answers: &[(&str, &str)]| {
        let mut change = world.start_on_terminal(args);
        for (prompt, answer) in answers {
            change.wait_for_output(prompt);
            change.input(&format!("{answer}\n"));
        }
        change.finish()
    };
    let answers = [("recommendation: ", "1"), ("Start it?", ""), ("Split (s)", "")];
    converse("change books 'Count them three ways' --plan", &answers).exited(1);
    converse("change books --resume", &[("Split (s)", "Count every book"), ("Activate (a)", "a")]).exited(0);
    let sent: Vec<_> = model.chats().iter().map(|chat| chat.body.to_string()).collect();
    assert!(!sent[0].contains(r#""name":"edit""#) && sent[1].contains("Count lost books? Yes"));
    assert!(sent[4].contains("Count every book"));
    assert!(world.whittle(&["page", "books"]).exited(0).stdout.contains("Lent"));
}

#[test]
fn starting_a_new_apps_plan_approves_no_capability_unseen() {
    let world = World::headless();
    let covers = json!({ "title": "Covers", "criteria": ["A cover is fetched"], "operations": [{ "name": "look", "effect": "external" }] });
    let spec = json!({
        "name": "Shelf", "icon": "book", "purpose": "Books.", "pages": [],
        "records": [{ "name": "books", "fields": [{ "name": "title", "type": "text" }] }],
        "capabilities": { "hosts": [{ "host": "covers.example", "reason": "Covers" }] },
        "steps": [steps()[0], covers],
    });
    let model = model(&world, [Turn::call("spec", spec), declines()]);
    assert!(world.whittle(&["build", "A shelf", "--yes"]).exited(1).stderr.contains("Step 2. Covers"));
    assert!(world.whittle(&["plan", "show", "1"]).exited(0).stdout.contains("covers.example"));
    assert!(world.whittle(&["plan", "start", "1", "--yes"]).exited(1).stderr.contains("needs capabilities"));
    assert!(world.whittle(&["plan", "start", "1"]).exited(1).stderr.contains("waiting for your approval"));
    assert_eq!(model.chats().len(), 1);

    assert!(!world.whittle(&["plan", "remove", "1", "2"]).exited(0).stdout.contains("covers.example"));
    assert!(world.whittle(&["plan", "start", "1"]).exited(1).stderr.contains("whittle plan retry 1"));
    assert_eq!(world.json(&["needs"])[0]["title"], "The plan for “Shelf” stopped at step 1");
}

#[test]
fn a_running_plan_resumes_after_a_restart_and_one_that_the_person_stopped_does_not() {
    let (world, model) = with_books([plan(), does(1, "Owned"), Turn::hang(), Turn::hang()]);
    world.json(&["stop"]);
    let host = world.serve();
    let following = world.start(&["change", "books", "Count them three ways", "--yes"]);
    model.wait_for_chats(3);
    host.signal("KILL");
    drop((host.finish(), following.finish()));

    let host = world.serve();
    model.wait_for_chats(4);
    assert_eq!(
        [each(&world, "state"), each(&world, "attempts")],
        [json!(["done", "running", "waiting"]), json!([0, 0, 0])]
    );
    world.json(&["stop"]);
    host.finish();

    model.push([Turn::hang()]);
    let host = world.serve();
    model.wait_for_chats(5);
    world.json(&["plan", "stop", "books"]);
    world.json(&["stop"]);
    host.finish();

    let _host = world.serve();
    let open = &world.json(&["backlog"])[0];
    assert_eq!(
        [&open["working"], &open["plan"]["state"], &world.json(&["needs"])],
        [&json!(false), &json!("stopped"), &json!([])]
    );
    model.push([does(2, "Lent"), does(3, "Wanted")]);
    assert_eq!(world.json(&["change", "books", "Lent means any book", "--yes"])["status"], "live");
    assert_eq!(model.chats().len(), 7);
}

#[test]
fn a_plan_keeps_going_past_a_step_and_a_changed_example_is_accepted() {
    let weaker = json!([{ "path": "examples.ts", "hunks": [{ "old": "toBe(1)", "new": "toBeGreaterThan(0)" }] }]);
    let weakens = Turn::call("edit", json!({ "files": weaker, "retires": ["1"] }));
    let (world, model) = with_books([plan(), does(1, "Owned"), declines(), weakens, does(3, "Wanted")]);
    world.json(&["change", "books", "Count them three ways"]);
    world.json(&["plan", "keep-going", "books"]);
    let stopped = world.whittle(&["plan", "start", "books"]).exited(1).stderr;
    assert!(stopped.contains("toBeGreaterThan(0)") && stopped.contains("plan accept books  (advised)"), "{stopped}");
    let review = world.whittle(&["plan", "accept", "books"]).exited(0).stdout;
    assert!(review.contains("Step 2 was left out") && review.contains("You let step 3 change “1. Owned”"), "{review}");
    assert_eq!(model.turns_left(), 0);
}

#[test]
fn yes_says_what_went_and_lapses_at_a_message_from_elsewhere() {
    let renamed = json!([{ "path": "app.tsx", "hunks": [{ "old": "Five stars", "new": "Best" }] },
        { "path": "examples.ts", "hunks": [{ "old": "Emma", "new": "Kim" }] }]);
    let (world, model) =
        with_books([Turn::call("edit", json!({ "files": renamed, "retires": ["a new book is listed"] }))]);
    let live = world.whittle(&["change", "books", "Call them the best", "--yes"]).exited(0).stdout;
    assert!(live.contains("is live") && live.contains("It changes the example “a new book is listed”."), "{live}");

    model.push([add_figure("owned").held(), add_figure("lent")]);
    let following = world.start(&["change", "books", "Count them", "--yes"]);
    model.wait_for_chats(2);
    let message = serde_json::from_value(json!({ "request": "And the lent ones" })).unwrap();
    world.client(Channel::User).call(ChangeSend { app: "books".parse().unwrap(), message }).unwrap();
    model.release();
    assert!(following.finish().exited(1).stderr.contains("Nothing was activated"));
}
