use serde_json::json;
use whittle_apps::{Activation, Evidence, ExampleState, Review, Source, Target};
use whittle_gate::{Place, Stage};
use whittle_store::Code;

use crate::support::*;

const BOOKS: &str = "create table books (id integer primary key, title text not null, rating integer);";
const CODE: &str = r#"export const home = page("/", "Books", () => <><Stat id="count" label="Books" value={sql`select 1 from books`.count()} /><Table id="all" table="books" /></>);
export const rate = write("Rate a book", { id: z.number() }, ({ id }) => sql`update books set rating = ${5} where id = ${id}`.run());"#;
const EXAMPLES: &str = r#"import { example, expect, migration, sql } from "whittle/test";
example("books are listed", (app) => {
  app.call("books.create", { title: "Emma" });
  expect(app.page("/").rows("all")).toHaveLength(1);
});
"#;
const DOUBLING: &str = r#"migration("ratings double", "002_next",
  () => sql`insert into books (title, rating) values ('Emma', 4)`.run(),
  (app) => expect(app.call("books.list")).toMatchObject([{ rating: 8 }]));"#;

fn library(code: &str, examples: &str) -> Source {
    with(
        with(source(BOOKS, code), "examples.ts", examples),
        "sample.sql",
        "insert into books (title, rating) values ('Dune', 3);",
    )
}

fn doubling() -> Source {
    with(
        library(CODE, &format!("{EXAMPLES}{DOUBLING}")),
        "migrations/002_next.sql",
        "update books set rating = rating * 2;",
    )
}

fn live() -> World {
    let world = World::empty();
    world.make_live(&library(CODE, EXAMPLES));
    world.call("books.create", json!({ "title": "MARKER", "rating": 4 })).unwrap();
    world
}

fn review_of(world: &World, draft: &Source) -> Review {
    world.apps.save_draft(PERSON, &world.id, draft, "Edit").unwrap();
    world.apps.review(Place::Window, &world.id, false).unwrap().unwrap()
}

fn activate(world: &World, review: &Review, accepted: Option<&str>) -> Result<(), (String, Box<Review>)> {
    match world
        .apps
        .activate_draft(
            Place::Window,
            &world.id,
            &review.comparison.draft,
            whittle_apps::Accepted { loss: accepted, terms: None },
            "Out of ten",
        )
        .unwrap()
    {
        Activation::Live { .. } => Ok(()),
        Activation::Stopped { reason, review } => Err((reason, review)),
    }
}

#[test]
fn evidence_is_an_example_that_fails_on_the_live_release() {
    let world = live();
    let evidence = |draft: &Source| world.apps.compare(&world.id, draft).unwrap().evidence;
    let rates_ten = CODE.replace("${5}", "${10}");
    let expecting = |rating: u32| {
        format!(
            "{EXAMPLES}example('rates', (app) => {{ app.call('rate', {{ id: app.call('books.create', {{ title: 'a' }}).id }}); expect(app.call('books.get', {{ id: 1 }}).rating).toBeGreaterThanOrEqual({rating}); }});"
        )
    };
    assert_eq!(evidence(&library(&rates_ten, &expecting(10))), Evidence::Proven);
    assert_eq!(evidence(&library(&rates_ten, &expecting(5))), Evidence::Unproven);
    assert_eq!(evidence(&library(&CODE.replace(".count()", ".count() + 1"), EXAMPLES)), Evidence::Unproven);
    assert_eq!(
        evidence(&library(&CODE.replace("label=\"Books\"", "label=\"Read\" tone=\"ok\""), EXAMPLES)),
        Evidence::LookOnly
    );
}

#[test]
fn a_conversion_needs_a_migration_example() {
    let world = live();
    let unproven = |draft: &Source| world.apps.compare(&world.id, draft).unwrap().unproven_conversions;
    assert!(unproven(&doubling()).is_empty());
    assert_eq!(unproven(&with(doubling(), "examples.ts", EXAMPLES)), ["migrations/002_next.sql"]);
}

#[test]
fn what_was_weakened_or_removed_is_put_before_the_person() {
    let world = live();
    let code = r#"export const home = page("/", "Books", () => <Table id="all" table="books" />);"#;
    let compared =
        world.apps.compare(&world.id, &library(code, &EXAMPLES.replace("toHaveLength(1)", "toBeDefined()"))).unwrap();
    let gone: Vec<_> = compared.gone.iter().map(|part| part.label.as_str()).collect();
    assert_eq!(gone, ["Rate a book", "The figure “Books” on Books"]);
    assert_eq!(compared.examples[0].state, ExampleState::Changed);
    assert_has(compared.examples[0].before.as_ref().unwrap(), "toHaveLength(1)");
    let removed = compared.files[1].hunks[0].iter().find(|line| line.after.is_none()).unwrap();
    assert_eq!((compared.files[1].path.as_str(), removed.before), ("examples.ts", Some(4)));

    let states = |examples| world.apps.compare(&world.id, &library(CODE, examples)).unwrap().examples[0].state;
    assert_eq!(states(""), ExampleState::Removed);
    assert_eq!(states(&EXAMPLES.replace("  ", "    ")), ExampleState::Same);
}

