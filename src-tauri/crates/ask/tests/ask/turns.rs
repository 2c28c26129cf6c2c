//! A turn from its message to its end, however it ends.

use std::sync::atomic::Ordering;

use whittle_ask::{AskState, Said};
use whittle_gate::Place;
use whittle_scripted_model::Turn;
use whittle_store::Code;

use crate::world::*;

#[test]
fn a_turn_uses_tools_answers_and_is_remembered_by_the_next() {
    let world = World::new([read("notes"), Turn::text("Three notes."), Turn::text("Yes.")]);
    let id = world.turn(None, "How many?", &plain()).id;
    world.turn(id, "Sure?", &plain());
    assert_eq!(world.thread(id), ["> How many?", "read: Succeeded", "Three notes.", "end", "> Sure?", "Yes.", "end"]);
    // As when its run has been pruned.
    world.sql("delete from cost_runs");
    assert!(matches!(world.entries(id)[3].said, Said::End { run: Some(_), cost: Some(_), .. }));

    let chats = world.lab.chats();
    let [earlier, later] = [1, 2].map(|chat| chats[chat].body["messages"].as_array().unwrap());
    assert_eq!(later[..earlier.len()], earlier[..], "the prefix is stable");
    assert_eq!(later.last().unwrap()["content"], "Sure?");
    let system = earlier[0]["content"].as_str().unwrap();
    assert!(system.contains(&world.store.clock.local().date().to_string()) && system.contains("de-DE"));
}

#[test]
fn an_answer_is_read_in_parts_while_it_is_written_and_kept_when_stopped() {
    let world = World::new([Turn::text("One two three four").paused(), Turn::text("Five.")]);
    let id = world.start("Count");
    let first = world.until(|| world.ask.answer(id, None));
    assert!(!first.follows && first.number == 2 && "One two three four".starts_with(&first.text));
    let more = world.ask.answer(id, Some(first.mark)).unwrap();
    assert!(more.follows && "One two three four".starts_with(&(first.text.clone() + &more.text)));

    world.ask.stop(id).unwrap();
    assert!(world.idle(id).can_retry);
    let thread = world.thread(id);
    assert!(thread[1].starts_with(&first.text) && thread[1].ends_with('…'), "{thread:?}");
    assert_eq!(thread[2..], ["end: Cancelled"]);
    assert!(world.ask.answer(id, None).is_none());

    world.ask.retry(HERE, id, &plain()).unwrap();
    assert!(!world.idle(id).can_retry);
    assert!(last_sent(&world.lab).contains(&first.text) && last_sent(&world.lab).contains("go on"));
}

#[test]
fn what_is_said_during_a_turn_reaches_the_model_in_that_turn() {
    let world = World::new([Turn::text("In March, 40.").held(), Turn::text("In April, 50.")]);
    let id = world.start("March?");
    world.lab.wait_for_chats(1);
    assert_eq!(world.ask.send(HERE, Some(id), "No, April", &plain()).unwrap().steering, ["No, April"]);
    assert_eq!(world.ask.send(HERE, Some(id), "Elsewhere", &far(plain())).unwrap_err().code, Code::Conflict);
    world.lab.release();
    assert!(world.idle(id).steering.is_empty());
    assert_eq!(world.thread(id), ["> March?", "In March, 40.", "> No, April", "In April, 50.", "end"]);
    assert_eq!(last_sent(&world.lab).matches("No, April").count(), 1);
}

#[test]
fn steering_is_not_lost_to_a_stop() {
    let world = World::new([Turn::hang(), Turn::text("Both.")]);
    let id = world.start("First");
    world.lab.wait_for_chats(1);
    world.ask.send(HERE, Some(id), "Second", &plain()).unwrap();
    world.ask.stop(id).unwrap();
    world.idle(id);
    assert_eq!(world.thread(id), ["> First", "> Second", "end: Cancelled"]);
    world.idle(world.ask.retry(HERE, id, &plain()).unwrap().id);
    let sent = last_sent(&world.lab);
    assert_eq!([sent.matches("First").count(), sent.matches("Second").count()], [1, 1]);
}

#[test]
fn an_error_stays_in_the_thread_and_another_model_can_retry() {
    let world = World::new([Turn::error(400, "No such model.")]);
    world.far.push([Turn::text("Hello.")]);
    let id = world.turn(None, "Hi there", &plain()).id;
    let after = world.idle(world.ask.retry(HERE, id, &far(plain())).unwrap().id);
    assert_eq!(world.thread(id), ["> Hi there", "end: Model", "Hello.", "end"]);
    assert_eq!(after.model.route(), "far");
    assert_eq!(last_sent(&world.far).matches("Hi there").count(), 1);
    assert_eq!(world.ask.retry(HERE, id, &plain()).unwrap_err().code, Code::Conflict);
}

