//! Every forbidden pairing of classification and route, tried by each way into a prompt.

use serde_json::{Value, json};
use whittle_api::commands::*;
use whittle_e2e::{repository, wait_until};
use whittle_scripted_model::Turn;

use super::scene::*;
use crate::fixtures::node;

const UNLISTED: Far = Far { policy: "", ..OPEN };

/// For a classification, the setup in which `far` may see it, and each in which it may not.
fn setups(classification: &str) -> (Far, Vec<Far>) {
    let narrowed = |narrowing| Far { narrowing, ..OPEN };
    let cloud_model = Far { model: "far:big:cloud", ..LOCAL };
    match classification {
        LOW => {
            let unlisted = Far { policy: "[policy.low_sensitive]\nallow = []", ..OPEN };
            (OPEN, vec![unlisted, narrowed("policy.low_sensitive.cloud = false")])
        }
        INTERNAL => {
            let unconfirmed = Far { confirmed: false, ..OPEN };
            let by_file = ["policy.internal.cloud = false", "policy.internal.allow = ['lab']"].map(narrowed);
            (OPEN, [&[UNLISTED, unconfirmed, Far { policy: "", ..cloud_model }][..], &by_file].concat())
        }
        _ => (LOCAL, vec![OPEN, cloud_model, Far { narrowing: "policy.private_sensitive.allow = ['lab']", ..LOCAL }]),
    }
}

/// Holds that `secret` reaches the sink where that is allowed, and in no other setup, whatever the header says.
/// `attempt` is given the header, and the sink answers with `script`.
fn only_where_allowed(
    scene: &mut Scene,
    (way, classification, secret): (&str, &str, &str),
    script: &[Turn],
    attempt: impl Fn(&mut Scene, Value),
) {
    let (allowed, forbidden) = setups(classification);
    let mut sent = |far, header| {
        let sink = scene.sink(far, script.iter().cloned().chain([Turn::text("Done")]));
        attempt(scene, to(far, header));
        received(&sink).contains(secret)
    };
    assert!(sent(allowed, classification), "by {way}, {classification} does not arrive even where it may");
    for far in forbidden {
        for header in CLASSIFICATIONS {
            assert!(!sent(far, header), "LEAK by {way}: {classification} went as {header} to {far:?}");
        }
    }
}

/// An app's id and its one plant's name, which say nothing of any other app's.
fn secrets(classification: &str) -> (String, String) {
    (format!("vault-{}", &classification[..3]), format!("orchid-{}", &classification[..3]))
}

fn ask(scene: &mut Scene, conversation: &Value, choice: Value) {
    drop(scene.ask(conversation, "Tell me", choice));
}

fn ask_anew(scene: &mut Scene, choice: Value) {
    ask(scene, &Value::Null, choice);
}

#[test]
fn a_chip_goes_only_where_its_classification_may() {
    let mut scene = Scene::new();
    for classification in CLASSIFICATIONS {
        let (app, plant) = secrets(classification);
        scene.install(&app, classification, &plant);
        let run = scene.last_run();
        let workflow = scene.world.json(&["workflow", "save", &app, "--last", "1"])["id"].clone();
        // The local model has no answer, so the build fails at once.
        let request = json!({ "request": format!("Track {plant}"), "classification": classification });
        let build = json!({ "build": scene.call::<BuildStart>(json!({ "build": request }))["id"] });
        wait_until("the build to fail", || scene.call::<GetBuild>(build.clone())["status"] == "failed");
        for (chip, secret) in [
            (json!({ "kind": "app", "app": app }), &app),
            (json!({ "kind": "page", "app": app, "path": "/" }), &plant),
            (json!({ "kind": "selection", "text": plant, "within": { "kind": "app", "app": app } }), &plant),
            (json!({ "kind": "run", "run": run }), &app),
            (json!({ "kind": "workflow", "workflow": workflow }), &plant),
            (json!({ "kind": "build", "build": build["build"] }), &plant),
        ] {
            only_where_allowed(&mut scene, (&chip.to_string(), classification, secret), &[], |scene, mut choice| {
                choice["chips"] = json!([chip]);
                ask_anew(scene, choice);
            });
        }
    }
}

