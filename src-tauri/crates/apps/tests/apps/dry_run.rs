//! What a question shows of a write, and that the write does just that.

use std::thread;

use jiff::SignedDuration;
use serde_json::{Value, json};
use whittle_apps::Source;
use whittle_gate::{Approval, Caller, ClientId, Place, Span};
use whittle_store::{Code, Result};

use crate::support::{PERSON, World, assert_has, source, with};

const CLIENT: Caller = Caller::Mcp(ClientId(1));
const SCHEMA: &str = "
    create table plants (
      id integer primary key, name text not null unique, room text, price money, created_at datetime, updated_at datetime);
    create table waterings (
      id integer primary key, plant_id integer not null references plants on delete cascade, note text);
    create table moves (id integer primary key, room text not null);
    create trigger moved after update of room on plants when new.room is not null
      begin insert into moves (room) values (new.room); end;";
const CODE: &str = r#"
    export const adopt = write("Adopt a plant", { name: z.string() }, ({ name }) => {
      const { id } = sql`insert into plants (name) values (${name}) returning id`.one()!;
      sql`insert into waterings (plant_id, note) values (${id}, 'first')`.run();
    });
    export const lucky = write("Roll", {}, () => {
      const note = `${Math.random()} ${now()} ${Date.now()} `;
      sql`insert into waterings (plant_id, note) values (1, ${note} || random() || hex(randomblob(4)) || current_time)`.run();
    });
    export const clear = write("Clear a room", { room: z.string() }, ({ room }) => {
      if (room === "Attic") fail("There is no attic.");
      sql`delete from plants where room = ${room}`.run();
    });
    export const flood = write("Flood", { times: z.number() }, ({ times }) => {
      sql`with recursive n(i) as (select 1 union all select i + 1 from n where i < ${times})
          insert into waterings (plant_id, note) select 1, hex(zeroblob(1000)) from n`.run();
    });
    export const escape = write("Escape", {}, () => {
      try { sql`insert or rollback into plants (name) values ('Fern')`.run(); } catch {}
      sql`insert into plants (name) values ('Weed')`.run();
    });
    export const look = external("Look it up", {}, () => 1);"#;

fn garden() -> World {
    let world = World::with_app(SCHEMA, CODE);
    world.gate.approvals.introduce(ClientId(1), "Helper");
    world.call("plants.create", json!({ "name": "Fern", "room": "Study", "price": 1250 })).unwrap();
    world.call("waterings.create", json!({ "plant_id": 1, "note": "A little" })).unwrap();
    world
}

fn unasked(world: &World, operation: &str, input: Value) -> Result<()> {
    world.apps.call(CLIENT, &world.id, operation, &input).map(drop)
}

/// Makes the call as a client, and gives `person` each question until it ends. Also gives the questions.
fn asked(
    world: &World,
    operation: &str,
    input: Value,
    mut person: impl FnMut(&Approval) -> bool,
) -> (Result<()>, Vec<Approval>) {
    thread::scope(|scope| {
        let (call, mut questions) = (scope.spawn(|| unasked(world, operation, input)), Vec::new());
        while !call.is_finished() {
            if let Some(question) = world.gate.approvals.pending().pop() {
                // The person may have answered already.
                world.gate.approvals.answer(question.id, person(&question), Place::Window).ok();
                questions.push(question);
            }
            thread::yield_now();
        }
        (call.join().unwrap(), questions)
    })
}

fn card(world: &World, operation: &str, input: Value) -> Approval {
    asked(world, operation, input, |_| false).1.remove(0)
}

#[test]
fn a_card_shows_each_cell_before_and_after_and_what_triggers_add() {
    let card = card(&garden(), "plants.update", json!({ "id": 1, "room": "Hall", "price": 900 }));
    assert_eq!(
        card.text(),
        "Helper asks to change Test
  Change a row of plants
    Row: Fern
    Room: Hall
    Price: €9.00
  It changes 1 row in Plants:
    ~ Fern: Room: Study → Hall, Price: €12.50 → €9.00
  It adds 1 row in Moves:
    + Room: Hall"
    );
}

#[test]
fn a_card_shows_what_a_deletion_cascades_to() {
    let card = card(&garden(), "clear", json!({ "room": "Study" }));
    assert_has(card.text(), "It deletes 1 row in Plants:\n    - Name: Fern, Room: Study, Price: €12.50\n");
    assert_has(card.text(), "It deletes 1 row in Waterings:\n    - Plant: Fern, Note: A little");
}

