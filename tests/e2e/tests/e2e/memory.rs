//! Memory, judged by what the model was sent.

use serde_json::{Value, json};
use whittle_e2e::World;
use whittle_scripted_model::Turn;

use crate::{
    ask::{answer, begin, hosted, last_sent, told},
    fixtures::plants,
};

fn remember(fact: &str) -> Turn {
    Turn::call("remember", json!({ "fact": fact }))
}

fn facts(world: &World) -> Value {
    let brief = |fact: &Value| json!([fact["text"], fact["classification"], fact["conversation"]]);
    world.json(&["memory"])["facts"].as_array().unwrap().iter().map(brief).collect()
}

#[test]
fn while_it_is_off_the_request_is_the_same_byte_for_byte_whatever_it_holds() {
    let (world, model, _host) = hosted(std::iter::repeat_n(Turn::text("Hello."), 3));
    let sent = || {
        world.json(&["ask", "Hi"]);
        (last_sent(&model), model.chats().pop().unwrap().headers["content-length"].clone())
    };
    let untouched = sent();
    assert!(world.json(&["memory"])["on"] == false && !untouched.0.to_lowercase().contains("remember"));
    world.json(&["memory", "add", "Lives in Leeds"]);
    world.json(&["memory", "on"]);
    assert!(sent().0.contains("Lives in Leeds"));
    world.json(&["memory", "off"]);
    assert_eq!(sent(), untouched);
    assert_eq!(facts(&world), json!([["Lives in Leeds", "internal", null]]));
}

#[test]
fn a_fact_is_kept_only_once_approved_and_can_be_edited_and_forgotten() {
    let (world, model, _host) = hosted([remember("Likes ferns"), remember("Likes weeds"), Turn::text("Kept one.")]);
    world.json(&["memory", "on"]);
    let turn = begin(&world, &["I like ferns"]);
    answer(&world, "approve");
    answer(&world, "deny");
    turn.finish().exited(0);
    assert_eq!(facts(&world), json!([["Likes ferns", "internal", 1]]));

    model.push(std::iter::repeat_n(Turn::text("Hello."), 2));
    world.json(&["memory", "edit", "1", "Likes\nmoss"]);
    world.json(&["ask", "Hi"]);
    assert!(last_sent(&model).contains("1. Likes moss") && !last_sent(&model).contains("ferns"));
    world.json(&["memory", "forget", "1"]);
    world.json(&["ask", "-c", "Hi again"]);
    assert!(!last_sent(&model).contains("moss"));
    for wrong in [["forget", "1"], ["add", " "], ["add", &"x".repeat(201)]] {
        world.whittle(&[&["memory"], &wrong[..]].concat()).exited(1);
    }
    assert_eq!(facts(&world), json!([]));
}

#[test]
fn a_fact_from_a_private_conversation_reaches_the_cloud_only_once_the_person_lowers_it() {
    let (world, model, _host) = hosted([remember("Takes insulin"), Turn::text("Kept.")]);
    world.json(&["memory", "on"]);
    let turn = begin(&world, &["Remember this", "--classification", "private_sensitive"]);
    answer(&world, "approve");
    turn.finish().exited(0);

    let cloud = model.config().replace("\"local\"", "\"cloud\"");
    world.configure(&format!("{cloud}[policy.internal]\nallow = [\"lab\"]\n[memory]\non = true"));
    model.push([Turn::call("forget", json!({ "number": 1 })), Turn::text("Nothing."), Turn::text("Insulin.")]);
    world.json(&["ask", "What do you know?", "--yes"]);
    assert!(told(&model, 3).contains("no fact 1") && !last_sent(&model).contains("insulin"));

    let lower = ["memory", "edit", "1", "--classification", "internal"];
    assert!(world.whittle(&lower).exited(1).stderr.contains("--lower"));
    world.json(&[&lower[..], &["--lower"]].concat());
    world.json(&["ask", "And now?", "--yes"]);
    assert!(last_sent(&model).contains("Takes insulin"));
}

#[test]
fn a_fact_rises_with_an_app_that_it_may_have_come_from_even_once_its_conversation_is_gone() {
    let read = Turn::call("query_app", json!({ "app": "plants", "sql": "select name from plants" }));
    let (world, model, _host) = hosted([remember("Lives in Leeds"), read, remember("Grows hemp"), Turn::text("Kept.")]);
    world.json(&["memory", "on"]);
    let turn = begin(&world, &["Get to know me"]);
    answer(&world, "approve --always");
    turn.finish().exited(0);
    world.json(&["conversations", "delete", "1"]);
    world.json(&["install", &plants(), "--classification", "private_sensitive"]);
    assert_eq!(facts(&world), json!([["Lives in Leeds", "internal", 1], ["Grows hemp", "private_sensitive", 1]]));
    model.push([Turn::text("Hello.")]);
    world.json(&["ask", "Hi"]);
    assert!(last_sent(&model).contains("Leeds") && !last_sent(&model).contains("hemp"));
}
