use whittle_apps::{
    Kind,
    view::{Table, Typed},
};

use super::*;

const BOOKS: &str = "create table books (id integer primary key, title text not null, notes markdown text);
    create table tags (id integer primary key, name text not null unique check (length(name) < 20));
    create table book_tags (tag_id integer not null references tags, book_id integer not null references books,
                            primary key (book_id, tag_id));";

fn add(world: &World, title: &str, tags: Value) -> Value {
    world.call("books.create", json!({ "title": title, "tags": tags })).unwrap()
}

fn counts(world: &World) -> Value {
    world.select("select (select count(*) from books), (select count(*) from tags), count(*) from book_tags")[0].take()
}

fn table(world: &World) -> Table {
    match world.apps.page(PERSON, &world.id, "/").unwrap().children.remove(0) {
        Node::Table(table) => table,
        other => panic!("{other:?}"),
    }
}

#[test]
fn names_make_their_rows_once_whatever_their_case_or_accents() {
    let world = World::with_app(BOOKS, "");
    assert_eq!(add(&world, "Emma", json!(["Épique", " classic", "CLASSIC", ""]))["tags"], json!(["classic", "Épique"]));
    assert_eq!(add(&world, "Dune", json!("epique, Sand"))["tags"], json!(["Épique", "Sand"]));
    assert_eq!(counts(&world), json!([2, 3, 4]));

    let update = |input| world.call("books.update", input).unwrap()["tags"].take();
    assert_eq!(update(json!({ "id": 1, "title": "Emma!" })), json!(["classic", "Épique"]));
    assert_eq!(update(json!({ "id": 1, "tags": ["Le Guin, Ursula", "sand"] })), json!(["Le Guin, Ursula", "Sand"]));
    assert_eq!(update(json!({ "id": 2, "tags": [] })), json!([]));
    let sandy = world.call("books.list", json!({ "where": { "tags": "SAND" } })).unwrap();
    assert_eq!(sandy, json!([{ "id": 1, "title": "Emma!", "notes": null, "tags": ["Le Guin, Ursula", "Sand"] }]));
    assert_eq!(world.call("books.update", json!({ "id": 9, "tags": ["x"] })).unwrap_err().code, Code::NotFound);
}

#[test]
fn a_row_and_its_tags_are_one_transaction_and_one_undo() {
    let world = World::with_app(BOOKS, "");
    let refused = world.call("books.create", json!({ "title": "Emma", "tags": ["fine", "far too long to be a tag"] }));
    assert_eq!((refused.unwrap_err().field.as_deref(), counts(&world)), (Some("tags"), json!([0, 0, 0])));

    add(&world, "Emma", json!(["a", "b"]));
    world.call("books.delete", json!({ "id": 1 })).unwrap();
    assert_eq!(counts(&world), json!([0, 2, 0]));
    world.apps.undo(PERSON, &world.id).unwrap();
    assert_eq!(world.call("books.get", json!({ "id": 1 })).unwrap()["tags"], json!(["a", "b"]));
    world.apps.undo(PERSON, &world.id).unwrap();
    assert_eq!(counts(&world), json!([0, 0, 0]));
}

#[test]
fn a_row_takes_200_tags_and_no_more() {
    let world = World::with_app(BOOKS, "");
    let names = |count: u32| Value::from_iter((0..count).map(|number| number.to_string()));
    add(&world, "Emma", names(200));
    assert_has(world.call("books.update", json!({ "id": 1, "tags": names(201) })).unwrap_err(), "200 names at most");
}

