//! Filters, figures, dialogs and timers in the real window.

use serde_json::json;
use whittle_e2e::{World, wait_until};

const SCHEMA: &str =
    "create table costs (id integer primary key, what text not null, amount money not null, created_at datetime);";
const APP: &str = r#"
import { page, sql, z, Chart, Dialog, Filter, Form, Heatmap, Pivot, Progress, Timer } from "whittle";

export const home = page("/", "Costs", { search: z.string().default("") }, ({ search }) => {
  const costs = sql`select * from costs where what like ${`%${search}%`}`;
  return (
    <>
      <Filter id="filter" />
      <Dialog label="New cost"><Form id="add" table="costs" /></Dialog>
      <Progress id="budget" label="Budget" value={sql`select sum(amount) from (${costs})`.value()} max={1000} format="money" />
      <Timer id="timer" label="Since the first" since={sql`select min(created_at) from costs`.value()} />
      <Chart id="chart" type="bar" query={costs} x="what" y="amount" />
      <Heatmap id="days" query={costs} date="created_at" />
      <Pivot id="pivot" query={costs} row="what" column="created_at" value="amount" />
    </>
  );
});"#;

#[test]
fn figures_follow_a_filter_which_keeps_the_focus_and_outlives_back_and_a_restart() {
    let world = World::desktop();
    for (file, text) in [("app.toml", "name = \"Costs\""), ("migrations/001_costs.sql", SCHEMA), ("app.tsx", APP)] {
        world.write(format!("costs/{file}"), text);
    }
    let window = world.open_window();
    window.wait_for("heading", "Connect a model");
    world.whittle(&["install", world.home().join("costs").to_str().unwrap()]).exited(0);
    world.json(&["call", "costs", "costs.create", r#"{"what":"Tea","amount":400}"#]);
    window.click("link", "Costs");
    window.click("button", "New cost");
    window.fill("What", "Jam");
    window.fill("Amount", "9");
    window.click("button", "Add");
    window.wait_for_text("3.00 over");
    wait_until("the dialog closes", || window.script("return !document.querySelector('dialog')") == json!(true));
    let reading = || window.script("return document.querySelector('[role=timer]').textContent");
    let first = reading();
    wait_until("the timer ticks", || reading() != first);

    window.click("button", "Show as a table");
    window.fill("Search", "a");
    wait_until("the address has it", || window.script("return location.hash") == "#/apps/costs/?search=a");
    window.press("m");
    window.wait_for_text("1.00 left");
    window.wait_for("button", "Show as a chart");
    window.click("button", "Back");
    window.wait_for_text("3.00 over");
    wait_until("the filter is empty", || window.value("Search").is_empty());
    window.click("button", "Forward");
    window.wait_for_text("1.00 left");
    drop(window);

    let window = world.open_window();
    window.wait_for_text("1.00 left");
    assert_eq!(window.value("Search"), "am");
    window.click("button", "Clear");
    window.wait_for_text("3.00 over");
}

#[test]
fn a_pivots_cell_leads_to_a_page_whose_calendar_turns_its_month() {
    let schema = "create table costs (id integer primary key, what text not null, day date not null);
        insert into costs (what, day) values ('Tea', '2020-01-10'), ('Jam', '2020-03-10');";
    let app = r#"
        import { page, sql, z, Calendar, Pivot, Text } from "whittle";
        export const home = page("/", "Costs", () => (
          <Pivot id="pivot" table="costs" row="what" column="day" link="/month?what=:what&month=:day" />));
        const given = { month: z.period("month").default(sql`select max(day) from costs`), what: z.string().default("All") };
        export const month = page("/month", "Month", given, ({ month, what }) => (
          <><Text>{what} from {month}</Text><Calendar id="days" table="costs" date="day" day={month} /></>));"#;
    let world = World::desktop();
    for (file, text) in [("app.toml", "name = \"Costs\""), ("migrations/001_costs.sql", schema), ("app.tsx", app)] {
        world.write(format!("costs/{file}"), text);
    }
    let window = world.open_window();
    window.wait_for("heading", "Connect a model");
    world.whittle(&["install", world.home().join("costs").to_str().unwrap()]).exited(0);
    window.click("link", "Costs");
    window.click("link", "1");
    window.wait_for_text("Jam from 2020-03-01");
    window.click("button", "Previous month");
    window.wait_for_text("Jam from 2020-02-01");
    window.wait_for_text("February 2020");
}
