//! A board, a checklist and a list of choices in the real window.

use serde_json::{Value, json};
use whittle_e2e::{World, wait_until};

const SCHEMA: &str = "
  create table deals (
    id integer primary key, name text not null, called boolean not null default false,
    stage text not null default 'Lead' check (stage in ('Lead', 'Offer', 'Won')),
    constraint \"Call them first.\" check (called or stage != 'Won'));
  insert into deals (name) values ('Acme');";

const APP: &str = r#"import { page, Board, Checklist } from "whittle";

export const home = page("/", "Deals", () => (
  <>
    <Board id="deals" table="deals" group="stage" />
    <Checklist id="calls" table="deals" done="called" show={["name"]} editable />
  </>
));
"#;

const RIGHT: char = '\u{e014}';
const DOWN: &str = "\u{e015}";
const ENTER: char = '\u{e007}';

#[test]
fn a_card_is_carried_by_keyboard_goes_back_when_refused_and_moves_by_its_menu() {
    let world = World::desktop();
    let window = world.open_window();
    world.write("deals/app.toml", "name = \"Deals\"\n");
    world.write("deals/app.tsx", APP);
    world.write("deals/migrations/001_deals.sql", SCHEMA);
    world.json(&["install", "deals"]);
    let stored = |column: &str| -> Value {
        world.json(&["sql", "deals", &format!("select {column} as value from deals")])[0]["value"].take()
    };
    let lane = || window.script("return document.querySelector('.entry-card').closest('.lane').ariaLabel");
    window.click("link", "Apps");
    window.click("link", "Deals");
    window.wait_for("button", "Acme");

    window.script("document.querySelector('.entry-opener').focus()");
    window.press(&format!(" {RIGHT} "));
    wait_until("the card is stored in Offer", || stored("stage") == "Offer");
    window.press(&format!(" {RIGHT} "));
    window.wait_for_text("Call them first.");
    wait_until("the card is back", || lane() == "Offer");

    window.click("checkbox", "Acme");
    window.wait_for_text("1 of 1 done");
    wait_until("the tick is stored", || stored("called + 0") == 1);
    window.script("document.querySelector('[data-entry-menu]').focus()");
    window.press(&ENTER.to_string());
    window.click("menuitem", "Won");
    wait_until("the card is stored in Won", || stored("stage") == "Won");

    window.fill("Add to Calls", &format!("Globex{ENTER}"));
    window.wait_for("button", "Globex");
    assert_eq!(stored("count(*)"), json!(2));
}

const FLASHCARD: &str = r#"import { page, Button, Checklist, Link, Reveal, Section, Text } from "whittle";

export const home = page("/", "Study", () => (
  <Section focus title="What does this mean?">
    <Text large>o queijo</Text>
    <Reveal label="Show meaning" shortcut="space">
      <Text>cheese</Text>
      <Button label="Again" run="deals.update" input={{ id: 1, called: false }} />
    </Reveal>
    <Link to="/calls" shortcut="c">Go on</Link>
  </Section>
));

export const calls = page("/calls", "Calls", () => <Checklist id="calls" table="deals" done="called" ticked="rung" />);
"#;

#[test]
fn keys_turn_a_flashcard_and_follow_a_link_to_a_checklist_with_its_own_word() {
    let world = World::desktop();
    let window = world.open_window();
    world.write("deals/app.toml", "name = \"Deals\"\n");
    world.write("deals/app.tsx", FLASHCARD);
    world.write("deals/migrations/001_deals.sql", SCHEMA);
    world.json(&["install", "deals"]);
    window.click("link", "Apps");
    window.click("link", "Deals");
    window.wait_for("button", "Show meaning");

    window.press(" ");
    window.wait_for_text("cheese");
    window.click("button", "Again");
    wait_until("the same card to hide its answer", || !window.text().contains("cheese"));
    window.press("c");
    window.click("checkbox", "Acme");
    window.wait_for_text("1 of 1 rung");
    window.wait_for_text("Ticked Acme");
}

#[test]
fn a_required_choice_is_saved_as_it_is_shown_after_a_change_of_mind() {
    let world = World::desktop();
    let window = world.open_window();
    let form = APP.replace("Board, Checklist", "Form, Checklist").replace("<Board", "<Form");
    world.write("deals/app.toml", "name = \"Deals\"\n");
    world.write("deals/app.tsx", &form.replace(" group=\"stage\"", ""));
    world
        .write("deals/migrations/001_deals.sql", SCHEMA.replace(" default 'Lead'", "").split("insert").next().unwrap());
    world.json(&["install", "deals"]);
    window.click("link", "Apps");
    window.click("link", "Deals");
    window.fill("Name", "Acme");

    let choice = "document.querySelector('select[name=stage]')";
    window.script(&format!("{choice}.focus()"));
    for stage in ["Lead", "Offer"] {
        window.press(DOWN);
        assert_eq!(window.script(&format!("return {choice}.value")), stage);
    }
    window.script(&format!("{choice}.form.requestSubmit()"));
    let stored = || world.json(&["sql", "deals", "select stage from deals"]);
    wait_until("the row", || stored() != json!([]));
    assert_eq!(stored(), json!([{ "stage": "Offer" }]));
}
