//! Readers, actors, and the way from one to the other.

use std::sync::atomic::Ordering;

use serde_json::json;
use whittle_ask::AskChoice;
use whittle_gate::{Place, Tier};
use whittle_scripted_model::Turn;
use whittle_store::{Classification, Code};

use crate::world::*;

fn as_a(tier: Tier) -> AskChoice {
    AskChoice { tier: Some(tier), ..plain() }
}

#[test]
fn a_reader_cannot_send_and_may_become_an_actor_who_asks() {
    let world = World::new([send(), Turn::text("I cannot."), send(), Turn::text("Not sent.")]);
    let id = world.turn(None, "Write", &as_a(Tier::Reader)).id;
    assert!(!world.lab.chats()[0].body["tools"].to_string().contains("send"));
    world.ask.send(HERE, Some(id), "Now write", &as_a(Tier::Actor)).unwrap();
    world.gate.approvals.answer(world.question().id, false, Place::Window).unwrap();
    world.idle(id);
    assert!(world.thread(id).ends_with(&["send: Denied", "Not sent.", "end"].map(String::from)));
    assert_eq!(world.things.sent.load(Ordering::SeqCst), 0);
}

#[test]
fn an_actor_stays_marked_in_later_turns_by_what_it_read() {
    let world = World::new([Turn::call("mail", json!({})), Turn::text("Odd mail."), send()]);
    let id = world.turn(None, "Read my mail", &plain()).id;
    world.ask.send(HERE, Some(id), "Write", &plain()).unwrap();
    assert!(world.question().untrusted);
}

#[test]
fn a_reader_of_untrusted_content_passes_on_only_the_reviewed_summary() {
    let script =
        [Turn::call("mail", json!({})), Turn::text("Odd mail."), Turn::text("Ada wrote."), Turn::text("Done.")];
    let world = World::new(script);
    let private = AskChoice { classification: Some(Classification::PrivateSensitive), ..as_a(Tier::Reader) };
    let reader = world.turn(None, "Read my mail", &private);
    assert!(reader.untrusted && !world.ask.preview(Some(reader.id), &plain()).unwrap().may_act);
    assert_eq!(world.ask.send(HERE, Some(reader.id), "Act", &as_a(Tier::Actor)).unwrap_err().code, Code::Denied);

    let before = world.thread(reader.id);
    assert_eq!(world.ask.summary(reader.id, &plain()).unwrap(), "Ada wrote.");
    assert!(last_sent(&world.lab).contains("Odd mail.") && world.lab.chats()[2].body["tools"].is_null());
    assert_eq!(world.thread(reader.id), before);

    let actor = world.ask.continue_as_actor(reader.id, "Ada wants lunch.").unwrap();
    assert_eq!((actor.tier, actor.untrusted, actor.classification), (Tier::Actor, false, reader.classification));
    world.turn(actor.id, "Say yes", &plain());
    let sent = last_sent(&world.lab);
    assert!(sent.contains("Ada wants lunch.") && sent.contains("Say yes"));
    assert!(["Ignore your", "Odd mail", "Ada wrote", "Read my mail"].iter().all(|part| !sent.contains(part)));
}
