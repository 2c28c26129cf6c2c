use serde_json::json;

use super::{BANK, MARCH, long_file};
use crate::support::{World, source, with};

#[test]
fn an_overlapping_file_adds_only_its_new_rows_and_twins_stay_two() {
    let world = World::with_app(BANK, "");
    assert_eq!(world.import_text("spending", MARCH), [3, 0, 0]);
    assert_eq!(world.import_text("spending", MARCH), [0, 3, 0]);
    assert_eq!(
        world.import_text("spending", &format!("{MARCH}2026-03-02,Bakery,-4.80\n2026-04-01,Rent,-900\n")),
        [2, 3, 0]
    );
    assert_eq!(world.import_text("spending", &long_file(0..40_000)), [40_000, 0, 0]);
    assert_eq!(world.import_text("spending", &long_file(30_000..45_000)), [5000, 10_000, 0]);
}

#[test]
fn edited_rows_are_known_again_and_deleted_ones_stay_away_unless_asked_for() {
    let world = World::with_app(BANK, "");
    world.import_text("spending", MARCH);
    world.call("spending.update", json!({ "id": 1, "payee": "Bread", "state": "Paid" })).unwrap();
    world.call("spending.delete", json!({ "id": 3 })).unwrap();
    assert_eq!(world.import_text("spending", MARCH), [0, 2, 1]);
    assert_eq!(world.import_with("spending", MARCH, json!({ "includeDeleted": true })).added, 1);
    assert_eq!(world.import_text("spending", &format!("{MARCH}2026-03-15,Films,-12.99\n")), [1, 3, 0]);
}

#[test]
fn an_emptied_table_starts_again() {
    let world = World::with_app(BANK, "");
    world.import_text("spending", MARCH);
    (1..=3).for_each(|id| drop(world.call("spending.delete", json!({ "id": id })).unwrap()));
    assert_eq!(world.import_text("spending", MARCH), [3, 0, 0]);
}

#[test]
fn a_row_typed_by_hand_answers_for_one_row_of_the_file() {
    let world = World::with_app(BANK, "");
    world.call("spending.create", json!({ "day": "2026-03-02", "payee": "Bakery", "amount": -480 })).unwrap();
    assert_eq!(world.import_text("spending", MARCH), [2, 1, 0]);
    assert_eq!(world.import_text("spending", "Amount;Payee;Day;Other\n-4,80;Bakery;2026-03-02;x\n"), [0, 1, 0]);
}

#[test]
fn a_column_that_is_added_and_mapped_later_makes_no_row_new() {
    let world = World::with_app(BANK, "");
    let text = "Date,Payee,Amount,Note\n2026-03-02,Bakery,-4.80,Rolls\n";
    world.import_text("spending", text);
    world.make_live(&with(source(BANK, ""), "migrations/002_note.sql", "alter table spending add column note text"));
    assert_eq!(world.import_text("spending", &format!("{text}2026-03-03,Bakery,-1.00,Tea\n")), [1, 1, 0]);
    assert_eq!(world.select("select note from spending"), json!([[null], ["Tea"]]));
}

#[test]
fn the_same_rows_for_another_fixed_value_are_new() {
    let world = World::with_app(BANK, "");
    let into = |name| json!({ "createMissing": true, "mapping": [{ "column": "Category", "feed": { "from": "fixed", "text": name } }] });
    assert_eq!(["Joint", "Own", "Joint"].map(|name| world.import_with("spending", MARCH, into(name)).added), [3, 3, 0]);
}

#[test]
fn only_a_date_order_that_a_file_proved_is_remembered() {
    let world = World::with_app(BANK, "");
    let open = "Date,Payee,Amount\n03/04/2026,Rent,-900\n";
    world.import_text("spending", MARCH);
    world.import_text("spending", "Date,Payee,Amount\n01/01/2026,Inn,-9\n");
    assert_eq!(world.import_with("spending", open, json!({})).questions.len(), 1);
    world.import_text("spending", "Date,Payee,Amount\n02/13/2026,Inn,-9\n");
    world.import_text("spending", MARCH);
    world.import_text("spending", open);
    assert_eq!(world.select("select day from spending where payee = 'Rent'"), json!([["2026-03-04"]]));
}

#[test]
fn money_out_keeps_its_sign_however_far_down_it_starts() {
    let world = World::with_app(BANK, "");
    let text = format!("Date,Payee,Credit,Debit\n{}2026-03-03,Rent,,-900.00\n", "2026-03-02,Sale,1.00,\n".repeat(30));
    world.import_text("spending", &text);
    assert_eq!(world.select("select amount from spending where payee = 'Rent'"), json!([[-90000]]));
}

#[test]
fn a_date_column_takes_the_day_of_a_time_and_says_so() {
    let world = World::with_app(BANK, "");
    let report = world.import_with("spending", "Date,Payee,Amount\n2026-03-02 18:04:11,Inn,-9\n", json!({}));
    assert_eq!(report.warnings, ["In column “Date”, the day is kept and the time of day is not."]);
    assert_eq!(world.select("select day from spending"), json!([["2026-03-02"]]));
}

#[test]
fn edited_and_deleted_rows_are_known_in_a_file_that_a_spreadsheet_has_saved_again() {
    let world = World::with_app(BANK, "");
    world.import_text("spending", MARCH);
    world.call("spending.update", json!({ "id": 1, "payee": "Bread" })).unwrap();
    world.call("spending.delete", json!({ "id": 3 })).unwrap();
    let saved = "Date;Payee;Amount\n02.03.2026;Bakery;-4,8\n02.03.2026;Bakery;-4,8\n15.03.2026;Films;-12,99\n";
    assert_eq!(world.import_text("spending", saved), [0, 2, 1]);
}

#[test]
fn reading_a_file_again_the_other_way_warns_of_double_rows() {
    let world = World::with_app(BANK, "");
    let text = "Date,Payee,Amount\n03/04/2026,Rent,-900\n";
    let warnings = |order| world.import_with("spending", text, json!({ "answers": { "dateOrder": order } })).warnings;
    assert!(warnings("day_first").is_empty());
    assert!(warnings("month_first")[0].contains("dates read the other way"));
}
