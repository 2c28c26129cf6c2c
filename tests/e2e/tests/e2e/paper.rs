//! A page leaves Whittle as a PDF or as one HTML file.

use std::{fs, process::Command};

use whittle_e2e::{World, wait_for};

const APP: &str = r#"import { page, sql, Form, Stat, Table, Text } from "whittle";
export const home = page("/", "Invoice <7>", () => (
  <>
    <Text>{"Thanks <script>alert(1)</script>"}</Text>
    <Stat id="margin" label="My margin" value={4242} />
    <Form id="add" title="New line" table="lines" />
    <Table id="lines" table="lines" totals={["amount"]} editable />
  </>
));"#;
const LINES: &str = "create table lines (id integer primary key, item text not null, amount money not null);
    with recursive n(i) as (values (1) union all select i + 1 from n where i < 620)
    insert into lines (item, amount) select 'Item ' || i, 10 from n;";

#[test]
fn every_row_is_saved_and_nothing_that_was_left_out() {
    let world = World::desktop();
    let window = world.open_window();
    world.write("invoice/app.toml", "name = \"Invoices\"\ncurrency = \"EUR\"");
    world.write("invoice/migrations/001_lines.sql", LINES);
    world.write("invoice/app.tsx", APP);
    world.json(&["install", "invoice"]);
    window.click("link", "Invoices");
    let save = |button: &str, name: &str| {
        window.click("button", "Print or save this page");
        window.wait_for_text("Item 620");
        window.click("checkbox", "Include My margin");
        window.click("button", button);
        let file = world.home().join(name);
        world.pick("Save page", &file);
        window.wait_for_text(&format!("Saved as {}", file.display()));
        file
    };

    let html = fs::read_to_string(save("Save as HTML", "sent.html")).unwrap();
    let pdf = save("Save as PDF", "sent.pdf");
    let pdf = wait_for("the PDF's text", || {
        String::from_utf8(Command::new("pdftotext").arg("-layout").arg(&pdf).arg("-").output().unwrap().stdout).ok()
    });
    for text in [&html, &pdf] {
        assert!(["Item 1", "Item 620", "€62.00"].iter().all(|part| text.contains(part)), "{text}");
        assert!(["4242", "New line", "Save as"].iter().all(|part| !text.contains(part)), "{text}");
    }
    assert!(pdf.contains("Thanks <script>") && pdf.matches('\u{c}').count() > 5, "{pdf}");
    assert!(
        html.contains("<title>Invoice &lt;7&gt;</title>") && !html.contains("<script") && !html.contains("/assets/")
    );
}
