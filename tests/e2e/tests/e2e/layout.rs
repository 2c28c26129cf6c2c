//! Arranging a page and saving a view in the real window.

use whittle_e2e::{World, wait_until};

const SCHEMA: &str = "create table costs (id integer primary key, what text not null, amount money not null);";
const APP: &str = r#"
import { page, sql, Stat, Table } from "whittle";

export const home = page("/", "Costs", () => (
  <>
    <Stat id="count" label="So far" value={sql`select id from costs`.count()} />
    <Table id="costs" title="Spent" table="costs" />
  </>
));"#;

#[test]
fn a_page_is_arranged_and_a_view_saved_and_the_command_line_agrees() {
    let world = World::desktop();
    for (file, text) in [("app.toml", "name = \"Costs\""), ("migrations/001_costs.sql", SCHEMA), ("app.tsx", APP)] {
        world.write(format!("costs/{file}"), text);
    }
    let window = world.open_window();
    window.wait_for("heading", "Connect a model");
    world.whittle(&["install", world.home().join("costs").to_str().unwrap()]).exited(0);
    for input in [r#"{"what":"Tea","amount":400}"#, r#"{"what":"Jam","amount":250}"#] {
        world.json(&["call", "costs", "costs.create", input]);
    }
    window.click("link", "Costs");
    window.click("button", "What");
    window.click("button", "Save view");
    window.fill("Name", "By name");
    window.click("button", "Save");
    window.wait_for("button", "Options for By name");
    let first = || window.script("return document.querySelector('[role=gridcell]').textContent");
    window.click("button", "Default");
    wait_until("the app's order is back", || first() == "Tea");
    window.click("button", "By name");
    wait_until("the view's order is back", || first() == "Jam");

    window.click("button", "Arrange page");
    window.click("button", "Hide the figure So far");
    window.wait_for("button", "Show the figure So far");
    window.click("button", "Columns of Spent");
    window.click("textbox", "Name of the column Amount");
    window.script("document.activeElement.value = ''");
    window.press("Price");
    window.click("button", "Done");
    window.wait_for("columnheader", "Price");
    assert!(!window.text().contains("So far"));

    let page = world.json(&["page", "costs"]);
    assert_eq!(page["children"][0]["columns"][1]["label"], "Price");
    assert_eq!(world.json(&["layout", "costs"]).as_array().unwrap().len(), 3);
    world.whittle(&["layout", "costs", "remove", "9"]).exited(1);
    assert_eq!(world.json(&["layout", "costs", "reset"])[0]["id"]["view"], "By name");
    window.wait_for_text("So far");
}
