//! A turn stays small, says what it left out, and can be taken up again.

use serde_json::{Value, json};
use whittle_apps::InstallOptions;
use whittle_engineer::{BuildStatus, ChangeStatus, NewChange, Terms};
use whittle_runner::Waste;
use whittle_scripted_model::Turn;
use whittle_store::{Code, RunId};

use crate::{books::*, world::*};

fn read(files: &[&str]) -> Turn {
    Turn::call("read", json!({ "files": files }))
}

/// The books app, with this many more pages of 700 bytes each.
fn grown(pages: usize, script: impl IntoIterator<Item = Turn>) -> World {
    let (world, folder) = (World::with_books(script), tempfile::tempdir().unwrap());
    let folder = folder.path().join("books");
    std::fs::create_dir_all(folder.join("migrations")).unwrap();
    let prose = "Lorem ipsum dolor sit amet. ".repeat(22);
    let page =
        |n| format!("\nexport const p{n} = page(\"/p{n}\", \"Page {n}\", () => (\n  <Text>{n}: {prose}</Text>\n));\n");
    let loans = "\nconst grace = 14;\n\nexport const loans = page(\"/loans\", \"Loans\", () => (\n  <Text>Due in {grace} days</Text>\n));\n";
    let more = (0..pages).map(page).collect::<String>() + loans;
    for (path, text) in world.apps.live_source(&app()).unwrap().files() {
        std::fs::write(folder.join(path), format!("{text}{}", if path == "app.tsx" { &*more } else { "" })).unwrap();
    }
    world.apps.install(HERE, &folder, InstallOptions::default()).unwrap();
    world
}

fn wasted(world: &World) -> Vec<Waste> {
    let events = (1..10).flat_map(|run| world.gate.ledger.events(RunId(run)).unwrap());
    events.filter_map(|event| Waste::of(&event)).collect()
}

#[test]
fn a_large_app_is_shown_in_part_at_a_cost_that_stops_growing() {
    let first = |pages| {
        let world = grown(pages, [edit([hunk("app.tsx", "Due in", "Back in"), criterion("Back.")]), give_up()]);
        world.change(asking("reword the loans page"));
        assert!(world.drafted("app.tsx").contains("Back in") && world.drafted("app.tsx").contains("<Text>70: Lorem"));
        world.sent(0).pop().unwrap()
    };
    let (large, huge) = (first(80), first(320));
    for shown in ["import { page", "const grace = 14;", "Due in {grace}", "⋯ 11-14 p0 = page(\"/p0\"", "1. A new book"]
    {
        assert!(large.contains(shown), "{shown} in {large}");
    }
    assert!(!large.contains("Lorem") && huge.contains("Due in {grace}"));
    assert!(large.len() < 12_000 && huge.len() < 16_000, "{} and {}", large.len(), huge.len());
}

fn give_up() -> Turn {
    Turn::call("cannot", json!({ "reason": "No." }))
}

#[test]
fn read_gives_ranges_and_says_unchanged_only_of_what_is_still_in_the_conversation() {
    let world = grown(
        120,
        [
            edit([file("app.tsx", "// All new.")]),
            read(&["app.tsx:11-13", "SPEC.md", "gone.ts", "app.tsx:9000-"]),
            Turn::call("read", json!({ "files": ["app.tsx:11-13"], "find": "<text>7: " })),
            read(&["app.tsx:100-"]),
            read(&["app.tsx:11-13", "app.tsx:470-473", "app.tsx:200-203"]),
            give_up(),
        ],
    );
    assert_at(&world.change(asking("reword the loans page")), ChangeStatus::Failed, 6);
    world.assert_told(1, &["No file was changed", "you have not seen all of it"]);
    assert!(world.drafted("app.tsx").contains("Due in"));
    world.assert_told(
        2,
        &["lines=\"11-13\">\nexport const p0", "SPEC.md:1-5 is unchanged", "no such file", "lines are 1-"],
    );
    world.assert_told(3, &["app.tsx:11-13 is unchanged", "<Text>7: Lorem"]);
    // The long read tips it into a recap, which has no room for all that was read.
    assert_eq!(world.sent(4).len(), 2);
    let (recap, told) = (world.sent(4).pop().unwrap(), world.sent(5).pop().unwrap());
    assert!(recap.contains("reword the loans page") && recap.len() < 40_000);
    for (range, text) in [("11-13", "<Text>0: "), ("470-473", "<Text>115: "), ("200-203", "<Text>47: ")] {
        assert_ne!(recap.contains(text), told.contains(text), "{range} in {told}");
    }
    assert_eq!(wasted(&world), [Waste::Misfit, Waste::Read, Waste::Read, Waste::Read, Waste::Read]);
}

