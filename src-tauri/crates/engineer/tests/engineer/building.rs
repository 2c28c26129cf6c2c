//! From an approved spec to a live app, or to a failure that says what was tried.

use serde_json::json;
use whittle_apps::{EDIT_DRAFT, FIRST_ACTIVATION, REFERENCE};
use whittle_engineer::{Build, BuildStatus, CriterionState::*, NewBuild, Retry, Terms};
use whittle_gate::{Caller, Channel, RunKind, Status};
use whittle_scripted_model::Turn;
use whittle_store::{Classification, Code};

use crate::world::*;

#[track_caller]
fn assert_live(build: &Build) {
    assert_eq!(build.status, BuildStatus::Live, "{build:#?}");
}

#[test]
fn one_approval_and_one_edit_make_a_live_app_with_no_further_call() {
    let world = World::new([spec(), whole()]);
    let build = world.settled(world.engineer.approve(HERE, world.start().id));
    assert_live(&build);
    assert!(build.criteria.iter().map(|criterion| criterion.state).eq([Met, Met]));
    assert_eq!((world.model.chats().len(), build.work.usage.input_tokens), (2, 200));
    assert!(world.engineer.list().unwrap().is_empty());
    world.assert_told(
        1,
        &[REQUEST, "2. The home page counts finished books.", "create table books", "<Table id=\"books\""],
    );

    let run = world.gate.ledger.recent(1).unwrap().remove(0);
    assert_eq!((run.kind, run.channel, run.status), (RunKind::Build, Channel::Ai, Status::Succeeded));
    let events = world.gate.ledger.events(run.id).unwrap();
    let names: Vec<_> = events.iter().map(|event| &event.name).collect();
    assert_eq!(names, [EDIT_DRAFT, "model", "edit", EDIT_DRAFT, FIRST_ACTIVATION]);
    let answer = &events[4].detail["allowedBy"];
    assert_eq!((&answer["reason"], &answer["place"]), (&json!("Approved the spec"), &json!("window")));

    let (app, person) = (build.app.unwrap(), Caller::Person(HERE));
    world.apps.call(person, &app, "books.create", &json!({"title": "Emma", "finished": "2027-01-01"})).unwrap();
    let page = world.apps.page(person, &app, "/").unwrap().to_string();
    assert!(page.contains("Emma") && page.contains("Finished") && !page.contains("Book 1"), "{page}");
    assert_eq!(world.engineer.reply(build.id, "more").unwrap_err().code, Code::Conflict);
}

#[test]
fn the_system_prompt_carries_the_whole_reference_in_under_5500_tokens() {
    let world = World::new([spec(), whole()]);
    world.build();
    let system = &world.sent(1)[0];
    assert!(system.contains(REFERENCE.trim()));
    // Code takes more tokens than prose: about one for three characters.
    assert!(system.len() / 3 < 5_500, "{} characters", system.len());
}

#[test]
fn a_taken_id_is_mended_and_the_data_is_never_less_than_internal() {
    let world = World::new([spec(), whole(), spec(), whole()]);
    let built = [Classification::LowSensitive, Classification::PrivateSensitive].map(|classification| {
        let build = world.settled(
            world
                .engineer
                .start(HERE, NewBuild { terms: Terms { classification, ..request(true).terms }, ..request(true) }),
        );
        world.apps.get(&build.app.unwrap()).unwrap()
    });
    assert_ne!(built[0].id, built[1].id);
    assert_eq!(built.map(|app| app.classification), [Classification::Internal, Classification::PrivateSensitive]);
}

#[test]
fn an_edit_returns_located_problems_and_the_criteria_still_unshown() {
    let mend = hunk("app.tsx", "count(finishd)", "count(finished)");
    let world = World::new([
        spec(),
        edit([stat("finishd")]),
        edit([mend, examples(&[LISTED])]),
        edit([examples(&[LISTED, COUNTED])]),
    ]);
    assert_live(&world.build());
    world.assert_told(2, &["app.tsx:", "finishd", "no passing example yet: 1, 2."]);
    world.assert_told(3, &["The check passes", "no passing example yet: 2."]);
}

#[test]
fn an_edit_is_all_or_nothing_and_names_every_fault() {
    let bad = [
        file("extra.ts", "export const a = 1;\n"),
        hunk("app.tsx", "<Tabel id=\"books\" table=\"books\"", ""),
        hunk("sample.sql", "Book", "Tome"),
        file("../outside.ts", ""),
        json!({"path": "gone.ts", "delete": true}),
    ];
    let world = World::new([spec(), edit(bad), whole()]);
    let build = world.build();
    let faults =
        ["app.tsx: hunk 1 was not found", "<Table id=", "sample.sql: hunk 1 matches 2", "../outside.ts: ", "gone.ts: "];
    world.assert_told(2, &faults);
    assert_eq!(world.apps.draft(&build.app.unwrap()).unwrap().get("extra.ts"), None);
}

