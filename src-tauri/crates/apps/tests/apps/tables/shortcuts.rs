//! Each shortcut for large data gives what the long way gives.

use serde_json::{Value, json};
use whittle_apps::sheets::{ExportRequest, InView};
use whittle_gate::Place;

use super::try_rows;
use crate::support::{PERSON, World, assert_has};

const SCHEMA: &str = "
create table people (id integer primary key, name text not null);
create table jobs (id integer primary key, what text, amount money, day date, at datetime, done boolean,
  state text check (state in ('New', 'Open', 'Shut')), person_id integer references people);
insert into people values (1, 'Zoë'), (2, 'ada'), (3, 'Åke');
with recursive n(i) as (select 1 union all select i + 1 from n where i < 5000)
insert into jobs select 3 * i,
  iif(i % 97 < 2, nullif(substr(' ', 1, i % 97), ' '),
    (json_array('Öl 0', 'öl ', 'Oz ', 'éxito ', 'Exit ') ->> (i % 5)) || (i * 7919 % 1999)),
  nullif(i * 31 % 700, 0), iif(i % 50, date('2027-02-20', (i * i % 23) || ' days'), date('2027-03-15', (i / 400) || ' days')),
  datetime('2027-02-25T00:00:00Z', (i * 13 % 900) || ' hours'), i % 7 > 0,
  json_array('New', 'Open', 'Shut', null) ->> (i % 4), nullif(i % 4, 0) from n;";

/// Zero, found slowly enough for the answer to be kept.
const SLOW: &str =
    "(with recursive n(i) as (select 1 union all select i + 1 from n where i < 400000) select 0 * max(i) from n)";

fn home(components: &str) -> String {
    format!(
        r#"import {{ Board, Calendar, Checklist }} from "whittle";
        export const home = page("/", "Home", () => <>{components}</>);"#
    )
}

fn write_from_outside(world: &World, sql: &str) {
    rusqlite::Connection::open(world.app_folder().join("data.db")).unwrap().execute_batch(sql).unwrap();
}

#[test]
fn the_first_look_at_an_order_by_text_agrees_with_the_second() {
    let tables = r#"<Table id="key" table="jobs" /><Table id="text" table="jobs" order="what desc" />
        <Table id="two" table="jobs" order="day, what" />
        <Table id="nulls" query={sql`select * from jobs order by what, id desc`} />"#;
    let world = World::with_app(SCHEMA, &home(tables));
    let sort = |column: &str, descending: bool| json!({ "column": column, "descending": descending });
    let looks = [
        ("key", json!({ "sort": sort("what", false), "totals": { "amount": "sum" } })),
        ("key", json!({ "sort": sort("what", true), "offset": 7, "limit": 3 })),
        ("key", json!({ "sort": sort("what", false), "search": "ake" })),
        ("key", json!({ "sort": sort("what", false), "search": "exit 199" })),
        ("text", json!({})),
        ("text", json!({ "sort": sort("person_id", true) })),
        ("text", json!({ "sort": sort("amount", false), "limit": 10 })),
        ("two", json!({ "offset": 200 })),
        ("nulls", json!({ "limit": 150 })),
    ];
    for (table, window) in looks {
        // After this, nothing that is in memory counts.
        write_from_outside(&world, "update jobs set amount = amount + 1 where id = 3");
        let look = || json!(try_rows(&world, table, window.clone()).unwrap());
        let first = look();
        assert_ne!(first["rows"], json!([]));
        assert_eq!(first, look(), "{table} {window}");
    }
}

