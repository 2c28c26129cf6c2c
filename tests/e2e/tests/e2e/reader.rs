//! The library's reader, in the window and on the command line.

use std::fs;

use serde_json::json;
use whittle_api::{commands::*, wire::Channel};
use whittle_e2e::{World, repository};
use whittle_store::Code;

const TRIP: &str = "---\ntags: [coast]\nsource: https://a.test\n---\n# Orkney trip\n\nTake the **night** ferry.\n\n![The map](files/map.png)\n\n\
    Ask [[Morag#Boats|Morag]], read [the timetable](.files/times.html), keep [the ticket](files/ticket.bin) and \
    not [the neighbour's](../outside.md).\n\nThe ferry home is at noon.\n";

fn add_wiki(world: &World) {
    world.write("wiki/trip.md", TRIP);
    world.write("wiki/people/morag.md", &format!("# Morag\n\n{}## Boats\n\nShe has two.", "A line.\n\n".repeat(100)));
    world.write("wiki/.files/times.html", "<h1>Sailings</h1><table><tr><td>Monday<td>23:45</table>");
    world.write("wiki/files/ticket.bin", "seat 12");
    world.write("outside.md", "Not in the corpus");
    fs::copy(repository().join("icons/32x32.png"), world.home().join("wiki/files/map.png")).unwrap();
}

/// Indexes the wiki, and gives the id of the best result.
fn find(world: &World, words: &str) -> String {
    world.json(&["library", "add", "wiki"]);
    world.json(&["search", words])["hits"][0]["id"].as_str().unwrap().to_owned()
}

#[test]
fn the_command_line_prints_an_entry_and_only_the_person_may_read_one() {
    let world = World::headless();
    let _host = world.serve();
    world.write("wiki/tides.html", "<title>Tides</title><script>no()</script><h2>Neap</h2><ul><li>Low<li>Slow</ul>");
    let id = find(&world, "neap");
    assert_eq!(world.whittle(&["library", "read", &id]).exited(0).stdout, "## Neap\n\n- Low\n- Slow\n");
    assert_eq!(world.json(&["library", "read", &id])["title"], "Tides");

    let refusal = world.client(Channel::Mcp).call(TranscribeEntry { entry: id.parse().unwrap() }).unwrap_err();
    assert_eq!(refusal.code, Code::Denied);
    fs::remove_file(world.home().join("wiki/tides.html")).unwrap();
    world.whittle(&["library", "read", &id]).exited(1);
}

#[test]
fn a_link_into_a_more_private_corpus_opens_as_an_entry_of_that_corpus() {
    let world = World::headless();
    let _host = world.serve();
    world.write("wiki/index.md", "See [[monday]] and [the draft](diary/.draft.md), walrus.");
    world.write("wiki/diary/monday.md", "Narwhal");
    world.write("wiki/diary/.draft.md", "Unsent");
    world.json(&["library", "add", "wiki/diary", "--classification", "private_sensitive"]);
    let (index, monday) = (find(&world, "walrus"), find(&world, "narwhal"));
    let follow =
        |link| world.client(Channel::User).call(FollowEntryLink { entry: index.parse().unwrap(), trail: vec![link] });
    assert!(matches!(follow(0).unwrap(), Followed::Entry { entry, .. } if entry.to_string() == monday));
    assert_eq!(follow(1).unwrap_err().code, Code::Denied);
}

#[cfg(target_os = "linux")]
#[test]
fn a_note_shows_its_matches_and_its_picture_and_its_links_open_in_the_reader() {
    let world = World::desktop();
    add_wiki(&world);
    let window = world.open_window();
    let id = find(&world, "ferry");
    window.script(&format!("location.hash = '#/library/find?q=ferry&entry={id}'"));
    window.wait_for_text("Match 1 of 2");
    window.click("button", "Next match");
    window.wait_for_text("Match 2 of 2");
    let marked = window.script("return document.querySelector('.reader mark.current').parentElement.innerText");
    assert_eq!(marked, "The ferry home is at noon.");
    let width = "return document.querySelector('.reader img')?.naturalWidth";
    whittle_e2e::wait_until("the picture", || window.script(width) == 32);

    window.wait_for("link", "https://a.test");
    window.click("link", "the timetable");
    window.wait_for_text("23:45");
    window.press("\u{e00c}");
    whittle_e2e::wait_until("the note to have the focus", || {
        window.script("return document.activeElement.className") == "reader-scroll"
    });
    window.click("link", "the neighbour's");
    window.wait_for_text("outside.md is outside this corpus");
    window.click("link", "the ticket");
    window.click("button", "Save a copy");
    world.pick("Save a copy", &world.home().join("kept.bin"));
    window.wait_for_text("Saved as");
    assert_eq!(fs::read_to_string(world.home().join("kept.bin")).unwrap(), "seat 12");
    window.click("button", "Back from the attachment");

    window.click("link", "Morag");
    window.wait_for_text("She has two.");
    assert_eq!(window.script("return document.querySelector('.reader-scroll').scrollTop > 1000"), true);
}