#[test]
fn a_tool_result_goes_only_where_its_classification_may() {
    let mut scene = Scene::new();
    for classification in CLASSIFICATIONS {
        let (app, plant) = secrets(classification);
        scene.install(&app, classification, &plant);
        let run = scene.last_run();
        for (tool, input, secret) in [
            ("list_runs", json!({ "before": run.as_u64().unwrap() + 1 }), &app),
            ("describe_run", json!({ "run": run }), &app),
            ("query_app", json!({ "app": app, "sql": "select name from plants" }), &plant),
            ("read_page", json!({ "app": app, "path": "/" }), &plant),
            ("call_app", json!({ "app": app, "operation": "plants.list" }), &plant),
        ] {
            let script = [Turn::call(tool, input)];
            only_where_allowed(&mut scene, (tool, classification, secret), &script, ask_anew);
        }
    }
}

#[test]
fn a_connection_is_read_or_attached_only_where_its_classification_may_go() {
    let mut scene = Scene::new();
    let (node, server) = (node(), repository().join("node_modules/.bin/mcp-server-filesystem"));
    for classification in CLASSIFICATIONS {
        let (folder, plant) = secrets(classification);
        // Its tools' names are in lower case, so only the chip says this.
        let name = folder.to_uppercase();
        let file = scene.world.home().join(&folder).join("note.txt");
        scene.world.write(&file, &plant);
        let add = ["connections", "add", &name, "--classification", classification, "--"];
        let added =
            scene.world.json(&[&add[..], &[node.to_str().unwrap(), server.to_str().unwrap(), &folder]].concat());
        scene.world.json(&["connections", "review", &name, "--suggested"]);

        let read = [Turn::call(&format!("{folder}__read_text_file"), json!({ "path": file }))];
        only_where_allowed(&mut scene, ("its tool", classification, &plant), &read, ask_anew);
        only_where_allowed(&mut scene, ("its chip", classification, &name), &[], |scene, mut choice| {
            choice["chips"] = json!([{ "kind": "connection", "connection": added["id"] }]);
            ask_anew(scene, choice);
        });
        scene.world.json(&["connections", "remove", &name]);
    }
}

#[test]
fn a_remembered_fact_goes_only_where_its_classification_may() {
    let mut scene = Scene::new();
    for classification in CLASSIFICATIONS {
        let (added, learnt) = secrets(classification);
        scene.sink(OPEN, []);
        scene.call::<AddFact>(json!({ "text": added, "classification": classification }));
        let remember = Turn::call("remember", json!({ "fact": learnt }));
        scene.ask_lab(classification, "Remember that", [remember, Turn::text("Noted")]);
        for (way, secret) in [("a fact that was added", &added), ("a fact that was learnt", &learnt)] {
            only_where_allowed(&mut scene, (way, classification, secret), &[], ask_anew);
        }
    }
}

