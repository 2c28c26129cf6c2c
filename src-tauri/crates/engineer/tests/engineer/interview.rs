//! From a request to a spec.

use serde_json::json;
use whittle_engineer::{BuildStatus, NewBuild, Retry, Speaker, SpecFieldKind, Terms};
use whittle_scripted_model::Turn;
use whittle_store::{Classification, Code};

use crate::world::*;

#[test]
fn questions_come_one_at_a_time_and_feedback_revises_the_spec() {
    let second = json!({"question": "And?", "choices": ["a", "b"], "recommended": "a"});
    let renamed = Turn::text("Renamed it.").and_call("spec", spec_json(json!({"name": "Shelf"})));
    let world = World::new([ask("Ratings?").and_call("ask", second), spec(), renamed]);
    let build = world.start();
    let question = build.question.unwrap();
    assert_eq!((question.number, &*question.text, &*question.recommended), (1, "Ratings?", "Out of 10"));
    assert_eq!(world.engineer.list().unwrap()[0].note, "Ratings?");
    assert_eq!(world.engineer.approve(HERE, build.id).unwrap_err().code, Code::Conflict);

    let build = world.settled(world.engineer.reply(build.id, "Out of 5"));
    world.assert_told(1, &["The person says: Out of 5"]);
    assert_eq!((build.status, build.question), (BuildStatus::Ready, None));
    let said: Vec<_> = build.conversation.iter().map(|remark| (remark.speaker, &*remark.text)).collect();
    assert_eq!(said, [(Speaker::Engineer, "Ratings?"), (Speaker::Person, "Out of 5")]);

    let build = world.settled(world.engineer.reply(build.id, "call it Shelf"));
    assert_eq!(
        (build.status, &*build.spec.unwrap().name, build.work.usage.model_calls),
        (BuildStatus::Ready, "Shelf", 3)
    );
    assert_eq!(build.conversation.last().unwrap().text, "Renamed it.");
    assert!(world.sent(2).starts_with(&world.sent(1)));
    assert!(world.apps.list().unwrap().is_empty() && build.app.is_none());
}

#[test]
fn a_sixth_question_never_reaches_the_person() {
    let world = World::new(vec![ask("More?"); 6].into_iter().chain([spec()]));
    let mut build = world.start();
    for number in 1..=5 {
        assert_eq!(build.question.unwrap().number, number);
        build = world.settled(world.engineer.reply(build.id, "yes"));
    }
    assert_eq!(build.status, BuildStatus::Ready);
    world.assert_told(5, &["Ask nothing more"]);
    world.assert_told(6, &["Not asked"]);
}

#[test]
fn just_build_it_ends_the_interview_whether_typed_or_pressed() {
    for typed in [true, false] {
        let world = World::new([ask("Ratings?"), ask("More?"), spec()]);
        let id = world.start().id;
        let command = if typed { world.engineer.reply(id, "5. Just build it!") } else { world.engineer.just_build(id) };
        assert_eq!(world.settled(command).status, BuildStatus::Ready);
    }
}

#[test]
fn just_build_it_also_works_while_the_model_is_thinking() {
    let world = World::new([ask("Ratings?").held(), spec()]);
    let id = world.engineer.start(HERE, request(false)).unwrap().id;
    world.model.wait_for_chats(1);
    assert_eq!(world.engineer.reply(id, "hello").unwrap_err().code, Code::Conflict);
    let pressed = world.engineer.just_build(id);
    world.model.release();
    assert_eq!(world.settled(pressed).status, BuildStatus::Ready);
}

#[test]
fn bad_names_are_mended_in_code_and_a_dangling_reference_goes_back_to_the_model() {
    let records = |target: &str| {
        let quotes =
            json!([{"name": "ID", "type": "integer"}, {"name": "Book", "type": "reference", "references": target}]);
        let books = json!([{"name": "coverPrice", "type": "money"}]);
        let records = json!([{"name": "My Quotes", "fields": quotes}, {"name": "Books", "fields": books}]);
        spec_with(json!({"records": records, "icon": "Books", "currency": "€", "criteria": ["1. Quotes are kept."]}))
    };
    let world = World::new([records("novels"), records("Book")]);
    let build = world.start();
    world.assert_told(1, &["my_quotes.book references novels", "my_quotes, books"]);
    let spec = build.spec.unwrap();
    let [book] = &spec.records[0].fields[..] else { panic!("{spec:?}") };
    assert_eq!(
        (&*book.name, book.kind, book.references.as_deref()),
        ("book_id", SpecFieldKind::Reference, Some("books"))
    );
    assert_eq!(spec.records[1].fields[0].name, "cover_price");
    assert_eq!((&*spec.icon, spec.currency.as_deref(), &*spec.criteria[0]), ("book", Some("EUR"), "Quotes are kept."));
    assert!(build.conversation.is_empty());
}

#[test]
fn nothing_is_stored_or_sent_for_a_bad_request_or_a_route_that_may_not_see_it() {
    let world = World::new([spec()]);
    let refused = |new| world.engineer.start(HERE, new).unwrap_err().code;
    assert_eq!(refused(NewBuild { request: " \n".into(), ..request(false) }), Code::Invalid);
    assert_eq!(refused(NewBuild { request: "x".repeat(20_001), ..request(false) }), Code::Limit);
    let cloud = world.model.config().replace("\"local\"", "\"cloud\"") + "[policy.internal]\nallow = [\"lab\"]\n";
    std::fs::write(world.store.root.config(), cloud).unwrap();
    assert_eq!(refused(request(false)), Code::Unconfirmed);
    let private = NewBuild {
        terms: Terms { classification: Classification::PrivateSensitive, confirmed: true, ..Terms::default() },
        ..request(false)
    };
    assert_eq!(refused(private), Code::Denied);
    assert!(world.engineer.list().unwrap().is_empty() && world.model.connections() == 0);

    let confirmed = world.settled(
        world.engineer.start(HERE, NewBuild { terms: Terms { confirmed: true, ..Terms::default() }, ..request(false) }),
    );
    assert_eq!(confirmed.status, BuildStatus::Ready);
}

#[test]
fn a_rejected_key_fails_the_interview_and_retry_goes_on_with_the_answers_given() {
    let world = World::new([ask("Ratings?"), Turn::error(401, "Bad key"), spec()]);
    let build = world.settled(world.engineer.reply(world.start().id, "Out of 5"));
    assert_eq!((build.status, build.work.failure.unwrap().code), (BuildStatus::Failed, Code::Key));
    let build = world.settled(world.engineer.retry(HERE, build.id, &Retry::default()));
    assert_eq!((build.status, build.work.failure), (BuildStatus::Ready, None));
    assert_eq!(world.sent(2), world.sent(1));
}