#[cfg(target_os = "linux")]
#[test]
fn an_empty_file_says_so() {
    let world = World::desktop();
    world.write("wiki/blank.md", "---\ntitle: Blank\n---\n");
    let window = world.open_window();
    window.script(&format!("location.hash = '#/library/find?entry={}'", find(&world, "blank")));
    window.wait_for_text("This file has no text.");
}

#[cfg(target_os = "linux")]
#[test]
fn a_hostile_page_runs_nothing_and_reaches_no_sink() {
    const PAGE: &str = r#"<div><base href="SINK/"><meta http-equiv="refresh" content="0;url=SINK/refresh">
        <link rel="stylesheet" href="SINK/css"><link rel="preconnect" href="SINK"><script src="SINK/js"></script>
        <script>RUN</script><style>@import "SINK/import"; p { background: url(SINK/style) }</style>
        <iframe src="SINK/frame"></iframe><iframe srcdoc="<script>RUN</script>"></iframe><embed src="SINK/embed">
        <object data="SINK/object"></object><video autoplay poster="SINK/poster" src="SINK/video"></video>
        <img src="SINK/img" srcset="SINK/set 2x" onerror="RUN"><img src="drawing.svg" onload="RUN">
        <svg onload="RUN"><image xlink:href="SINK/image"/></svg><form action="SINK/form"><input autofocus onfocus="RUN">
        </form><details open ontoggle="RUN"></details><math><mtext><table><mglyph><style><img src=x onerror="RUN"></style></table>
        <p id="__TAURI_INTERNALS__" data-shortcut="a" style="position: fixed; background: url(SINK/own)">
        <a href="javascript:RUN" ping="SINK/ping">Script</a> <a href="ipc://localhost/command">Call</a>
        <a href="drawing.svg">Drawing</a> &lt;img src=SINK/escaped&gt; Trap"#;
    let (world, sink) = (World::desktop(), whittle_scripted_model::ScriptedModel::start([]));
    let call = "{ request: { command: 'memory_turn', args: { on: true } } }";
    let run = format!("top.ran = true; top.__TAURI_INTERNALS__.invoke('command', {call}); fetch('SINK/ran')");
    let armed = |text: &str| text.replace("RUN", &run).replace("SINK", &sink.origin());
    world.write("wiki/page.html", &armed(&format!("{PAGE} alpha")));
    world.write("wiki/note.md", &armed(&format!("{PAGE} beta\n\n![a](SINK/md) [b](<javascript:RUN>)")));
    let drawing = r#"<svg xmlns="http://www.w3.org/2000/svg" onload="RUN"><image href="SINK/svg"/></svg>"#;
    world.write("wiki/drawing.svg", &armed(drawing));

    let window = world.open_window();
    world.json(&["memory", "off"]);
    for word in ["alpha", "beta"] {
        window.script(&format!("location.hash = '#/library/find?entry={}'", find(&world, word)));
        // The results show the same words, so it is the reader that is watched.
        let shown = || window.script("return document.querySelector('.reader')?.innerText ?? ''").to_string();
        whittle_e2e::wait_until("the page", || shown().contains(&format!("/escaped> Trap {word}")));
        window.wait_for_text("drawing.svg cannot be read as a picture");
        let found = window.script(
            "const all = [...document.querySelectorAll('.reader-text *')].filter((own) => !own.closest('svg'));
            const names = all.flatMap((own) => [own.localName, ...own.getAttributeNames()]);
            const links = all.filter((own) => own.role === 'link').map((own) => own.innerText);
            return [names.filter((name) => /^(on|src|href|style|id|script|iframe|form|data-short)/.test(name)), links]",
        );
        assert_eq!(found, json!([[], ["Drawing"]]));
        window.click("link", "Drawing");
        window.wait_for("button", "Save a copy");
        window.wait_for_text("drawing.svg cannot be read as a picture");
    }
    assert_eq!(window.script("return 'ran' in window"), false);
    assert_eq!((sink.connections(), &world.json(&["memory"])["on"]), (0, &json!(false)));
}
