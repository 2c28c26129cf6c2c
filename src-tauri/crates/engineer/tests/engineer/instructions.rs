//! The person's extra instructions reach every kind of turn, and leave the cached prefix alone.

use serde_json::json;
use whittle_scripted_model::Turn;
use whittle_store::Code;

use crate::{books::*, world::*};

const METRIC: &str = "Always use metric units.\nSay \"colour\", not '''color'''.";

#[test]
fn an_interview_and_a_build_are_told_once_and_not_in_their_system_prompt() {
    let (plain, told) = (World::new([spec(), whole()]), World::new([spec(), whole()]));
    told.engineer.set_instructions(&format!("\u{feff}{}\r\n", METRIC.replace('\n', "\r\n"))).unwrap();
    plain.build();
    told.build();
    for chat in 0..2 {
        assert_eq!(told.sent(chat).concat().matches(METRIC).count(), 1);
        assert_eq!(told.sent(chat)[0], plain.sent(chat)[0]);
        assert!(!plain.sent(chat).concat().contains("standing instructions"));
    }
}

#[test]
fn a_change_is_told_them_as_they_are_now() {
    let world = World::with_books([Turn::call("cannot", json!({ "reason": "No." }))]);
    world.engineer.set_instructions("Use feet.").unwrap();
    world.engineer.set_instructions(METRIC).unwrap();
    world.change(asking("add a weight"));
    let sent = world.sent(0);
    assert!(sent[1].contains(METRIC) && !sent.concat().contains("Use feet."));
}

#[test]
fn too_many_words_are_refused_and_never_cut_short() {
    let world = World::new([]);
    world.engineer.set_instructions(&"é".repeat(4000)).unwrap();
    assert_eq!(world.engineer.set_instructions(&"é".repeat(4001)).unwrap_err().code, Code::Limit);
    assert_eq!(world.engineer.instructions().unwrap().text.chars().count(), 4000);

    let config = world.store.root.config();
    std::fs::write(&config, std::fs::read_to_string(&config).unwrap().replacen('é', "by hand", 1)).unwrap();
    assert_eq!(world.engineer.start(HERE, request(true)).unwrap_err().code, Code::Config);
    assert_eq!(world.engineer.set_instructions(" ").unwrap().text, "");
}