#[test]
fn each_wasted_call_has_its_cause_in_the_ledger() {
    let mend = |old: &str, new: &str| hunk("app.tsx", old, new);
    let bad_example: Value = hunk("examples.ts", "toHaveLength(1)", "toHaveLength(2)");
    let world = World::with_books([
        Turn::text("Done!"),
        Turn::call("edit", json!({ "files": 1 })),
        Turn::call("edit", json!({ "file": "app.tsx" })),
        edit([mend("nowhere", "")]),
        edit([figure("all"), mend("count(*)", "count(nope)")]),
        edit([mend("count(nope)", "count(*)"), mend("", "export const n: number = \"\";")]),
        edit([mend("export const n: number = \"\";", ""), bad_example]),
        edit([hunk("examples.ts", "toHaveLength(2)", "toHaveLength(1)")]),
        edit([example("all"), criterion("all")]),
    ]);
    assert_at(&world.change(asking("count them")), ChangeStatus::Review, 9);
    use Waste::*;
    assert_eq!(wasted(&world), [Talk, Malformed, Malformed, Misfit, Sql, Types, Example, Proof]);
    assert!(!world.sent(2).pop().unwrap().contains("A valid input"));
    world.assert_told(3, &["A valid input looks like this: {\"summary\""]);
}

#[test]
fn continue_goes_on_from_the_last_turn_and_is_no_request() {
    let silence = || Turn::text("");
    let world = World::with_books([told("Counted them", [figure("all")]), silence(), silence(), silence()]);
    let stopped = world.change(asking("count them"));
    assert!(stopped.note().contains("only empty replies"), "{stopped:#?}");
    world.model.push([told("", [example("all"), criterion("all")])]);
    let change = world.rested(world.engineer.send_change(HERE, &app(), message("Continue, please.")));
    assert_at(&change, ChangeStatus::Review, 5);
    assert_eq!(change.requests, [message("count them")]);
    world.assert_told(4, &["<Stat id=\"all\"", "You have told the person: Counted them", "Left to mend"]);
    assert_eq!(world.engineer.send_change(HERE, &app(), message("go on")).unwrap_err().code, Code::Conflict);

    let world = World::new([spec(), edit([stat("finished")]), silence(), silence(), silence()]);
    let id = world.build().id;
    world.model.push([edit([examples(&[LISTED, COUNTED])])]);
    assert_eq!(world.settled(world.engineer.send(HERE, id, "keep going")).status, BuildStatus::Live);
}

#[test]
fn a_part_that_was_not_done_stops_a_yes_at_the_review() {
    let part = "An app cannot send texts.";
    let partly = |files: &[Value]| Turn::call("edit", json!({ "files": files, "not_done": part }));
    let world = World::with_books([partly(&[figure("all")]), partly(&[example("all"), criterion("all")])]);
    let change =
        world.change(NewChange { terms: Terms { yes: true, ..Terms::default() }, ..asking("count them, and text me") });
    assert_at(&change, ChangeStatus::Review, 2);
    assert_eq!(change.work.not_done, [part]);
    let files = [figure("more"), example("more"), criterion("more")];
    let other = World::with_books([partly(&[figure("all"), example("all"), criterion("all")]), adds("some")]);
    other.model.push([Turn::call("edit", json!({ "files": files, "retires": ["An app cannot send"] }))]);
    other.change(asking("count them, and text me"));
    let left = |request| other.rested(other.engineer.send_change(HERE, &app(), message(request))).work.not_done.len();
    assert_eq!([left("count some"), left("show it in place of a text")], [1, 0]);

    let build = World::new([spec(), partly(&[stat("finished"), examples(&[LISTED, COUNTED])])]).build();
    assert_eq!((build.status, build.work.not_done), (BuildStatus::Review, vec![part.to_owned()]));
}
