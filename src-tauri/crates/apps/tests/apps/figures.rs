//! Charts, pivots, heatmaps, progress bars, timers and filters.

use serde_json::{Value, json};
use whittle_apps::{
    Installed,
    view::{Chart, Node},
};

use crate::support::{PERSON, World, assert_has, source};

const SCHEMA: &str = "
    create table shops (id integer primary key, name text not null);
    create table costs (
      id integer primary key, what text, shop_id integer references shops,
      size text check (size in ('Small', 'Large')), day date, at datetime, amount money
    );";
const IMPORTS: &str = r#"import { Filter, Heatmap, Pivot, Progress, Timer } from "whittle";"#;
const COSTS: &str = "
    insert into costs (what, shop_id, size, day, at, amount) values
      ('Tea', 1, 'Large', '2026-08-31', null, 100), ('Tea', 1, 'Large', '2027-01-05', null, 200),
      ('Tea', 1, 'Large', '2027-01-06', null, 600), ('Jam', 2, 'Small', '2027-03-13', '2027-03-14T03:00:00Z', 1000)";

/// `insert` fills the costs, and `many` is the numbers from 1 to 3,000.
fn world(insert: &str, page: &str) -> World {
    let code = format!(
        "{IMPORTS} export const home = page(\"/\", 'Costs', {page});
         export const fill = write('Fill', () => {{
           sql`insert into shops (name) values ('Zed'), ('Émile')`.run();
           sql`with recursive many(n) as (select 1 union all select n + 1 from many where n < 3000) {insert}`.run();
         }});"
    );
    let world = World::with_app(SCHEMA, &code);
    world.call("fill", json!({})).unwrap();
    world
}

fn showing(insert: &str, components: &str) -> World {
    world(insert, &format!("() => <>{components}</>"))
}

fn nodes(world: &World) -> Vec<Node> {
    world.apps.page(PERSON, &world.id, "/").unwrap().children
}

fn chart(insert: &str, props: &str) -> Chart {
    match nodes(&showing(insert, &format!("<Chart id='c' table='costs' {props} />"))).remove(0) {
        Node::Chart(chart) => chart,
        other => panic!("{other}"),
    }
}

fn drawn(world: &World) -> Value {
    json!(nodes(world))
}

#[test]
fn a_stacked_chart_has_every_quarter_and_its_series_in_their_order() {
    let chart =
        chart(COSTS, "type='bar' stacked x='day' by='quarter' y='amount' series='size' names={{ Large: 'Big' }}");
    assert_eq!(chart.labels, ["Q3 2026", "Q4 2026", "Q1 2027"]);
    let series: Vec<_> = chart.series.iter().map(|series| (&series.name, &series.values)).collect();
    assert_eq!(json!(series), json!([["Small", [0.0, 0.0, 10.0]], ["Big", [1.0, 0.0, 8.0]]]));
}

#[test]
fn a_pie_folds_its_tail_exactly_and_takes_the_side_that_most_are_on() {
    let spending = "insert into costs (what, amount) select 'Shop ' || n, iif(n = 1, 900000, -n) from many";
    let pie = chart(spending, "type='pie' x='what' y='amount'");
    assert_eq!([&pie.labels[0], &pie.labels[1], &pie.labels[7]], ["Shop 1", "Shop 3000", "Other"]);
    assert_eq!(pie.series[0].texts[7], "-€44,835.14");
    assert_eq!(pie.shares[0], None);
    assert!((pie.shares.iter().flatten().sum::<f64>() - 1.0).abs() < 1e-9);
    assert_eq!(pie.note.unwrap(), "The 2993 smallest are in Other. Values above zero are not in the ring.");
}

#[test]
fn many_named_bars_lie_flat_and_other_is_a_true_average() {
    // Shop 0 has ten rows of 1, and shops 11 to 50 one row each.
    let costs = "insert into costs (what, amount) select 'Shop ' || iif(n > 10, n, 0), iif(n > 10, n * 100, 100) from many where n <= 50";
    let bars = chart(costs, "type='bar' x='what' y='amount' aggregate='avg'");
    assert!(bars.horizontal);
    assert_eq!((bars.labels.len(), &*bars.series[0].texts[39]), (40, "€1.91"));
}

#[test]
fn a_scatter_chart_names_its_points_and_samples_past_its_cap() {
    let few = chart(COSTS, "type='scatter' x='day' y='amount' label='shop_id'");
    assert_has(&few, "Émile  13 Mar 2027  €10.00");
    let many = chart("insert into costs (amount) select n from many", "type='scatter' x='id' y='amount'");
    assert_eq!((many.labels.len(), &*many.labels[1999]), (2000, "3000"));
    assert_eq!(many.note.unwrap(), "An even sample of 2000 of the 3000 points.");
}

#[test]
fn a_pivots_totals_are_averages_of_rows_and_not_of_cells() {
    let pivot = &drawn(&showing(
        COSTS,
        "<Pivot id='p' table='costs' row='shop_id' column='day' by='quarter' value='amount' aggregate='avg' />",
    ))[0];
    assert_eq!(pivot["header"], json!(["Shop", "Q3 2026", "Q4 2026", "Q1 2027", "Average"]));
    assert_eq!(pivot["lines"], json!([["Émile", "", "", "€10.00", "€10.00"], ["Zed", "€1.00", "", "€4.00", "€3.00"]]));
    assert_eq!(pivot["totals"], json!(["Average", "€1.00", "", "€6.00", "€4.75"]));
}

