//! A plan outlives its host.

use serde_json::json;
use whittle_e2e::{World, wait_until};
use whittle_scripted_model::Turn;

use crate::{books::*, fixtures::model};

pub fn plan() -> Turn {
    let steps = ["a", "b"].map(|name| json!({ "title": name, "criteria": [format!("It shows {name}.")] }));
    Turn::call("plan", json!({ "steps": steps }))
}

/// `shown` is the figure that its example looks at.
pub fn step(number: u32, name: &str, shown: &str) -> Turn {
    let figure = format!(r#"<Stat id="{name}" label="{name}" value={{sql`select id from books`.count()}} /></>"#);
    let example = format!(r#"example("{number}. {name}", (app) => expect(app.page("/").value("{shown}")).toBe(0));"#);
    let files = json!([
        { "path": "app.tsx", "hunks": [{ "old": "</>", "new": figure }] },
        { "path": "examples.ts", "hunks": [{ "old": "", "new": example }] },
    ]);
    Turn::call("edit", json!({ "summary": format!("Added {name}"), "files": files }))
}

#[test]
fn a_plan_goes_on_from_its_saved_edit_after_a_kill_or_a_stop_of_its_host_and_repeats_no_step() {
    for signal in ["KILL", "TERM"] {
        let world = World::headless();
        let model = model(&world, [plan(), step(1, "a", "a"), step(2, "b", "typo"), Turn::hang()]);
        let host = world.serve();
        install_books(&world);
        let change = world.start(&["change", "books", "two figures", "--yes", "--json"]);
        model.wait_for_chats(4);
        host.signal(signal);
        host.finish();
        change.finish();

        let mend = json!([{ "path": "examples.ts", "hunks": [{ "old": "\"typo\"", "new": "\"b\"" }] }]);
        model.push([Turn::call("edit", json!({ "files": mend }))]);
        let _host = world.serve();
        wait_until("the change to go live", || world.json(&["page", "books"]).to_string().contains("\"b\""));
        let chats = model.chats();
        let told = chats[4].body["messages"].as_array().unwrap();
        assert_eq!((chats.len(), told.len()), (5, 2), "{signal}");
        assert!(["2 of 2", "Left to mend", "no component typo"].iter().all(|part| told[1].to_string().contains(part)));
        assert_eq!(ratings(&world), json!([4]));
    }
}
