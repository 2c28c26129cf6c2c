//! The review of an app that has never been live, on the command line.

use serde_json::{Value, json};
use whittle_api::{
    commands::{Activate, GetReview},
    wire::Channel,
};
use whittle_e2e::{Running, World};
use whittle_scripted_model::Turn;

use crate::fixtures::{REQUEST, model};

pub const APP: &str = "reading-log";

/// A spec whose every step adds one figure, which counts the books. Each is a name and the steps that it needs.
pub fn planned(figures: &[(&str, &[u32])], capabilities: Value) -> Turn {
    let spec = json!({
        "name": "Reading Log",
        "icon": "book-open",
        "purpose": "Keeps the books that I read.",
        "records": [{ "name": "books", "fields": [{ "name": "title", "type": "text", "required": true }] }],
        "pages": [{ "title": "Books", "shows": "Every book, and some figures" }],
        "capabilities": capabilities,
        "steps": steps(figures),
    });
    Turn::call("spec", spec)
}

pub fn steps(figures: &[(&str, &[u32])]) -> Value {
    let step = |(name, needs): &(&str, &[u32])| json!({ "title": format!("Count the {name}"), "criteria": [format!("Adding a book makes {name} 1")], "needs": needs });
    figures.iter().map(step).collect()
}

/// The whole app with these figures, each with an example that starts with its number.
pub fn figures(shown: &[(u32, &str)]) -> Value {
    let stat = |(_, name): &(u32, &str)| {
        format!("    <Stat id=\"{name}\" label=\"{name}\" value={{sql`select id from books`.count()}} />\n")
    };
    let app = format!(
        "import {{ page, sql, Form, Stat, Table }} from \"whittle\";\n\n\
         export const home = page(\"/\", \"Books\", () => (\n  <>\n{}    \
         <Form id=\"add\" table=\"books\" submit=\"Add book\" />\n    <Table id=\"books\" table=\"books\" />\n  </>\n));\n",
        shown.iter().map(stat).collect::<String>()
    );
    let example = |(number, name): &(u32, &str)| {
        format!(
            "\nexample(\"{number}. {name} counts a book\", (app) => {{\n  app.call(\"books.create\", {{ title: \"Emma\" }});\n  \
             expect(app.page(\"/\").value(\"{name}\")).toBe(1);\n}});\n"
        )
    };
    let examples: String = shown.iter().map(example).collect();
    let examples = format!("import {{ example, expect }} from \"whittle/test\";\n{examples}");
    let files = json!([{ "path": "app.tsx", "content": app }, { "path": "examples.ts", "content": examples }]);
    json!({ "summary": format!("Added {}", shown.last().unwrap().1), "files": files })
}

pub fn with_figures(shown: &[(u32, &str)]) -> Turn {
    Turn::call("edit", figures(shown))
}

fn two_steps(capabilities: Value) -> [Turn; 3] {
    let plan = planned(&[("owned", &[]), ("listed", &[1])], capabilities);
    [plan, with_figures(&[(1, "owned")]), with_figures(&[(1, "owned"), (2, "listed")])]
}

const DECIDE: &str = "Activate (a), Keep working (k), Discard (d)";

/// Approves the spec on a terminal, and gives the command at the review's question.
fn build_to_review(world: &World) -> Running {
    let mut building = world.start_on_terminal(&format!("build '{REQUEST}'"));
    building.wait_for_output("Build it?");
    building.input("y\n");
    building.wait_for_output(DECIDE);
    building
}

fn bring_to_review(world: &World) {
    let mut building = build_to_review(world);
    building.input("\n");
    building.finish().exited(0);
}

