//! The real window, driven as a person would drive it.

use std::{io::ErrorKind, net::TcpListener, thread};

use serde_json::json;
use whittle_api::{commands::Call, wire::Channel};
use whittle_e2e::{World, wait_until};

use crate::fixtures::{CRITERION, QUESTION, REQUEST, edit, install_plants, model, question, spec};

#[test]
fn a_request_becomes_an_app_whose_row_is_there_after_a_restart() {
    let world = World::desktop();
    let model = model(&world, [question(), spec(), edit()]);
    let window = world.open_window();
    window.fill("Describe the app you want", REQUEST);
    window.click("button", "Build");
    window.wait_for("heading", QUESTION);
    window.click("button", "No ratings");
    window.wait_for_text(CRITERION);
    assert_eq!(world.json(&["apps"]), json!([]));
    window.click("button", "Approve");

    window.fill("Title", "Middlemarch");
    window.click("button", "Add book");
    window.wait_for("gridcell", "Middlemarch");
    let first = world.json(&["status"])["pid"].take();
    drop(window);

    let window = world.open_window();
    window.click("link", "Reading Log");
    window.wait_for("gridcell", "Middlemarch");
    assert_ne!(world.json(&["status"])["pid"], first);
    let chats = model.chats();
    assert_eq!(chats.len(), 3);
    assert!(chats[0].body.to_string().contains(REQUEST));
    assert!(chats[1].body.to_string().contains("The person says: No ratings"));
}

#[test]
fn a_first_run_with_no_model_ends_in_a_working_starter() {
    let world = World::desktop();
    let window = world.open_window();
    window.wait_for("heading", "Connect a model");
    window.click("button", "Add Notes");
    window.fill("Title", "Buy oat milk");
    window.click("button", "Add note");
    window.wait_for("gridcell", "Buy oat milk");
    window.click("button", "Done");
    window.wait_for_text("Notes that you add appear here.");
    assert_eq!(
        world.json(&["sql", "notes", "select title from notes where done"]),
        json!([{ "title": "Buy oat milk" }])
    );
}

#[test]
fn an_mcp_write_is_approved_in_the_window_and_other_writes_show_by_themselves_as_text() {
    let world = World::desktop();
    let window = world.open_window();
    window.wait_for("heading", "Connect a model");
    install_plants(&world);
    let mut mcp = world.client(Channel::Mcp);
    let create = Call {
        app: "plants".parse().unwrap(),
        stage: None,
        operation: "plants.create".into(),
        input: json!({ "name": "Fern" }),
    };
    let waiting = thread::spawn(move || mcp.call(create));
    window.click("button", "Approve");
    waiting.join().unwrap().unwrap();

    window.click("link", "Plants");
    window.wait_for("gridcell", "Fern");
    world.json(&["call", "plants", "plants.create", r#"{"name": "<b>Ivy</b>"}"#]);
    window.wait_for("gridcell", "<b>Ivy</b>");
}

#[test]
fn the_page_runs_no_inline_script_and_can_neither_fetch_nor_leave() {
    let world = World::desktop();
    let elsewhere = TcpListener::bind("127.0.0.1:0").unwrap();
    elsewhere.set_nonblocking(true).unwrap();
    let url = format!("http://{}/", elsewhere.local_addr().unwrap());
    let window = world.open_window();
    window.wait_for("heading", "Connect a model");
    window.script(&format!(
        "window.blocked = new Set();
         addEventListener('securitypolicyviolation', (event) => blocked.add(event.effectiveDirective.split('-')[0]));
         document.body.append(Object.assign(document.createElement('script'), {{ text: 'window.ran = true' }}));
         fetch('{url}').catch(() => {{}});
         new Image().src = '{url}';
         open('{url}');
         location.href = '{url}';"
    ));
    wait_until("the refusals", || window.script("return [...blocked].sort()") == json!(["connect", "img", "script"]));
    assert!(window.complaints().iter().all(|complaint| complaint.to_string().contains(" refused ")));
    window.click("button", "Add Notes");
    window.wait_for("button", "Add note");
    assert_eq!(window.script("return [location.protocol, 'ran' in window]"), json!(["tauri:", false]));
    assert_eq!(elsewhere.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
}

#[test]
fn a_menu_opens_within_a_landmark_and_the_model_button_is_named_as_it_reads() {
    let world = World::desktop();
    let _model = crate::fixtures::model(&world, []);
    let window = world.open_window();
    window.click("button", "Add Expenses");
    window.click("button", "More for Expenses");
    window.wait_for("menuitem", "Import…");
    assert_eq!(window.script("return !!document.querySelector('main [role=menu]')"), true);
    window.click("link", "Settings");
    window.wait_for("button", &format!("Default model: {} lab · Local", whittle_scripted_model::MODEL));
}
