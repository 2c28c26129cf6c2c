use serde_json::json;
use whittle_apps::{Evidence, Source};
use whittle_gate::Place;

use crate::support::*;

const BILLS: &str = "create table bills (id integer primary key, name text not null, due datetime);";

fn reminding(query: &str, words: &str) -> Source {
    let code = format!(
        "import {{ reminder }} from 'whittle';\nexport const soon = reminder(\"Bills due\", () => {query}, (bill) => ({words}));"
    );
    with(source(BILLS, &code), "sample.sql", "insert into bills (name, due) values ('Rent', datetime('now'));")
}

#[test]
fn the_check_finds_what_would_make_a_reminder_late_or_wrong() {
    let (world, all) = (World::empty(), "sql`select * from bills`");
    let cases = [
        ("sql`select * from bills where due <= ${now()}`", "bill.name", "give each one's time as `at`"),
        ("sql`select * from bills where due <= datetime('now')`", "bill.name", "would come late"),
        ("sql`select id from bills`", "`Pay ${bill.name}`", "says \"Pay undefined\""),
        ("sql`select id from bills`", "{ title: bill.name }", "no title"),
        ("sql`select id, name from bills`", "{ title: bill.name, at: bill.due }", "`at` is undefined"),
        (all, "{ title: bill.name, at: 'noon' }", "a time of day such as"),
        (all, "{ title: bill.name, body: 'Soon' }", "unknown field `body`"),
        (all, "{ title: bill.name, link: `/bill/${bill.id}` }", "leads nowhere"),
        ("sql`delete from bills returning *`", "bill.name", "This SQL writes"),
    ];
    for (query, words, expected) in cases {
        let report = world.apps.check(&reminding(query, words));
        assert_has(&report, expected);
        assert_has(&report, "app.tsx:3");
    }
    let report = world.apps.check(&reminding("sql`select * from bills where date(due) <= date('now')`", "bill.name"));
    assert!(report.passed(), "{report}");
}

#[test]
fn a_review_names_a_reminder_and_tries_it_on_the_copy() {
    let world = World::with_app(BILLS, "");
    let timed = |at: &str| reminding("sql`select * from bills`", &format!("{{ title: bill.name, at: {at} }}"));
    let compared = world.apps.compare(&world.id, &timed("'08:00'")).unwrap();
    assert_eq!(compared.added.iter().map(ToString::to_string).collect::<Vec<_>>(), ["The reminder “Bills due”"]);

    world.make_live(&timed("'08:00'"));
    assert_eq!(world.apps.compare(&world.id, &timed("'09:00'")).unwrap().evidence, Evidence::Unproven);

    world.call("bills.create", json!({ "name": "Secret" })).unwrap();
    let draft = timed("bill.due.slice(0, 10)");
    std::fs::write(world.app_folder().join("draft/app.tsx"), draft.get("app.tsx").unwrap()).unwrap();
    let failures = world.apps.review(Place::Window, &world.id, true).unwrap().unwrap().failures;
    assert_has(&failures[0].outline, "in the reminder soon: TypeError");
}
