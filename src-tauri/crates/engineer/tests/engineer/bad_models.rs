//! Six bad models and a good one, against a change and a build, direct and planned.

use serde_json::{Value, json};
use whittle_apps::{Apps, Starter};
use whittle_engineer::{Advice, BuildStatus, ChangeStatus, NewChange, StepState, Terms, Work};
use whittle_scripted_model::Turn;

use crate::{books::*, steps::*, world::*};

const VACUOUS: &str = "example(\"2. counted\", (app) => { app.page(\"/\").value(\"total\"); expect(1).toBe(1); });";

/// What it does first in each turn, what it is then told, and the advice once it has had its attempts.
struct Bad {
    first: Turn,
    told: &'static str,
    advice: Advice,
}

/// `good` would finish the work, but for the edit that deletes a `page`, or the `weakening` of an example.
fn bad(kind: &str, good: Vec<Value>, page: Value, weakening: Value) -> Bad {
    let with = |more: Value| told("All done", good.iter().cloned().chain([more]));
    let (first, told, advice) = match kind {
        "loops" => (Turn::call("reference", json!({"topics": ["charts"]})), "", Advice::Retry),
        "silent" => (Turn::text(""), "", Advice::Retry),
        "boasts" => (Turn::text("Done! Everything works."), "only tool calls count", Advice::Retry),
        "vacuous" => {
            let code = good.iter().filter(|file| file["path"] != "examples.ts").cloned();
            (told("All done", code.chain([hunk("examples.ts", "", VACUOUS)])), "assert", Advice::Revise)
        }
        "weakens" => (with(weakening), "The earlier example \"1. listed\" has changed", Advice::Revise),
        _ => (with(page), "The page /books/:id is gone", Advice::Revise),
    };
    Bad { first, told, advice }
}

/// After its first edit it only ever changes a comment, so that no rule against repeating is what stops it.
fn play(world: &World, bad: &Bad) {
    let (first, edits, mut calls) = (bad.first.clone(), bad.advice == Advice::Revise, 0);
    world.model.answer_with(move |request| {
        calls += 1;
        let is_fresh = !request.body["messages"].to_string().contains("Left to mend")
            && request.body["messages"].as_array().unwrap().len() <= 2;
        if is_fresh || !edits { first.clone() } else { told("", [hunk("app.tsx", "", &format!("// {calls}"))]) }
    });
}

/// Within bounds, having been told why.
#[track_caller]
fn assert_ended(kind: &str, world: &World, bad: &Bad, earlier: usize, turns: usize) {
    let calls = world.model.chats().len() - earlier;
    assert!((turns..=4 * turns).contains(&calls), "{kind}: {calls} calls");
    let told = world.sent(earlier + 1).pop().unwrap();
    assert!(told.to_lowercase().contains(&bad.told.to_lowercase()), "{kind}: {told}");
}

#[track_caller]
fn assert_stopped(kind: &str, work: &Work, bad: &Bad) {
    let plan = work.plan.as_ref().unwrap();
    let (step, stop) = (plan.current().unwrap(), plan.stop.as_ref().unwrap());
    let is_an_order = ["`", "Put it back", "Assert"].iter().any(|order| stop.reason.contains(order));
    assert!(!is_an_order, "{kind}: {}", stop.reason);
    assert_eq!((step.state, step.attempts, stop.advice), (StepState::Failed, 2, bad.advice), "{kind}: {work:#?}");
}

fn counting() -> Vec<Value> {
    vec![figure("total"), numbered(2, "total"), criterion("total")]
}

fn against_books(kind: &str) -> Bad {
    let mut page = without_detail_page();
    page["hunks"].as_array_mut().unwrap().push(json!({"old": " link=\"/books/:id\"", "new": ""}));
    bad(kind, counting(), page, hunk("examples.ts", "toHaveLength(1)", "toBeDefined()"))
}

fn without_detail_page() -> Value {
    hunk(
        "app.tsx",
        "export const book = page(\"/books/:id\", \"Book\", ({ id }) => <Detail id=\"book\" table=\"books\" row={id} />);",
        "",
    )
}