#[test]
fn a_new_app_is_tried_on_an_empty_copy_outlasts_a_restart_is_worked_on_further_and_goes_live_with_no_rows() {
    let world = World::headless();
    let model = model(&world, two_steps(json!({})));
    bring_to_review(&world);
    let titles = |on: &[&str]| world.json(&[&["sql", APP, "select title from books"], on].concat());
    assert_eq!([world.json(&["apps"]), titles(&["--preview"])], [json!([]), json!([])]);
    world.json(&["call", APP, "books.create", r#"{"title": "Kim"}"#, "--preview"]);
    world.whittle(&["page", APP]).exited(1);
    world.json(&["stop"]);

    assert_eq!(world.json(&["needs"])[0]["subject"], json!({ "kind": "build_review", "build": 1, "app": APP }));
    assert_eq!(titles(&["--preview"]), json!([{ "title": "Kim" }]));
    let shown = world.whittle(&["review", APP, "--diff"]).exited(0).stdout;
    for part in ["Added listed", "2. Adding a book makes listed 1", "1. owned counts a book", "+ create table books"] {
        assert!(shown.contains(part), "{part}: {shown}");
    }

    // The first edit drops a figure's example without saying so, which is sent back.
    let all = [(1, "owned"), (2, "listed"), (3, "shelved")];
    model.push([with_figures(&all[1..]), with_figures(&all)]);
    let further = world.whittle(&["change", APP, "Count the shelved ones too"]).exited(0).stdout;
    assert!(further.contains("3. shelved counts a book") && further.contains("whittle activate"), "{further}");
    assert_eq!([model.turns_left(), world.json(&["apps"]).as_array().unwrap().len()], [0, 0]);

    assert_eq!(world.json(&["activate", APP])["status"], "live");
    assert!(world.whittle(&["page", APP]).exited(0).stdout.contains("shelved"));
    assert_eq!(
        [titles(&[]), world.json(&["needs"]), world.json(&["review", APP])],
        [json!([]), json!([]), Value::Null]
    );
}

#[test]
fn activation_is_bound_to_the_reviewed_draft_and_grants_only_what_the_spec_lists() {
    let world = World::headless();
    let _model = model(&world, two_steps(json!({ "notify": { "reason": "To say when a book is due" } })));
    bring_to_review(&world);
    assert!(world.whittle(&["review", APP]).exited(0).stdout.contains("To say when a book is due"));
    let (mut host, app) = (world.client(Channel::User), || APP.parse().unwrap());
    let draft = host.call(GetReview { app: app(), fresh: None }).unwrap().unwrap().comparison.draft;

    let manifest = world.root().app(&app()).join("draft/app.toml");
    let approved = std::fs::read_to_string(&manifest).unwrap();
    std::fs::write(
        &manifest,
        format!("{approved}\n[capabilities.model]\ndaily_tokens = 1000\nreason = \"To write blurbs\"\n"),
    )
    .unwrap();
    let stale = host.call(Activate { app: app(), draft, accepted_loss: None, accepted_terms: None }).unwrap();
    assert_eq!(json!(stale)["reason"], "The draft has changed since this review. Look again.");
    let refused = world.whittle(&["activate", APP, "--grant"]).exited(1);
    assert!(refused.stdout.contains("more than the approved spec"), "{refused:?}");
    assert_eq!(world.json(&["apps"]), json!([]));

    std::fs::write(&manifest, approved).unwrap();
    assert_eq!(world.json(&["activate", APP])["status"], "live");
    assert_eq!(world.json(&["needs"]), json!([]), "nothing is left to grant");
}

#[test]
fn discarding_at_the_review_leaves_nothing_and_frees_the_id() {
    let world = World::headless();
    let _model = model(&world, two_steps(json!({})));
    let building = build_to_review(&world);
    world.json(&["page", APP, "--preview"]);
    assert_eq!(world.json(&["discard", APP])["status"], "discarded");
    assert!(building.finish().exited(0).stdout.contains("The new app is discarded"));
    world.whittle(&["page", APP, "--preview"]).exited(1);
    assert!(!world.root().app(&APP.parse().unwrap()).exists());
    assert_eq!(world.json(&["needs"]), json!([]));
    world.json(&["new", APP]);
}
