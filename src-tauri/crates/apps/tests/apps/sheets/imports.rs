use serde_json::json;
use whittle_store::Code;

use super::{BANK, MARCH, long_file, problems};
use crate::support::{World, assert_has, source, with};

#[test]
fn columns_are_matched_by_name_and_the_rest_get_defaults_and_timestamps() {
    let world = World::with_app(BANK, "");
    assert_eq!(world.import_text("spending", &long_file(0..2000)), [2000, 0, 0]);
    assert_eq!(
        world.select("select day, payee, amount, state, created_at from spending where id in (1, 1500)"),
        json!([
            ["2026-03-01", "Shop 0", 50, "New", "2027-03-14T03:30:00Z"],
            ["2026-03-16", "Shop 1499", 149_950, "New", "2027-03-14T03:30:00Z"]
        ])
    );
    let later = world.call("spending.create", json!({ "day": "2026-04-01", "payee": "Typed", "amount": 1 })).unwrap();
    assert_eq!(later["created_at"], "2027-03-14T03:30:00Z");
}

#[test]
fn a_preview_counts_and_shows_the_rows_and_saves_nothing() {
    let world = World::with_app(BANK, "");
    let report = world.import_file("spending", &world.file("a.csv", MARCH), json!({}), true).unwrap();
    assert_eq!((report.added, report.saved, report.undoable), (3, false, false));
    assert_eq!(report.rows[2][1..4], ["15 Mar 2026", "Films", "-€12.99"]);
    assert_eq!(world.rows_in("spending"), 0);
    assert!(!world.import_with("spending", MARCH, json!({})).remembered);
}

#[test]
fn bad_cells_and_broken_rules_are_all_reported_by_row_and_nothing_is_saved() {
    let world = World::with_app(&format!("{BANK} create unique index one_each on spending (payee);"), "");
    let text = long_file(0..1000)
        .replace("Shop 700,", "Shop 3,")
        .replace("Shop 20,20.50", "Shop 20,lots")
        .replace("Shop 900,", ",");
    let found = problems(&world.import_with("spending", &text, json!({})));
    assert_has(&found[0], "22 Amount: “lots”");
    assert_eq!(found[1..], ["702 Payee: There is already one with this payee.", "902 Payee: Payee is required."]);
    assert_eq!(world.rows_in("spending"), 0);
    // The host's triggers are back.
    let typed = world.call("spending.create", json!({ "day": "2026-04-01", "payee": "Typed", "amount": 1 })).unwrap();
    assert!(typed["created_at"].is_string());
}

#[test]
fn an_ambiguous_date_is_asked_about_and_the_answer_is_remembered() {
    let world = World::with_app(BANK, "");
    let text = "Date,Payee,Amount\n03/04/2026,A,1\n";
    let asked = world.import_with("spending", text, json!({}));
    assert_eq!((asked.saved, asked.questions[0].header.as_str()), (false, "Date"));
    world.import_with("spending", text, json!({ "answers": { "dateOrder": "month_first" } }));
    world.import_text("spending", "Date,Payee,Amount\n05/06/2026,B,1\n");
    assert_eq!(world.select("select day from spending"), json!([["2026-03-04"], ["2026-05-06"]]));
}

#[test]
fn references_are_found_by_name_or_key_and_missing_ones_are_made_only_when_asked() {
    let world = World::with_app(BANK, "");
    world.call("categories.create", json!({ "name": "Café" })).unwrap();
    let text =
        "Date,Payee,Amount,Category,State\n2026-03-02,A,1,cafe,paid\n2026-03-02,B,1,Rent,\n2026-03-02,C,1,rent,NEW\n";
    let refused = world.import_with("spending", text, json!({}));
    assert_eq!(problems(&refused)[0], "3 Category: None of the categories is called “Rent”.");
    assert_eq!(refused.missing[0].table, "categories");
    assert!(world.import_with("spending", text, json!({ "createMissing": true })).saved);
    world.import_text("spending", "Date,Payee,Amount,category_id\n2026-03-03,D,1,2\n");
    assert_eq!(
        world.select("select category_id, state from spending"),
        json!([[1, "Paid"], [2, "New"], [2, "New"], [2, "New"]])
    );
}

#[test]
fn a_row_may_name_one_further_down_the_file() {
    let world = World::with_app(
        "create table people (id integer primary key, name text not null, boss_id integer references people)",
        "",
    );
    world.import_text("people", "Name,Boss\nAda,Bo\nBo,\n");
    assert_eq!(world.select("select name, boss_id from people"), json!([["Ada", 2], ["Bo", null]]));
    let unknown = world.import_with("people", "Name,boss_id\nCy,99\n", json!({}));
    assert_eq!(problems(&unknown), ["0 boss_id: None of the people has the key 99."]);
}

#[test]
fn money_in_and_money_out_become_one_amount() {
    for out in ["6.60", "-6.60"] {
        let world = World::with_app(BANK, "");
        world.import_text(
            "spending",
            &format!("Date,Details,Money out,Money in\n13/01/2026,Shop,{out},\n14/01/2026,Pay,,19.00\n"),
        );
        assert_eq!(world.select("select payee, amount from spending"), json!([["Shop", -660], ["Pay", 1900]]));
    }
}

