//! Values are shown, typed, matched and ordered as the person does, and examples pass wherever they are run.

use serde_json::json;
use whittle_apps::view::{Submission, Typed};

use crate::support::*;

const COSTS: &str = "create table costs (id integer primary key, name text not null, day date, amount money);";
const HOME: &str = r#"export const home = page("/", "Costs", () => <>
    <Stat id="sum" label="Spent" query={sql`select sum(amount) from costs`} />
    <Table id="all" table="costs" /></>);"#;

fn choose(world: &World, tag: &str) {
    world.apps.set_locale(Some(&tag.to_owned().try_into().unwrap())).unwrap();
}

fn with_names(names: &[&str]) -> World {
    let world = World::with_app(COSTS, HOME);
    for name in names {
        world.call("costs.create", json!({ "name": name })).unwrap();
    }
    world
}

#[test]
fn a_new_locale_holds_from_the_next_call_in_typing_and_display() {
    let world = World::with_app(COSTS, HOME);
    let add = |day: &str, amount: &str| {
        let typed = [("name", "Rent"), ("day", day), ("amount", amount)];
        let typed = typed.map(|(name, text)| (name.to_owned(), Typed::One(text.into()))).into();
        let submission = Submission { operation: "costs.create".into(), input: Default::default(), typed, then: None };
        world.apps.submit(PERSON, &world.id, submission).unwrap();
    };
    choose(&world, "en_US.UTF-8");
    add("3/4/2027", "1,020.10");
    assert_has(world.text("/"), "Mar 4, 2027");
    choose(&world, "de-DE");
    add("3.4.2027", "1.020,20");
    assert_eq!(world.select("select day, amount from costs"), json!([["2027-03-04", 102010], ["2027-04-03", 102020]]));
    assert_has(world.text("/"), "Spent: 2.040,30\u{a0}€");
    assert_has(world.text("/"), "03.04.2027");
}

#[test]
fn a_broken_config_keeps_the_locale_that_was_in_force() {
    let world = World::empty();
    choose(&world, "de-DE");
    assert_eq!(world.apps.region().tag(), "de-DE");
    std::fs::write(world.folder.path().join("root/config.toml"), "[display\nlocale = 'de-DE'").unwrap();
    assert_eq!(world.apps.region().tag(), "de-DE");
}

#[test]
fn examples_see_the_same_text_in_any_locale() {
    let examples = r#"import { example, expect } from "whittle/test";
        example("it adds up", (app) => {
          app.call("costs.create", { name: "Rent", day: "2027-03-04", amount: 102010 });
          expect(app.page("/").text("all")).toContain("4 Mar 2027  €1,020.10");
        });"#;
    let world = World::empty();
    choose(&world, "de-DE");
    world.make_live(&with(source(COSTS, HOME), "examples.ts", examples));
}

#[test]
fn an_apps_own_order_by_follows_the_persons_alphabet() {
    let world = with_names(&["Zoe", "Örjan", "apple", "Room 10", "Room 2"]);
    let english = json!([["apple"], ["Örjan"], ["Room 2"], ["Room 10"], ["Zoe"]]);
    for select in [
        "select name from costs order by name",
        "select c.name from costs c order by day desc nulls last, c.name collate nocase asc limit 9",
        "select coalesce(name, '') as who from costs ORDER BY who",
        "select name from (select name from costs order by lower(name) limit 5)",
        "select name from costs union select name from costs order by name",
    ] {
        assert_eq!(world.select(select), english, "{select}");
    }
    choose(&world, "sv-SE");
    assert_eq!(world.select("select name from costs order by name desc limit 1"), json!([["Örjan"]]));
}

#[test]
fn stepping_from_one_name_to_the_next_misses_none() {
    let world = with_names(&["Zoe", "Örjan", "apple"]);
    let next =
        |after: &str| world.select(&format!("select name from costs where name > '{after}' order by name limit 1"));
    assert_eq!([next(""), next("Zoe"), next("apple")], [json!([["Zoe"]]), json!([["apple"]]), json!([["Örjan"]])]);
}

#[test]
fn like_ignores_case_and_accents() {
    let world = with_names(&["Bäckerei Süß", "BACKEREI SUSS", "Butcher", "100% rye"]);
    let count =
        |pattern: &str| world.select(&format!("select count(*) from costs where name like {pattern}"))[0][0].clone();
    assert_eq!(
        [count("'%BÄCKEREI%'"), count("'b_cker%süss'"), count("'%!%%' escape '!'"), count("null")],
        [2, 2, 1, 0]
    );
}

#[test]
fn the_order_agrees_with_a_comparison_however_that_is_written() {
    let world = with_names(&["b", "Z", "a"]);
    for test in ["'A' < name", "'A' <= c.name", "(name, id) > ('A', 0)"] {
        let names = world.select(&format!("select name from costs c where {test} order by name, id"));
        assert_eq!(names, json!([["Z"], ["a"], ["b"]]), "{test}");
    }
    assert_eq!(world.select("select name from costs where '' <> name order by name"), json!([["a"], ["b"], ["Z"]]));
}

#[test]
fn a_recursive_query_may_order_its_steps() {
    let world = with_names(&["b", "Z", "a"]);
    for union in ["union", "union all"] {
        let walk = format!(
            "with recursive t(id, name) as (select 0 as id, '' as name {union}
               select c.id, c.name from costs c join t on t.id = 0 order by name) select count(*) from t"
        );
        assert_eq!(world.select(&walk), json!([[4]]), "{union}");
    }
}

#[test]
fn a_starter_counts_in_the_money_of_the_persons_country() {
    let world = World::empty();
    for (tag, nothing) in [("pt-PT", "0,00\u{a0}€"), ("ja-JP", "¥0")] {
        choose(&world, tag);
        let app = world.apps.create_from_starter(whittle_gate::Place::Window, None, "expenses").unwrap();
        assert_has(world.apps.page(PERSON, &app.id, "/").unwrap().to_string().replace('￥', "¥"), nothing);
    }
}