#[test]
fn the_model_cannot_weaken_the_test() {
    let world = World::new([
        spec(),
        edit([hunk("./SPEC.md", "2. The home page counts finished books.", "")]),
        edit([json!({"path": "sample.sql", "delete": true})]),
        edit([examples(&[LISTED, "example(\"2. counted\", (app) => { expect(app.page(\"/\")).toBeTruthy(); });"])]),
        Turn::text("All the criteria are met, and the app is done."),
        whole(),
    ]);
    assert_live(&world.build());
    world.assert_told(2, &["SPEC.md", "cannot be edited"]);
    world.assert_told(3, &["sample.sql", "must keep some rows"]);
    world.assert_told(4, &["\"2. counted\" passes whatever the app does", "yet: 2."]);
    world.assert_told(5, &["not done"]);
}

#[test]
fn an_app_that_would_reach_outside_does_not_go_live() {
    let import = "import { page,";
    let fetching =
        "import { external } from \"whittle\";\nexport const sync = external(\"Sync\", () => 1);\nimport { page,";
    let world = World::new([
        spec(),
        edit([stat("finished"), hunk("app.tsx", import, fetching), examples(&[LISTED, COUNTED])]),
        edit([hunk("app.tsx", fetching, import)]),
    ]);
    assert_live(&world.build());
    world.assert_told(2, &["`sync` is an `external`"]);
}

#[test]
fn the_same_failure_three_times_says_what_was_tried_and_retry_goes_on_from_the_draft() {
    let futile = |n: usize| edit([file("notes.ts", &format!("export const attempt = {n};\n"))]);
    let world =
        World::new([spec(), edit([examples(&[LISTED, COUNTED])]), futile(2), futile(3), edit([stat("finished")])]);
    let build = world.build();
    let failure = build.work.failure.unwrap();
    assert_eq!((build.status, failure.code, failure.tried.len()), (BuildStatus::Failed, Code::Limit, 3));
    assert!(failure.tried[0].starts_with("Counted finished books. The check found 1 problem."), "{failure:?}");
    assert!(build.criteria.iter().map(|criterion| criterion.state).eq([Met, Failing]));
    assert!(world.apps.list().unwrap().is_empty());

    assert_live(&world.settled(world.engineer.retry(HERE, build.id, &Retry::default())));
    assert_eq!(world.sent(4).len(), 2);
    world.assert_told(4, &["attempt = 3", "Tried already", "examples.ts:"]);
    let runs = world.gate.ledger.recent(2).unwrap();
    assert!(
        runs.iter()
            .map(|run| (run.kind, run.status))
            .eq([Status::Succeeded, Status::Failed].map(|s| (RunKind::Build, s)))
    );
}

#[test]
fn what_cannot_be_done_is_said_plainly_and_feedback_makes_a_new_spec_to_approve() {
    let world = World::new([
        spec(),
        edit([stat("finished"), examples(&[LISTED])]),
        Turn::call("cannot", json!({"reason": "Apps cannot send mail."})),
        spec_with(json!({"criteria": ["The home page counts finished books."]})),
        edit([stat("finished"), examples(&[&COUNTED.replace("2. ", "1. ")])]),
    ]);
    let build = world.build();
    let failure = build.work.failure.unwrap();
    assert!(failure.code == Code::Refused && failure.message.contains("Apps cannot send mail."));
    let build = world.settled(world.engineer.reply(build.id, "then leave it out"));
    world.assert_told(3, &["Apps cannot send mail.", "then leave it out"]);
    assert_eq!(build.status, BuildStatus::Ready);

    let build = world.settled(world.engineer.approve(HERE, build.id));
    assert_live(&build);
    assert_eq!(build.app.unwrap().as_str(), "reading-log");
    assert!(!world.sent(4)[1].contains("1. listed"), "the old draft's examples must not prove the new criteria");
}

#[test]
fn an_oversized_prompt_gives_way_to_the_draft_as_it_stands() {
    let too_long = Turn::error(400, "This model's maximum context length is 8192 tokens.");
    let world = World::new([spec(), edit([stat("finished")]), too_long, edit([examples(&[LISTED, COUNTED])])]);
    assert_live(&world.build());
    assert_eq!(world.sent(3).len(), 2);
    world.assert_told(3, &["count(finished)", "no passing example yet: 1, 2."]);
}
