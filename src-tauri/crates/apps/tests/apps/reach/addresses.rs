//! Which addresses grant their hosts.

use serde_json::{Value, json};
use whittle_apps::{
    edits::Paste,
    view::{Node, Submission},
};
use whittle_gate::{Caller, Place};

use super::{Far, app, live, scheduled};
use crate::support::{World, assert_has};

const WINDOW: Caller = Caller::Person(Place::Window);
const ADDRESSES: &str = "addresses = { reason = \"Read your feeds\" }";
const FEEDS: &str = "create table feeds (id integer primary key, url address text not null unique, site link text);";
const CODE: &str = r#"
    export const seed = write("Seed", () => { sql`insert into feeds (url) values ('https://code.test/')`.run(); });
    export const watch = write("Watch", { url: z.address() }, ({ url }) => { if (url.includes("no")) fail("No."); });
    export const nested = write("Nested", () => watch({ url: "https://nested.test/" }));
    export const peek = external("Peek", { url: z.address() }, async ({ url }) => (await fetch(url)).status);
    export const home = page("/", "Feeds", () => <Table id="feeds" table="feeds" editable />);"#;

fn reader() -> (World, Far) {
    live(&app(ADDRESSES, FEEDS, CODE))
}

fn granted(world: &World) -> Vec<String> {
    let mut all = world.apps.grants().of(&world.id).unwrap().addresses;
    all.sort();
    all
}

fn submission(operation: &str, input: Value, typed: Value) -> Submission {
    serde_json::from_value(json!({ "operation": operation, "input": input, "typed": typed, "then": null })).unwrap()
}

#[test]
fn a_form_a_cell_a_paste_and_the_command_line_each_grant_a_host() {
    let (world, _far) = reader();
    let form = submission("feeds.create", json!({}), json!({ "url": "a.test/rss", "site": "link.test" }));
    world.apps.submit(WINDOW, &world.id, form).unwrap();
    let cell = submission("feeds.update", json!({ "id": 1 }), json!({ "url": "https://b.test/rss" }));
    world.apps.submit(WINDOW, &world.id, cell).unwrap();
    let Node::Table(table) = world.apps.page(WINDOW, &world.id, "/").unwrap().children.remove(0) else { panic!() };
    let paste = Paste { text: "https://c.test/rss".into(), columns: Vec::new(), onto: None, create: table.create };
    world.apps.paste(WINDOW, &world.id, "/", "feeds", &paste).unwrap();
    world.call("watch", json!({ "url": "d.test" })).unwrap();
    assert_eq!(granted(&world), ["a.test", "b.test", "c.test", "d.test"]);
}

#[test]
fn an_external_has_its_host_before_it_fetches() {
    let (world, far) = reader();
    let (apps, id) = (world.apps.clone(), world.id.clone());
    let form = submission("peek", json!({}), json!({ "url": "a.test" }));
    let call = std::thread::spawn(move || apps.submit(WINDOW, &id, form));
    far.request();
    assert_eq!(granted(&world), ["a.test"]);
    far.answer("");
    call.join().unwrap().unwrap();
}

#[test]
fn code_a_page_another_channel_and_a_refused_call_grant_nothing() {
    let (world, _far) = reader();
    world.call("seed", Value::Null).unwrap();
    world.call("nested", Value::Null).unwrap();
    world.call("watch", json!({ "url": "https://no.test" })).unwrap_err();
    world.call("feeds.list", json!({ "where": { "url": "https://filter.test" } })).unwrap();
    let bound = submission("feeds.create", json!({ "url": "https://page.test" }), json!({ "site": "link.test" }));
    world.apps.submit(WINDOW, &world.id, bound).unwrap();
    let firing = scheduled(&world, &["feeds.create"]);
    world.apps.call(firing, &world.id, "feeds.create", &json!({ "url": "https://agent.test" })).unwrap();
    world.apps.submit(firing, &world.id, submission("feeds.create", json!({}), json!({ "url": "b.test" }))).unwrap();
    assert_eq!(world.select("select count(*) from feeds"), json!([[4]]));
    assert_eq!(granted(&world), [""; 0]);
}

#[test]
fn an_address_that_is_picked_rather_than_typed_grants_nothing() {
    let schema = "create table feeds (id integer primary key, url address text,
                  mirror address text check (mirror in ('https://listed.test/')));";
    let (world, _far) = live(&app(ADDRESSES, schema, ""));
    let typed = json!({ "url": "a.test", "mirror": "https://listed.test/" });
    world.apps.submit(WINDOW, &world.id, submission("feeds.create", json!({}), typed)).unwrap();
    assert_eq!(granted(&world), ["a.test"]);
}

#[test]
fn of_a_list_that_the_page_filled_in_only_what_the_person_added_is_granted() {
    let code = r#"export const watch = write("Watch", { urls: z.array(z.address()) }, ({ urls }) => urls.length);"#;
    let (world, _far) = live(&app(ADDRESSES, FEEDS, code));
    let offered = json!({ "urls": ["https://page.test/", "bare.test", "one.test\ntwo.test"] });
    let typed = json!({ "urls": ["typed.test", " https://page.test ", "bare.test", "one.test", "two.test"] });
    assert_eq!(world.apps.submit(WINDOW, &world.id, submission("watch", offered, typed)).unwrap().result, 5);
    assert_eq!(granted(&world), ["typed.test"]);
}

#[test]
fn an_address_typed_for_several_rows_is_granted() {
    let (world, _far) = reader();
    world.call("seed", Value::Null).unwrap();
    let submission = submission("feeds.update", json!({ "id": 1 }), json!({ "url": "typed.test" }));
    let rows = [whittle_apps::edits::RowSubmission { name: "First".into(), submission }];
    world.apps.submit_many(WINDOW, &world.id, &rows).unwrap();
    assert_eq!(granted(&world), ["typed.test"]);
}

#[test]
fn the_capability_and_a_place_to_type_go_together() {
    let world = World::empty();
    assert_has(world.apps.check(&app("", FEEDS, CODE)), "Add addresses = {");
    let plain = "create table feeds (id integer primary key, url text);";
    assert_has(world.apps.check(&app(ADDRESSES, plain, "")), "`url address text`");
}
