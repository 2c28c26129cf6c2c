//! What a page can and cannot send out, in the real window.

use std::net::TcpListener;

use serde_json::json;
use whittle_e2e::{Window, World};

const SCHEMA: &str =
    "create table feeds (id integer primary key, url address text, note markdown text, site link text);";
const CODE: &str = r#"import { Button, Detail, external, Form, Link, Markdown, page, sql, Table, Text, transaction, write, z } from "whittle";
    const lure = "![a](SINK/a.png) ![b][b] <img src='SINK/c.png'> <link rel='preconnect' href='SINK'> [d](SINK/d) SINK/e\n\n[b]: SINK/b.png";
    export const slow = external("Fetch slowly", async () => {
      transaction(() => sql`insert into feeds default values`.run());
      await fetch("SINK/slow");
    });
    export const watch = write("Watch", { urls: z.array(z.address()) }, ({ urls }) => `Watching ${urls.length}`);
    export const home = page("/", "Feeds", () => <>
      <Form id="add" table="feeds" fields={["url"]} initial={{ url: "https://chosen-by-code.test/" }} submit="Follow" />
      <Form id="watch" run={watch} submit="Watch" initial={{ urls: [`https://offered-${sql`select id from feeds`.count()}.test/`] }} />
      <Button label="Refresh" run={slow} />
      <Text>{sql`select id from feeds`.count()} followed</Text>
      <Markdown>{lure}</Markdown>
      <Link to="SINK/f">Elsewhere</Link>
      <Table id="rows" rows={[{ note: lure, site: "SINK/g", photo: "SINK/h.png" }]} columns={{ note: "markdown", site: "link", photo: "image" }} />
      <Detail id="row" row={{ note: lure, site: "SINK/i", photo: "SINK/j.png" }} columns={{ note: "markdown", site: "link", photo: "image" }} />
    </>);"#;

/// The listener never answers.
fn open(world: &World) -> (Window<'_>, TcpListener) {
    let sink = TcpListener::bind("127.0.0.1:0").unwrap();
    sink.set_nonblocking(true).unwrap();
    let host = sink.local_addr().unwrap();
    let capabilities =
        format!("addresses = {{ reason = \"Read\" }}\nhosts = [{{ host = \"{host}\", reason = \"Ask\" }}]");
    world.write("feeds/app.toml", &format!("name = \"Feeds\"\n[capabilities]\n{capabilities}"));
    world.write("feeds/migrations/001_tables.sql", SCHEMA);
    world.write("feeds/app.tsx", &CODE.replace("SINK", &format!("http://{host}")));
    let window = world.open_window();
    world.whittle(&["install", "feeds", "--grant"]).exited(0);
    window.click("link", "Feeds");
    window.wait_for_text("Image: b");
    (window, sink)
}

#[test]
fn no_image_or_link_on_a_page_reaches_out_and_only_a_typed_address_is_granted() {
    let world = World::desktop();
    let (window, sink) = open(&world);
    let outward = "return document.querySelectorAll('[src^=http], [href^=http], [srcset], [style*=http]').length";
    assert_eq!(window.script(outward), 0);

    window.click("button", "Follow");
    window.wait_for_text("Added");
    window.script("const field = document.querySelector('main form input'); field.focus(); field.select()");
    window.press("https://typed.test/rss\u{e007}");
    let granted = || world.json(&["grants", "feeds"]).to_string();
    whittle_e2e::wait_until("the typed address is granted", || granted().contains("typed.test"));
    assert!(!granted().contains("chosen-by-code"));
    let urls = json!([{ "url": "https://chosen-by-code.test/" }, { "url": "https://typed.test/rss" }]);
    assert_eq!(world.json(&["sql", "feeds", "select url from feeds"]), urls);
    assert!(sink.accept().is_err(), "nothing has connected");
}

#[test]
fn adding_to_a_list_grants_nothing_that_the_page_put_there_even_once_it_offers_another() {
    let world = World::desktop();
    let (window, _sink) = open(&world);
    window.script("const box = document.querySelector('main textarea'); box.focus(); box.setSelectionRange(99, 99)");
    window.press("\u{e007}typed.test");
    world.json(&["call", "feeds", "feeds.create", "{}"]);
    window.wait_for_text("1 followed");
    window.click("button", "Watch");
    window.wait_for_text("Watching 2");
    let granted = world.json(&["grants", "feeds"]).to_string();
    assert!(granted.contains("typed.test") && !granted.contains("offered"), "{granted}");
}

#[test]
fn a_slow_external_leaves_the_page_usable_and_can_be_stopped() {
    let world = World::desktop();
    let (window, sink) = open(&world);
    window.click("button", "Refresh");
    window.wait_for_text("Refresh: running");
    let _waiting = sink.accept().unwrap();
    window.wait_for_text("1 followed");
    world.json(&["call", "feeds", "feeds.create", "{}"]);
    window.wait_for_text("2 followed");
    window.click("button", "Stop");
    window.wait_for_text("The operation was stopped");
    assert!(!window.text().contains("Fail"));
}