#[test]
fn a_form_has_the_field_and_starts_from_the_rows_names() {
    let world = World::with_app(BOOKS, &home(r#"<Form id="edit" table="books" row={1} />"#));
    add(&world, "Emma", json!(["b", "a"]));
    let action = form(&world).action;
    assert_eq!(Vec::from_iter(action.fields.iter().map(|field| &field.name)), ["title", "tags", "notes"]);
    let tags = field(&action, "tags");
    assert_eq!((tags.kind, tags.required, tags.suggests.as_deref()), (Kind::Tags, false, Some("tags")));
    assert_eq!(tags.initial, Typed::Many(vec!["a".into(), "b".into()]));
    assert_eq!(submit(&world, &action, json!({ "tags": [] })).unwrap().result["tags"], json!([]));
}

#[test]
fn a_table_or_a_query_with_the_owners_key_has_the_column_in_its_own_order() {
    for feed in [r#"table="books" order="title""#, "query={sql`select b.id, b.title from books b order by b.title`}"] {
        let world = World::with_app(BOOKS, &home(&format!(r#"<Table id="books" {feed} editable />"#)));
        add(&world, "Emma", json!(["Romance", "Classic"]));
        add(&world, "Dune", json!([]));
        let table = table(&world);
        assert_eq!(table.columns.last().unwrap().kind, Kind::Tags);
        let rows = table.first.rows;
        assert_eq!(Vec::from_iter(rows.iter().map(|row| row.cells.last().unwrap())), ["", "Classic, Romance"]);
        assert_eq!(rows[1].values["tags"], json!(["Classic", "Romance"]));
        assert_eq!(field(rows[1].edit.as_ref().unwrap(), "tags").kind, Kind::Tags);
    }
}

#[test]
fn the_column_is_searched_and_filtered_by_whole_names() {
    let world = World::with_app(BOOKS, &home(r#"<Table id="books" table="books" />"#));
    add(&world, "Emma", json!(["Art", "Épique"]));
    add(&world, "Dune", json!(["Arts, fine"]));
    let titles = |mut window: Value| {
        (window["offset"], window["limit"]) = (0.into(), 9.into());
        let rows =
            world.apps.rows(PERSON, &world.id, "/", "books", &serde_json::from_value(window).unwrap()).unwrap().rows;
        Vec::from_iter(rows.into_iter().map(|mut row| row.cells.remove(0)))
    };
    let one_of = |name| json!({ "filters": [{ "column": "tags", "test": { "type": "one_of", "values": [name] } }] });
    assert_eq!(titles(json!({ "search": "epi" })), ["Emma"]);
    assert_eq!([titles(one_of("Art")), titles(one_of("Arts, fine"))], [["Emma"], ["Dune"]]);
}

#[test]
fn rows_that_need_more_than_a_name_are_only_picked_and_a_shared_name_is_refused() {
    let schema = "create table teams (id integer primary key, name text not null);
        create table people (id integer primary key, name text not null, email text not null);
        create table members (id integer primary key, team_id integer references teams, person_id integer references people)";
    let world = World::with_app(schema, "");
    let person = |name: &str| world.call("people.create", json!({ "name": name, "email": "-" })).unwrap();
    let team = |people: Value| world.call("teams.create", json!({ "name": "Red", "people": people }));
    person("Ada");
    assert_has(team(json!(["Bo"])).unwrap_err(), "None of the people is called “Bo”");
    team(json!(["ada"])).unwrap();
    person("Ada");
    assert_has(team(json!(["Ada"])).unwrap_err(), "Several of the people");
    world.call("teams.update", json!({ "id": 1, "people": ["Ada"] })).unwrap();
    assert_eq!(world.select("select team_id, person_id from members"), json!([[1, 1]]));
}

#[test]
fn the_field_does_nothing_that_app_toml_turns_off() {
    let with_off = |table: &str| {
        let world = World::empty();
        world.make_live(&with(
            source(BOOKS, ""),
            "app.toml",
            &format!("name = \"T\"\n[tables.{table}]\noff = [\"create\"]"),
        ));
        world.call("books.create", json!({ "title": "Emma", "tags": ["new"] })).unwrap_err()
    };
    assert_has(with_off("tags"), "None of the tags is called");
    assert_has(with_off("book_tags"), "no input called tags");
}

#[test]
fn changing_only_the_tags_is_a_change_of_the_row() {
    let world = World::with_app(&BOOKS.replace("notes markdown text", "updated_at datetime"), "");
    let made = add(&world, "Emma", json!(["Classic"]))["updated_at"].take();
    world.clock.advance(jiff::SignedDuration::from_hours(1));
    let stamp = |tags| world.call("books.update", json!({ "id": 1, "tags": tags })).unwrap()["updated_at"].take();
    assert_eq!(stamp(json!(["classic"])), made);
    assert_eq!(stamp(json!(["Long"])), "2027-03-14T04:30:00Z");
}

#[test]
fn a_relabelled_field_knows_what_its_refusals_call_it() {
    let code = r#"export const home = page("/", "", () => <Form id="f" table="books" labels={{ title: "Book" }} />);"#;
    let world = World::with_app(BOOKS, code);
    let title = &json!(world.apps.page(PERSON, &world.id, "/").unwrap().children)[0]["action"]["fields"][0];
    assert_eq!([&title["label"], &title["usualLabel"]], ["Book", "Title"]);
    assert_eq!(world.call("books.create", json!({})).unwrap_err().message, "Title is required.");
}