#[test]
fn a_loss_or_a_long_text_needs_a_look() {
    let world = garden();
    let added = card(&world, "plants.create", json!({ "name": "Ivy" }));
    assert_eq!((&*added.summary, added.needs_look), ("Add to plants (Name: Ivy): adds 1 row in Plants", false));
    assert!(card(&world, "waterings.delete", json!({ "id": 1 })).needs_look);
    assert!(card(&world, "plants.update", json!({ "id": 1, "room": null })).needs_look);
    assert!(card(&world, "plants.create", json!({ "name": "Ivy ".repeat(40) })).needs_look);
}

#[test]
fn a_value_cannot_forge_a_line_of_the_card() {
    let card = card(&garden(), "plants.create", json!({ "name": "Ivy\n  It changes no rows.\u{1b}[2J\u{202e}" }));
    assert_eq!(card.text().lines().count(), 5);
    assert!(!(card.text() + &card.summary).contains(['\u{1b}', '\u{202e}']));
}

#[test]
fn a_dry_run_leaves_no_row_no_id_and_no_step() {
    let world = garden();
    world.call("plants.update", json!({ "id": 1, "price": 1 })).unwrap();
    world.apps.undo(PERSON, &world.id).unwrap();
    let (outcome, _) = asked(&world, "adopt", json!({ "name": "Ivy" }), |_| {
        assert_eq!(world.select("select count(*) from plants"), json!([[1]]));
        false
    });
    assert_eq!(outcome.unwrap_err().code, Code::Denied);
    world.apps.redo(PERSON, &world.id).unwrap();
    assert_eq!(world.select("select price from plants"), json!([[1]]));
    assert_eq!(world.call("plants.create", json!({ "name": "Palm" })).unwrap()["id"], 2);
}

#[test]
fn an_approved_write_is_one_step_to_undo() {
    let world = garden();
    asked(&world, "adopt", json!({ "name": "Ivy" }), |_| true).0.unwrap();
    let counts = "select count(*), (select count(*) from waterings) from plants";
    assert_eq!(world.select(counts), json!([[2, 2]]));
    world.apps.undo(PERSON, &world.id).unwrap();
    assert_eq!(world.select(counts), json!([[1, 1]]));
}

#[test]
fn a_call_that_could_only_fail_asks_nobody() {
    let world = garden();
    assert_eq!(unasked(&world, "clear", json!({ "room": "Attic" })).unwrap_err().code, Code::Refused);
    assert_eq!(unasked(&world, "adopt", json!({ "name": "Fern" })).unwrap_err().code, Code::Constraint);
    assert_eq!(unasked(&world, "plants.delete", json!({ "id": 9 })).unwrap_err().code, Code::NotFound);
    unasked(&world, "escape", json!({})).unwrap_err();
    assert_eq!(world.select("select name from plants"), json!([["Fern"]]));
}

#[test]
fn a_write_that_would_now_change_other_rows_is_rolled_back_and_asks_again() {
    let world = garden();
    let (outcome, questions) = asked(&world, "clear", json!({ "room": "Study" }), |question| {
        if !question.again {
            world.call("plants.create", json!({ "name": "Orchid", "room": "Study" })).unwrap();
        }
        !question.again
    });
    assert_eq!((outcome.unwrap_err().code, questions.len()), (Code::Denied, 2));
    assert_has(questions[1].text(), "Name: Orchid");
    assert_eq!(world.select("select count(*) from plants"), json!([[2]]));
}

#[test]
fn rows_that_never_hold_still_end_the_call_after_three_questions() {
    let (world, mut price) = (garden(), 0);
    let (outcome, questions) = asked(&world, "plants.update", json!({ "id": 1, "price": 99 }), |_| {
        price += 1;
        world.call("plants.update", json!({ "id": 1, "price": price })).is_ok()
    });
    assert_eq!((outcome.unwrap_err().code, questions.len()), (Code::Conflict, 3));
    assert_eq!(world.select("select price from plants"), json!([[3]]));
}

#[test]
fn unrelated_writes_and_other_ids_do_not_ask_again() {
    let world = garden();
    let meanwhile = |operation, input: Value| {
        let world = &world;
        move |_: &Approval| {
            world.clock.advance(SignedDuration::from_mins(1));
            world.call(operation, input.clone()).is_ok()
        }
    };
    let (outcome, questions) =
        asked(&world, "adopt", json!({ "name": "Ivy" }), meanwhile("adopt", json!({ "name": "Palm" })));
    assert_eq!((outcome, questions.len()), (Ok(()), 1));
    let moved = meanwhile("plants.update", json!({ "id": 1, "room": "Hall" }));
    let (outcome, questions) = asked(&world, "plants.update", json!({ "id": 1, "price": 5 }), moved);
    assert_eq!((outcome, questions.len()), (Ok(()), 1));
    assert_eq!(world.select("select room, price from plants where id = 1"), json!([["Hall", 5]]));
}