#[test]
fn a_pivot_past_its_caps_says_so_and_still_totals_everything() {
    let costs = "insert into costs (what, day) select printf('%03d', n % 300), date('2027-01-01', (n % 100) || ' days') from many";
    let pivot = &drawn(&showing(costs, "<Pivot id='p' table='costs' row='what' column='day' by='day' />"))[0];
    assert_has(&pivot["note"], "the first 200 of 300 rows and the last 60 of 100 columns");
    assert_eq!([&pivot["lines"][199][0], &pivot["lines"][199][60], &pivot["totals"][61]], ["199", "10", "3000"]);
}

#[test]
fn a_heatmap_ends_on_the_persons_today() {
    let maps = "<Heatmap id='a' table='costs' date='at' weeks={2} /><Heatmap id='b' table='costs' date='day' value='amount' weeks={12} />";
    let maps = drawn(&showing(COSTS, maps));
    assert_eq!(maps[0]["first"], "2027-03-01");
    assert_eq!(
        maps[0]["days"].as_array().unwrap()[12..],
        [json!({ "label": "13 Mar 2027", "text": "1", "shade": 4, "link": null })]
    );
    assert_eq!(maps[1]["summary"], "Total €18.00 over 3 days");
}

#[test]
fn progress_says_what_is_left_over_or_reached() {
    let bars = [
        "value={1250} max={1000} format='money'",
        "value={-40} max={-100}",
        "value={14} max={12} goal",
        "value={0.1 + 0.2} max={0.3}",
        "value={null} max={null}",
    ];
    let bars: Vec<_> =
        bars.iter().enumerate().map(|(at, props)| format!("<Progress id='p{at}' label='P' {props} />")).collect();
    let bars = drawn(&showing(COSTS, &bars.concat()));
    let said: Vec<_> = bars.as_array().unwrap().iter().map(|bar| [&bar["standing"], &bar["tone"]]).collect();
    let expected = json!([
        ["€2.50 over", "fail"],
        ["60 left", null],
        ["Reached, and 2 more", "ok"],
        ["0 left", null],
        [null, null]
    ]);
    assert_eq!(json!(said), expected);
}

#[test]
fn a_timer_reads_the_hosts_clock_and_is_right_after_a_restart() {
    let timers = "<Timer id='up' label='Up' since={sql`select max(at) from costs`.value()} seconds={5} start={fill} stop={{ run: fill, label: 'Done' }} />
        <Timer id='down' label='Down' until='2027-03-14T03:31:30Z' /><Timer id='over' label='Over' until='2027-03-14T03:00:00Z' />
        <Timer id='idle' label='Idle' since={null} start={fill} />";
    let text = showing(COSTS, timers).restart().text("/");
    for part in [
        "Up: 0:30:05 running [Done]",
        "Down: 0:01:30 left",
        "Over: 0:00:00 time is up",
        "Idle: 0:00:00 stopped [Start]",
    ] {
        assert_has(&text, part);
    }
}

const FILTERED: &str = "{
      month: z.period('month'), search: z.string().default(''), least: z.money().optional(), paid: z.boolean().optional(),
      shop: z.ref('shops').optional(), sizes: z.array(z.enum(['Small', 'Large'])).default(['Small']),
    }, (given) => <><Filter id='f' />{JSON.stringify(given)}</>";

