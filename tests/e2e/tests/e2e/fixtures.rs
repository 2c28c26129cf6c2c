//! The apps and the model's lines that several tests share.

use serde_json::{Value, json};
pub use whittle_e2e::node;
use whittle_e2e::{Running, World, repository};
use whittle_scripted_model::{ScriptedModel, Turn};

/// The folder of the design's Plants app.
pub fn plants() -> String {
    repository().join("src-tauri/crates/apps/tests/plants").to_str().unwrap().into()
}

pub fn install_plants(world: &World) {
    world.json(&["install", &plants()]);
}

/// Copies it to `plants` in the world's home.
pub fn copy_plants(world: &World) {
    Running::start(world.command("cp").args(["-r", &plants(), "plants"])).finish().exited(0);
}

pub fn plant_names(world: &World) -> Value {
    world.json(&["sql", "plants", "select name from plants"])
}

/// Starts a scripted model, and makes it the world's default.
pub fn model(world: &World, script: impl IntoIterator<Item = Turn>) -> ScriptedModel {
    let model = ScriptedModel::start(script);
    world.configure(&model.config());
    model
}

pub const REQUEST: &str = "Build me a reading log";
pub const QUESTION: &str = "Do you rate the books that you finish?";
pub const CRITERION: &str = "A book that is added counts as unread";

pub fn question() -> Turn {
    Turn::call(
        "ask",
        json!({ "question": QUESTION, "choices": ["With stars", "No ratings"], "recommended": "With stars" }),
    )
}

pub fn spec() -> Turn {
    spec_named("Reading Log")
}

pub fn spec_named(name: &str) -> Turn {
    let fields = json!([{ "name": "title", "type": "text", "required": true }, { "name": "finished", "type": "date" }]);
    let spec = json!({
        "name": name,
        "icon": "book-open",
        "purpose": "Keeps the books that I read.",
        "records": [{ "name": "books", "fields": fields }],
        "pages": [{ "title": "Books", "shows": "Every book, and how many are unread" }],
        "criteria": [CRITERION],
    });
    Turn::call("spec", spec)
}

const APP: &str = r#"import { page, sql, Form, Stat, Table } from "whittle";

export const home = page("/", "Books", () => (
  <>
    <Stat id="unread" label="Unread" value={sql`select id from books where finished is null`.count()} />
    <Form id="add" table="books" submit="Add book" />
    <Table id="books" table="books" />
  </>
));
"#;

const EXAMPLES: &str = r#"import { example, expect } from "whittle/test";

example("1. a new book is unread", (app) => {
  app.call("books.create", { title: "Emma" });
  expect(app.page("/").value("unread")).toBe(1);
});
"#;

/// The edit that completes [`spec`].
pub fn edit() -> Turn {
    let files = json!([{ "path": "app.tsx", "content": APP }, { "path": "examples.ts", "content": EXAMPLES }]);
    Turn::call("edit", json!({ "summary": "Count the unread books", "files": files }))
}

/// Runs a script in the home folder, where `put` writes a file and `save` commits.
pub fn sh(world: &World, script: &str) -> String {
    let helpers = r#"save() { git add -A; git -c user.name=A -c user.email=a@example.org commit -qm "$1"; }
        put() { mkdir -p "$(dirname "$1")"; printf '%b\n' "$2" >"$1"; }"#;
    let mut shell = world.command("/bin/sh");
    shell.args(["-ec", &format!("{helpers}\n{script}")]).current_dir(world.home());
    Running::start(&mut shell).finish().exited(0).stdout
}