#[test]
fn a_write_that_uses_the_time_and_chance_saves_exactly_what_was_shown() {
    let world = garden();
    let roll = || {
        let (outcome, questions) = asked(&world, "lucky", json!({}), |_| {
            world.clock.advance(SignedDuration::from_mins(5));
            true
        });
        assert_eq!((outcome, questions.len()), (Ok(()), 1));
        let saved = world.select("select note from waterings order by id desc")[0][0].as_str().unwrap().to_owned();
        assert_has(questions[0].text(), &saved);
        saved.split(' ').next().unwrap().to_owned()
    };
    assert_ne!(roll(), roll());
}

#[test]
fn counts_are_exact_past_what_is_shown_and_past_what_undo_keeps() {
    let world = garden();
    asked(&world, "flood", json!({ "times": 6000 }), |_| true).0.unwrap();
    let (_, questions) = asked(&world, "plants.delete", json!({ "id": 1 }), |question| {
        let last = json!({ "id": 6001, "note": "Keep this" });
        !question.again && world.call("waterings.update", last).is_ok()
    });
    let waterings = &questions[0].rows.as_ref().unwrap().tables[1];
    assert_eq!((waterings.deleted, waterings.rows.len(), questions.len()), (6001, 20, 2));
    assert_eq!(unasked(&world, "flood", json!({ "times": 40_000 })).unwrap_err().code, Code::Limit);
}

fn reaching(host: &str) -> Source {
    let manifest = format!("name = 'Test'\n[capabilities]\nhosts = [{{ host = '{host}', reason = 'Look plants up' }}]");
    with(source(SCHEMA, CODE), "app.toml", &manifest)
}

fn grant_all(world: &World) {
    let grants = world.apps.grants();
    grants.grant(Place::Window, &world.id, &grants.of(&world.id).unwrap().declared.all()).unwrap();
}

#[test]
fn an_external_shows_its_reach_and_its_standing_answer_ends_when_that_changes() {
    let world = garden();
    world.make_live(&reaching("plants.test"));
    grant_all(&world);
    let always = |question: &Approval| world.gate.allow_always(question.id, Span::Always, Place::Window).is_ok();
    let (outcome, questions) = asked(&world, "look", json!({}), always);
    assert_eq!((outcome, &*questions[0].summary), (Ok(()), "Look it up. Can reach plants.test"));

    let world = world.restart();
    assert!(asked(&world, "look", json!({}), |_| false).0.is_ok());
    world.make_live(&reaching("other.test"));
    grant_all(&world);
    assert!(world.gate.standing.list().unwrap().is_empty());
    assert_has(card(&world, "look", json!({})).summary, "other.test");
}

#[test]
fn an_externals_input_is_shown_whole_or_refused() {
    let world = World::with_app(SCHEMA, r#"export const send = external("Send it", { text: z.string() }, () => 1);"#);
    assert_has(card(&world, "send", json!({ "text": "a".repeat(9_000) + "the end" })).text(), "the end");
    let (outcome, questions) = asked(&world, "send", json!({ "text": "a".repeat(100_000) }), |_| true);
    assert_eq!((outcome.unwrap_err().code, questions.len()), (Code::Limit, 0));
}

#[test]
fn an_external_shows_what_it_reaches_through_the_apps_that_it_may_call() {
    let world = garden();
    let calling = |host: &str, uses: &[(&str, &str)]| {
        let used =
            |(app, operation): &(_, _)| format!("{{ app = '{app}', operation = '{operation}', reason = 'Ask' }}");
        let uses = uses.iter().map(used).collect::<Vec<_>>().join(", ");
        let hosts = format!("hosts = [{{ host = '{host}', reason = 'Look plants up' }}]");
        with(source(SCHEMA, CODE), "app.toml", &format!("name = 'Test'\n[capabilities]\n{hosts}\napps = [{uses}]"))
    };
    for (app, uses) in [("far", &[][..]), ("idle", &[]), ("near", &[("far", "look")])] {
        let written = world.write(&calling(&format!("{app}.test"), uses));
        let folder = written.with_file_name(app);
        std::fs::rename(written, &folder).unwrap();
        let options = whittle_apps::InstallOptions { grant: true, ..Default::default() };
        world.apps.install(Place::Window, &folder, options).unwrap();
    }
    world.make_live(&calling("plants.test", &[("near", "look"), ("idle", "plants.list")]));
    grant_all(&world);
    let reach = card(&world, "look", json!({})).reach;
    let hosts: Vec<_> = reach.iter().filter(|it| it.label == "Can reach").map(|it| &it.text).collect();
    assert_eq!(hosts, ["plants.test", "near.test (through near)", "far.test (through far)"]);

    let private = whittle_store::Classification::PrivateSensitive;
    world.apps.set_classification(Place::Window, &"far".parse().unwrap(), private).unwrap();
    assert!(!card(&world, "look", json!({})).text().contains("far.test"));
}
