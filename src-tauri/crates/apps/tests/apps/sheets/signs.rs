use serde_json::{Value, json};

use super::{BANK, exports::export, from_file::make, problems};
use crate::support::{World, assert_has};

fn file(heading: &str, [first, second]: [&str; 2]) -> String {
    format!("Date,Payee,Amount,{heading}\n2026-03-02,Bakery,4.80,{first}\n2026-03-15,Work,900.00,{second}\n")
}

fn amounts(world: &World, table: &str) -> Value {
    world.select(&format!("select group_concat(amount, ' ' order by id) from {table}"))[0][0].clone()
}

#[test]
fn a_direction_signs_the_amounts_and_a_doubt_is_explained() {
    for (heading, cells, stored, why) in [
        ("Type", ["Debit", "Credit"], "-480 90000", ""),
        ("D/C", ["D", "C"], "-480 90000", ""),
        ("Af Bij", ["Af", "Bij"], "-480 90000", ""),
        ("Soll/Haben-Kennzeichen", ["S", "S"], "-480 -90000", ""),
        ("Transaction type", ["DEBIT", "debit"], "-480 -90000", ""),
        ("Card", ["Debit", "Credit"], "480 90000", ""),
        ("Debit/Credit card", ["Debit", "Credit"], "480 90000", ""),
        ("Title", ["Dr", "Dr"], "480 90000", ""),
        ("Grade", ["D", "C"], "480 90000", "“Grade” may mean something other"),
        ("Payment type", ["Debit", "Credit"], "480 90000", "“Payment type” may mean something other"),
        ("D/C", ["D", ""], "480 90000", "“D/C” is blank beside some"),
    ] {
        let world = World::with_app(BANK, "");
        let warnings = world.import_with("spending", &file(heading, cells), json!({})).warnings.concat();
        assert_eq!(amounts(&world, "spending"), stored, "{heading}");
        assert!(warnings.contains(why) && warnings.is_empty() == why.is_empty(), "{heading}: {warnings}");
    }
}

#[test]
fn the_balance_and_amounts_that_have_signs_stay_as_written() {
    let world = World::empty();
    let text = "Date,Balance,Amount,Type\n2026-03-02,95.20,4.80,Debit\n";
    make(&world, "bank.csv", text, |_| {});
    world.import_text("bank", "Date,Balance,Amount,Type\n2026-04-02,93.20,-2.00,Debit\n");
    assert_eq!(world.select("select balance, amount from bank order by id"), json!([[9520, -480], [9320, -200]]));
}

#[test]
fn the_choice_is_remembered_and_a_row_with_no_direction_is_a_problem() {
    let world = World::with_app(BANK, "");
    let feed = json!({ "from": "signed", "amount": "amount", "direction": "mark" });
    world.import_with(
        "spending",
        &file("Mark", ["D", "C"]),
        json!({ "mapping": [{ "column": "amount", "feed": feed }] }),
    );
    assert_eq!(world.import_text("spending", &file("Mark", ["D", "D"])), [1, 1, 0]);
    assert_eq!(amounts(&world, "spending"), "-480 90000 -90000");
    let refused = world.import_with("spending", &file("Mark", ["D", "X"]), json!({}));
    assert_has(&problems(&refused)[0], "3 Amount: Its direction is “X”");

    let world = World::with_app(BANK, "");
    let mapping = json!([{ "column": "amount", "feed": { "from": "header", "header": "Amount" } }]);
    world.import_with("spending", &file("Type", ["Debit", "Credit"]), json!({ "mapping": mapping }));
    world.import_text("spending", "Date,Payee,Amount,Type\n2026-04-02,Bus,2.00,Debit\n");
    assert_eq!(amounts(&world, "spending"), "480 90000 200");
}

#[test]
fn a_table_that_keeps_its_own_direction_is_not_signed() {
    let world = World::with_app("create table book (id integer primary key, amount money, type text);", "");
    let report = world.import_with("book", &file("Type", ["Debit", "Credit"]), json!({}));
    assert_eq!(amounts(&world, "book"), "480 90000");
    assert_has(report.warnings.concat(), "the table keeps “Type”");
}

#[test]
fn an_app_from_a_file_is_signed_as_are_its_later_files_but_never_its_export() {
    let world = World::empty();
    make(&world, "bank.csv", &file("Type", ["Debit", "Credit"]), |_| {});
    world.import_text("bank", "Date,Amount,Type,Branch\n2026-04-02,2.00,Debit,Leeds\n");
    assert_eq!(amounts(&world, "bank"), "-480 90000 -200");

    world.call("bank.update", json!({ "id": 1, "amount": 480 })).unwrap();
    world.call("bank.update", json!({ "id": 3, "amount": 200 })).unwrap();
    let exported = std::fs::read_to_string(export(&world, "bank", "all.csv")).unwrap();
    (1..=3).for_each(|id| drop(world.call("bank.delete", json!({ "id": id })).unwrap()));
    assert_eq!(world.import_text("bank", &exported), [3, 0, 0]);
    assert_eq!(amounts(&world, "bank"), "480 90000 200");
}
