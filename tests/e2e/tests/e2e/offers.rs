//! Cards on Today, intents and the palette's search, in the real window.

use serde_json::json;
use whittle_e2e::{Window, World};

const PALETTE: &str = "\u{e009}k\u{e000}";

fn with_starters(world: &World) -> Window<'_> {
    let window = world.open_window();
    window.wait_for("heading", "Starters");
    for starter in ["notes", "expenses"] {
        world.json(&["new", starter, "--starter", starter]);
    }
    window
}

#[test]
fn a_card_follows_its_rows_and_gives_way_to_the_description_when_it_fails() {
    let world = World::desktop();
    let window = world.open_window();
    window.wait_for("heading", "Starters");
    world.write("tally/app.toml", "name = \"Tally\"\ndescription = \"Counts sheep\"\ncard = \"/\"");
    world.write("tally/migrations/001_sheep.sql", "create table sheep (id integer primary key, name text);");
    let code = r#"import { fail, page, sql, Text } from "whittle";
        export const home = page("/", "Tally", () => {
          const count = sql`select id from sheep`.count();
          return count > 1 ? fail("Asleep.") : <Text>{count} so far</Text>;
        });"#;
    world.write("tally/app.tsx", code);
    world.json(&["install", "tally"]);
    window.wait_for_text("0 so far");
    assert!(!window.text().contains("Counts sheep"));
    world.json(&["call", "tally", "sheep.create"]);
    window.wait_for_text("1 so far");
    world.json(&["call", "tally", "sheep.create"]);
    window.wait_for_text("Counts sheep");
    assert!(!window.text().contains("so far"));
}

#[test]
fn selected_text_goes_to_an_app_through_its_form() {
    let world = World::desktop();
    let window = with_starters(&world);
    window.wait_for_text("This month");
    window.script("document.activeElement.blur(); getSelection().selectAllChildren(document.querySelector('h1'))");
    window.press(PALETTE);
    window.click("option", "Save as a note");
    window.fill("Title", "A question\u{e007}");
    window.wait_for_text("Added");
    let expected = json!([{ "title": "A question", "body": "What do you want to build?" }]);
    assert_eq!(world.json(&["sql", "notes", "select title, body from notes"]), expected);
}

#[test]
fn the_palette_finds_a_row_and_opens_its_page_or_its_table() {
    let world = World::desktop();
    let window = with_starters(&world);
    world.json(&["call", "notes", "notes.create", r#"{"title": "Menu", "body": "Crème brûlée"}"#]);
    for description in ["Crêpes", "Bus"] {
        let input = json!({ "description": description, "amount": 450 }).to_string();
        world.json(&["call", "expenses", "expenses.create", &input]);
    }
    for (words, option) in [("brulee", "Menu"), ("crepes", "Crêpes")] {
        window.press(PALETTE);
        window.fill("Search, run, or describe", words);
        window.click("option", option);
        match option {
            "Menu" => window.wait_for_text("Crème brûlée"),
            _ => window.wait_for_text("1 of 2 rows"),
        }
        let address = if option == "Menu" { "#/apps/notes/notes/1" } else { "#/apps/expenses/" };
        whittle_e2e::wait_until("the page", || window.script("return location.hash") == address);
    }
    assert_eq!(window.value("Search Expenses"), "crepes");
}
