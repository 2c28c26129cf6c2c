//! Links from figures, periods that a page chooses, a stat's change, same-named choices, and adding with values.

use serde_json::{Value, json};
use whittle_apps::Installed;

use crate::support::{PERSON, World, assert_has, source};

const SCHEMA: &str = "
    create table rooms (id integer primary key, name text not null);
    create table jobs (
      id integer primary key, title text not null, room_id integer references rooms, day date, cost money
    );
    create table photos (id integer primary key, job_id integer references jobs, picture image text not null);
    insert into rooms (name) values ('Kitchen'), ('Hall');
    insert into jobs (title, room_id, day, cost) values
      ('Paint', 1, '2026-12-05', 100), ('Paint', 2, '2027-01-06', 200), ('Paint', 2, '2027-01-07', 300),
      ('Tile', null, '2027-01-08', 400);";

fn code(parameters: &str, components: &str) -> String {
    format!(
        r#"import {{ Calendar, Cards, Filter, Heatmap, Pivot }} from "whittle";
        export const home = page("/", "Home", {{ {parameters} }}, (given) => <>{components}</>);
        export const one = page("/jobs/:id", "Job", () => <></>);
        export const some = page("/jobs", "Jobs", {{ room: z.ref("rooms").optional(), from: z.date().optional() }}, () => <></>);"#
    )
}

fn drawn(parameters: &str, components: &str) -> Value {
    let world = World::with_app(SCHEMA, &code(parameters, components));
    json!(world.apps.page(PERSON, &world.id, "/").unwrap().children)
}

#[test]
fn each_part_of_a_figure_leads_to_what_it_knows() {
    let link = r#"table="jobs" link="/jobs?room=:room_id&from=:day""#;
    let nodes = drawn(
        "",
        &format!(
            r#"<Pivot id="a" row="room_id" column="day" by="quarter" {link} />
            <Chart id="b" type="bar" x="day" by="month" series="room_id" {link} />
            <Chart id="c" type="pie" table="jobs" x="title" link="/jobs/:id" />
            <Chart id="d" type="scatter" table="jobs" x="day" y="cost" link="/jobs/:id" />
            <Heatmap id="e" date="day" {link} />"#
        ),
    );
    let pivot = json!([
        [null, "/jobs?from=2026-Q4", "/jobs?from=2027-Q1"],
        ["/jobs?room=2", null, "/jobs?room=2&from=2027-Q1"],
        ["/jobs?room=1", "/jobs?room=1&from=2026-Q4", null],
        [null, null, null]
    ]);
    assert_eq!(nodes[0]["links"], pivot);
    assert_eq!(nodes[1]["links"], json!(["/jobs?from=2026-12", "/jobs?from=2027-01"]));
    assert_eq!(nodes[1]["series"][0]["links"], json!([null, "/jobs?room=2&from=2027-01"]));
    assert_eq!(nodes[2]["links"], json!([null, "/jobs/4"]), "three jobs are called Paint");
    assert_eq!(nodes[3]["links"], json!(["/jobs/1", "/jobs/2", "/jobs/3", "/jobs/4"]));
    assert_has(&nodes[4]["days"], "/jobs?room=1&from=2026-12-05");
}

#[test]
fn a_wrong_link_fails_the_check_even_with_no_rows() {
    for (link, fix) in [("/job", "no page at /job"), ("/jobs/:job", "Nothing fills :job"), ("/jobs?job=:id", "Declare")]
    {
        let chart = format!(r#"<Chart id="c" type="bar" table="photos" x="job_id" link="{link}" />"#);
        let Installed::Failed { report } = World::empty().install(&source(SCHEMA, &code("", &chart)), true).unwrap()
        else {
            panic!("{link} passed");
        };
        assert_has(report, fix);
    }
}

#[test]
fn a_page_opens_on_the_period_that_its_query_gives_and_a_calendar_turns_it() {
    let nodes = drawn(
        "month: z.period('month').default(sql`select max(day) from jobs`), week: z.period('week').default(sql`select null`)",
        r#"<Filter id="f" /><Calendar id="a" table="jobs" date="day" day={given.month} />
        <Calendar id="b" table="jobs" date="day" day="2026-12-01" />"#,
    );
    let [month, week] = [0, 1].map(|at| &nodes[0]["controls"][at]);
    assert_eq!([&month["text"], &month["stepper"]["home"]], ["Jan 2027", "Back to Jan 2027"]);
    assert_eq!((&month["changed"], &week["stepper"]["home"]), (&json!(false), &json!("This week")));
    assert_eq!([&nodes[1]["follows"], &nodes[2]["follows"]], [&json!("month"), &Value::Null]);
}

#[test]
fn a_stat_says_how_it_has_changed() {
    let stats = r#"<Stat id="a" label="A" value={500} previous={sql`select 750`} good="up" format="money" />
        <Stat id="b" label="B" value={3} previous={1} /><Stat id="c" label="C" value={0.1 + 0.2} previous={0.3} />
        <Stat id="d" label="D" value={3} previous={null} />"#;
    let text = World::with_app(SCHEMA, &code("", stats)).text("/");
    for line in ["A: €5.00, down €2.50, worse\n", "B: 3, up 2\n", "C: 0.3, no change\n", "D: 3\n"] {
        assert_has(&text, line);
    }
}

#[test]
fn a_picker_tells_apart_rows_of_one_name() {
    let world = World::with_app(SCHEMA, "");
    let labels = |search| {
        let choices = world.apps.choices(PERSON, &world.id, "jobs", search).unwrap();
        choices.into_iter().map(|choice| choice.label).collect::<Vec<_>>()
    };
    world.call("jobs.update", json!({ "id": 3, "day": "2027-01-06", "cost": 200 })).unwrap();
    assert_eq!(labels(""), ["Paint · Kitchen", "Paint · Hall · #2", "Paint · Hall · #3", "Tile"]);
    world.call("jobs.delete", json!({ "id": 3 })).unwrap();
    assert_eq!(labels("pai"), ["Paint · Kitchen", "Paint · Hall"]);
}

#[test]
fn add_carries_fixed_and_starting_values_and_takes_several_pictures() {
    let nodes = drawn(
        "",
        r#"<Cards id="a" table="jobs" add={{ input: { room_id: 2 }, initial: { title: "Sand" } }} />
        <Cards id="b" table="photos" editable />"#,
    );
    let add = &nodes[0]["create"];
    assert_eq!((&add["input"], &add["fields"][0]["initial"]), (&json!({ "room_id": 2 }), &json!("Sand")));
    assert_eq!(add["fields"][1]["name"], "day");
    assert_eq!(nodes[1]["create"]["fields"][1]["rowEach"], true);
}
