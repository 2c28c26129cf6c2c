//! Rows that change or move while the person is at work on them.

use serde_json::{Value, json};
use whittle_e2e::{Window, World, wait_until};

use super::{CTRL, END, ENTER, HOME, TAB, settle};

const SCHEMA: &str = "create table items (id integer primary key, name text not null, qty integer, receipt file text);
    insert into items (name, qty) values ('Apple', 1), ('Bread', 2), ('Corn', 3);";
const CODE: &str = r#"import { page, write, sql, z, Table } from "whittle";
export const fill = write("Fill", {}, () => {
  for (let n = 100; n < 300; n++) sql`insert into items (name, qty) values (${`Jar ${n}`}, 0)`.run();
});
export const more = write("More", { id: z.int(), qty: z.int() }, ({ id, qty }) => {
  sql`update items set qty = ${qty + 1} where id = ${id}`.run();
});
export const home = page("/", "Items", () => <Table id="items" table="items" order="name" editable />);
export const counts = page("/counts", "Counts", () => (
  <Table id="items" query={sql`select id, name, qty from items order by name`}
    actions={[{ label: "One more", run: more }, { label: "Recount", run: more, confirm: "Is there one more?" }]} />
));"#;

/// Chooses a file, which is not read until the page calls `release()`.
const ATTACH_SLOWLY: &str = "const read = FileReader.prototype.readAsDataURL;
    FileReader.prototype.readAsDataURL = function (file) {
      FileReader.prototype.readAsDataURL = read;
      window.release = () => read.call(this, file);
    };
    const [input, chosen] = [document.querySelector('[data-takes-files] input'), new DataTransfer()];
    chosen.items.add(new File(['paid'], name));
    input.files = chosen.files;
    input.dispatchEvent(new Event('change', { bubbles: true }))";

fn pantry() -> World {
    let world = World::desktop();
    world.write("pantry/app.toml", "name = \"Pantry\"");
    world.write("pantry/migrations/001_items.sql", SCHEMA);
    world.write("pantry/app.tsx", CODE);
    world
}

fn open<'a>(world: &'a World, path: &str) -> Window<'a> {
    let window = world.open_window();
    world.json(&["install", "pantry"]);
    window.wait_for("link", "Pantry");
    window.script(&format!("location.hash = '#/apps/pantry{path}'"));
    window.wait_for("gridcell", "Apple");
    window
}

fn update(world: &World, change: Value) {
    world.json(&["call", "pantry", "items.update", &change.to_string()]);
}

/// Of Apple, Bread and Corn, whatever they are called by now.
fn stored(world: &World, column: &str) -> Value {
    let rows = world.json(&["sql", "pantry", &format!("select {column} from items where id <= 3 order by id")]);
    rows.as_array().unwrap().iter().map(|row| row[column].clone()).collect()
}

fn wait_for_top_row(window: &Window<'_>, name: &str) {
    let top = "return document.querySelector('.grid-body [aria-rowindex=\"2\"] [aria-colindex=\"2\"]')?.textContent";
    wait_until("the rows to move", || window.script(top) == name);
}

fn type_over(window: &Window<'_>, text: &str) {
    window.press(&text[..1]);
    window.press(&text[1..]);
}

#[test]
fn the_cursor_and_an_open_editor_keep_to_their_row_or_go_nowhere() {
    let world = pantry();
    let window = open(&world, "/");
    window.click("gridcell", "Apple");
    type_over(&window, &format!("Zucchini{TAB}"));
    wait_for_top_row(&window, "Bread");
    type_over(&window, &format!("99{ENTER}"));
    window.wait_for("gridcell", "99");
    assert_eq!(stored(&world, "qty"), json!([99, 2, 3]));

    window.click("gridcell", "Corn");
    type_over(&window, "Cob");
    update(&world, json!({ "id": 2, "name": "Rye" }));
    wait_for_top_row(&window, "Corn");
    let top_of = |selector| format!("document.querySelector('{selector}').getBoundingClientRect().top");
    let apart = format!("return Math.abs({} - {})", top_of(".cell-editor"), top_of(".grid-body [role=row]"));
    wait_until("the editor to follow", || window.script(&apart).as_f64().is_some_and(|apart| apart < 10.0));
    window.press(&TAB.to_string());
    type_over(&window, &format!("77{ENTER}"));
    window.wait_for("gridcell", "77");
    assert_eq!(stored(&world, "qty"), json!([99, 2, 77]));

    world.json(&["call", "pantry", "fill"]);
    window.wait_for_text("203 rows");
    window.click("gridcell", "Cob");
    type_over(&window, &format!("Yam{TAB}"));
    wait_for_top_row(&window, "Jar 100");
    window.press("5");
    assert_eq!(window.script("return document.querySelectorAll('.cell-editor, .grid-body [id]').length"), 0);
    window.press(&format!("{CTRL}{HOME}"));
    window.press("J");
    window.wait_for("textbox", "Name");
}

