//! What a form holds before it is sent, after it, and while its page changes.

use serde_json::json;
use whittle_e2e::{Window, World, wait_until};

use super::{ENTER, TAB};

const CTRL: char = '\u{e009}';
const SCHEMA: &str = "create table recipes (id integer primary key, title text not null);
    create table tags (id integer primary key, name text not null unique);
    create table recipe_tags (recipe_id integer references recipes, tag_id integer references tags, primary key (recipe_id, tag_id));
    create table needs (id integer primary key, name text not null, shop text, got boolean not null default false);";
const CODE: &str = r#"import { page, write, now, sql, z, Checklist, Form, Table, Text } from "whittle";
    export const log = write("Log", { note: z.string(), at: z.datetime(), recipe_id: z.int() }, () => {});
    export const home = page("/", "Recipes", () => <Form id="add" table="recipes" />);
    export const shopping = page("/shopping", "Shopping", () => <>
      <Checklist id="list" table="needs" done="got" editable />
      <Table id="market" table="needs" editable add={{ initial: { shop: "Market" } }} />
      <Table id="bakery" table="needs" editable add={{ initial: { shop: "Bakery" } }} />
    </>);
    export const diary = page("/diary", "Diary", () => <>
      <Text>Drawn at {now()}</Text>
      <Form id="log" run={log} input={{ at: now(), recipe_id: sql`select count(*) from recipes`.value() }} />
    </>);"#;

fn open<'a>(world: &'a World, path: &str) -> Window<'a> {
    world.write("kitchen/app.toml", "name = \"Kitchen\"");
    world.write("kitchen/migrations/001_tables.sql", SCHEMA);
    world.write("kitchen/app.tsx", CODE);
    world.json(&["install", "kitchen"]);
    world.whittle(&["stop"]).exited(0);
    let window = world.open_window();
    window.wait_for("link", "Kitchen");
    window.script(&format!("location.hash = '#/apps/kitchen{path}'"));
    window
}

/// Does something until the diary has been drawn at a later second.
fn redraw(window: &Window<'_>, cause: impl Fn()) {
    window.wait_for_text("Drawn at");
    let drawn = || window.script("return document.querySelector('p.text').innerText");
    let before = drawn();
    wait_until("the page to be drawn again", || {
        cause();
        drawn() != before
    });
}

#[test]
fn a_form_sent_from_its_tags_is_left_empty() {
    let world = World::desktop();
    let window = open(&world, "/");
    window.fill("Title", &format!("Dal{TAB}"));
    window.press("vegan");
    window.press(&format!("{CTRL}{ENTER}"));
    wait_until("the focus to return", || window.script("return document.activeElement.name") == "title");
    let held =
        "return [...document.querySelectorAll('.page-form :is(input, .badge)')].map((it) => it.value ?? it.innerText)";
    assert_eq!(window.script(held), json!(["", ""]));
    let dal = json!({ "id": 1, "title": "Dal", "tags": ["vegan"] });
    assert_eq!(world.json(&["call", "kitchen", "recipes.list"]), json!([dal]));
}

#[test]
fn a_dialog_begins_with_the_values_of_the_button_that_opened_it() {
    let world = World::desktop();
    let window = open(&world, "/shopping");
    window.fill("Add to List", "Oat milk");
    window.click("button", "Details…");
    assert_eq!((window.value("Name"), window.value("Shop")), ("Oat milk".into(), String::new()));
    for shop in ["Bakery", "Market"] {
        window.click("button", "Cancel");
        window.script(&format!("document.querySelector('[aria-label={shop}] [data-command]').click()"));
        assert_eq!(window.value("Shop"), shop);
    }
}

#[test]
fn typing_outlasts_a_change_of_the_forms_inputs_unless_they_name_another_row() {
    let world = World::desktop();
    let window = open(&world, "/diary");
    window.fill("Note", "Too salty");
    redraw(&window, || drop(world.json(&["call", "kitchen", "needs.create", r#"{ "name": "Rice" }"#])));
    assert_eq!(window.value("Note"), "Too salty");
    world.json(&["call", "kitchen", "recipes.create", r#"{ "title": "Dal" }"#]);
    wait_until("another row's form", || window.value("Note").is_empty());
}

#[test]
fn an_open_page_is_drawn_again_at_midnight() {
    let world = World::desktop();
    let window = open(&world, "/diary");
    window.script("window.clock = Date.now");
    // The window's clock goes to just before its next midnight. The host's cannot, so `now()` is the witness.
    let nearly_midnight = "if (Date.now() < (window.due ?? 0)) return;
        window.due = new Date(Date.now()).setHours(24, 0, 2);
        const ahead = due - 2500 - clock();
        Date.now = () => clock() + ahead;
        document.dispatchEvent(new Event('visibilitychange'))";
    redraw(&window, || drop(window.script(nearly_midnight)));
}
