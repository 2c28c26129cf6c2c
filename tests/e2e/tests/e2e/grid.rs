//! Tables in the real window: scrolling a large one, and working in it as in a spreadsheet.

mod changing;

use serde_json::{Value, json};
use whittle_e2e::{Window, World, wait_until};

const ENTER: char = '\u{e007}';
const TAB: char = '\u{e004}';
const SHIFT: char = '\u{e008}';
const CTRL: char = '\u{e009}';
const PAGE_DOWN: &str = "\u{e00f}";
const END: char = '\u{e010}';
const HOME: char = '\u{e011}';
const RIGHT: char = '\u{e014}';
const DOWN: char = '\u{e015}';

const SCHEMA: &str = "create table entries (id integer primary key, name text not null, amount money,
    kind text not null default 'Food' check (kind in ('Food', 'Rent')));";
const CODE: &str = r#"import { page, write, sql, z, Table } from "whittle";
export const fill = write("Fill", { from: z.int(), to: z.int() }, ({ from, to }) => {
  sql`with recursive n(i) as (select cast(${from} as integer) union all select i + 1 from n where i < ${to})
      insert into entries (name, amount) select 'Entry ' || i, i * 7919 % 100000 from n`.run();
});
export const home = page("/", "Entries", () => <Table id="entries" table="entries" editable />);"#;

fn ledger(rows: u32) -> World {
    let world = World::desktop();
    world.configure("[display]\nlocale = \"en-GB\"");
    world.write("ledger/app.toml", "name = \"Ledger\"\ncurrency = \"EUR\"");
    world.write("ledger/migrations/001_entries.sql", SCHEMA);
    world.write("ledger/app.tsx", CODE);
    world.json(&["install", "ledger"]);
    for from in (1..=rows).step_by(50_000) {
        world.json(&["call", "ledger", "fill", &json!({ "from": from, "to": rows.min(from + 49_999) }).to_string()]);
    }
    world.whittle(&["stop"]).exited(0);
    world
}

fn open(world: &World) -> Window<'_> {
    let window = world.open_window();
    window.wait_for("link", "Today");
    window.script("location.hash = '#/apps/ledger/'");
    window.wait_for("grid", "Entries");
    window
}

fn column(world: &World, name: &str) -> Value {
    let rows = world.json(&["sql", "ledger", &format!("select {name} from entries order by id")]);
    rows.as_array().unwrap().iter().map(|row| row[name].clone()).collect()
}

fn settle(window: &Window<'_>) {
    wait_until("the rows to come", || {
        window.script("await new Promise(requestAnimationFrame); return document.querySelector('[role=grid]').ariaBusy")
            == "false"
    });
}

/// Small steps as a wheel makes, then leaps as the scrollbar does. It also looks straight after each, since a browser
/// may paint a scroll before any script has heard of it.
fn scroll_about(window: &Window<'_>) {
    for step in ["grid.scrollTop + 90", "grid.scrollHeight * ((frame * 0.037) % 1)"] {
        window.script(&format!(
            "const grid = document.querySelector('[role=grid]');
             for (let frame = 0; frame < 40; frame++) {{
               grid.scrollTop = {step};
               look();
               await new Promise(requestAnimationFrame);
             }}
             grid.focus()"
        ));
        settle(window);
    }
    window.press(&PAGE_DOWN.repeat(12));
    window.press(&format!("{CTRL}{END}"));
    settle(window);
}

#[test]
fn a_large_table_scrolls_with_no_blank_frame() {
    // More rows than a browser has height for.
    let world = ledger(300_000);
    let window = open(&world);
    window.wait_for("gridcell", "Entry 1");
    window.script(include_str!("grid/frames.js"));

    scroll_about(&window);
    window.wait_for("gridcell", "Entry 300000");
    window.click("button", "Amount");
    window.wait_for("gridcell", "€0.00");
    scroll_about(&window);
    window.wait_for("gridcell", "€999.99");
    window.fill("Search Entries", "77");
    window.wait_for_text(" of 300,000 rows");
    settle(&window);
    scroll_about(&window);

    let sampled = window.script("return [sampled.seen, sampled.tops.size, sampled.blank]");
    assert!(sampled[0].as_u64() > Some(400) && sampled[1].as_u64() > Some(10), "{sampled}");
    assert_eq!(sampled[2], 0, "{sampled}");
}

#[test]
fn cells_are_typed_over_added_up_copied_and_pasted() {
    let world = ledger(3);
    let window = open(&world);
    window.click("gridcell", "Entry 1");
    window.press("=");
    window.press(&format!("Tea{TAB}"));
    window.press("2");
    window.press(&format!(".50{ENTER}"));
    window.wait_for("gridcell", "€2.50");
    assert_eq!(column(&world, "name"), json!(["=Tea", "Entry 2", "Entry 3"]));

    window.press(&format!("{CTRL}{HOME}"));
    window.press(&format!("{SHIFT}{RIGHT}{DOWN}"));
    window.wait_for_text("Sum €160.88");
    window.press(&format!("{CTRL}c"));
    window.wait_for_text("Copied 4 cells");
    window.click("gridcell", "Entry 3");
    window.press(&format!("{CTRL}v"));
    window.wait_for_text("Pasted into 1 row. Added 1 row.");
    assert_eq!(column(&world, "name"), json!(["=Tea", "Entry 2", "=Tea", "Entry 2"]));
    assert_eq!(column(&world, "amount"), json!([250, 15838, 250, 15838]));
}

#[test]
fn the_rows_that_pass_a_filter_are_changed_together_and_the_filter_outlasts_a_restart() {
    let world = ledger(120);
    let window = open(&world);
    window.click("button", "Options for Name");
    window.click("menuitem", "Filter…");
    window.fill("Text", &format!("entry 11{ENTER}"));
    window.wait_for_text("11 of 120 rows");
    drop(window);

    let window = open(&world);
    window.wait_for_text("11 of 120 rows");
    window.click("checkbox", "Select all rows");
    window.click("button", "Delete 11 rows");
    window.wait_for_text("Delete 11 rows?");
    window.click("button", "Delete");
    window.wait_for_text("0 of 109 rows");
    window.click("button", "Undo");
    window.wait_for_text("11 of 120 rows");
}