#[test]
fn collections_show_the_same_rows_whether_or_not_they_know_their_rowids() {
    let kinds = [
        ("Board", r#"group="state" sum="amount" move={false}"#, "amount desc, jobs.id"),
        ("Board", r#"group="person_id" move={false}"#, "jobs.id"),
        ("Checklist", r#"done="done" group="state" tick={false}"#, "day, jobs.id desc"),
        ("Calendar", r#"date="day""#, "amount, jobs.id"),
        ("Calendar", r#"date="at""#, "jobs.id"),
    ];
    let pair = |(at, (tag, props, order)): (usize, &(&str, &str, &str))| {
        [("known", "id"), ("unknown", "id + 0 as id")].map(|(name, id)| {
            let query =
                format!("select {id}, what, amount, day, at, done, state, person_id from jobs order by {order}");
            format!(r#"<{tag} id="{name}{at}" query={{sql`{query}`}} {props} />"#)
        })
    };
    let world = World::with_app(SCHEMA, &home(&kinds.iter().enumerate().flat_map(pair).collect::<String>()));
    let wishes =
        [json!({}), json!({ "search": "ZOE exi", "hideDone": true, "limits": { "\"Open\"": 70 }, "span": "week" })];
    for (at, wanted) in (0..kinds.len()).flat_map(|at| wishes.iter().map(move |wanted| (at, wanted))) {
        let shown = |name: &str| {
            let (id, wanted) = (format!("{name}{at}"), serde_json::from_value(wanted.clone()).unwrap());
            let node = json!(world.apps.collection(PERSON, &world.id, "/", &id, &wanted).unwrap());
            ["total", "groups", "entries", "unsent", "ticked"].map(|part| node[part].clone())
        };
        let known = shown("known");
        assert!(known[0].as_u64() > Some(0));
        assert!(known == shown("unknown"), "{:?} {wanted}", kinds[at]);
    }
}

#[test]
fn a_slow_figure_follows_every_write_and_the_day() {
    let figure = format!("select 'rows ' || (count(*) + {SLOW}) || ' on ' || current_date from people");
    let world = World::with_app(SCHEMA, &home(&format!(r#"<Stat id="s" label="S" query={{sql`{figure}`}} />"#)));
    let expect = |text: &str| (0..2).for_each(|_| assert_has(world.text("/"), text));
    expect("rows 3 on 2027-03-13");
    world.call("people.create", json!({ "name": "Bo" })).unwrap();
    expect("rows 4");
    world.apps.undo(PERSON, &world.id).unwrap();
    expect("rows 3");
    write_from_outside(&world, "insert into people (name) values ('Cy'), ('Di')");
    expect("rows 5");
    world.clock.advance(jiff::SignedDuration::from_hours(12));
    expect("rows 5 on 2027-03-14");
}

#[test]
fn a_slow_figure_follows_the_clock_through_a_generated_column() {
    let schema = "create table timers (id integer primary key, began integer,
          age integer generated always as (unixepoch('now') - began));
        insert into timers (began) values (unixepoch('2027-03-14T03:30:00Z'));";
    let figure = format!("select 'for ' || (max(age) + {SLOW}) || ' seconds' from timers");
    let world = World::with_app(schema, &home(&format!(r#"<Stat id="s" label="S" query={{sql`{figure}`}} />"#)));
    assert_has(world.text("/"), "for 0 seconds");
    world.clock.advance(jiff::SignedDuration::from_secs(90));
    assert_has(world.text("/"), "for 90 seconds");
}

#[test]
fn counting_a_query_whose_clauses_are_out_of_order_gives_its_syntax_error() {
    let code = r#"const filters = { open: sql`where id > 0` };
        const count = (filter) => sql`select (select max(id) from jobs) ${filter} from jobs order by id`.count();
        export const tally = read("Tally", { mode: z.string() }, ({ mode }) => (mode === "open" ? count(filters[mode]) : 0));"#;
    let world = World::with_app("create table jobs (id integer primary key)", code);
    assert_has(world.call("tally", json!({ "mode": "open" })).unwrap_err().message, "syntax error");
}

#[test]
fn a_pie_folds_more_groups_than_a_query_may_give_rows() {
    let rows = "select 'part ' || (id + n) as part from jobs, (select 0 n union all select 1 union all select 2)";
    let chart = format!(r#"<Chart id="pie" type="pie" query={{sql`{rows}`}} x="part" />"#);
    let world = World::with_app(SCHEMA, &home(&chart));
    let page: Value = json!(world.apps.page(PERSON, &world.id, "/").unwrap());
    assert_has(page, "The 14,99");
}

#[test]
fn the_rows_in_view_are_exported_however_long_they_are() {
    let world = World::with_app(SCHEMA, &home(r#"<Table id="t" table="jobs" show={["id", "what"]} />"#));
    write_from_outside(&world, "update jobs set what = hex(zeroblob(10000)) where id between 3000 and 4500");
    let (file, view) =
        (world.folder.path().join("jobs.csv"), InView { path: "/".into(), arrangement: Default::default() });
    let request =
        ExportRequest { table: "t", view: Some(&view), file: &file, format: None, attachments: false, job: None };
    world.apps.export_rows(Place::CommandLine, &world.id, request).unwrap();
    let text = std::fs::read_to_string(file).unwrap();
    let ids = text.lines().skip(1).map(|line| line.split(',').next().unwrap().parse::<u32>().unwrap());
    assert!(ids.eq((1..=5000).map(|row| 3 * row)));
}
