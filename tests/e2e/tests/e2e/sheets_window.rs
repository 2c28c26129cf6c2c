//! Spreadsheets in the real window: to an app, into a table, and out again.

use std::fs;

use serde_json::{Value, json};
use whittle_e2e::{Window, World, wait_until};

const CHOOSER: &str = "Choose a spreadsheet";

fn choose(world: &World, name: &str, text: &str) {
    world.write(name, text);
    world.pick(CHOOSER, &world.home().join(name));
}

fn select(window: &Window<'_>, label: &str, value: &str) {
    window.wait_for("combobox", label);
    window.script(&format!(
        "const box = document.querySelector('dialog select[aria-label=\"{label}\"]');
         box.value = '{value}';
         box.dispatchEvent(new Event('change', {{ bubbles: true }}))"
    ));
}

fn spent(world: &World) -> Value {
    world.json(&["sql", "expenses", "select count(*) as n, sum(amount) as total from expenses"])[0].take()
}

#[test]
fn a_file_becomes_an_app_once_its_dates_are_settled_and_the_idea_waits_for_the_engineer() {
    let world = World::desktop();
    let window = world.open_window();
    window.fill("Describe the app you want", "Add a weekly goal");
    window.click("button", "Add a spreadsheet");
    choose(&world, "walks.csv", "My walks\n\nDay,Steps,Gate\n03/04/2026,8000,12\n05/04/2026,9100,7\n");
    window.wait_for_text("left out as a title");
    window.wait_for("radio", "4 March 2026");
    window.wait_for_text("Answer the question above first.");
    window.click("radio", "3 April 2026");
    select(&window, "Type of Gate", "text");
    window.click("button", "Create app");
    window.wait_for_text("is ready, with 2 rows");
    assert_eq!(
        world.json(&["sql", "walks", "select day, steps, gate from walks order by id"]),
        json!([{ "day": "2026-04-03", "steps": 8000, "gate": "12" }, { "day": "2026-04-05", "steps": 9100, "gate": "7" }])
    );
    wait_until("the words in the engineer's box", || {
        window.script("return document.querySelector('.beside textarea')?.value") == "Add a weekly goal"
    });
}

#[test]
fn a_second_import_adds_only_new_rows_and_is_undone_in_one_step_and_the_table_exports() {
    let world = World::desktop();
    let window = world.open_window();
    window.click("button", "Add Expenses");
    window.click("link", "Manage");
    let march = "Day,Shop,Amount\n2026-03-02,Baker,4.80\n2026-03-02,Baker,4.80\n";
    window.click("button", "Import into Expenses");
    choose(&world, "march.csv", march);
    select(&window, "Description comes from", "header Shop");
    window.click("button", "Import 2 rows");
    window.wait_for_text("Added 2 rows");

    window.click("button", "Import into Expenses");
    choose(&world, "april.csv", &format!("{march}2026-04-01,Rent,900.00\n"));
    window.wait_for_text("as you chose for the last file");
    window.wait_for_text("1 new row · 2 already there");
    window.click("button", "Import 1 row");
    window.wait_for_text("Added 1 row");
    assert_eq!(spent(&world), json!({ "n": 3, "total": 90960 }));
    window.click("button", "Undo");
    wait_until("the undo", || spent(&world) == json!({ "n": 2, "total": 960 }));

    window.click("button", "Export Expenses");
    window.click("radio", "JSON");
    window.click("button", "Export…");
    let file = world.home().join("out.json");
    world.pick("Export rows", &file);
    window.wait_for_text("Exported 2 rows");
    let rows: Value = serde_json::from_str(&fs::read_to_string(file).unwrap()).unwrap();
    assert_eq!(rows.as_array().map(Vec::len), Some(2));
    assert!(rows.to_string().contains("Baker"));
}

#[test]
fn a_bad_cell_is_named_by_row_and_column_and_nothing_can_be_imported() {
    let world = World::desktop();
    let window = world.open_window();
    window.click("button", "Add Expenses");
    window.click("link", "Manage");
    window.click("button", "Import into Expenses");
    choose(&world, "bad.csv", "Description,Amount\nBaker,4.80\nRent,lots\nBus,2.00\n");
    window.wait_for_text("Row 3, Amount");
    assert_eq!(window.script("return document.querySelector('dialog .primary').disabled"), true);
    assert_eq!(spent(&world)["n"], 0);
}

#[test]
fn debits_are_signed_and_a_searched_table_exports_the_rows_in_view() {
    let world = World::desktop();
    let window = world.open_window();
    window.click("button", "Add a spreadsheet");
    let debits: String = (1..=20).map(|day| format!("2026-03-{day:02},Shop {day},{day}.50,Debit\n")).collect();
    choose(&world, "bank.csv", &format!("Date,Payee,Amount,Type\n{debits}2026-03-27,Work,900.00,Credit\n"));
    window.wait_for_text("Make money out negative in “Amount”, going by “Type”");
    window.click("button", "Create app");
    window.wait_for_text("is ready, with 21 rows");

    window.fill("Search Rows", "shop 17");
    window.wait_for_text("1 of 21 rows");
    window.click("button", "More for Rows");
    window.click("menuitem", "Export…");
    window.wait_for("radio", "The 1 row in view");
    window.click("button", "Export…");
    let file = world.home().join("out.csv");
    world.pick("Export rows", &file);
    window.wait_for_text("Exported 1 row");
    assert_eq!(fs::read_to_string(file).unwrap().lines().nth(1), Some("2026-03-17,Shop 17,-17.50,Debit"));
}