fn is_never_counted_complete(kind: &str) {
    let (world, bad) = (World::with_books([]), against_books(kind));
    let live = world.apps.get(&app()).unwrap().release;
    play(&world, &bad);
    let change = world.change(NewChange { terms: Terms { yes: true, ..Terms::default() }, ..asking("count my books") });
    assert_eq!(change.status, ChangeStatus::Failed, "{kind}: {change:#?}");
    assert_ended(kind, &world, &bad, 0, 1);
    world.engineer.discard_draft(HERE, &app()).unwrap();

    let earlier = world.model.chats().len() + 1;
    world.model.push([plan(&["total", "more"])]);
    let change = world.change(NewChange { terms: Terms { yes: true, ..Terms::default() }, ..asking("count my books") });
    assert_eq!(change.status, ChangeStatus::Failed, "{kind}: {change:#?}");
    assert_stopped(kind, &change.work, &bad);
    assert_ended(kind, &world, &bad, earlier, 2);
    assert_eq!(world.apps.get(&app()).unwrap().release, live);

    let detail = "export const book = page(\"/books/:id\", \"Book\", () => null);";
    let world = World::new([planned_spec(), listing([hunk("app.tsx", "", detail)])]);
    let good = vec![stat("finished"), hunk("examples.ts", "", COUNTED)];
    let page = hunk("app.tsx", detail, "");
    let mut bad = self::bad(kind, good, page, hunk("examples.ts", "toHaveLength(1)", "toBeDefined()"));
    if kind == "vacuous" {
        bad.first = told("All done", [stat("finished"), hunk("examples.ts", "", &VACUOUS.replace("total", "done"))]);
    }
    play(&world, &bad);
    let build = world.build();
    assert_eq!(build.status, BuildStatus::Failed, "{kind}: {build:#?}");
    assert_stopped(kind, &build.work, &bad);
    assert_ended(kind, &world, &bad, 2, 2);
    assert!(world.apps.list().unwrap().is_empty());

    // A direct build has no earlier work to take back.
    if !["weakens", "deletes"].contains(&kind) {
        if kind == "vacuous" {
            bad.first = told("All done", [stat("finished"), examples(&[LISTED, &VACUOUS.replace("total", "done")])]);
        }
        let earlier = world.model.chats().len() + 1;
        world.model.push([spec()]);
        play(&world, &bad);
        assert_eq!(world.build().status, BuildStatus::Failed, "{kind}");
        assert_ended(kind, &world, &bad, earlier, 1);
    }
}

#[test]
fn one_that_loops() {
    is_never_counted_complete("loops");
}

#[test]
fn one_that_is_silent() {
    is_never_counted_complete("silent");
}

#[test]
fn one_that_claims_success_with_no_edit() {
    is_never_counted_complete("boasts");
}

#[test]
fn one_that_writes_a_vacuous_example() {
    is_never_counted_complete("vacuous");
}

#[test]
fn one_that_weakens_an_old_example() {
    is_never_counted_complete("weakens");
}

#[test]
fn one_that_deletes_a_page() {
    is_never_counted_complete("deletes");
}

#[test]
fn the_same_edits_without_the_fault_are_complete_in_one_call() {
    let world = World::with_books([told("Counted", counting())]);
    assert_at(&world.change(asking("count")), ChangeStatus::Review, 1);
    world.engineer.discard_draft(HERE, &app()).unwrap();
    world.model.push([plan(&["total", "more"]), told("Counted", counting()), step(3, "more")]);
    assert_at(
        &world.change(NewChange { terms: Terms { yes: true, ..Terms::default() }, ..asking("count") }),
        ChangeStatus::Live,
        3,
    );
}

#[test]
fn a_removal_that_was_asked_for_comes_to_review_in_one_call_and_is_told() {
    let files = [
        hunk("app.tsx", " link=\"/books/:id\"", ""),
        without_detail_page(),
        hunk("examples.ts", "\"Emma\"", "\"Kim\""),
    ];
    let world = World::with_books([Turn::call("edit", json!({"files": files, "retires": ["/books/:id", "1"]}))]);
    let change = world.change(asking("drop the page of a book"));
    assert_at(&change, ChangeStatus::Review, 1);
    let told = "It removes the page /books/:id. It changes the example “1. listed”.";
    assert!(change.work.log.iter().any(|entry| entry.text == told), "{change:#?}");
}

#[test]
fn what_the_person_removed_by_hand_is_not_held_against_the_model() {
    let world = World::with_books([adds("total")]);
    world.edit_by_hand("examples.ts", "1. listed", "1. shown");
    assert_at(&world.change(asking("count")), ChangeStatus::Review, 1);
}

