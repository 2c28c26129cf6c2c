//! Import, export and `new --from`, on the command line.

use serde_json::json;
use whittle_e2e::{World, wait_until};

const BANK: &str = "Date;Payee;Amount\n13.03.2026;Bakery;-4,80\n13.03.2026;Bakery;-4,80\n27.03.2026;=1+1;2.450,00\n";

#[test]
fn a_file_becomes_an_app_that_takes_the_next_file_and_exports_it_all() {
    let world = World::headless();
    world.write("march.csv", BANK);
    world.write("april.csv", &format!("{BANK}01.04.2026;Rent;-900,00\n"));
    assert!(
        world
            .whittle(&["new", "bank", "--from", "march.csv", "--dry-run"])
            .exited(0)
            .stdout
            .contains("No app was made")
    );
    world.json(&["new", "bank", "--from", "march.csv", "--currency", "eur", "--rename", "payee=Who"]);
    let report = world.json(&["import", "bank", "bank", "april.csv"]);
    assert_eq!([&report["added"], &report["alreadyThere"]], [1, 3]);
    let exported = world.whittle(&["export", "bank", "bank"]).exited(0).stdout;
    let lines: Vec<_> = exported.lines().collect();
    assert_eq!(
        [lines[0], lines[3], lines[4]],
        ["id,date,who,amount", "3,2026-03-27,'=1+1,2450.00", "4,2026-04-01,Rent,-900.00"]
    );
    world.json(&["export", "bank", "bank", "all.xlsx"]);
    assert_eq!(world.json(&["import", "bank", "bank", "all.xlsx"])["added"], 0);
    world.json(&["undo", "bank"]);
    assert_eq!(world.json(&["export", "bank", "bank"]).as_array().unwrap().len(), 3);
}

#[test]
fn an_ambiguous_date_fails_and_names_the_column_and_the_flag() {
    let world = World::headless();
    world.write("steps.csv", "Day,Steps\n03/04/2026,8000\n");
    let said = world.whittle(&["new", "steps", "--from", "steps.csv"]).exited(1).stderr;
    assert!(said.contains("“Day”") && said.contains("--date-order dmy for 3 April 2026"), "{said}");
    assert_eq!(world.json(&["apps"]), json!([]));
    world.json(&["new", "steps", "--from", "steps.csv", "--date-order", "mdy"]);
    assert_eq!(world.json(&["sql", "steps", "select day from steps"]), json!([{ "day": "2026-03-04" }]));
    world.whittle(&["new", "other", "--date-order", "mdy"]).exited(2);
}

#[test]
fn ctrl_c_stops_an_import_and_nothing_is_saved() {
    let world = World::headless();
    let _host = world.serve();
    world.write("few.csv", "Name,Size\nFirst,1\n");
    world.write("many.csv", &format!("Name,Size\n{}", format!("{},1\n", "long ".repeat(40)).repeat(300_000)));
    world.json(&["new", "things", "--from", "few.csv"]);
    let import = world.start(&["import", "things", "things", "many.csv"]);
    let log = world.root().app(&"things".parse().unwrap()).join("data.db-wal");
    wait_until("rows to be written", || log.metadata().is_ok_and(|log| log.len() > 2 << 20));
    import.signal("INT");
    assert!(import.finish().exited(1).stderr.contains("stopped"));
    assert_eq!(world.json(&["sql", "things", "select count(*) as n from things"]), json!([{ "n": 1 }]));
}

#[test]
fn an_import_into_the_preview_leaves_the_live_rows_alone() {
    let world = World::headless();
    world.write("march.csv", BANK);
    world.write("april.csv", "Date;Payee;Amount\n01.04.2026;Rent;-900,00\n");
    world.json(&["new", "bank", "--from", "march.csv"]);
    world.write(
        world.root().app(&"bank".parse().unwrap()).join("draft/migrations/002_note.sql"),
        "alter table bank add note text",
    );
    world.json(&["review", "bank"]);
    world.json(&["import", "bank", "bank", "april.csv", "--preview", "--set", "note=Tried"]);
    let count = |more: &[&str]| world.json(&[&["export", "bank", "bank"], more].concat()).as_array().unwrap().len();
    assert_eq!([count(&[]), count(&["--preview"])], [3, 4]);
}

#[test]
fn debits_are_negative_unless_the_person_says_otherwise_and_a_search_can_be_exported() {
    let world = World::headless();
    world.write("bank.csv", "Date,Payee,Amount,D/C\n2026-03-02,Bakery,4.80,D\n2026-03-27,Work,900.00,C\n");
    let total = |app| world.json(&["sql", app, &format!("select sum(amount) as n from {app}")])[0]["n"].take();
    let said = world.whittle(&["new", "bank", "--from", "bank.csv"]).exited(0).stdout;
    assert!(said.contains("Money out is negative in “Amount”, going by “D/C”"), "{said}");
    world.json(&["new", "plain", "--from", "bank.csv", "--signed", "Amount="]);
    assert_eq!([total("bank"), total("plain")], [89_520, 90_480]);

    world.write("more.csv", "Date,Payee,Amount,D/C\n2026-04-02,Bus,2.00,D\n");
    let said =
        world.whittle(&["import", "plain", "plain", "more.csv", "--signed", "amount=Amount,D/C"]).exited(0).stdout;
    assert!(said.contains("Amount, signed by D/C"), "{said}");
    assert_eq!(total("plain"), 90_280);

    let found = world.whittle(&["export", "bank", "rows", "--page", "/", "--search", "bakery"]).exited(0).stdout;
    assert_eq!(Vec::from_iter(found.lines()), ["Date,Payee,Amount,D/C", "2026-03-02,Bakery,-4.80,D"]);
}
