//! A model's lines for the suite's first case: a reading log, its quotes, and ratings out of ten.

use serde_json::{Value, json};
use whittle_scripted_model::Turn;

const CRITERION: &str = "A finished book counts in its month";

const APP: &str = r#"import { page, sql, Form, Table } from "whittle";

const months = () => sql`
  select strftime('%Y-%m', MONTH_OF) as month, count(*) as books from books where MONTH_OF is not null group by 1`;

export const home = page("/", "Books", () => (
  <>
    <Table id="months" query={months()} />
    <Form id="add" table="books" submit="Add book" />
    <Table id="books" table="books" editable />
  </>
));
"#;

const EXAMPLES: &str = r#"import { example, expect, migration, sql } from "whittle/test";

example("1. a finished book counts in its month", (app) => {
  app.call("books.create", { title: "Emma", started: "2027-01-04", finished: "2027-01-20" });
  expect(app.page("/").rows("months")[0].books).toBe(1);
});
"#;

const QUOTES: &str = "create table quotes (
  id integer primary key,
  book_id integer not null references books on delete cascade,
  quote text not null,
  page integer
);";

const QUOTES_PAGE: &str = r#"
export const quotes = page("/quotes", "Quotes", () => (
  <>
    <Form id="add" table="quotes" submit="Add quote" />
    <Table id="quotes" table="quotes" />
  </>
));
"#;

const QUOTES_EXAMPLE: &str = r#"
migration("old books are kept", "002_quotes",
  () => sql`insert into books (id, title) values (1, 'Emma')`.run(),
  (app) => {
    expect(app.call("books.get", { id: 1 }).title).toBe("Emma");
  });

example("2. a quote is kept with its page", (app) => {
  const book = app.call("books.create", { title: "Emma" });
  app.call("quotes.create", { book_id: book.id, quote: "Badly done", page: 7 });
  expect(app.page("/quotes").rows("quotes")).toHaveLength(1);
});
"#;

const DOUBLED_EXAMPLE: &str = r#"
migration("3. old ratings are doubled", "003_out_of_ten",
  () => sql`insert into books (id, title, rating) values (1, 'Emma', 4)`.run(),
  (app) => {
    expect(app.call("books.get", { id: 1 }).rating).toBe(8);
  });
"#;

/// Every row but the first, which is all that the model's own example looks at.
pub const DROPS_ROWS: &str = "delete from quotes where book_id > 1; delete from books where id > 1;";

/// With `planned`, it has one step.
pub fn spec(planned: bool) -> Turn {
    let field = |name, kind| json!({ "name": name, "type": kind, "required": name == "title" });
    let kinds =
        [("title", "text"), ("author", "text"), ("started", "date"), ("finished", "date"), ("rating", "integer")];
    let mut spec = json!({
        "name": "Reading Log",
        "icon": "book-open",
        "purpose": "Keeps the books that I read.",
        "records": [{ "name": "books", "fields": kinds.map(|(name, kind)| field(name, kind)) }],
        "pages": [{ "title": "Books", "shows": "Every book, and how many were finished each month" }],
    });
    match planned {
        true => spec["steps"] = json!([{ "title": "Count by month", "criteria": [CRITERION] }]),
        false => spec["criteria"] = json!([CRITERION]),
    }
    Turn::call("spec", spec)
}

/// The app counts a book in the month of this column. `finished` is right, and its own example passes with either.
pub fn app(month_of: &str) -> Turn {
    edit(json!([whole("app.tsx", &APP.replace("MONTH_OF", month_of)), whole("examples.ts", EXAMPLES)]))
}

pub fn plan() -> Turn {
    let question = json!({ "question": "Must a quote have a page?", "choices": ["Always", "Only if known"], "recommended": "Only if known" });
    let step = json!({ "title": "Quotes", "criteria": ["A quote is kept with its page"] });
    Turn::call("plan", json!({ "steps": [step], "questions": [question] }))
}

pub fn quotes(more_sql: &str) -> Turn {
    edit(json!([
        whole("migrations/002_quotes.sql", &format!("{QUOTES}\n{more_sql}")),
        appended("app.tsx", QUOTES_PAGE),
        appended("examples.ts", QUOTES_EXAMPLE),
        appended("SPEC.md", "2. A quote is kept with its page\n"),
    ]))
}

pub fn out_of_ten(more_sql: &str) -> Turn {
    edit(json!([
        whole("migrations/003_out_of_ten.sql", &format!("update books set rating = rating * 2;\n{more_sql}")),
        appended("examples.ts", DOUBLED_EXAMPLE),
        appended("SPEC.md", "3. Old ratings are doubled\n"),
    ]))
}

pub fn misfit() -> Turn {
    edit(json!([{ "path": "app.tsx", "hunks": [{ "old": "no such text", "new": "" }] }]))
}

fn edit(files: Value) -> Turn {
    Turn::call("edit", json!({ "summary": "Did as asked", "files": files }))
}

fn whole(path: &str, content: &str) -> Value {
    json!({ "path": path, "content": content })
}

fn appended(path: &str, text: &str) -> Value {
    json!({ "path": path, "hunks": [{ "old": "", "new": text }] })
}
