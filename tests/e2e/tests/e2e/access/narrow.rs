//! What is laid out differently in the narrowest window.

use serde_json::json;
use whittle_e2e::{World, wait_until};

use super::{
    audit::{Audit, ENTER, ESCAPE, SMALLEST},
    keyboard::wait_for_focus,
};

const CHORES: &str = r#"import { page, sql, Table, write, z } from "whittle";
const set = (id: number, state: string) => void sql`update chores set state = ${state} where id = ${id}`.run();
export const finish = write("Finish", { id: z.number() }, ({ id }) => set(id, "done"));
export const delay = write("Delay", { id: z.number() }, ({ id }) => set(id, "later"));
const actions = [{ label: "Mark as finished", run: finish }, { label: "Put off until next week", run: delay }];
export const home = page("/", "Chores", () => (
  <Table id="chores" title="Everything that is still to do" table="chores" editable actions={actions} />
));"#;

#[test]
fn the_results_and_the_reader_take_turns_at_the_whole_width() {
    let world = World::desktop();
    let audit = Audit::open(&world);
    let window = &audit.window;
    world.write("notes/rye.md", "# Rye\n\nFeed the starter.\n\n## Baking\n\nUse steam.");
    world.json(&["library", "add", "notes"]);
    audit.take(SMALLEST);
    window.script("location.hash = '#/library/find?q=starter'");
    let fills = |pane: &str| {
        let script = format!(
            "const [pane, find] = ['.{pane}', '.find'].map((it) => document.querySelector(it));
             return !!pane && getComputedStyle(pane).visibility === 'visible' && pane.offsetWidth === find.offsetWidth"
        );
        window.script(&script) == true
    };
    window.wait_for("option", "Rye");
    assert!(fills("find-results") && !fills("find-entry"));

    window.fill("Search the library", ENTER);
    window.wait_for_text("Use steam.");
    assert!(fills("find-entry") && !fills("find-results"));
    wait_for_focus(window, ".find-entry *");
    window.press(ESCAPE);
    wait_for_focus(window, ".find-box input");
    assert!(fills("find-results"));

    window.click("option", "Rye");
    window.wait_for_text("Use steam.");
    assert_eq!(audit.faults(), [""; 0]);
    window.click("button", "Back to the results");
    assert!(fills("find-results"));
}

#[test]
fn a_selection_bar_cuts_no_label_short_and_keeps_its_actions_in_a_menu() {
    let world = World::desktop();
    let audit = Audit::open(&world);
    let window = &audit.window;
    world.write("chores/app.toml", "name = \"Chores\"");
    let schema = "create table chores (id integer primary key, name text, state text);
        insert into chores (name) values ('Sweep'), ('Dust');";
    world.write("chores/migrations/001_chores.sql", schema);
    world.write("chores/app.tsx", CHORES);
    world.json(&["install", "chores"]);
    audit.take(SMALLEST);
    window.script("location.hash = '#/apps/chores/'");
    window.click("checkbox", "Select all rows");
    window.wait_for("button", "Delete 2 rows");
    let cut = "const parts = [...document.querySelectorAll('.selection-bar, .selection-bar .clip')];
        return parts.filter((it) => it.scrollWidth > it.clientWidth).map((it) => it.innerText)";
    assert_eq!(window.script(cut), json!([]));

    window.click("button", "Actions");
    window.click("menuitem", "Put off until next week");
    let states = || world.json(&["sql", "chores", "select distinct state from chores"]);
    wait_until("both rows", || states() == json!([{ "state": "later" }]));
}
