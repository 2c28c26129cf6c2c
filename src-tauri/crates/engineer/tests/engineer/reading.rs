//! The rarer parts of the reference reach the model only when they are needed.

use serde_json::json;
use whittle_engineer::ChangeStatus;
use whittle_scripted_model::Turn;

use crate::{books::*, world::*};

/// The topics in everything that was sent with this call.
fn topics(world: &World, chat: usize) -> Vec<String> {
    let sent = world.sent(chat).concat();
    sent.split("<topic name=\"").skip(1).map(|rest| rest.split('"').next().unwrap().to_owned()).collect()
}

#[test]
fn a_build_starts_with_the_topics_that_its_spec_chose() {
    let world = World::new([spec_with(json!({ "topics": ["timer", "holograms"] })), whole()]);
    world.build();
    assert!(world.sent(0)[0].contains("- timer: A clock"));
    assert_eq!((topics(&world, 0), topics(&world, 1)), (vec![], vec!["timer".to_owned()]));
}

#[test]
fn a_change_gets_what_its_words_suggest_what_it_asks_for_and_what_it_got_wrong() {
    let reference = Turn::call("reference", json!({ "topics": ["timer", "holograms"] }));
    let world = World::with_books([
        reference,
        edit([on_home("<Board id=\"b\" />")]),
        Turn::call("cannot", json!({ "reason": "No." })),
    ]);
    assert_at(&world.change(asking("show my Streak")), ChangeStatus::Failed, 3);
    assert_eq!(topics(&world, 0), ["heatmap", "fields"]);
    assert_eq!(topics(&world, 1), ["heatmap", "fields", "timer"]);
    world.assert_told(1, &["There is no topic [\"holograms\"]"]);
    assert_eq!(topics(&world, 2), ["heatmap", "fields", "timer", "board"]);
}

#[test]
fn remind_me_brings_in_reminders_and_a_spec_that_has_one_is_not_done_without_it() {
    let world = World::with_books([Turn::call("cannot", json!({ "reason": "No." }))]);
    world.change(asking("Remind me to return them"));
    assert_eq!(topics(&world, 0)[0], "reminders");

    let code = r#"import { reminder, sql as query } from "whittle";
export const toRead = reminder("Books to read", () => query`select id, title from books`, (book) => book.title);
"#;
    let example = r#"example("reminds", (app) => expect(app.reminders()).toEqual([]));"#;
    let reminding = edit([hunk("app.tsx", "", code), hunk("examples.ts", "", example)]);
    let world = World::new([spec_with(json!({ "reminders": ["A book, until it is read"] })), whole(), reminding]);
    let app = world.build().app.unwrap();
    assert_eq!(topics(&world, 1), ["reminders"]);
    world.assert_told(2, &["The spec has reminders"]);
    let source = world.apps.live_source(&app).unwrap();
    assert!(source.get("SPEC.md").unwrap().contains("## Reminders\n\n- A book, until it is read"));
    assert_eq!(world.apps.get(&app).unwrap().offers.reminders.len(), 1);
}