#[test]
fn a_mapping_is_remembered_through_renames() {
    let world = World::with_app(BANK, "");
    let german = |row| format!("Tag,Wer,Betrag\n2026-03-02,{row},1.50\n");
    assert_has(&problems(&world.import_with("spending", &german("A"), json!({})))[0], "Payee is required");
    let mapping = json!({ "mapping": [{ "column": "payee", "feed": { "from": "header", "header": "wer" } }, { "column": "amount", "feed": { "from": "header", "header": "Betrag" } }] });
    assert!(world.import_with("spending", &german("A"), mapping).saved);
    let renames = "alter table spending rename column payee to shop; alter table spending rename to outgoings;";
    world.make_live(&with(source(BANK, ""), "migrations/002_names.sql", renames));
    assert_eq!(world.import_text("outgoings", &(german("A") + "2026-03-03,B,2.50\n")), [1, 1, 0]);
    assert_eq!(world.select("select shop from outgoings"), json!([["A"], ["B"]]));
}

#[test]
fn a_table_whose_create_is_off_takes_no_import() {
    let world = World::empty();
    world.make_live(&with(source(BANK, ""), "app.toml", "name = 'T'\n[tables.categories]\noff = ['create']"));
    let refused = world.import_file("categories", &world.file("a.csv", "Name\nRent\n"), json!({}), false).unwrap_err();
    assert_eq!(refused.code, Code::Refused);
    let sideways = world.import_with(
        "spending",
        "Date,Payee,Amount,Category\n2026-03-02,A,1,Rent\n",
        json!({ "createMissing": true }),
    );
    assert_eq!((sideways.saved, world.rows_in("categories")), (false, json!(0)));
}

#[test]
fn a_stopped_import_saves_nothing() {
    let world = World::with_app(BANK, "");
    world.apps.stop_job("job".into());
    assert_eq!(
        world.import_file("spending", &world.file("a.csv", MARCH), json!({}), false).unwrap_err().code,
        Code::Cancelled
    );
    assert_eq!(world.rows_in("spending"), 0);
}

#[test]
fn a_rule_that_rolls_back_midway_leaves_nothing() {
    for table in ["spending", "categories"] {
        let rule = format!(
            "create trigger no after insert on {table} when new.id = 300 begin select raise(rollback, 'Enough.'); end;"
        );
        let world = World::with_app(&format!("{BANK}{rule}"), "");
        let rows: String = (0..3000).map(|row| format!("2026-03-02,A,1,Kind {row}\n")).collect();
        let file = world.file("a.csv", &format!("Date,Payee,Amount,Category\n{rows}"));
        world.import_file("spending", &file, json!({ "createMissing": true }), false).unwrap_err();
        assert_eq!([world.rows_in("spending"), world.rows_in("categories")], [0, 0]);
    }
}

#[test]
fn money_in_another_currency_is_warned_of() {
    let report =
        World::with_app(BANK, "").import_with("spending", "Date,Payee,Amount\n2026-03-02,A,£1.50\n", json!({}));
    assert_has(&report.warnings[0], "in GBP, and this app's is in EUR");
}

#[test]
fn a_name_that_is_a_number_is_not_taken_for_an_id() {
    for key in ["id", "number"] {
        let schema = format!(
            "create table grades ({key} integer primary key, name text not null);
             create table pupils (id integer primary key, name text not null, grade_id integer references grades);"
        );
        let world = World::with_app(&schema, "");
        assert!(
            world.import_with("pupils", "Name,Grade\nAda,3\nBen,1\nCy,2\n", json!({ "createMissing": true })).saved
        );
        let grades = format!("select p.name, g.name from pupils p join grades g on g.{key} = p.grade_id order by 1");
        assert_eq!(world.select(&grades), json!([["Ada", "3"], ["Ben", "1"], ["Cy", "2"]]), "{key}");
    }
    let world = World::with_app(BANK, "");
    world.call("categories.create", json!({ "name": "Food" })).unwrap();
    let refused = world.import_with("spending", "Date,Payee,Amount,Category\n2026-03-02,A,1,1\n", json!({}));
    assert_eq!(problems(&refused), ["2 Category: None of the categories is called “1”."]);
}

#[test]
fn a_key_that_people_type_or_that_has_its_name_beside_it_is_a_key() {
    let schema = "create table lands (code text primary key, name text not null);
        create table owners (id integer primary key, name text not null);
        create table farms (id integer primary key, land text references lands, owner integer references owners);";
    let world = World::with_app(schema, "");
    world.import_text("lands", "Code,Name\nFR,France\n");
    world.import_text("owners", "Name\nAda\n");
    world.import_text("farms", "Land,owner,owner_name\nFR,1,Ada\nfrance,1,Ada\n");
    assert_eq!(world.select("select land, owner from farms"), json!([["FR", 1], ["FR", 1]]));
}

#[test]
fn a_rating_above_its_columns_scale_is_refused() {
    let schema = "create table books (id integer primary key, stars rating integer,
        score rating integer check (score <= 10))";
    let world = World::with_app(schema, "");
    let refused = world.import_with("books", "Stars,Score\n5,10\n8,8\n", json!({}));
    assert_eq!(problems(&refused), ["3 Stars: Stars must be a whole number of stars, 5 at most."]);
}