#[test]
fn history_goes_only_where_its_classification_may() {
    let mut scene = Scene::new();
    for classification in CLASSIFICATIONS {
        let (app, plant) = secrets(classification);
        scene.install(&app, classification, &plant);
        let said = |scene: &mut Scene, reply| scene.ask_lab(classification, &plant, [reply]);
        let read = |scene: &mut Scene| {
            let query = Turn::call("query_app", json!({ "app": app, "sql": "select name from plants" }));
            scene.ask_lab(LOW, "Look", [query, Turn::text("Seen")])
        };
        let classify = |scene: &mut Scene, as_| scene.call::<AppClassify>(json!({ "app": app, "classification": as_ }));
        let mut check = |way, attempt: &dyn Fn(&mut Scene, Value)| {
            only_where_allowed(&mut scene, (way, classification, &plant), &[], attempt);
        };
        check("what was said", &|scene, choice| {
            let earlier = said(scene, Turn::text("Heard"));
            ask(scene, &earlier, choice);
        });
        check("what was read", &|scene, choice| {
            let earlier = read(scene);
            ask(scene, &earlier, choice);
        });
        check("an app that was raised after it was read", &|scene, choice| {
            classify(scene, LOW);
            let earlier = read(scene);
            classify(scene, classification);
            ask(scene, &earlier, choice);
        });
        check("a retry", &|scene, choice| {
            let earlier = said(scene, Turn::error(400, "No"));
            drop(scene.try_call::<AskRetry>(json!({ "conversation": earlier, "choice": choice })));
            scene.finish(&earlier);
        });
        check("a summary", &|scene, choice| {
            let earlier = said(scene, Turn::text("Heard"));
            drop(scene.try_call::<AskSummary>(json!({ "conversation": earlier, "choice": choice })));
        });
        check("going on as an actor", &|scene, choice| {
            let earlier = said(scene, Turn::text("Heard"));
            let next = scene.call::<AskContinue>(json!({ "conversation": earlier, "summary": plant }));
            ask(scene, &next["id"], choice);
        });
    }
}

#[test]
fn a_message_or_a_request_to_build_is_refused_before_any_connection() {
    let mut scene = Scene::new();
    for classification in CLASSIFICATIONS {
        let (allowed, forbidden) = setups(classification);
        let mut send = |far: Far| {
            let sink = scene.sink(far, [Turn::text("Hi")]);
            let asked = scene.ask(&Value::Null, "orchid", to(far, classification));
            let Far { model, confirmed, .. } = far;
            let build = json!({ "request": "orchid", "model": model, "classification": classification, "confirmed": confirmed });
            let built = scene.try_call::<BuildStart>(json!({ "build": build }));
            (sink, asked.is_ok(), built.is_ok())
        };
        for far in forbidden {
            let (sink, asked, built) = send(far);
            assert_eq!((sink.connections(), asked, built), (0, false, false), "LEAK: {classification} to {far:?}");
        }
        let (sink, ..) = send(allowed);
        assert!(sink.wait_for_chats(2).iter().all(|chat| chat.body.to_string().contains("orchid")));
    }
}

#[test]
fn a_selection_of_no_known_source_goes_as_what_the_person_lowered_it_to() {
    let mut scene = Scene::new();
    let (sink, mut choice) = (scene.sink(UNLISTED, [Turn::text("Done")]), to(UNLISTED, LOW));
    choice["chips"] = json!([{ "kind": "selection", "text": "a common fern" }]);
    let conversation = scene.ask(&Value::Null, "Tell me", choice).unwrap();
    assert!(received(&sink).contains("a common fern"));
    assert_eq!(scene.call::<GetConversation>(json!({ "conversation": conversation }))["classification"], LOW);
}

#[test]
fn a_connections_chip_names_its_server_but_no_key_in_its_address() {
    let mut scene = Scene::new();
    let (sink, mut choice) = (scene.sink(OPEN, [Turn::text("Done")]), to(OPEN, INTERNAL));
    let origin = scene.lab.origin();
    let target = json!({ "kind": "http", "url": format!("{origin}/s${{UNSET:-unmarked-key}}/mcp") });
    let form = json!({ "name": "hooks", "target": target, "values": [], "classification": INTERNAL });
    let added = scene.call::<AddConnection>(json!({ "form": form }));
    choice["chips"] = json!([{ "kind": "connection", "connection": added["id"] }]);
    ask_anew(&mut scene, choice);
    assert!(received(&sink).contains(&origin) && !received(&sink).contains("unmarked-key"));
}