#[test]
fn the_preview_is_a_copy_and_outlasts_a_restart() {
    let world = live();
    let copied_at = review_of(&world, &doubling()).copied_at;
    let preview = Target { app: &world.id.clone(), stage: Stage::Preview };
    world.apps.call(PERSON, preview, "books.create", &json!({ "title": "Trial" })).unwrap();
    let world = world.restart();
    world.clock.advance(jiff::SignedDuration::from_hours(1));
    assert_eq!(world.apps.review(Place::Window, &world.id, false).unwrap().unwrap().copied_at, copied_at);
    let copy = world.apps.sql(PERSON, preview, "select title, rating from books").unwrap().rows;
    assert_eq!(json!(copy), json!([["MARKER", 8], ["Trial", null]]));
    assert_eq!(world.select("select title, rating from books"), json!([["MARKER", 4]]));
}

#[test]
fn only_the_loss_that_the_person_saw_can_be_accepted() {
    let world = live();
    let first = review_of(&world, &doubling());
    assert_has(activate(&world, &first, None).unwrap_err().0, "Accept that first");

    world.call("books.create", json!({ "title": "Later", "rating": 1 })).unwrap();
    let (reason, second) = activate(&world, &first, first.impact.loss.as_deref()).unwrap_err();
    assert_has(reason, "data has changed");
    assert_eq!(
        (second.impact.tables[0].columns[0].changed, world.select("select sum(rating) from books")),
        (2, json!([[5]]))
    );

    // A row that loses nothing does not ask again, and is kept.
    world.call("books.create", json!({ "title": "Unrated" })).unwrap();
    activate(&world, &second, second.impact.loss.as_deref()).unwrap();
    assert_eq!(world.select("select rating from books"), json!([[8], [2], [null]]));
    assert!(world.apps.review(Place::Window, &world.id, false).unwrap().is_none());
}

#[test]
fn a_draft_that_changed_after_its_review_is_not_activated() {
    let world = live();
    let reviewed = review_of(&world, &library(&format!("{CODE}\n// one"), EXAMPLES));
    std::fs::write(world.app_folder().join("draft/extra.ts"), "export {};").unwrap();
    let (reason, again) = activate(&world, &reviewed, None).unwrap_err();
    assert_has(reason, "changed since this review");
    assert_eq!(again.comparison.files.len(), 2);
}

#[test]
fn a_failure_on_the_copy_is_outlined_without_the_persons_values() {
    let world = live();
    let throwing = r#"export const home = page("/", "Books", () => <Table id="all" table="books" link="/books/:title" />);
        export const book = page("/books/:title", "Book", ({ title }) => {
          if (title.startsWith("MAR")) throw Object.assign(new Error(title), { name: title });
          return title;
        });"#;
    let migrating = |sql| with(library(CODE, EXAMPLES), "migrations/002_next.sql", sql);
    let drafts = [
        (library(throwing, EXAMPLES), "a thrown error, at app.tsx:4, on the page /books/:title"),
        (
            migrating("update books set rating = json_extract('{}', title) where rating = 4;"),
            "002_next.sql:1:1: On a copy of the person's data: an SQL error",
        ),
        (migrating("update books set rating = title where rating = 4;"), "every value of books.rating"),
        (migrating("update books set title = null where rating = 4;"), "a constraint failed (books.title)"),
    ];
    for (draft, outline) in drafts {
        let review = review_of(&world, &draft);
        let told = world.apps.rehearse(PERSON, &world.id).unwrap().join("\n");
        assert_has(&told, outline);
        assert!(!told.contains("MARKER"), "{told}");
        assert_eq!(review.can_activate(), outline.contains("page"));
    }
}

#[test]
fn a_live_fault_carries_an_outline_and_a_refusal_does_not() {
    let code = r#"export const broken = read("Broken", { text: z.string() }, ({ text }) => sql`select 1 where 0`.one()[text]);
        export const polite = read("Polite", () => fail("No."));"#;
    let world = World::with_app(BOOKS, code);
    let error = world.call("broken", json!({ "text": "MARKER" })).unwrap_err();
    assert_has(&error, "MARKER");
    assert_eq!(error.outline.unwrap(), "TypeError (a property of undefined was read), at app.tsx:2");
    assert_eq!(world.call("polite", json!({})).unwrap_err().outline, None);
}

#[test]
fn installing_leaves_a_draft_alone_and_discarding_removes_it() {
    let world = live();
    review_of(&world, &doubling());
    world.make_live(&library(&format!("{CODE}\n// installed"), EXAMPLES));
    assert_eq!(world.apps.draft(&world.id), Ok(doubling()));
    world.apps.discard_draft(Place::Window, &world.id).unwrap();
    assert_eq!(world.apps.has_draft(&world.id), Ok(false));
    let preview = Target { app: &world.id, stage: Stage::Preview };
    assert_eq!(world.apps.page(PERSON, preview, "/").unwrap_err().code, Code::NotFound);
}

#[test]
fn writes_made_during_an_activation_wait_and_are_kept() {
    let world = live();
    let review = review_of(
        &world,
        &with(library(CODE, EXAMPLES), "migrations/002_next.sql", "alter table books add pages integer;"),
    );
    let written = std::thread::scope(|scope| {
        let activation = scope.spawn(|| activate(&world, &review, None).unwrap());
        std::iter::repeat_with(|| world.call("books.create", json!({ "title": "More" })).unwrap())
            .take_while(|_| !activation.is_finished())
            .count()
    });
    assert_eq!(world.select("select count(*), count(pages) from books"), json!([[written + 2, 0]]));
}
