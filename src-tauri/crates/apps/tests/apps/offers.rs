//! Cards, intents, and the search of an app's rows.

use serde_json::json;
use whittle_apps::{
    Source,
    offers::{RowsFound, Whereabouts},
    view::Typed,
};
use whittle_gate::Place;

use crate::support::*;

const SCHEMA: &str = "
    create table clients (id integer primary key, name text not null, notes markdown text, gone boolean default false);
    create table calls (id integer primary key, client_id integer references clients, topic text not null);
    create table jobs (id integer primary key, title text not null, secret text, done boolean not null default false);
    create table drafts (id integer primary key, body text, mood text check (mood in ('Calm', 'Cross')));";

const CODE: &str = r#"
    export const count = read("Count", { text: z.string() }, () => 1);
    export const home = page("/", "Home", () => <>
      <Table id="clients" table="clients" where={{ gone: false }} link="/clients/:id" />
      <Table id="open" table="jobs" where={{ done: false }} show={["title"]} />
    </>);
    export const done = page("/done", "Done", () => <Table id="done" table="jobs" where={{ done: true }} />);
    export const client = page("/clients/:id", "Client", ({ id }) =>
      <Table id="calls" table="calls" where={{ client_id: id }} />);
    export const card = page("/card", "Card", () => <Stat id="n" label="Jobs" value={sql`select id from jobs`.count()} />);"#;

fn offering(offers: &str) -> Source {
    with(source(SCHEMA, CODE), "app.toml", &format!("name = \"Test\"\n{offers}"))
}

fn intent(run: &str, field: &str) -> String {
    format!("[[intents]]\nlabel = \"Keep\"\nrun = \"{run}\"\nfield = \"{field}\"\n")
}

fn search(world: &World, words: &str) -> RowsFound {
    world.apps.search_rows(Place::Window, &world.id, words, true).unwrap()
}

#[test]
fn offers_are_listed_and_the_card_is_no_page_of_the_sidebar() {
    let world = World::empty();
    world.make_live(&offering(&format!("card = \"/card\"\n{}", intent("jobs.create", "title"))));
    let app = world.apps.get(&world.id).unwrap();
    let offers = json!(app.offers);
    assert_eq!([&offers["card"], &offers["intents"]], [&json!("/card"), &json!(["Keep"])]);
    assert_eq!(offers["forms"][0], json!({ "label": "Add client", "operation": "clients.create" }));
    assert_eq!(app.pages.iter().map(|page| &page.path).collect::<Vec<_>>(), ["/", "/done"]);
}

#[test]
fn an_intent_fills_its_field_and_writes_nothing() {
    let world = World::empty();
    world.make_live(&offering(&intent("jobs.create", "title")));
    let action = world.apps.intent(PERSON, &world.id, "Keep", " Mend\nthe gate ").unwrap().action;
    assert_eq!(action.operation, "jobs.create");
    assert_eq!(action.fields[0].initial, Typed::One("Mend the gate".into()));
    assert_eq!(world.select("select count(*) from jobs"), json!([[0]]));
    assert_has(world.apps.intent(PERSON, &world.id, "Other", "x").unwrap_err(), "no longer offers");
}

#[test]
fn the_check_names_what_is_wrong_with_an_offer() {
    let world = World::empty();
    for (offers, expected) in [
        ("card = \"/clients/:id\"".to_owned(), "app.toml:2:8: /clients/:id is not a page that opens with no parameter"),
        ("card = \"/done\"".to_owned(), "has a table, which does not fit"),
        (intent("job.create", "title"), "Did you mean jobs.create?"),
        (intent("jobs.create", "titel"), "Did you mean title?"),
        (intent("drafts.create", "mood"), "has no input mood that takes any text"),
        (intent("count", "text"), "only reads"),
        (intent("jobs.update", "title"), "needs id, which a form cannot ask for"),
        (intent("jobs.create", "title").repeat(2), "a label of its own"),
    ] {
        assert_has(world.apps.check(&offering(&offers)), expected);
    }
    let broken = CODE.replace("sql`select id from jobs`.count()", "sql`select id from jobs`.one().id");
    let broken = with(source(SCHEMA, &broken), "app.toml", "name = \"Test\"\ncard = \"/card\"");
    assert_has(world.apps.check(&broken), "The page /card fails with no rows");
}

#[test]
fn a_search_ignores_case_and_accents_and_shows_the_text_that_matched() {
    let world = World::with_app(SCHEMA, CODE);
    let notes = format!("{}They moved to the Große\nStraße in May.", "Früher. ".repeat(30));
    world.call("clients.create", json!({ "name": "Café Lumière", "notes": notes })).unwrap();
    world.call("jobs.create", json!({ "title": "100% wool" })).unwrap();
    let by_name = search(&world, "LUMIERE cafe").hits;
    assert_eq!((by_name.len(), by_name[0].title.as_str(), &by_name[0].excerpt), (1, "Café Lumière", &None));
    let by_note = search(&world, "cafe strasse").hits;
    assert_eq!(by_note[0].excerpt.as_deref(), Some("…moved to the Große Straße in May."));
    assert!(search(&world, "cafe wool").hits.is_empty());
    assert_eq!(search(&world, "%").hits.len(), 1);
}

#[test]
fn a_search_gives_the_newest_few_and_leaves_a_closed_app_closed() {
    let world = World::with_app(SCHEMA, CODE);
    for number in 1..=8 {
        world.call("jobs.create", json!({ "title": format!("Logo {number}") })).unwrap();
    }
    world.apps.close();
    let found = search(&world, "logo");
    assert_eq!(found.hits.iter().map(|hit| hit.key.as_i64().unwrap()).collect::<Vec<_>>(), [8, 7, 6, 5, 4]);
    assert!(found.more);
    assert!(!world.app_folder().join("data.db-wal").exists());
}

#[test]
fn a_row_leads_to_its_own_page_or_else_to_the_table_that_lists_it() {
    let world = World::with_app(SCHEMA, CODE);
    world.call("clients.create", json!({ "name": "Ada", "gone": true })).unwrap();
    world.call("calls.create", json!({ "client_id": 1, "topic": "Invoice" })).unwrap();
    world.call("jobs.create", json!({ "title": "Logo", "secret": "invoice" })).unwrap();
    world.call("jobs.create", json!({ "title": "Invoice", "done": true })).unwrap();
    world.call("drafts.create", json!({ "body": "Invoice" })).unwrap();
    let find = |table: &str, key: u32| {
        world.apps.whereabouts(PERSON, &world.id, table, &json!(key), &["invoice".into(), "Logo".into()]).unwrap()
    };
    let at = |path: &str, table: &str, search: &str| {
        Some(Whereabouts { path: path.into(), search: Some((table.into(), search.into())) })
    };
    assert_eq!(find("clients", 1), Some(Whereabouts { path: "/clients/1".into(), search: None }));
    assert_eq!(find("jobs", 2), at("/done", "done", "invoice"));
    // That table does not show the column that matched.
    assert_eq!(find("jobs", 1), at("/", "open", "Logo"));
    assert_eq!(find("calls", 1), at("/clients/1", "calls", "invoice"));
    assert_eq!(find("drafts", 1), None);
}
