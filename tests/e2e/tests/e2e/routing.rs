//! The routing policy, judged by what a "cloud" server on loopback received.

mod connecting;
mod pairings;
mod scene;

use std::fs;

use scene::*;
use serde_json::{Value, json};
use whittle_api::commands::*;
use whittle_e2e::World;
use whittle_scripted_model::{ScriptedModel, Turn};
use whittle_store::Code;

use crate::ownership::back_up;

const NEW: &Value = &Value::Null;

#[test]
fn the_classification_follows_what_is_attached_and_each_run_records_its_decision() {
    let mut scene = Scene::new();
    scene.install("garden", LOW, "Fern");
    let sink = scene.sink(OPEN, vec![Turn::text("Hi"); 4]);
    let mut send = |mut choice: Value| {
        choice["model"] = OPEN.model.into();
        let conversation = scene.ask(NEW, "Hello", choice).map_err(|error| error.code)?;
        let run = json!({ "run": scene.last_entry(&conversation)["run"] });
        let decision = &scene.call::<GetTrace>(run)["decision"];
        assert!(decision["reason"].as_str().unwrap().contains(&format!("far, at {}", sink.url())), "{decision}");
        Ok(json!([decision["location"], decision["classification"], decision["confirmed"]]))
    };
    let chips = json!([{ "kind": "app", "app": "garden" }]);
    assert_eq!(send(json!({})), Err(Code::Unconfirmed));
    assert_eq!(send(json!({ "classification": LOW })), Err(Code::Unconfirmed));
    assert_eq!(sink.connections(), 0);

    assert_eq!(send(json!({ "chips": chips })), Ok(json!(["cloud", LOW, false])));
    assert_eq!(send(json!({ "classification": LOW, "loweringConfirmed": true })), Ok(json!(["cloud", LOW, false])));
    let raised = json!({ "chips": chips, "classification": INTERNAL, "cloudConfirmed": true });
    assert_eq!(send(raised), Ok(json!(["cloud", INTERNAL, true])));
}

#[test]
fn a_turn_under_way_goes_no_further_once_its_route_may_not_see_it() {
    let mut scene = Scene::new();
    scene.install("garden", INTERNAL, "Fern");
    let mut chats = |meanwhile: &dyn Fn(&mut Scene, &ScriptedModel)| {
        let sink = scene.sink(OPEN, [Turn::call("list_apps", json!({})).held(), Turn::text("Done")]);
        let mut choice = to(OPEN, INTERNAL);
        choice["chips"] = json!([{ "kind": "page", "app": "garden", "path": "/" }]);
        let sent = scene.call::<AskSend>(json!({ "text": "Hello", "choice": choice }));
        sink.wait_for_chats(1);
        meanwhile(&mut scene, &sink);
        sink.release();
        let failure = scene.finish(&sent["id"]);
        (sink.chats().len(), failure.map(|failure| failure.code))
    };
    assert_eq!(chats(&|_, _| ()), (2, None));
    assert_eq!(chats(&|scene, sink| scene.point(Far { policy: "", ..OPEN }, sink)), (1, Some(Code::Denied)));
    let raise = json!({ "app": "garden", "classification": PRIVATE });
    assert_eq!(chats(&|scene, _| drop(scene.call::<AppClassify>(raise.clone()))), (1, Some(Code::Denied)));
}

#[test]
fn a_mistake_in_the_policy_is_an_error_in_settings_and_doctor_and_nothing_is_sent() {
    let mut scene = Scene::new();
    let (policy, narrowing) = (|policy| Far { policy, ..OPEN }, |narrowing| Far { narrowing, policy: "", ..OPEN });
    for (far, why) in [
        (policy("[policy.internal]\nallow = ['fra']"), "allows fra, and there is no such route"),
        (policy("[policy.secret]\nallow = []"), "expected one of `low_sensitive`"),
        (policy("[policy.private_sensitive]\nallow = ['far']"), "never leaves this machine"),
        (narrowing("policy.internal.allow = ['fra']"), "allows fra, and there is no such route"),
        (narrowing("policy.secret.cloud = false"), "routing.local.toml:1:8"),
        (narrowing("policy.internal.allow = ['far']"), "can only narrow"),
        (narrowing("routes.far.location = 'local'"), "unknown setting `routes`"),
    ] {
        let sink = scene.sink(far, []);
        let refusals = [to(far, LOW), json!({})].map(|choice| scene.ask(NEW, "Hello", choice).err());
        let settings = scene.call::<GetModelSettings>(json!({}));
        let doctor = scene.world.whittle(&["doctor"]);
        assert_eq!((sink.chats().len(), scene.lab.chats().len()), (0, 0), "LEAK: {far:?}");
        assert!(
            refusals.iter().all(|refusal| refusal.as_ref().is_some_and(|it| it.message.contains(why))),
            "{refusals:?}"
        );
        assert!(format!("{}{}", settings["configError"], settings["policyError"]).contains(why), "{settings}");
        assert!(scene.world.json(&["needs"])[0]["detail"].as_str().unwrap().contains(why));
        assert!(doctor.exited(1).stdout.contains(why), "{why}");
    }
    let sink = scene.sink(narrowing("machine = 'work'\npolicy.internal.cloud = false"), [Turn::text("Hi")]);
    scene.ask(NEW, "Hello", to(OPEN, LOW)).unwrap();
    assert_eq!(sink.chats().len(), 1);
    let doctor = scene.world.whittle(&["doctor"]).exited(0).stdout;
    assert!(doctor.contains("A work machine. low_sensitive: far, lab; internal: lab;"), "{doctor}");
}

