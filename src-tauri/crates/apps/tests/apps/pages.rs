use serde_json::json;
use whittle_apps::view::{Action, Node, Outcome, Sort, Submission, Typed, Window};
use whittle_store::Result;

use crate::support::*;

const COSTS: &str = "
  create table people (id integer primary key, name text not null);
  create table costs (
    id integer primary key, what text not null, amount money not null, day date not null,
    size text not null default 'Small' check (size in ('Small', 'Medium', 'Large')),
    person_id integer references people on delete cascade);
  insert into people (name) values ('Zoe'), ('ada');
  insert into costs (what, amount, day, size, person_id) values
    ('Rent', 123450, '2027-01-01', 'Large', 1), ('100% juice', 250, '2027-01-20', 'Small', 2), ('Bus', 900, '2027-03-02', 'Medium', null);";

fn showing(components: &str) -> World {
    World::with_app(COSTS, &format!("export const home = page(\"/\", \"Costs\", () => <>{components}</>);"))
}

fn first(world: &World) -> Node {
    world.apps.page(PERSON, &world.id, "/").unwrap().children.remove(0)
}

fn submit(world: &World, action: &Action, typed: &[(&str, &str)]) -> Result<Outcome> {
    let typed = typed.iter().map(|(name, text)| ((*name).to_owned(), Typed::One((*text).to_owned()))).collect();
    let Action { operation, input, then, .. } = action.clone();
    world.apps.submit(PERSON, &world.id, Submission { operation, input, typed, then })
}

