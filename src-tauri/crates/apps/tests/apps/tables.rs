//! Filters, groups, totals and search in tables.

mod large;
mod shortcuts;

use serde_json::{Value, json};
use whittle_apps::view::{Node, Rows, Window};
use whittle_store::Result;

use crate::support::{PERSON, World, assert_has, source, with};

const SCHEMA: &str = "
create table people (id integer primary key, name text not null);
create table costs (id integer primary key, what text not null, amount money, day date, at datetime, paid boolean,
  size text check (size in ('Small', 'Medium', 'Large')), person_id integer references people);
create table tags (id integer primary key, name text not null);
create table cost_tags (cost_id integer references costs, tag_id integer references tags, primary key (cost_id, tag_id));
insert into people values (1, 'Zoë'), (2, 'ada'), (3, 'ada');
insert into costs values
  (1, 'Rent', 123450, '2027-01-01', '2027-02-01T03:00:00Z', true, 'Large', 1),
  (2, 'éclair', 250, '2027-01-20', '2027-02-01T05:00:00Z', false, 'Small', 2),
  (3, 'Bus', -900, '2027-03-02', null, true, 'Small', 3),
  (4, 'Straße', null, null, null, null, null, null);
insert into tags values (1, 'Home'), (2, 'Food');
insert into cost_tags values (1, 1), (2, 1), (2, 2);";

fn showing(props: &str) -> World {
    World::with_app(SCHEMA, &page(props))
}