#[test]
fn a_renamed_cloud_model_on_a_local_ollama_is_cloud() {
    let (world, ollama) = (World::headless(), ScriptedModel::start([]));
    let route = format!("kind = 'ollama'\nbase_url = '{}'\nlocation = 'local'", ollama.origin());
    world.configure(&format!("models.default = 'ollama:mine'\n[routes.ollama]\n{route}"));
    let answer = json!({ "message": { "content": "Hi" }, "done": true }).to_string();
    ollama.push(vec![Turn::raw(200, "application/x-ndjson", answer); 2]);
    let ask = |card, text| {
        ollama.on("/api/show", Turn::json(200, card));
        world.whittle(&["ask", text, "--classification", PRIVATE])
    };
    ask(json!({}), "fern").exited(0);
    let refused = ask(json!({ "remote_host": "https://cloud.test" }), "orchid");
    assert!(received(&ollama).contains("fern") && !received(&ollama).contains("orchid"), "LEAK");
    assert!(refused.exited(1).stderr.contains("runs in the cloud"));
}

#[test]
fn a_local_route_ignores_proxies_and_redirects() {
    let (mut world, sink) = (World::headless(), ScriptedModel::start([Turn::text("By proxy")]));
    for variable in ["http_proxy", "HTTP_PROXY", "ALL_PROXY"] {
        world.set(variable, sink.origin());
    }
    let mut scene = Scene::in_world(world);
    let moved = Turn::raw(307, "text/plain", "").header("location", &format!("{}/chat/completions", sink.url()));
    let conversation = scene.ask_lab(PRIVATE, "orchid", [moved]);
    assert_eq!((sink.connections(), scene.lab.chats().len()), (0, 1), "LEAK");
    assert!(scene.finish(&conversation).unwrap().message.contains("redirects elsewhere"));

    // Only the proxy is given this name.
    scene.world.configure("[routes.far]\nkind = 'openai-compatible'\nbase_url = 'http://cloud.test/v1'");
    scene.ask(NEW, "fern", to(OPEN, LOW)).unwrap();
    assert!(received(&sink).contains("fern"));
}

#[test]
fn a_restored_backup_lets_nothing_out_that_was_since_kept_in() {
    let mut scene = Scene::new();
    let sink = scene.sink(OPEN, vec![Turn::text("Hi"); 3]);
    let local_routing = scene.world.root().local_routing();
    fs::remove_file(&local_routing).unwrap();
    let fact = scene.call::<AddFact>(json!({ "text": "orchid", "classification": LOW }))["id"].clone();
    back_up(&scene.world);
    scene.call::<EditFact>(json!({ "fact": fact, "classification": PRIVATE, "confirmed": false }));
    scene.call::<DefaultModelSet>(json!({ "model": OPEN.model }));
    let world = &scene.world;
    let ask = |text, classification| {
        world.whittle(&["ask", text, "--model", OPEN.model, "--classification", classification, "--yes"]).code
    };
    assert_eq!(ask("fern", INTERNAL), Some(0));

    world.configure(&fs::read_to_string(world.root().config()).unwrap().replace("['far']", "[]"));
    assert_eq!(world.json(&["restore-root", "vault"])["narrowedRoutes"], json!(["far"]));
    assert!(world.whittle(&["doctor"]).stdout.contains("low_sensitive: far, lab; internal: lab;"));
    assert_eq!([ask("ivy", LOW), ask("orchid", INTERNAL)], [Some(0), Some(1)]);

    fs::write(&local_routing, "policy.low_sensitive.cloud = false").unwrap();
    world.json(&["restore-root", "vault"]);
    assert_eq!(ask("orchid", LOW), Some(1));
    assert!(sink.chats().len() == 2 && !received(&sink).contains("orchid"), "LEAK: {}", received(&sink));
}
