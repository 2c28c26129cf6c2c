//! A large table is kept in memory. Whatever happens to it, it must give what plain SQL gives.

use proptest::{prelude::*, sample::select, test_runner::RngSeed};
use serde_json::{Value, json};

use super::{speak, try_rows};
use crate::support::{PERSON, World, source};

const SCHEMA: &str = "
create table people (id integer primary key, name text not null);
create table costs (id integer primary key, what text, code integer unique, amount money, day date, at datetime,
  size text check (size in ('Small', 'Medium', 'Large')), person_id integer references people on delete set null);
create table tags (id integer primary key, name text not null);
create table cost_tags (cost_id integer references costs on delete cascade on update cascade,
  tag_id integer references tags, primary key (cost_id, tag_id));
insert into people values (1, 'Zoë'), (2, 'ada'), (3, 'Åke'), (4, 'ada');
insert into tags values (1, 'Home'), (2, 'Work');
with recursive n(i) as (select 1 union all select i + 1 from n where i < 2300)
insert into costs select 2 * i,
  json_array('Öl', 'zoo', 'Oz', 'éxito', 'Exit', '', null) ->> (i % 7) || iif(i % 5 = 0, ' ' || (i % 40), ''), i,
  nullif(i * 7919 % 1000 - 300, 0), iif(i % 11, date('2027-01-01', (i * 31 % 90) || ' days'), null),
  datetime('2027-01-31T00:00:00Z', (i % 50) || ' hours'), json_array('Small', 'Medium', 'Large', null) ->> (i % 4),
  nullif(i % 5, 0) from n;
insert into cost_tags select id, 1 + id / 6 % 2 from costs where id % 6 = 0;";

