//! A capture that is spoken.

use serde_json::json;
use whittle_e2e::{World, wait_until};
use whittle_scripted_model::{ScriptedModel, Turn};

use super::each;

fn listener(world: &World, location: &str) -> ScriptedModel {
    let server = ScriptedModel::start([Turn::json(200, json!({ "text": "Water the ferns." }))]);
    let route = format!("kind = 'openai-compatible'\nbase_url = '{}'\nlocation = '{location}'", server.url());
    world.configure(&format!("[routes.ears]\n{route}\n[models]\nvoice = 'ears:whisper'\n"));
    server
}

#[test]
fn a_recording_goes_only_where_the_captures_classification_may() {
    let world = World::headless();
    let server = listener(&world, "cloud");
    world.write("memo.ogg", "OggS and then the sound");
    let refused = world.whittle(&["capture", "--voice", "memo.ogg", "-c", "private_sensitive", "--yes", "--json"]);
    assert_eq!((refused.exited(1).json()["error"]["code"].take(), server.connections()), (json!("denied"), 0));
    world.json(&["capture", "--voice", "memo.ogg", "-c", "low_sensitive"]);
    assert_eq!(each(&world, &["inbox"], "text"), json!(["Water the ferns."]));
}

#[test]
fn dictated_words_join_the_capture_and_wait_to_be_filed() {
    let world = World::desktop();
    let _microphone = crate::voice::microphone(&world);
    let _server = listener(&world, "local");
    let window = world.open_window();
    window.click("link", "Inbox");
    window.click("button", "New capture");
    window.fill("What to capture", "At home:");
    window.click("radio", "Private");
    window.click("button", "Dictate");
    let length = "return document.querySelector('.voice-level .digits')?.innerText ?? '0:00'";
    wait_until("a second of sound", || window.script(length) != "0:00");
    window.click("button", "Transcribe");
    wait_until("the words", || window.value("What to capture") == "At home: Water the ferns.");
    assert_eq!(world.json(&["inbox"]), json!([]));
    window.click("button", "Add to the inbox");
    wait_until("the capture", || each(&world, &["inbox"], "classification") == json!(["private_sensitive"]));
}