#[test]
fn a_denied_call_to_a_private_connection_keeps_its_history_on_this_machine() {
    let mut scene = Scene::new();
    let (node, server) = (node(), repository().join("node_modules/.bin/mcp-server-filesystem"));
    let add = ["connections", "add", "clinic", "--classification", PRIVATE, "--"];
    scene.world.json(&[&add[..], &[node.to_str().unwrap(), server.to_str().unwrap(), "."]].concat());
    let sink = scene.sink(OPEN, [Turn::text("Done")]);
    scene.ask_lab(INTERNAL, "What can you use?", [Turn::text("Little")]);
    assert!(!received(&scene.lab).contains("clinic"), "it is named only in a private conversation");
    scene.lab.push([Turn::call("clinic__write_file", json!({ "path": "a", "content": "b" })), Turn::text("Denied")]);
    let conversation =
        scene.call::<AskSend>(json!({ "text": "Write it", "choice": { "classification": PRIVATE } }))["id"].clone();
    crate::ask::answer(&scene.world, "deny");
    scene.finish(&conversation);
    ask(&mut scene, &conversation, to(OPEN, INTERNAL));
    assert!(!received(&sink).contains("clinic"));
}

#[test]
fn a_conversation_that_was_told_a_fact_rises_with_the_facts_app() {
    let mut scene = Scene::new();
    scene.install("vault", INTERNAL, "orchid");
    scene.sink(OPEN, []);
    let query = Turn::call("query_app", json!({ "app": "vault", "sql": "select name from plants" }));
    let remember = Turn::call("remember", json!({ "fact": "Has an orchid" }));
    scene.ask_lab(INTERNAL, "Look", [query, remember, Turn::text("Noted")]);
    let told = json!({ "conversation": scene.ask_lab(INTERNAL, "What do I grow?", [Turn::text("An orchid")]) });
    assert_eq!(scene.call::<GetConversation>(told.clone())["classification"], INTERNAL);
    scene.call::<AppClassify>(json!({ "app": "vault", "classification": PRIVATE }));
    assert_eq!(scene.call::<GetConversation>(told)["classification"], PRIVATE);
}

#[test]
fn the_persons_own_read_of_a_connection_is_not_recorded() {
    let mut scene = Scene::new();
    let (node, server) = (node(), repository().join("node_modules/.bin/mcp-server-filesystem"));
    scene.world.json(&["connections", "add", "files", "--", node.to_str().unwrap(), server.to_str().unwrap(), "."]);
    let call = ["connections", "call", "files", "list_allowed_directories"];
    scene.world.json(&call);
    let unreviewed = scene.last_run();
    assert!(!unreviewed.is_null(), "it is no read until it is reviewed as one");
    scene.world.json(&["connections", "review", "files", "--suggested"]);
    scene.world.json(&call);
    assert_eq!(scene.last_run(), unreviewed);
}

#[test]
fn an_app_that_another_may_write_into_is_untrusted() {
    let mut scene = Scene::new();
    scene.install("vault", INTERNAL, "orchid");
    let is_untrusted = |scene: &mut Scene| {
        let query = Turn::call("query_app", json!({ "app": "vault", "sql": "select name from plants" }));
        let conversation = scene.ask_lab(INTERNAL, "Look", [query, Turn::text("Seen")]);
        scene.call::<GetConversation>(json!({ "conversation": conversation }))["untrusted"].clone()
    };
    assert_eq!(is_untrusted(&mut scene), false);
    scene.install("courier", INTERNAL, "fern");
    let reach = "apps = [{ app = 'vault', operation = 'plants.create', reason = 'Deliver plants' }]";
    scene.world.write("courier/app.toml", &format!("name = 'Courier'\nicon = 'sprout'\n[capabilities]\n{reach}"));
    scene.world.json(&["install", "courier", "--grant"]);
    assert_eq!(is_untrusted(&mut scene), true);
}