#[test]
fn an_action_on_ticked_rows_takes_their_newest_values() {
    let world = pantry();
    let window = open(&world, "/counts");
    let in_bar = |label: &str| {
        let buttons = "[...document.querySelectorAll('.selection-bar button')]";
        window.script(&format!("{buttons}.find((button) => button.textContent === '{label}').click()"));
    };
    let wait_until_done = || wait_until("the action", || !window.text().contains("1 selected"));
    window.click("checkbox", "Select Corn");
    window.wait_for_text("1 selected");
    update(&world, json!({ "id": 3, "qty": 50 }));
    window.wait_for("gridcell", "50");
    assert_eq!(window.script("return document.querySelectorAll('.grid-body :checked').length"), 1);
    in_bar("One more");
    wait_until_done();
    assert_eq!(stored(&world, "qty"), json!([1, 2, 51]));

    // Out of view, and changed while the question is open.
    world.json(&["call", "pantry", "fill"]);
    window.wait_for_text("203 rows");
    window.click("checkbox", "Select Corn");
    window.wait_for_text("1 selected");
    window.script("document.querySelector('[role=grid]').focus()");
    window.press(&format!("{CTRL}{END}"));
    settle(&window);
    window.wait_for("gridcell", "Jar 299");
    in_bar("Recount");
    window.wait_for_text("Is there one more?");
    update(&world, json!({ "id": 3, "qty": 70 }));
    window.click("button", "Recount");
    wait_until_done();
    assert_eq!(stored(&world, "qty"), json!([1, 2, 71]));
}

#[test]
fn a_cell_and_ticked_rows_are_not_saved_while_their_file_is_on_its_way() {
    let world = pantry();
    let window = open(&world, "/");
    let attach_and_save = |name: &str, button: &str| {
        window.wait_for_text("Choose or drop a file");
        window.script(&format!("const name = '{name}'; {ATTACH_SLOWLY}"));
        window.wait_for_text("Attaching");
        window.click("button", button);
        window.wait_for_text("A file is still being attached.");
    };
    let release_and_save = |name: &str, button: &str, rows: usize| {
        window.script("release()");
        window.wait_for("button", &format!("Remove {name}"));
        wait_until("the upload", || !window.text().contains("Attaching"));
        window.click("button", button);
        wait_until("the file to be saved", || stored(&world, "receipt").to_string().matches(name).count() == rows);
    };
    window.click("gridcell", "Apple");
    window.press(&format!("{END}{ENTER}"));
    attach_and_save("one.txt", "Save");
    // Nor does a press elsewhere close it.
    window.script("document.body.dispatchEvent(new PointerEvent('pointerdown', { bubbles: true, cancelable: true }))");
    release_and_save("one.txt", "Save", 1);

    window.wait_for("button", "one.txt");
    window.click("checkbox", "Select all rows");
    window.click("button", "Set…");
    window.click("menuitem", "Receipt");
    attach_and_save("all.txt", "Set Receipt");
    assert!(stored(&world, "receipt").to_string().contains("one.txt"));
    release_and_save("all.txt", "Set Receipt", 3);
}

#[test]
fn opening_a_row_from_the_palette_keeps_the_tables_sort_and_drops_its_filter() {
    let world = pantry();
    let window = open(&world, "/");
    window.click("button", "Qty");
    window.click("button", "Options for Name");
    window.click("menuitem", "Filter…");
    window.fill("Text", &format!("apple{ENTER}"));
    window.wait_for_text("1 of 3 rows");
    let sorted = "return document.querySelector('[aria-sort=ascending], [aria-sort=descending]')?.innerText.trim()";
    assert_eq!(window.script(sorted), "Qty");

    window.press(&format!("{CTRL}k"));
    window.fill("Search, run, or describe", "bread");
    window.click("option", "Bread");
    window.wait_for("gridcell", "Bread");
    assert_eq!((window.value("Search Items"), window.script(sorted)), ("bread".into(), json!("Qty")));
}