/// Each table's props, then the same rows in SQL: which ones, and their order.
const TABLES: [(&str, &str, &str); 8] = [
    (r#"table="costs" editable"#, "1", "id"),
    (
        r#"table="costs" order="day desc, what""#,
        "1",
        "day desc nulls last, what collate _whittle_people nulls last, id",
    ),
    (r#"table="costs" where={{ size: "Small" }} order="id desc""#, "size = 'Small'", "id desc"),
    (
        "query={sql`select * from costs where amount > ${0} order by amount % 7 desc, 2`}",
        "amount > 0",
        "amount % 7 desc, +what, id",
    ),
    (
        "query={sql`select c.* from costs c join people p on p.id = c.person_id order by p.name, c.day`}",
        "person_id not null",
        "person collate _whittle_people, day, id",
    ),
    (
        "query={sql`select * from costs where day < date('now', '-30 days') order by at desc`}",
        "day < date('now', '-30 days')",
        "at desc, id",
    ),
    (
        "query={sql`select * from costs where amount >= (select avg(amount) - 490 from costs) order by id`}",
        "amount >= (select avg(amount) - 490 from costs)",
        "id",
    ),
    (
        "query={sql`select * from costs order by code desc limit 2100`}",
        "id in (select id from costs order by code desc limit 2100)",
        "code desc",
    ),
];

/// `a` and `b` are numbers.
const WRITES: [&str; 11] = [
    "update costs set what = 'Ob ' || ${b % 9}, amount = ${b % 700 - 200} where id = ${a}",
    "update costs set size = 'Small', day = date('2027-01-01', ${b % 99} || ' days') where id between ${a} and ${a + 30}",
    "update costs set what = 'oz ' || (id + ${b}) where id % 3 = ${a % 3}",
    "insert into costs (what, code, amount, size) select 'Zoo', max(code) + 1, ${b}, 'Small' from costs",
    "insert or replace into costs (id, what, code, amount, person_id) values (${a}, 'exit', ${b}, 5, 1)",
    "update or ignore costs set id = ${b} where id = ${a}",
    "delete from costs where id between ${a} and ${a + 3}",
    "update people set name = 'Öz ' || ${b % 3} where id = ${a % 5}",
    "insert or ignore into cost_tags select id, ${1 + b % 2} from costs where id between ${a} and ${a + 40}",
    "update tags set name = iif(name = 'Work', 'Zoo', 'Work') where id = 2",
    // It fails, after some rows have been changed.
    "update costs set amount = 1, size = iif(id > ${a + 20}, 'Huge', size) where id >= ${a}",
];

/// Each with its test in SQL.
fn filters() -> Vec<(Value, &'static str)> {
    let on = |column: &str, test: Value| json!({ "column": column, "test": test });
    vec![
        (on("what", json!({ "type": "contains", "text": "EX" })), "what like '%ex%'"),
        (on("what", json!({ "type": "empty" })), "coalesce(what, '') = ''"),
        (on("size", json!({ "type": "one_of", "values": ["Small", null] })), "coalesce(size, 'Small') = 'Small'"),
        (on("person_id", json!({ "type": "none_of", "values": [2] })), "person_id is not 2"),
        (on("amount", json!({ "type": "range", "from": -50, "to": 400 })), "amount between -50 and 400"),
        (on("day", json!({ "type": "range", "from": "2027-02-01", "to": null })), "day >= '2027-02-01'"),
        (on("at", json!({ "type": "range", "from": null, "to": "2027-01-31" })), "date(at) <= '2027-01-31'"),
        (on("tags", json!({ "type": "one_of", "values": ["Home"] })), "tags like '%Home%'"),
    ]
}

/// A column, the SQL that sorts by it with `@` for the direction, and the SQL that groups by it.
const COLUMNS: [(&str, &str, &str); 6] = [
    ("what", "nullif(what, '') collate _whittle_people @", "nullif(what, '')"),
    ("amount", "amount @", "amount"),
    ("size", "instr('Small Medium Large', size) @", "size"),
    ("person_id", "person collate _whittle_people @, person_id @", "person_id"),
    ("day", "day @", "strftime('%Y-%m', day)"),
    ("at", "at @", "strftime('%Y-%m', at)"),
];

#[derive(Clone, Debug)]
struct Look {
    table: usize,
    search: &'static str,
    filters: Vec<(Value, &'static str)>,
    sort: Option<(usize, bool)>,
    group: Option<usize>,
    offset: usize,
}

#[derive(Clone, Debug)]
enum Step {
    Look(Look),
    Write(usize, u32, u32),
    Undo,
    NextDay,
    AnotherProgram(u32),
}

fn step() -> impl Strategy<Value = Step> {
    let look = (
        0..TABLES.len(),
        select(&["", "", "", "oz", "ZO ex", "ake", "work"][..]),
        prop::collection::vec(select(filters()), 0..3),
        prop::option::of((0..COLUMNS.len(), any::<bool>())),
        prop::option::of(0..COLUMNS.len()),
        0..1000usize,
    );
    prop_oneof![
        20 => look.prop_map(|(table, search, filters, sort, group, offset)| Step::Look(Look { table, search, filters, sort, group, offset })),
        14 => (0..WRITES.len(), 1..4500u32, 1..2400u32).prop_map(|(which, a, b)| Step::Write(which, a, b)),
        2 => Just(Step::Undo),
        1 => prop_oneof![Just(Step::NextDay), (1..2000u32).prop_map(Step::AnotherProgram)],
    ]
}

fn code() -> String {
    let tables = TABLES.iter().enumerate().map(|(at, (props, ..))| format!(r#"<Table id="t{at}" {props} />"#));
    let writes = WRITES.iter().enumerate().map(|(at, sql)| {
        format!(r#"export const w{at} = write("Write", {{ a: z.number(), b: z.number() }}, ({{ a, b }}) => {{ sql`{sql}`.run(); }});"#)
    });
    format!(
        r#"export const home = page("/", "Home", () => <>{}</>);{}"#,
        tables.collect::<String>(),
        writes.collect::<String>()
    )
}

/// For each matching row in order: its id, amount and group.
fn in_plain_sql(world: &World, look: &Look) -> Vec<Value> {
    let (_, condition, own_order) = TABLES[look.table];
    let directed = |sql: &str, descending| sql.replace('@', if descending { "desc nulls last" } else { "nulls last" });
    let mut order = Vec::new();
    if let Some((_, sorted, key)) = look.group.map(|at| COLUMNS[at]) {
        let sql = if key.starts_with("strftime") { format!("{key} @") } else { sorted.to_owned() };
        order.push(directed(&sql, look.sort == look.group.zip(Some(true))));
    }
    order.extend(look.sort.map(|(at, descending)| directed(COLUMNS[at].1, descending)));
    order.push(own_order.to_owned());
    let words =
        look.search.split_whitespace().map(|word| format!("concat_ws(' ', what, person, tags) like '%{word}%'"));
    let tests = look.filters.iter().map(|(_, sql)| (*sql).to_owned()).chain(words).chain([condition.to_owned()]);
    let rows = world.select(&format!(
        "select id, amount, {} from (select *, (select name from people where id = person_id) person,
           (select group_concat(name) from cost_tags join tags on tags.id = tag_id where cost_id = costs.id) tags from costs)
         where {} order by {}",
        look.group.map_or("null", |at| COLUMNS[at].2),
        tests.collect::<Vec<_>>().join(" and "),
        order.join(", "),
    ));
    serde_json::from_value(rows).unwrap()
}

fn compare(world: &World, look: &Look) {
    let expected = in_plain_sql(world, look);
    let sum = |rows: &[Value]| rows.iter().filter_map(|row| row[1].as_i64()).sum::<i64>();
    let mut lines = Vec::new();
    for group in expected.chunk_by(|a, b| a[2] == b[2]) {
        lines.extend(look.group.map(|_| json!([group[0][2], group.len(), sum(group)])));
        lines.extend(group.iter().map(|row| row[0].clone()));
    }
    let offset = lines.len() * look.offset / 1000;
    let window = json!({
        "search": look.search,
        "filters": look.filters.iter().map(|(filter, _)| filter).collect::<Vec<_>>(),
        "sort": look.sort.map(|(at, descending)| json!({ "column": COLUMNS[at].0, "descending": descending })),
        "group": look.group.map(|at| json!({ "column": COLUMNS[at].0, "by": "month" })),
        "totals": { "amount": "sum" },
        "offset": offset,
    });
    let found = try_rows(world, &format!("t{}", look.table), window).unwrap();
    let mut shown: Vec<_> = found.rows.iter().map(|row| row.values["id"].clone()).collect();
    for group in found.groups.iter().filter(|group| group.line as usize >= offset) {
        shown.insert(group.line as usize - offset, json!([group.key, group.count, group.totals["amount"].value]));
    }
    assert_eq!(shown, lines[offset..lines.len().min(offset + 50)], "{look:?}");
    let counts = (found.total as usize, found.lines as usize, &found.totals["amount"].value);
    assert_eq!(counts, (expected.len(), lines.len(), &sum(&expected).into()), "{look:?}");
}

fn by_name(table: usize) -> Look {
    Look { table, search: "", filters: Vec::new(), sort: Some((0, false)), group: None, offset: 600 }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1), cases: 2, max_shrink_iters: 0, failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn any_window_after_any_writes_is_what_plain_sql_gives(steps in prop::collection::vec(step(), 300)) {
        let world = World::with_app(SCHEMA, &code());
        let mut latest = by_name(0);
        for step in steps {
            match step {
                Step::Look(look) => latest = look,
                Step::Write(which, a, b) => {
                    let outcome = world.call(&format!("w{which}"), json!({ "a": a, "b": b }));
                    prop_assert_eq!(outcome.is_err(), which == WRITES.len() - 1, "{:?}", outcome);
                }
                Step::Undo => drop(world.apps.undo(PERSON, &world.id)),
                Step::NextDay => world.clock.advance(jiff::SignedDuration::from_secs(86_400)),
                Step::AnotherProgram(id) => {
                    let db = rusqlite::Connection::open(world.app_folder().join("data.db")).unwrap();
                    db.execute("update costs set amount = 77, what = 'oz' where id between ?1 and ?1 + 99", [id]).unwrap();
                }
            }
            compare(&world, &latest);
        }
    }
}

#[test]
fn a_release_and_a_locale_are_followed_and_the_file_gains_nothing() {
    let world = World::with_app(SCHEMA, &code());
    let file = || rusqlite::Connection::open(world.app_folder().join("data.db")).unwrap();
    let objects =
        || file().query_row("select group_concat(name) from sqlite_schema", [], |row| row.get::<_, String>(0));
    let before = objects();
    compare(&world, &by_name(0));
    assert_eq!(objects(), before);

    let shouting = "update costs set what = 'Ä' || what where id % 3 = 0";
    world.make_live(&crate::support::with(source(SCHEMA, &code()), "migrations/002_shout.sql", shouting));
    compare(&world, &by_name(0));
    // Swedes put Ä and Ö after Z.
    let last = |world: &World| {
        let window = json!({ "sort": { "column": "what", "descending": true } });
        try_rows(world, "t0", window).unwrap().rows[0].cells[0].chars().next()
    };
    assert_eq!(last(&world), Some('z'));
    let world = speak(world, "sv-SE");
    assert_eq!(last(&world), Some('Ö'));
    compare(&world, &by_name(0));
}

#[test]
fn a_restored_snapshot_is_followed() {
    let world = World::with_app(SCHEMA, &code());
    world.clock.advance(jiff::SignedDuration::from_hours(24));
    world.apps.take_daily_snapshots();
    let snapshot = world.apps.snapshots(&world.id).unwrap().remove(0);
    world.call("w2", json!({ "a": 1, "b": 1 })).unwrap();
    compare(&world, &by_name(0));
    crate::history::restore(&world, &snapshot);
    assert_eq!(world.select("select count(*) from costs where what glob 'oz *'"), json!([[0]]));
    compare(&world, &by_name(0));
}

#[test]
fn rows_that_depend_on_the_time_of_day_follow_it() {
    let recent = "select * from costs where at > datetime('now', '-1000 hours')";
    let world = World::with_app(SCHEMA, &super::page(&format!("query={{sql`{recent}`}}")));
    let total = || super::rows(&world, json!({})).total;
    let before = total();
    world.clock.advance(jiff::SignedDuration::from_secs(3_600));
    assert_eq!(total(), before - 2300 / 50);
}

#[test]
fn a_join_that_repeats_rows_and_a_table_without_rowids_are_paged_too() {
    let schema = format!(
        "{SCHEMA} create table codes (code text primary key, n integer) without rowid;
         insert into codes select 'c' || code, code from costs;"
    );
    let code = r#"export const home = page("/", "Home", () => <>
        <Table id="pairs" query={sql`select c.code, t.name from costs c, tags t order by c.code, t.name`} />
        <Table id="codes" table="codes" order="n desc" /></>);"#;
    let world = World::with_app(&schema, code);
    let at = |table, offset| try_rows(&world, table, json!({ "offset": offset })).unwrap().rows[0].cells.join(" ");
    assert_eq!((at("pairs", 4001), at("codes", 0)), ("2001 Work".into(), "c2300 2300".into()));
    world.call("codes.update", json!({ "code": "c7", "n": 9000 })).unwrap();
    assert_eq!(at("codes", 0), "c7 9000");
}

#[test]
fn the_first_page_in_key_order_agrees_with_those_after_it() {
    let by_index = "<Table id='free' query={sql`select code from costs where code > 5`} /></>";
    let schema = format!("{SCHEMA} update costs set code = 9000 - code;");
    let world = World::with_app(&schema, &code().replace("</>", by_index));
    for table in ["t0", "t2", "free"] {
        let window = |offset: u32| {
            let found = try_rows(&world, table, json!({ "offset": offset })).unwrap();
            (found.total, found.rows.iter().map(|row| json!([row.values, row.cells])).collect::<Vec<_>>())
        };
        let (first, next) = (window(0), window(1));
        assert_eq!((first.0, &first.1[1..]), (next.0, &next.1[..49]));
    }
}
