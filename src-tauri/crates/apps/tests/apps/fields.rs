//! Fields and forms: ratings, links, tags, attachments, pickers and results.

mod attachments;
mod results;
mod suggestions;
mod tags;
mod times;

use serde_json::{Value, json};
use whittle_apps::{
    Kind,
    view::{Action, Form, FormField, Node, Outcome, Submission},
};
use whittle_store::{Code, Result};

use crate::support::{PERSON, World, assert_has, source, with};

/// The first node of the home page.
fn form(world: &World) -> Form {
    match world.apps.page(PERSON, &world.id, "/").unwrap().children.remove(0) {
        Node::Form(form) => form,
        other => panic!("{other:?}"),
    }
}

fn field<'a>(action: &'a Action, name: &str) -> &'a FormField {
    action.fields.iter().find(|field| field.name == name).unwrap()
}

fn submit(world: &World, action: &Action, typed: Value) -> Result<Outcome> {
    let (operation, input) = (action.operation.clone(), action.input.clone());
    let submission = Submission { operation, input, typed: serde_json::from_value(typed).unwrap(), then: None };
    world.apps.submit(PERSON, &world.id, submission)
}

fn home(content: &str) -> String {
    format!(r#"export const home = page("/", "Home", () => <>{content}</>);"#)
}

#[test]
fn a_rating_has_as_many_stars_as_its_check_allows() {
    let schema = "create table films (id integer primary key, plain rating integer,
        ten rating integer check (ten between 1 and 10), three rating integer check (three >= 1 and three <= 3),
        four rating integer check (four in (1, 2, 3, 4)))";
    let world = World::with_app(schema, &home(r#"<Form id="add" table="films" />"#));
    let action = form(&world).action;
    assert_eq!(Vec::from_iter(action.fields.iter().flat_map(|field| field.stars)), [5, 10, 3, 4]);
    assert!(field(&action, "four").choices.is_empty());
    assert_eq!(submit(&world, &action, json!({ "plain": "5", "ten": "10" })).unwrap().result["ten"], 10);
    for stars in [6, -1] {
        assert_has(world.call("films.create", json!({ "plain": stars })).unwrap_err(), "Plain must be up to 5 stars");
    }
    let percent = source("create table films (id integer primary key, score rating integer check (score <= 100))", "");
    assert_has(world.apps.check(&percent), "a rating has 10 at most");
}

#[test]
fn nothing_stores_more_stars_than_the_column_has() {
    let films = |stars: &str| format!("create table films (id integer primary key, stars rating integer {stars});");
    let code = r#"export const rate = write("Rate", { n: z.number() }, ({ n }) => { sql`insert into films (stars) values (${n})`.run(); });"#;
    let says = "must be a whole number of stars, 5 at most";
    let world = World::with_app(&films(""), code);
    world.call("rate", json!({ "n": 5 })).unwrap();
    assert_has(world.call("rate", json!({ "n": 6 })).unwrap_err(), says);
    assert_has(world.apps.check(&source(&films("default 8"), "")), says);

    let out_of_ten = films("check (stars <= 10)");
    let narrowed = films("").replace("films", "next")
        + "insert into next select * from films; drop table films; alter table next rename to films;";
    for (schema, stars, later) in [(films(""), 4, "update films set stars = stars * 2;"), (out_of_ten, 8, &narrowed)] {
        let world = World::with_app(&schema, code);
        world.call("rate", json!({ "n": stars })).unwrap();
        assert_has(
            format!("{:?}", world.install(&with(source(&schema, code), "migrations/002_later.sql", later), true)),
            says,
        );
    }
}

#[test]
fn a_link_gets_its_scheme_and_nothing_else_is_stored() {
    let code = r#"export const raw = write("Raw", { url: z.string() }, ({ url }) => { sql`insert into sites (url) values (${url})`.run(); });"#;
    let world = World::with_app("create table sites (id integer primary key, url link text)", code);
    let stored = |typed: &str| world.call("sites.create", json!({ "url": typed })).map(|row| row["url"].clone());
    for (typed, whole) in [
        (" example.com/a?b=c ", "https://example.com/a?b=c"),
        ("example.com:8080/@ada", "https://example.com:8080/@ada"),
        ("http://example.com", "http://example.com"),
        ("ada@example.com", "mailto:ada@example.com"),
    ] {
        assert_eq!(stored(typed), Ok(json!(whole)));
    }
    for typed in ["javascript:alert(1.0)", "file:///notes.txt", "ftp://example.com", "see example.com", "example"] {
        assert_eq!(stored(typed).unwrap_err().field.as_deref(), Some("url"), "{typed}");
        assert_has(world.call("raw", json!({ "url": typed })).unwrap_err(), "must be a web address");
    }
}

#[test]
fn a_table_form_takes_labels_and_help_and_refuses_a_wrong_name() {
    let schema = "create table people (id integer primary key, dob date, address multiline text)";
    let page = home(r#"<Form id="add" table="people" labels={{ dob: "Born" }} help={{ address: "For post" }} />"#);
    let world = World::with_app(schema, &page);
    let action = form(&world).action;
    let address = field(&action, "address");
    assert_eq!(field(&action, "dob").label, "Born");
    assert_eq!((address.help.as_deref(), address.multiline), (Some("For post"), Some(true)));
    let row = submit(&world, &action, json!({ "address": "1 High St\nLeeds" })).unwrap().result;
    assert_eq!(row["address"], "1 High St\nLeeds");
    assert_has(world.apps.check(&source(schema, &page.replace("dob:", "dbo:"))), "no input called dbo");
}

#[test]
fn a_picker_searches_without_accents_and_adds_a_row_where_the_app_allows() {
    let schema = "create table clients (id integer primary key, name text not null, city text not null, phone text);
                  create table years (id integer primary key, name text not null)";
    let world = World::empty();
    world.make_live(&with(source(schema, ""), "app.toml", "name = \"T\"\n[tables.years]\noff = [\"create\"]"));
    assert!(world.apps.new_choice(PERSON, &world.id, "years").unwrap().is_none());
    let new = world.apps.new_choice(PERSON, &world.id, "clients").unwrap().unwrap();
    assert_eq!(Vec::from_iter(new.action.fields.iter().map(|field| &field.name)), ["name", "city"]);
    for name in ["Zoë", "Chloé Zoeller", "Émile"] {
        assert_eq!(
            submit(&world, &new.action, json!({ "name": name, "city": "Lyon" })).unwrap().result[&new.name],
            name
        );
    }
    let found = |search| {
        let choices = world.apps.choices(PERSON, &world.id, "clients", search).unwrap();
        Vec::from_iter(choices.into_iter().map(|choice| choice.label))
    };
    assert_eq!(found(""), ["Chloé Zoeller", "Émile", "Zoë"]);
    assert_eq!(found("ZOE"), ["Zoë", "Chloé Zoeller"]);
}

#[test]
fn a_calendar_learns_the_local_day_of_what_was_typed() {
    let world = World::with_app("create table notes (id integer primary key)", "");
    let read = |typed, kind| world.apps.read_date(&world.id, typed, kind).unwrap();
    let tomorrow = read("tomorrow", Kind::Date);
    assert_eq!((tomorrow.iso.as_deref(), tomorrow.now.as_str()), (Some("2027-03-14"), "2027-03-13T22:30"));
    assert_eq!(read(&tomorrow.text, Kind::Date), tomorrow);
    let evening = read("2027-03-01T21:15", Kind::Datetime);
    assert_eq!(read(&evening.text, Kind::Datetime).iso.as_deref(), Some("2027-03-01T21:15"));
    assert_eq!((read("soon", Kind::Date).iso, read("soon", Kind::Date).text), (None, "soon".into()));
}