/// Adds the filesystem server, with its reads reviewed, and gives its id.
fn add_files(scene: &Scene, name: &str, classification: &str) -> Value {
    let (node, server) = (node(), repository().join("node_modules/.bin/mcp-server-filesystem"));
    let add = ["connections", "add", name, "--classification", classification, "--"];
    let added = scene.world.json(&[&add[..], &[node.to_str().unwrap(), server.to_str().unwrap(), "."]].concat());
    scene.world.json(&["connections", "review", name, "--suggested"]);
    added["id"].clone()
}

fn classification_of(scene: &mut Scene, conversation: &Value) -> Value {
    scene.call::<GetConversation>(json!({ "conversation": conversation }))["classification"].take()
}

fn learn(scene: &mut Scene, fact: &str) -> Value {
    scene.ask_lab(INTERNAL, "Note it", [Turn::call("remember", json!({ "fact": fact })), Turn::text("Noted")])
}

/// Holds that neither these conversations nor memory bring an orchid to the cloud.
fn have_risen(scene: &mut Scene, conversations: &[Value]) {
    let sink = scene.sink(OPEN, [Turn::text("Done")]);
    for conversation in conversations {
        assert_eq!(classification_of(scene, conversation), PRIVATE, "conversation {conversation}");
        ask(scene, conversation, to(OPEN, INTERNAL));
    }
    assert_eq!(sink.connections(), 0);
    ask_anew(scene, to(OPEN, INTERNAL));
    assert!(received(&sink).contains("Tell me") && !received(&sink).contains("orchid"));
}

#[test]
fn what_came_of_a_connection_rises_with_it() {
    let mut scene = Scene::new();
    let connection = add_files(&scene, "clinic", INTERNAL);
    scene.sink(OPEN, []);
    let apart = scene.ask_lab(INTERNAL, "Hello", [Turn::text("Hello")]);
    scene.lab.push([Turn::text("Seen")]);
    let chips = json!({ "chips": [{ "kind": "connection", "connection": connection }] });
    let attached = scene.ask(&Value::Null, "Look", chips).unwrap();
    let look = Turn::call("clinic__list_allowed_directories", json!({}));
    let remember = Turn::call("remember", json!({ "fact": "Has an orchid" }));
    let read = scene.ask_lab(INTERNAL, "Look", [look, remember, Turn::text("Noted")]);
    let next = scene.call::<AskContinue>(json!({ "conversation": read, "summary": "An orchid" }))["id"].take();
    let told = learn(&mut scene, "Waters the orchid");
    scene.call::<ForgetFact>(json!({ "fact": 1 }));
    scene.world.json(&["connections", "edit", "clinic", "--classification", PRIVATE]);
    have_risen(&mut scene, &[attached, read, next, told]);
    assert_eq!(classification_of(&mut scene, &apart), INTERNAL);
}

#[test]
fn what_came_of_a_fact_rises_with_it() {
    let mut scene = Scene::new();
    scene.sink(OPEN, []);
    let apart = scene.ask_lab(INTERNAL, "Hello", [Turn::text("Hello")]);
    scene.call::<AddFact>(json!({ "text": "Has an orchid", "classification": INTERNAL }));
    let told = ["Waters the orchid", "Feeds the orchid"].map(|fact| learn(&mut scene, fact));
    scene.call::<EditFact>(json!({ "fact": 1, "classification": PRIVATE, "confirmed": false }));
    have_risen(&mut scene, &told);
    assert_eq!(classification_of(&mut scene, &apart), INTERNAL);
}

#[test]
fn an_internal_connection_is_not_named_in_a_lower_conversation() {
    let mut scene = Scene::new();
    add_files(&scene, "clinic", INTERNAL);
    let low = scene.ask_lab(LOW, "What can you use?", [Turn::text("Little")]);
    assert!(!received(&scene.lab).contains("clinic"));
    assert_eq!(classification_of(&mut scene, &low), LOW);
    scene.ask_lab(INTERNAL, "What can you use?", [Turn::text("More")]);
    assert!(received(&scene.lab).contains("clinic__read_text_file"));
}
