//! None of the person's values reaches the model.

use whittle_engineer::{ChangeMessage, ChangeStatus, NewChange, Pointed, Terms};
use whittle_scripted_model::Turn;
use whittle_store::{Classification, Code};

use crate::{books::*, world::*};

const THROWS: &str = r#"<Text>{sql`select title from books where rating is null and id > 1`.all().map((book) => {
  throw new Error("bad " + book.title); })}</Text>"#;

#[track_caller]
fn assert_unseen(world: &World) {
    for request in world.model.requests() {
        assert!(!request.body.to_string().contains(MARKER), "{:#}", request.body["messages"]);
    }
}

#[test]
fn a_page_and_a_migration_that_fail_on_the_copy_are_told_in_outline() {
    // The path's error quotes the title, and the sample row is not selected.
    let quoting = "update books set rating = json_extract('{}', title) where rating is null;";
    let world = World::with_books([
        edit([on_home(THROWS), figure("total"), example("total"), criterion("total")]),
        edit([hunk("app.tsx", THROWS, ""), file("migrations/002_fill.sql", quoting)]),
        edit([file("migrations/002_fill.sql", "create unique index one_title on books (title);")]),
        edit([file("migrations/002_fill.sql", "alter table books add column note text;")]),
    ]);
    assert_at(&world.change(asking("count")), ChangeStatus::Review, 4);
    world.assert_told(1, &["You cannot see their rows", "app.tsx"]);
    world.assert_told(2, &["You cannot see their rows", "002_fill.sql"]);
    world.assert_told(3, &["You cannot see their rows", "002_fill.sql"]);
    assert_unseen(&world);
}

#[test]
fn fix_this_sends_the_outline_of_a_live_error() {
    let broken = edit([on_home(&THROWS.replace("id > 1", "id > 2")), figure("a"), example("a"), criterion("a")]);
    let world = World::with_books([broken, Turn::error(400, "no")]);
    assert_at(
        &world.change(NewChange { terms: Terms { yes: true, ..Terms::default() }, ..asking("count") }),
        ChangeStatus::Live,
        1,
    );
    world.apps.call(PERSON, &app(), "books.create", &serde_json::json!({"title": MARKER})).unwrap();
    let error = world.apps.page(PERSON, &app(), "/").unwrap_err();
    assert!(error.message.contains(MARKER));
    let message = ChangeMessage { outline: error.outline.clone(), ..ChangeMessage::default() };
    world.change(NewChange { message, ..NewChange::default() });
    world.assert_told(1, &["Fix this error.", "The error, without their values", "app.tsx:"]);
    assert_unseen(&world);
}

#[test]
fn keep_working_after_a_loss_tells_nothing_of_the_impact() {
    let world = World::with_books([edit(doubling().into_iter().chain([doubling_example()])), adds("total")]);
    world.change(NewChange { terms: Terms { yes: true, ..Terms::default() }, ..asking("out of 10") });
    assert_at(&world.rested(world.engineer.send_change(HERE, &app(), message("count"))), ChangeStatus::Review, 2);
    world.assert_told(1, &["<file path=\"migrations/002_out_of_ten.sql\">", "migrations/003_name.sql"]);
    assert!(!world.sent(1).pop().unwrap().contains("overwrit"));
    assert_unseen(&world);
}

#[test]
fn pointing_sends_only_what_stands_in_the_source() {
    let world = World::with_books(vec![Turn::error(400, "no"); 3]);
    let point = |page: &str, id: &str| {
        let pointed = Some(Pointed { page: page.into(), kind: Some("detail".into()), id: Some(id.into()) });
        world.change(NewChange { message: ChangeMessage { pointed, ..message("bigger") }, ..NewChange::default() });
        world.engineer.discard_draft(HERE, &app()).unwrap();
    };
    point(&format!("/books/{MARKER}?q={MARKER}"), "book");
    world.assert_told(0, &["They point at the Detail with id \"book\" on the page /books/:id."]);
    point("/books/:id", MARKER);
    world.assert_told(1, &["They point at a Detail on the page /books/:id."]);
    point(&format!("/{MARKER}"), MARKER);
    assert_unseen(&world);
}

#[test]
fn the_route_is_limited_by_the_requests_classification_and_not_by_the_datas() {
    let world = World::with_books([adds("total")]);
    world.apps.set_classification(HERE, &app(), Classification::PrivateSensitive).unwrap();
    std::fs::write(world.store.root.config(), world.model.config().replace("\"local\"", "\"cloud\"")).unwrap();
    let secret = NewChange {
        terms: Terms { classification: Classification::PrivateSensitive, ..Terms::default() },
        ..asking("count")
    };
    assert_eq!(world.engineer.start_change(HERE, &app(), secret).unwrap_err().code, Code::Denied);
    assert!(world.engineer.change(&app()).unwrap().is_none() && world.model.connections() == 0);
    let open = NewChange {
        terms: Terms { classification: Classification::LowSensitive, ..Terms::default() },
        ..asking("count")
    };
    assert_at(&world.change(open), ChangeStatus::Review, 1);
}
