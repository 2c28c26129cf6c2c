//! Forms and their fields, in the real window.

mod typing;

use serde_json::json;
use whittle_e2e::World;

const SCHEMA: &str = "create table cafes (id integer primary key, name text not null, rating rating integer,
        visited date, opens time text, website link text, photo image text default 'sample/front.jpg', notes markdown text);
    create table tags (id integer primary key, name text not null unique);
    create table cafe_tags (cafe_id integer references cafes, tag_id integer references tags, primary key (cafe_id, tag_id));";
const CODE: &str = r#"import { page, read, z, Form } from "whittle";
    export const split = read("Split", { bill: z.money() }, ({ bill }) => bill / 2);
    export const home = page("/", "Cafes", () => <>
      <Form id="add" table="cafes" />
      <Form id="split" run={split} result="money" />
    </>);"#;
const ENTER: char = '\u{e007}';
const TAB: char = '\u{e004}';
const RIGHT: char = '\u{e014}';
const DOWN: char = '\u{e015}';

#[test]
fn each_field_is_filled_in_under_the_windows_policy_and_a_result_is_shown() {
    let world = World::desktop();
    world.write("cafes/app.toml", "name = \"Cafes\"");
    world.write("cafes/migrations/001_tables.sql", SCHEMA);
    world.write("cafes/app.tsx", CODE);
    let window = world.open_window();
    world.whittle(&["install", "cafes"]).exited(0);
    window.script(
        "window.refused = []; addEventListener('securitypolicyviolation', (e) => refused.push(e.violatedDirective))",
    );
    window.click("link", "Cafes");

    window.fill("Name", "Nicola");
    window.click("radio", "4 stars");
    window.fill("Visited", &format!("2027-03-15{DOWN}"));
    window.wait_for("dialog", "Choose a day");
    window.press(&RIGHT.to_string());
    window.press(&ENTER.to_string());
    window.fill("Opens", "730am");
    window.fill("Website", "cafe.invalid");
    window.click("button", "View front.jpg");
    window.click("button", "Close");
    window.click("combobox", "Tags");
    window.press(&format!("Terrace,terrace{ENTER}Quiet{TAB}"));
    window.click("button", "Bulleted list");
    window.press("strong coffee");
    window.click("button", "Bold");
    let wrapping =
        "return getComputedStyle(document.querySelector('.writing').shadowRoot.querySelector('.cm-scroller')).display";
    assert_eq!(window.script(wrapping), "flex");
    window.click("button", "Add");
    window.wait_for_text("Added");
    let cafe = json!({
        "id": 1, "name": "Nicola", "rating": 4, "visited": "2027-03-16", "website": "https://cafe.invalid",
        "opens": "07:30", "photo": "sample/front.jpg", "notes": "- strong **coffee**", "tags": ["Quiet", "Terrace"],
    });
    assert_eq!(world.json(&["call", "cafes", "cafes.list"]), json!([cafe]));

    window.fill("Bill", &format!("25{ENTER}"));
    window.wait_for_text("12.50");
    assert_eq!((window.value("Bill"), window.script("return refused")), ("25".into(), json!([])));
}