#[test]
fn what_is_typed_in_a_filter_is_kept_in_the_address_as_it_is_stored() {
    let world = world(COSTS, FILTERED);
    let go = |path: &str, typed| world.apps.filtered(PERSON, &world.id, path, &serde_json::from_value(typed).unwrap());
    let typed = json!({ "least": "1,234.50", "search": "a&b=é", "sizes": ["Small", "Large"], "month": "2027-02-17", "shop": "2" });
    let path = go("/?paid=false", typed).unwrap();
    assert_eq!(path, "/?least=123450&month=2027-02-01&paid=false&search=a%26b%3D%C3%A9&shop=2&sizes=Small&sizes=Large");
    assert_has(
        world.text(&path),
        "Month: Feb 2027; Search: a&b=é; Least: €1,234.50; Paid: No; Shop: Émile; Sizes: Small, Large",
    );
    let defaults = json!({ "least": "", "search": "", "sizes": null, "month": "2027-03-01", "shop": null, "paid": "" });
    assert_eq!(go(&path, defaults).unwrap(), "/");
    assert_has(world.text(&go("/", json!({ "sizes": [] })).unwrap()), r#""sizes":[]"#);
    assert_eq!(go("/", json!({ "least": "lots" })).unwrap_err().field.as_deref(), Some("least"));
}

#[test]
fn a_filter_starts_in_the_present_period_and_forgets_a_row_that_is_gone() {
    let text = world(COSTS, FILTERED).text("/?shop=99");
    assert_has(&text, "Shop: All");
    assert_has(&text, r#""month":"2027-03-01""#);
}

#[test]
fn a_wrong_prop_fails_the_check_with_its_fix_even_with_no_rows() {
    let world = World::empty();
    for (component, fix) in [
        ("<Chart id='c' type='line' stacked table='costs' x='day' />", "goes with a bar or area"),
        ("<Chart id='c' type='bar' table='costs' x='day' y='what' />", "what is not a number"),
        ("<Chart id='c' type='bar' table='costs' x='day' y='amount' names={{ amont: 'A' }} />", "amount"),
        ("<Chart id='c' type='scatter' table='costs' x='what' y='amount' />", "Pass names as `label`"),
        ("<Chart id='c' type='bar' table='costs' x='day' y={['id', 'amount']} />", "amount is money where id is not"),
        (
            "<Chart id='c' type='bar' query={sql`select day, sum(amount) as spent, count(*) as n from costs group by 1`} x='day' y={['spent', 'n']} format='money' />",
            "spent is money where n is not. Give each its own chart.",
        ),
        (
            "<Chart id='c' type='bar' query={sql`select day, amount, 5000 as goal from costs`} x='day' y={['goal', 'amount']} />",
            "if both are money, pass format",
        ),
        ("<Heatmap id='c' table='costs' date='amount' />", "amount is not a date"),
        ("<Pivot id='c' table='costs' row='size' column='dey' />", "no column dey"),
        ("<Pivot id='c' table='costs' row='size' by='month' />", "to be a date"),
        ("<Filter id='c' />", "Declare them"),
        ("<Timer id='c' label='T' since={null} stop='costs.updat' />", "costs.update"),
    ] {
        let code = format!("{IMPORTS} export const home = page(\"/\", 'Costs', () => {component});");
        let Installed::Failed { report } = world.install(&source(SCHEMA, &code), false).unwrap() else {
            panic!("{component}")
        };
        assert_has(report, fix);
    }
}

#[test]
fn weeks_and_typing_follow_the_persons_locale() {
    let page = "{ week: z.period('week'), least: z.money().optional(), since: z.date().optional() }, () => <>
        <Filter id='f' /><Heatmap id='h' table='costs' date='day' weeks={1} />
        <Chart id='c' type='bar' table='costs' x='day' by='week' /></>";
    let world = world("insert into costs (day) values ('2027-03-06'), ('2027-03-07'), ('2027-03-08')", page);
    let choose = |tag: &str| world.apps.set_locale(Some(&tag.to_owned().try_into().unwrap())).unwrap();
    let go = |typed| world.apps.filtered(PERSON, &world.id, "/", &serde_json::from_value(typed).unwrap()).unwrap();
    choose("en-US");
    let nodes = drawn(&world);
    assert_eq!(go(json!({ "week": nodes[0]["controls"][0]["stepper"]["previous"] })), "/?week=2027-02-28");
    assert_eq!(nodes[1]["first"], "2027-03-07");
    assert_eq!(nodes[2]["labels"], json!(["Feb 28, 2027", "Mar 7, 2027"]));
    assert_eq!(nodes[2]["series"][0]["texts"], json!(["1", "2"]));
    choose("de-DE");
    assert_eq!(go(json!({ "least": "1.234,5", "since": "3.4.2027" })), "/?least=123450&since=2027-04-03");
    assert_eq!(drawn(&world)[2]["series"][0]["texts"], json!(["2", "1"]));
}

#[test]
fn a_line_over_dates_is_spaced_by_time() {
    let line = chart(COSTS, "type='line' x='day' y='amount' series='size'");
    let gaps: Vec<_> = line.moments.windows(2).map(|pair| (pair[1] - pair[0]) / 86_400_000.0).collect();
    assert_eq!(gaps, [127.0, 1.0, 66.0]);
}

#[test]
fn a_pivot_shows_the_periods_between_that_have_no_rows() {
    let pivot = |props: &str| drawn(&showing(COSTS, &format!(r#"<Pivot id="p" table="costs" {props} />"#)))[0].take();
    let across = pivot(r#"row="what" column="day" by="quarter""#);
    assert_eq!(across["header"], json!(["What", "Q3 2026", "Q4 2026", "Q1 2027", "Total"]));
    assert_eq!(
        [&across["lines"][1], &across["totals"]],
        [&json!(["Tea", "1", "", "2", "3"]), &json!(["Total", "1", "", "3", "4"])]
    );
    assert_eq!(
        pivot(r#"row="day" by="quarter""#)["lines"],
        json!([["Q3 2026", "1"], ["Q4 2026", ""], ["Q1 2027", "3"]])
    );
    assert_eq!(pivot(r#"row="day""#)["lines"][1][0], "Sept 2026");
    assert_eq!(pivot(r#"row="day" by="day""#)["lines"].as_array().unwrap().len(), 4);
}

#[test]
fn blank_and_missing_are_one_part_of_a_chart() {
    let pie = chart("insert into costs (what) values (''), (null), ('Tea')", "type='pie' x='what'");
    assert_eq!(pie.labels, ["None", "Tea"]);
}