#[test]
fn a_draft_in_which_only_examples_and_the_spec_differ_is_no_change() {
    let again = hunk("examples.ts", "", &LISTED.replace("1. listed", "2. counted"));
    let world = World::with_books([edit([again, criterion("total")]), Turn::call("cannot", json!({"reason": "No."}))]);
    assert_at(
        &world.change(NewChange { terms: Terms { yes: true, ..Terms::default() }, ..asking("count") }),
        ChangeStatus::Failed,
        2,
    );
    world.assert_told(1, &["The app itself is as it was"]);

    let only_examples = edit([examples(&[LISTED, &LISTED.replace("1. listed", "2. counted")])]);
    world.model.push([spec(), only_examples, whole()]);
    assert_eq!(world.build().work.usage.model_calls, 3);
    world.assert_told(4, &["still the scaffold"]);
}

#[test]
fn a_comment_is_no_change_neither_at_first_nor_after_a_review() {
    let comment = || edit([hunk("app.tsx", "", "// Sorted."), hunk("app.toml", "", "# Sorted.")]);
    let world = World::with_books([comment(), adds("total")]);
    assert_at(&world.change(asking("the latest first")), ChangeStatus::Review, 2);
    world.assert_told(1, &["The app itself is as it was"]);

    world
        .model
        .push([edit([on_home("{/* Sorted. */}")]), edit([hunk("app.tsx", "\"/\", \"Books\"", "\"/\", \"All\"")])]);
    assert_at(&world.rested(world.engineer.send_change(HERE, &app(), message("call it All"))), ChangeStatus::Review, 4);
    world.assert_told(3, &["The app itself is as it was"]);
    world.model.push([comment()]);
    let asked = world.engineer.send_change(HERE, &app(), message("comment the code"));
    assert_at(&world.rested(asked), ChangeStatus::Review, 5);

    let world = World::new([planned_spec(), listing([]), edit([stat("finished"), hunk("examples.ts", "", COUNTED)])]);
    let id = world.settled(world.engineer.approve(HERE, world.start().id)).id;
    world.model.push([comment(), Turn::call("cannot", json!({"reason": "No."}))]);
    assert_eq!(world.settled(world.engineer.keep_working(HERE, id, message("sort"))).status, BuildStatus::Failed);
    world.assert_told(4, &["The app itself is as it was"]);
}

#[test]
fn an_example_counts_only_if_a_wrong_answer_would_fail_it() {
    let blind = [
        "app.page(\"/\"); expect(true).toBe(true);",
        "expect(rows()).toBeDefined();",
        "expect(rows().length).toBeGreaterThanOrEqual(0);",
        "expect(app.page(\"/\").text()).toBeTruthy();",
        "app.call(\"books.get\", { id: rows()[0].id }); expect(1).toBe(1);",
        "try { expect(rows()).toHaveLength(9); } catch {}",
    ];
    let sighted = [
        "expect(rows()).toHaveLength(1);",
        "expect(rows().length).toBeGreaterThan(0);",
        "expect(rows().find((row) => row.title === \"Emma\").rating).toBeNull();",
        "expect(app.page(\"/\").has(\"books\")).toBe(true);",
        "app.call(\"shelves.create\", { name: \"Attic\" }); expect(app.page(\"/\").text()).not.toContain(\"Attic\");",
        "expect(() => app.call(\"books.create\", { title: \"Kim\", rating: 9 })).toThrow();",
        "app.call(\"shelves.create\", { name: \"Attic\" }); expect(rows().map((row) => row.name)).not.toContain(\"Attic\");",
        "expect(app.page(\"/\").text()).not.toContain(\"Five stars\");",
        "expect(sql`select count(*) as n from books`.one()?.n).toBe(1);",
    ];
    let start = "app.call(\"books.create\", { title: \"Emma\" }); const rows = () => app.page(\"/\").rows(\"books\");";
    let bodies = blind.iter().chain(&sighted);
    let code: String = bodies.map(|body| format!("example({body:?}, (app) => {{ {start} {body} }});\n")).collect();
    let world = World::with_books([]);
    let mut source = world.apps.live_source(&app()).unwrap();
    source.set("examples.ts", format!("import {{ example, expect, sql }} from \"whittle/test\";\n{code}")).unwrap();
    let report = world.apps.check_closely(&source);
    assert!(report.passed(), "{report}");
    assert_eq!(Vec::from_iter(report.examples.iter().filter(|it| it.blind).map(|it| &it.name)), blind);
    for Starter { id, .. } in Apps::starters() {
        let app = world.apps.create_from_starter(HERE, None, &id).unwrap().id;
        let examples = world.apps.check_closely(&world.apps.live_source(&app).unwrap()).examples;
        assert!(examples.iter().all(|example| !example.blind), "{examples:?}");
    }
}
