//! The lines of a model that builds a reading log.

use serde_json::json;
use whittle_scripted_model::Turn;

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