fn page(props: &str) -> String {
    format!(r#"export const home = page("/", "Home", () => <Table id="t" {props} />);"#)
}

fn try_rows(world: &World, table: &str, mut window: Value) -> Result<Rows> {
    for (name, default) in [("offset", 0), ("limit", 50)] {
        window.as_object_mut().unwrap().entry(name).or_insert(default.into());
    }
    world.apps.rows(PERSON, &world.id, "/", table, &serde_json::from_value::<Window>(window).unwrap())
}

fn rows(world: &World, window: Value) -> Rows {
    try_rows(world, "t", window).unwrap()
}

fn whats(world: &World, window: Value) -> Vec<String> {
    rows(world, window).rows.into_iter().map(|row| row.cells[0].clone()).collect()
}

fn speak(world: World, locale: &str) -> World {
    std::fs::write(world.folder.path().join("root/config.toml"), format!("[display]\nlocale = \"{locale}\"")).unwrap();
    world
}

#[test]
fn each_kind_of_filter_narrows_the_rows_and_says_how() {
    let world = showing(r#"table="costs""#);
    let check = |column: &str, test: Value, words: &str, expected: &[&str]| {
        let window = json!({ "filters": [{ "column": column, "test": test }] });
        assert_eq!(whats(&world, window.clone()), expected, "{words}");
        assert_eq!(rows(&world, window).filters[0].text, words);
    };
    let one_of = |values| json!({ "type": "one_of", "values": values });
    let range = |from, to| json!({ "type": "range", "from": from, "to": to });
    check("what", json!({ "type": "contains", "text": "ECL" }), "contains “ECL”", &["éclair"]);
    check("person_id", json!({ "type": "contains", "text": "zoe" }), "contains “zoe”", &["Rent"]);
    check("size", one_of(json!(["Large", null])), "is Large or (empty)", &["Rent", "Straße"]);
    check("person_id", one_of(json!([3])), "is ada", &["Bus"]);
    check("paid", one_of(json!([false])), "is No", &["éclair"]);
    check("tags", one_of(json!(["Home"])), "has Home", &["Rent", "éclair"]);
    check("tags", json!({ "type": "none_of", "values": ["Food"] }), "does not have Food", &["Rent", "Bus", "Straße"]);
    check("amount", json!({ "type": "empty" }), "is empty", &["Straße"]);
    check("at", json!({ "type": "not_empty" }), "is not empty", &["Rent", "éclair"]);
    check("amount", range(Value::Null, json!(250)), "is at most €2.50", &["éclair", "Bus"]);
    check("day", range(json!("2027-01-20"), Value::Null), "is on or after 20 Jan 2027", &["éclair", "Bus"]);
    // Three in the morning in UTC is the evening before in New York.
    check("at", range(json!("2027-01-31"), json!("2027-01-31")), "is 31 Jan 2027", &["Rent"]);
    let gone = json!({ "filters": [{ "column": "wat", "test": { "type": "empty" } }] });
    assert_has(try_rows(&world, "t", gone).unwrap_err(), "no column wat");
}

#[test]
fn a_range_is_read_in_the_persons_locale_or_refused_at_its_field() {
    let world = speak(showing(r#"table="costs""#), "de-DE");
    let read = |column, from, to| world.apps.read_range(PERSON, &world.id, ["/", "t", column], from, to);
    let ends = |column, from, to| {
        let test = serde_json::to_value(read(column, from, to).unwrap()).unwrap();
        json!([test["from"], test["to"]])
    };
    assert_eq!(ends("amount", "1.234,50", ""), json!([123450, null]));
    assert_eq!(ends("day", "02.03.2027", "2027"), json!(["2027-03-02", "2027-12-31"]));
    assert_eq!(ends("at", "2027-02", "2027-02"), json!(["2027-02-01", "2027-02-28"]));
    for (column, from, to, field, message) in [
        ("amount", "1", "lots", Some("to"), "To must be an amount"),
        ("amount", "9", "1", Some("to"), "To is less than From"),
        ("day", " ", "", Some("from"), "Fill in From, To or both"),
        ("what", "a", "b", None, "A range needs numbers"),
    ] {
        let error = read(column, from, to).unwrap_err();
        assert_eq!(error.field.as_deref(), field);
        assert_has(error, message);
    }
}

#[test]
fn times_are_sorted_filtered_and_found_by_the_clock_and_not_by_their_spelling() {
    let schema = "create table lessons (id integer primary key, starts time text);
        insert into lessons (starts) values ('16:30'), ('09:00'), ('12:15'), ('00:30');";
    let world = speak(World::with_app(schema, &page(r#"table="lessons" show={["starts"]}"#)), "en-US");
    let shown = |window| whats(&world, window).join(", ").replace('\u{202f}', " ");
    let sort = json!({ "column": "starts", "descending": false });
    assert_eq!(shown(json!({ "sort": sort })), "12:30 AM, 9:00 AM, 12:15 PM, 4:30 PM");
    let read = |from, to| world.apps.read_range(PERSON, &world.id, ["/", "t", "starts"], from, to);
    let between =
        |from, to| json!({ "sort": sort, "filters": [{ "column": "starts", "test": read(from, to).unwrap() }] });
    assert_eq!(shown(between("9", "1215")), "9:00 AM, 12:15 PM");
    assert_has(&rows(&world, between("noon", "")).filters[0].text, "is at or after 12:00");
    assert_has(read("4pm", "9am").unwrap_err(), "To is before From");
    for search in ["16:30", "4:30 pm"] {
        assert_eq!(shown(json!({ "search": search })), "4:30 PM");
    }
}

#[test]
fn search_finds_what_is_shown_whatever_its_case_and_accents() {
    let world = speak(showing(r#"table="costs""#), "de-DE");
    for (search, expected) in
        [("STRASSE", "Straße"), ("1.234,50", "Rent"), ("-9,00", "Bus"), ("02.03.2027", "Bus"), ("food ADA", "éclair")]
    {
        assert_eq!(whats(&world, json!({ "search": search })), [expected], "{search}");
    }
}

#[test]
fn text_is_ordered_as_people_do_and_ties_keep_the_apps_order() {
    let world = showing(r#"table="costs" order="what""#);
    assert_eq!(whats(&world, json!({})), ["Bus", "éclair", "Rent", "Straße"]);
    let by_size = json!({ "sort": { "column": "size", "descending": true } });
    assert_eq!(whats(&world, by_size), ["Rent", "Bus", "éclair", "Straße"]);
}

#[test]
fn groups_and_totals_show_in_text_and_to_examples() {
    let props = r#"table="costs" order="day desc" show={["what", "amount"]} group="day" by="month" totals"#;
    let expected = "# Home

What          Amount
Mar 2027 (1)  -€9.00
Bus           -€9.00
Jan 2027 (2)  €1,237.00
éclair        €2.50
Rent          €1,234.50
(empty) (1)   €0.00
Straße
Total         €1,228.00
";
    let world = showing(props);
    assert_eq!(world.text("/"), expected);
    let Node::Table(table) = &world.apps.page(PERSON, &world.id, "/").unwrap().children[0] else { panic!() };
    assert_eq!(table.stored.as_deref(), Some("costs"));
    let example = r#"import { example, expect, sql } from "whittle/test";
        example("adds up", (app) => {
          sql`delete from cost_tags`.run(); sql`delete from costs`.run();
          for (const amount of [10, 20]) app.call("costs.create", { what: "Tea", amount, day: "2027-05-01" });
          const groups = [{ key: "2027-05", label: "May 2027", count: 2, totals: { amount: 30 } }];
          expect(app.page("/").value("t")).toEqual({ count: 2, totals: { amount: 30 }, groups });
        });"#;
    world.make_live(&with(source(SCHEMA, &page(props)), "examples.ts", example));
}

#[test]
fn a_collapsed_group_takes_one_line_and_rows_of_one_name_stay_apart() {
    let world = showing(r#"table="costs""#);
    let found = rows(&world, json!({ "group": { "column": "person_id", "collapsed": true, "except": [3] } }));
    let groups: Vec<_> = found.groups.iter().map(|group| (group.label.as_str(), group.line, group.collapsed)).collect();
    assert_eq!(groups, [("ada", 0, true), ("ada", 1, false), ("Zoë", 3, true), ("(empty)", 4, true)]);
    assert_eq!((found.total, found.lines, found.rows.len(), found.rows[0].cells[0].as_str()), (4, 5, 1, "Bus"));
}

#[test]
fn totals_are_exact_and_fit_their_column() {
    let world = showing(r#"table="costs""#);
    let totals = json!({ "totals": { "amount": "average", "day": "max", "paid": "count" } });
    let texts: Vec<_> = rows(&world, totals).totals.into_values().map(|total| total.text).collect();
    assert_eq!(texts, ["€409.33", "2 Mar 2027", "2"]);
    assert_has(try_rows(&world, "t", json!({ "totals": { "what": "sum" } })).unwrap_err(), "needs numbers or amounts");

    let many = "[{ n: 9007199254740991, r: 0.1 }, { n: 2, r: 0.2 }, { n: -9007199254740991, r: 0.3 }]";
    let world = showing(&format!(r#"rows={{{many}}} columns={{{{ n: "money" }}}}"#));
    let totals = rows(&world, json!({ "totals": { "n": "sum", "r": "sum" } })).totals;
    assert_eq!((&totals["n"].value, &totals["r"].value), (&json!(2), &json!(0.6)));
}

#[test]
fn a_columns_values_are_counted_under_the_other_filters() {
    let world = showing(r#"table="costs""#);
    let small = json!({ "filters": [{ "column": "size", "test": { "type": "one_of", "values": ["Small"] } }] });
    let values = |column, search| {
        let small = serde_json::from_value(small.clone()).unwrap();
        let found = world.apps.column_values(PERSON, &world.id, ["/", "t", column], &small, search).unwrap();
        found.values.iter().map(|value| format!("{} {}", value.label, value.count)).collect::<Vec<_>>()
    };
    assert_eq!(values("size", ""), ["Small 2", "Large 1", "(empty) 1"]);
    assert_eq!(values("tags", ""), ["Food 1", "Home 1", "(empty) 1"]);
    assert_eq!(values("what", "ECL"), ["éclair 1"]);
}

#[test]
fn a_wrong_group_or_total_fails_the_check_with_no_rows() {
    let world = World::empty();
    for (props, message) in [
        (r#"group="sise""#, "no column sise"),
        (r#"group="size" by="month""#, "names a date column"),
        (r#"totals={["what"]}"#, "needs numbers or amounts"),
        (r#"totals={{ amount: "median" }}"#, "lists columns to sum"),
        (r#"show={["what"]} totals={["amount"]}"#, "Add it to `show`"),
    ] {
        let schema = SCHEMA.split("insert").next().unwrap();
        assert_has(world.apps.check(&source(schema, &page(&format!(r#"table="costs" {props}"#)))), message);
    }
}

#[test]
fn codes_that_differ_by_leading_zeros_are_different_groups() {
    let world = showing(r#"table="costs" where={{ amount: 1 }} group="what""#);
    for what in ["7", "007", "7", "07", "10"] {
        world.call("costs.create", json!({ "what": what, "amount": 1 })).unwrap();
    }
    let groups = rows(&world, json!({ "group": { "column": "what" } })).groups;
    let groups: Vec<_> = groups.iter().map(|group| (group.label.as_str(), group.count)).collect();
    assert_eq!(groups, [("7", 2), ("007", 1), ("07", 1), ("10", 1)]);
}

#[test]
fn edits_go_to_the_row_itself_and_not_to_one_that_is_joined() {
    let first = |query: &str| rows(&showing(&format!("editable query={{sql`{query}`}}")), json!({})).rows.remove(0);
    let tree = "with recursive n(i) as (select 2 union all select i + 1 from n where i < 3)";
    for query in [
        "select p.id as payer, c.id, c.what from costs c join people p on p.id = c.person_id where c.id = 2".into(),
        "select b.id as before, c.id, c.what from costs c join costs b on b.id = c.id - 1 order by c.id".into(),
        format!("{tree} select c.*, i from n join costs c on c.id = i order by i"),
        format!("{tree} select id, what from costs where id in n order by id"),
    ] {
        let row = first(&query);
        let delete = row.delete.unwrap();
        assert_eq!((delete.operation.as_str(), &delete.input["id"]), ("costs.delete", &json!(2)), "{query}");
        assert_eq!(row.values["tags"], json!(["Food", "Home"]), "{query}");
    }
}

#[test]
fn keys_that_come_through_a_union_are_edited_only_when_the_table_is_named() {
    let mixed = "select id from people union all select id from costs";
    for query in [
        format!("select * from ({mixed})"),
        format!("with m as ({mixed}) select m.id, c.what from m, costs c"),
        "with costs as (select id from people union all select id from main.costs) select id from costs".into(),
    ] {
        let source = source(SCHEMA, &page(&format!("editable query={{sql`{query}`}}")));
        let whittle_apps::Installed::Failed { report } = World::empty().install(&source, true).unwrap() else {
            panic!("{query}")
        };
        assert_has(report, r#"say so: table=""#);
    }
}

#[test]
fn what_can_only_be_an_amount_shows_as_one() {
    let amounts = [
        "amount * 2",
        "-c.id * amount / 1.5",
        "round(avg(amount), 0)",
        "sum(amount) / count(*)",
        "sum(case when paid and id > 0 then amount else 0 end)",
        "sum(amount) filter (where paid) - min(iif(paid, amount, null))",
        "sum(amount) over (order by id)",
        "cast(coalesce((select sum(amount) from costs where id < 3), 0) as integer)",
    ];
    let others = [
        "amount / 100.0",
        "amount * 0.01",
        "amount * 1.0 / (select max(amount) from costs)",
        "100.0 * amount / id",
        "amount + id",
        "amount > 0",
        "sum(case when amount > 0 then 1 else 0 end)",
        "count(amount)",
        "(amount) || (amount)",
    ];
    let columns: Vec<_> =
        amounts.iter().chain(&others).enumerate().map(|(at, sql)| format!("{sql} as c{at}")).collect();
    let world = showing(&format!("query={{sql`select {} from costs c where id = 1`}}", columns.join(", ")));
    for (sql, cell) in amounts.iter().chain(&others).zip(&rows(&world, json!({})).rows[0].cells) {
        assert_eq!(cell.contains('€'), amounts.contains(sql), "{sql} shows {cell}");
    }
}