#[test]
fn a_turn_waits_in_the_queue_and_can_be_stopped_there() {
    let world = World::new([Turn::text("First.").held()]);
    world.configure("[runs]\nat_once = 1");
    let first = world.start("One");
    world.lab.wait_for_chats(1);
    let second = world.start("Two");
    world.until(|| (world.ask.get(second).unwrap().state == AskState::Queued).then_some(()));
    world.ask.stop(second).unwrap();
    world.idle(second);
    world.lab.release();
    world.idle(first);
    assert_eq!(world.thread(second), ["> Two", "end: Cancelled"]);
    assert_eq!(world.lab.chats().len(), 1);
}

#[test]
fn after_a_crash_the_model_is_told_what_ran_and_nothing_runs_again() {
    let world = World::new([send().and_call("send", serde_json::json!({ "to": "Bo" }))]);
    let id = world.start("Write to both");
    let first = world.question();
    assert_eq!(first.conversation, Some(id.0));
    world.gate.approvals.answer(first.id, true, Place::Window).unwrap();
    world.until(|| world.gate.approvals.pending().pop().filter(|second| second.id != first.id));

    let next = world.after_crash([Turn::text("Ada has hers.")]);
    assert_eq!(next.thread(id), ["> Write to both", "send: Succeeded", "send: Denied", "end: Unavailable"]);
    assert!(next.lab.chats().is_empty(), "no model runs unasked");
    next.idle(next.ask.retry(HERE, id, &plain()).unwrap().id);
    let sent = last_sent(&next.lab);
    assert!(["Write to both", "sent letter 1", "did not run"].iter().all(|part| sent.contains(part)), "{sent}");
    assert_eq!(next.things.sent.load(Ordering::SeqCst), 0);
}

#[test]
fn a_crash_keeps_the_answer_so_far() {
    let world = World::new([Turn::text("One two three four").paused()]);
    let id = world.start("Count");
    world.until(|| world.ask.answer(id, None));
    let thread = std::iter::repeat_with(|| world.after_crash([]).thread(id)).take(50).find(|thread| thread.len() == 3);
    assert!(thread.unwrap()[1].starts_with("One"));
}

#[test]
fn shutting_down_withdraws_the_question_and_closes_the_turn() {
    let world = World::new([send()]);
    let id = world.start("Write");
    world.question();
    assert_eq!(world.ask.running(), 1);
    world.ask.shutdown();
    assert!(world.ask.running() == 0 && world.gate.approvals.pending().is_empty());
    assert_eq!(world.thread(id).last().unwrap(), "end: Unavailable");
    assert_eq!(world.things.sent.load(Ordering::SeqCst), 0);
}

#[test]
fn a_spent_budget_is_mentioned_once_and_the_turn_goes_on() {
    let world = World::new([]);
    world.far.push([read("notes"), Turn::text("Still here.")]);
    world.configure("[budget]\nmonthly = 0");
    let id = world.turn(None, "Hi", &far(plain())).id;
    assert_eq!(world.thread(id), ["> Hi", "warning", "read: Succeeded", "Still here.", "end"]);
    assert!(!last_sent(&world.far).contains("go on"), "the warning does not make it a retry");
}

#[test]
fn a_long_conversation_is_shortened_for_the_model_and_not_for_the_person() {
    let world = World::new([]);
    let mut id = None;
    for number in 0..12 {
        world.lab.push([Turn::text("Noted.")]);
        id = Some(world.turn(id, &format!("Part {number}. {}", "word ".repeat(16_000)), &plain()).id);
    }
    let (thread, sent) = (world.thread(id.unwrap()), last_sent(&world.lab));
    assert_eq!(thread.iter().filter(|entry| entry.starts_with("> Part")).count(), 12);
    assert!(thread.contains(&"notice".into()));
    assert!(sent.len() < 500_000 && sent.contains("Part 11."), "{}", sent.len());
}

#[test]
fn a_chip_that_stays_on_is_in_every_request_though_its_first_copy_is_summarised() {
    let world = World::new([]);
    world.lab.answer_with(|_| Turn::text("Noted."));
    let config = world.lab.config().replace("[routes.lab]", "[routes.lab]\nnum_ctx = 8000");
    std::fs::write(world.store.root.config(), config).unwrap();
    let mut id = None;
    for number in 0..12 {
        id = Some(world.turn(id, &format!("Part {number}. {}", "word ".repeat(600)), &with("notes")).id);
        assert!(last_sent(&world.lab).contains("data of notes"), "turn {number}");
    }
    assert!(world.thread(id.unwrap()).contains(&"notice".into()));
}

#[test]
fn an_empty_or_huge_message_starts_nothing() {
    let world = World::new([]);
    assert_eq!(world.ask.send(HERE, None, " \n", &plain()).unwrap_err().code, Code::Invalid);
    assert_eq!(world.ask.send(HERE, None, &"a".repeat(100_001), &plain()).unwrap_err().code, Code::Limit);
    assert_eq!(world.ask.send(HERE, None, "Hi", &with("gone")).unwrap_err().code, Code::NotFound);
    assert!(world.ask.list(None, None, None).unwrap().is_empty());
}