#[test]
fn a_table_takes_its_formats_from_the_schema() {
    let expected = "# Costs

What        Amount     Day          Size    Person
Bus         €9.00      2 Mar 2027   Medium
100% juice  €2.50      20 Jan 2027  Small   ada
Rent        €1,234.50  1 Jan 2027   Large   Zoe
";
    assert_eq!(showing(r#"<Table id="t" table="costs" order="day desc" />"#).text("/"), expected);
}

#[test]
fn the_host_sorts_and_searches_by_what_shows() {
    let world = showing(r#"<Table id="t" query={sql`select * from costs order by id;`} />"#);
    let whats = |sort: &str, search: &str| {
        let sort = (!sort.is_empty()).then(|| Sort { column: sort.into(), descending: false });
        let rows = world.apps.rows(
            PERSON,
            &world.id,
            "/",
            "t",
            &Window {
                arrangement: whittle_apps::view::Arrangement { sort, search: search.into(), ..Default::default() },
                offset: 0,
                limit: 9,
            },
        );
        rows.unwrap().rows.iter().map(|row| row.cells[0].clone()).collect::<Vec<_>>()
    };
    assert_eq!(whats("person_id", ""), ["100% juice", "Rent", "Bus"]);
    assert_eq!(whats("size", ""), ["100% juice", "Bus", "Rent"]);
    assert_eq!(whats("", "%"), ["100% juice"]);
    assert_eq!(whats("", "zoe ren"), ["Rent"]);
    assert_eq!(whats("", "9.00"), ["Bus"]);
    assert_eq!(whats("", "€1,234.50"), ["Rent"]);
    assert_eq!(whats("", "20 jan"), ["Rent", "100% juice"]);
}

#[test]
fn a_large_query_is_paged_in_its_own_order() {
    let numbers = "with recursive n(i) as (select 1 union all select i + 1 from n where i < 30000) select i from n order by i desc";
    let world = showing(&format!("<Table id=\"t\" query={{sql`{numbers}`}} />"));
    let rows =
        world.apps.rows(PERSON, &world.id, "/", "t", &Window { offset: 20000, limit: 2, ..Window::default() }).unwrap();
    assert_eq!((rows.total, rows.rows[0].cells[0].as_str(), rows.rows[1].cells[0].as_str()), (30000, "10,000", "9999"));
}

#[test]
fn computed_rows_show_like_any_others() {
    let rows = r#"[{ who: "Zoe", owes: 150, paid: true, due: "2027-04-01" }, { who: "ada", owes: -5, paid: false }]"#;
    let text = showing(&format!(r#"<Table id="t" rows={{{rows}}} columns={{{{ owes: "money" }}}} /><Table id="none" rows={{[]}} show={{["a"]}} />"#)).text("/");
    assert_has(&text, "Zoe  €1.50   Yes   1 Apr 2027\nada  -€0.05  No\n");
    assert_has(&text, "Nothing here yet.");
}

#[test]
fn a_form_starts_from_the_schema_and_reads_what_is_typed() {
    let world = showing(r#"<Form id="f" table="costs" initial={{ person_id: 2 }} then="/?" />"#);
    let Node::Form(whittle_apps::view::Form { action, .. }) = first(&world) else { panic!() };
    let starts: Vec<_> =
        action.fields.iter().map(|field| json!([field.label, field.required, field.initial])).collect();
    assert_eq!(
        json!(starts),
        json!([
            ["What", true, ""],
            ["Amount", true, ""],
            ["Day", true, "13/03/2027"],
            ["Size", true, "Small"],
            ["Person", false, "2"]
        ])
    );
    assert_eq!(action.fields[4].chosen[0].label, "ada");

    let typed = |amount| [("what", " Tea "), ("amount", amount), ("day", "2027-03-13"), ("person_id", "")];
    assert_eq!(submit(&world, &action, &typed("3.456")).unwrap_err().field.as_deref(), Some("amount"));
    assert_eq!(submit(&world, &action, &typed("")).unwrap_err().message, "Amount is required.");
    let result = submit(&world, &action, &typed("€3,5")).unwrap().result;
    assert_eq!((&result["what"], &result["amount"], &result["person_id"]), (&json!("Tea"), &json!(350), &json!(null)));
}

#[test]
fn an_edit_changes_only_the_stored_row_behind_the_cell() {
    let query = "select c.id, c.amount, upper(c.what) as what, p.name from costs c join people p on p.id = c.person_id";
    let world = showing(&format!("<Table id=\"t\" query={{sql`{query}`}} editable />"));
    let Node::Table(table) = first(&world) else { panic!() };
    let edit = table.first.rows[0].edit.clone().unwrap();
    assert_eq!(
        edit.fields.iter().map(|field| field.name.as_str()).collect::<Vec<_>>(),
        ["amount", "day", "size", "person_id"]
    );
    assert_eq!([(); 2].map(|()| submit(&world, &edit, &[("amount", "1")]).unwrap().undoable), [true, false]);
    assert_eq!(world.select("select what, amount from costs where id = 1"), json!([["Rent", 100]]));
}

#[test]
fn deleting_asks_first_and_names_what_goes_with_the_row() {
    let Node::Table(table) = first(&showing(r#"<Table id="t" table="people" editable />"#)) else { panic!() };
    assert_eq!(
        table.first.rows[0].delete.clone().unwrap().confirm.unwrap(),
        "Delete “Zoe”? Its costs will be deleted too."
    );
}

#[test]
fn a_chart_is_added_up_by_the_host_and_keeps_empty_periods() {
    let by_month = showing(r#"<Chart id="c" type="bar" table="costs" x="day" by="month" y="amount" />"#);
    let Node::Chart(chart) = first(&by_month) else { panic!() };
    assert_eq!(
        json!([chart.labels, chart.series[0].values]),
        json!([["Jan 2027", "Feb 2027", "Mar 2027"], [1237.0, 0.0, 9.0]])
    );
    let split = showing(r#"<Chart id="c" type="bar" table="costs" x="size" series="person_id" />"#).text("/");
    assert_has(split, "        ada  None  Zoe\nSmall   1    0     0\nMedium  0    1     0\nLarge   0    0     1");
}

#[test]
fn text_survives_a_trip_through_an_address() {
    let code = r#"export const home = page("/", "Costs", () => <Table id="t" table="costs" where={{ id: 2 }} link="/of/:what?again=:what&cents=:amount" />);
      export const one = page("/of/:what", "One", { again: z.string().optional(), cents: z.money().default(0) }, (given) => JSON.stringify(given));"#;
    let world = World::with_app(COSTS, code);
    world.call("costs.update", json!({ "id": 2, "what": "a/b?c=:d&é 100%" })).unwrap();
    let Node::Table(table) = first(&world) else { panic!() };
    let text = world.text(table.first.rows[0].link.as_ref().unwrap());
    assert_has(text, r#"{"again":"a/b?c=:d&é 100%","cents":250,"what":"a/b?c=:d&é 100%"}"#);
}

#[test]
fn a_link_that_leads_nowhere_safe_is_only_text() {
    assert!(matches!(first(&showing(r#"<Link to="javascript:alert(1)">Go</Link>"#)), Node::Text { .. }));
    assert!(matches!(first(&showing(r#"<Link to="https://example.org">Go</Link>"#)), Node::Link { .. }));
}

#[test]
fn a_picker_lists_rows_by_name() {
    let world = showing("Hello");
    let labels = |search| {
        world
            .apps
            .choices(PERSON, &world.id, "people", search)
            .unwrap()
            .into_iter()
            .map(|choice| choice.label)
            .collect::<Vec<_>>()
    };
    assert_eq!([labels(""), labels("z")], [vec!["ada", "Zoe"], vec!["Zoe"]]);
}

#[test]
fn a_sum_of_money_is_money_and_a_ratio_of_it_is_not() {
    let stat =
        |id: &str, select: &str| format!("<Stat id='{id}' label='{id}' query={{sql`select {select} from costs c`}} />");
    let text = showing(
        &(stat("a", "sum(amount)")
            + &stat("b", "coalesce(max(c.amount), 0) - min(amount) as gap")
            + &stat("c", "sum(amount) / sum(amount)")
            + &stat("d", "count(amount)")),
    )
    .text("/");
    assert_has(text, "a: €1,246.00\n\nb: €1,232.00\n\nc: 1\n\nd: 3");
}

#[test]
fn weeks_begin_on_monday() {
    assert_has(
        showing(r#"<Chart id="c" type="line" table="costs" x="day" by="week" />"#).text("/"),
        "28 Dec 2026  1\n4 Jan 2027\n",
    );
}

#[test]
fn a_key_that_means_something_is_shown_and_asked_for() {
    let world = World::with_app(
        "create table goals (year integer primary key, books integer);",
        r#"export const home = page("/", "Goals", () => <Table id="t" table="goals" />);"#,
    );
    assert_eq!(world.call("goals.create", json!({})).unwrap_err().message, "Year is required.");
    world.call("goals.create", json!({ "year": 2027 })).unwrap();
    assert_has(world.text("/"), "2027");
}

#[test]
fn a_record_whose_key_is_missing_shows_no_other() {
    for row in ["null", "undefined"] {
        let world = showing(&format!(r#"<Detail id="d" table="people" row={{{row}}} editable empty="Nobody." />"#));
        assert_eq!(world.text("/"), "# Costs\n\nNobody.\n");
    }
    assert_has(showing(r#"<Detail id="d" table="people" />"#).text("/"), "Name: Zoe");
}

#[test]
fn a_name_has_the_unit_of_what_gives_it() {
    let cases = [
        ("with m as (select amount / 100.0 as amount from costs) select sum(amount) as total from m", "1246"),
        ("with m(amount) as (select count(*) from costs) select sum(amount) from m", "3"),
        ("select sum(amount) from (select count(*) amount from costs)", "3"),
        ("with m as (select sum(amount) as total from costs) select total / 100.0 as total from m", "1246"),
        ("select sum(w.amount) from whole w join costs c using (id)", "1246"),
        ("select sum(c.amount) from whole w join costs c using (id)", "€1,246.00"),
        ("with m as (select sum(amount) as amount from costs group by day) select max(amount) from m", "€1,234.50"),
        ("select sum(twice) from (select * from (select c.*, amount * 2 twice, day as end from costs c))", "€2,492.00"),
        ("select sum(amount) as total, count(*) as amount from costs", "€1,246.00"),
        ("select (select sum(amount) from costs where person_id = p.id) from people p order by id", "€1,234.50"),
    ];
    let stat = |(at, (query, _))| format!("<Stat id='s{at}' label='s{at}' query={{sql`{query}`}} />");
    let stats: String = cases.into_iter().enumerate().map(stat).collect();
    let schema = format!("{COSTS} create view whole as select id, amount / 100.0 as amount from costs;");
    let text =
        World::with_app(&schema, &format!("export const home = page(\"/\", 'A', () => <>{stats}</>);")).text("/");
    cases.iter().enumerate().for_each(|(at, (_, shown))| assert_has(&text, &format!("s{at}: {shown}\n")));
}

#[test]
fn a_numbered_week_is_not_taken_for_a_month() {
    let world = showing(
        r#"<Table id="t" query={sql`select strftime('%Y-%W', day) as week, strftime('%Y-%m', day) as month from costs where id = 2`} />
        <Chart id="c" type="bar" x="week" query={sql`with w as (select strftime('%Y', day) || '-' || strftime('%W', day) as week from costs where id = 3) select * from w`} />
        <Table id="r" rows={[{ week: "2026-05" }, { week: "2026-20" }]} />"#,
    );
    ["2027-03  Jan 2027\n", "2027-09  1\n", "2026-05\n2026-20\n"].iter().for_each(|it| assert_has(world.text("/"), it));
}

#[test]
fn a_chart_of_whole_numbers_and_fractions_rounds_neither() {
    let world = World::with_app(
        "create table runs (id integer primary key, route text, laps integer, km real); insert into runs values (1, 'Park', 3, 2.5);",
        r#"export const home = page("/", "Runs", () => <Chart id="c" type="bar" table="runs" x="route" y={["laps", "km"]} />);"#,
    );
    assert_has(world.text("/"), "Park  3     2.5");
}

#[test]
fn a_row_with_a_blank_in_its_links_path_has_no_link() {
    let code = r#"export const home = page("/", "Costs", () => <Table id="t" table="costs" link="/people/:person_id" />);
      export const one = page("/people/:id", "One", () => "Hello");"#;
    let Node::Table(table) = first(&World::with_app(COSTS, code)) else { panic!() };
    let links: Vec<_> = table.first.rows.iter().map(|row| row.link.as_deref()).collect();
    assert_eq!(links, [Some("/people/1"), Some("/people/2"), None]);
}

#[test]
fn a_row_action_goes_where_its_result_says_and_else_where_its_row_does() {
    let code = r#"
      export const copy = write("Copy", { id: z.number() }, ({ id }) =>
        sql`insert into costs (what, amount, day) select what, amount, day from costs where id = ${id}`.run());
      export const halve = write("Halve", { id: z.number() }, ({ id }) => sql`update costs set amount = amount / 2 where id = ${id}`.run());
      const then = "/costs/:id?from=:what";
      export const home = page("/", "Costs", () =>
        <Table id="t" table="costs" actions={[{ label: "Copy", run: copy, then }, { label: "Halve", run: halve, then }]} />);
      export const one = page("/costs/:id", "One", { from: z.string().optional() }, () => "Hello");"#;
    let world = World::with_app(COSTS, code);
    let Node::Table(table) = first(&world) else { panic!() };
    let go = |action| submit(&world, action, &[]).unwrap().go_to.unwrap();
    let addresses: Vec<_> = table.first.rows[1].actions.iter().map(go).collect();
    assert_eq!(addresses, ["/costs/4?from=100%25%20juice", "/costs/2?from=100%25%20juice"]);
}
