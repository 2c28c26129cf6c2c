use serde_json::{Value, json};

use super::{BANK, MARCH, long_file};
use crate::support::{PERSON, World};

fn host_value(world: &World, select: &str) -> i64 {
    rusqlite::Connection::open(world.app_folder().join("data.db"))
        .unwrap()
        .query_row(select, [], |row| row.get(0))
        .unwrap()
}

fn digest(world: &World) -> Value {
    world.select("select count(*), sum(id * amount), sum(length(payee || day || created_at)) from spending")
}

#[test]
fn one_small_step_takes_back_a_whole_import_and_makes_it_again() {
    let world = World::with_app(BANK, "");
    world.import_text("spending", MARCH);
    let before = digest(&world);
    assert!(world.import_with("spending", &long_file(0..30_001), json!({})).undoable);
    let after = digest(&world);
    assert!(host_value(&world, "select max(length(images)) from _whittle_undo") < 200);

    let world = world.restart();
    let step = world.apps.undo(PERSON, &world.id).unwrap().unwrap();
    assert_eq!((step.message.as_str(), digest(&world)), ("Undone: imported 30001 rows into spending.", before));
    world.apps.redo(PERSON, &world.id).unwrap();
    assert_eq!(digest(&world), after);
    assert_eq!(world.import_text("spending", &long_file(0..30_001)), [0, 30_001, 0]);
}

#[test]
fn an_undone_file_can_be_imported_again_and_its_shelf_is_then_cleared() {
    let world = World::with_app(BANK, "");
    world.import_text("spending", &long_file(0..5));
    world.import_text("spending", MARCH);
    world.apps.undo(PERSON, &world.id).unwrap();
    assert_eq!(world.import_text("spending", MARCH), [3, 0, 0]);
    assert_eq!(host_value(&world, "select count(*) from _whittle_shelf"), 0);
}

#[test]
fn undo_also_takes_back_created_references_and_what_triggers_did() {
    let triggers = "alter table categories add column total money not null default 0;
        create table log (id integer primary key, what text);
        create trigger adds after insert on spending begin
          update categories set total = total + new.amount where id = new.category_id;
          insert into log (what) values (new.payee);
        end;";
    let world = World::with_app(&format!("{BANK}{triggers}"), "");
    world.call("categories.create", json!({ "name": "Food" })).unwrap();
    let rows: String = (0..600).map(|row| format!("2026-03-02,{row},1,{}\n", ["Food", "Rent"][row % 2])).collect();
    world.import_with("spending", &format!("Date,Payee,Amount,Category\n{rows}"), json!({ "createMissing": true }));
    let state =
        || (world.select("select name, total from categories"), world.rows_in("log"), world.rows_in("spending"));
    let imported = (json!([["Food", 30_000], ["Rent", 30_000]]), json!(600), json!(600));
    assert_eq!(state(), imported);
    world.apps.undo(PERSON, &world.id).unwrap();
    assert_eq!(state(), (json!([["Food", 0]]), json!(0), json!(0)));
    world.apps.redo(PERSON, &world.id).unwrap();
    assert_eq!(state(), imported);
}

#[test]
fn rows_with_keys_of_their_own_are_taken_back_too() {
    for table in [
        "(year integer primary key, note text)",
        "(year text primary key, note text)",
        "(year text primary key, note text) without rowid",
    ] {
        let world = World::with_app(&format!("create table years {table}"), "");
        world.import_text("years", "Year,Note\n2020,kept\n");
        assert_eq!(world.import_text("years", "Year,Note\n1999,below\n2020,kept\n2030,above\n"), [2, 1, 0]);
        world.apps.undo(PERSON, &world.id).unwrap();
        assert_eq!(world.select("select note from years"), json!([["kept"]]), "{table}");
        world.apps.redo(PERSON, &world.id).unwrap();
        assert_eq!(world.rows_in("years"), 3);
    }
}

#[test]
fn an_undone_import_whose_keys_all_lie_below_the_highest_can_be_made_again() {
    let world = World::with_app("create table years (year integer primary key, note text)", "");
    world.call("years.create", json!({ "year": 2026 })).unwrap();
    let earlier = "Year,Note\n2023,a\n2024,b\n";
    world.import_text("years", earlier);
    world.apps.undo(PERSON, &world.id).unwrap();
    world.apps.redo(PERSON, &world.id).unwrap();
    assert_eq!(world.import_text("years", earlier), [0, 2, 0]);
    world.apps.undo(PERSON, &world.id).unwrap();
    assert_eq!(world.import_text("years", earlier), [2, 0, 0]);
}

#[test]
fn a_row_that_the_table_itself_replaces_comes_back() {
    let world = World::with_app(
        "create table prices (id integer primary key, name text unique on conflict replace, size integer)",
        "",
    );
    world.import_text("prices", "Name,Size\nTea,1\nJam,2\n");
    world.import_text("prices", "Name,Size\nJam,3\n");
    world.apps.undo(PERSON, &world.id).unwrap();
    assert_eq!(world.select("select * from prices"), json!([[1, "Tea", 1], [2, "Jam", 2]]));
}

#[test]
fn an_import_is_not_undone_or_redone_if_that_would_leave_an_orphan() {
    let world = World::with_app(BANK, "");
    let outside = rusqlite::Connection::open(world.app_folder().join("data.db")).unwrap();
    let meanwhile = |sql: &str| outside.execute_batch(&format!("pragma foreign_keys = off; {sql}")).unwrap();
    world.import_text("categories", "Name\nFood\nFun\n");
    meanwhile("insert into spending (day, payee, amount, category_id) values ('2026-03-01', 'Bakery', 1, 2)");
    assert_eq!(world.apps.undo(PERSON, &world.id).unwrap_err().code, whittle_store::Code::Conflict);

    world.import_text("spending", "Date,Payee,Amount,Category\n2026-03-02,Cafe,-4.80,Food\n");
    world.apps.undo(PERSON, &world.id).unwrap();
    meanwhile("delete from categories where name = 'Food'");
    assert_eq!(world.apps.redo(PERSON, &world.id).unwrap_err().code, whittle_store::Code::Conflict);
}
