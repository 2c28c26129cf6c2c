use serde_json::json;
use whittle_gate::{Caller, Place};
use whittle_store::{Classification, Code};

use crate::support::*;

const SHOP: &str = "
  create table shelves (id integer primary key, name text not null unique);
  create table goods (
    id integer primary key, code text, size text check (size in ('S', 'L')), stock integer check (stock >= 0),
    weight real, sold boolean not null default false, day date, at datetime, price money, notes markdown text,
    photo file text, shelf_id integer references shelves);";

#[test]
fn built_in_operations_keep_every_type_as_it_was_given() {
    let world = World::with_app(SHOP, "");
    let good = json!({ "id": 1, "code": "007", "size": "S", "stock": 3, "weight": 1.5, "sold": true, "day": "2028-02-29",
        "at": "2027-03-01T10:00:00Z", "price": 1250, "notes": "007", "photo": "007", "shelf_id": null });
    assert_eq!(world.call("goods.create", good.clone()), Ok(good.clone()));
    assert_eq!(world.call("goods.list", json!({ "where": { "sold": true } })), Ok(json!([good])));
    assert_eq!(world.call("goods.list", json!({ "where": { "sold": false } })), Ok(json!([])));
    let changed =
        world.call("goods.update", json!({ "id": 1, "code": null, "at": "2027-03-01T12:00:00.5+01:00" })).unwrap();
    assert_eq!(
        (&changed["code"], &changed["at"], &changed["price"]),
        (&json!(null), &json!("2027-03-01T11:00:00Z"), &json!(1250))
    );
    world.call("goods.delete", json!({ "id": 1 })).unwrap();
    assert_eq!(world.call("goods.get", json!({ "id": 1 })).unwrap_err().code, Code::NotFound);
}

#[test]
fn a_wrong_value_is_refused_beside_its_field_from_app_sql_too() {
    let code = r#"const name = (text) => sql(Object.assign([text], { raw: [text] }));
      export const put = write("Put", { column: z.string(), json: z.string() }, ({ column, json }) =>
        sql`insert into goods (${name(column)}) values (${JSON.parse(json)})`.run());"#;
    let world = World::with_app(SHOP, code);
    let wrong = [
        ("size", json!("M")),
        ("stock", json!(1.5)),
        ("stock", json!(-1)),
        ("weight", json!("heavy")),
        ("sold", json!(2)),
        ("sold", json!(null)),
        ("day", json!("2027-02-29")),
        ("day", json!("2027-3-1")),
        ("at", json!("2027-03-01 10:00:00")),
        ("price", json!(12.5)),
    ];
    for (column, value) in wrong {
        for outcome in [
            world.call("goods.create", json!({ column: value })),
            world.call("put", json!({ "column": column, "json": value.to_string() })),
        ] {
            assert_eq!(outcome.unwrap_err().field.as_deref(), Some(column), "{value}");
        }
    }
    assert_eq!(world.select("select count(*) from goods"), json!([[0]]));
    assert_has(world.call("goods.create", json!({ "prise": 1 })).unwrap_err(), "Did you mean price?");
}

#[test]
fn constraints_speak_to_the_person() {
    let world = World::with_app(SHOP, "");
    let message = |operation, input| world.call(operation, input).unwrap_err().message;
    world.call("shelves.create", json!({ "name": "Top" })).unwrap();
    world.call("goods.create", json!({ "shelf_id": 1 })).unwrap();
    assert_eq!(message("shelves.create", json!({ "name": "Top" })), "There is already one with this name.");
    assert_eq!(message("goods.create", json!({ "stock": -1 })), "Stock must not be below 0.");
    assert_eq!(message("goods.create", json!({ "shelf_id": 9 })), "Shelf must be one of the shelves.");
    assert_has(message("shelves.delete", json!({ "id": 1 })), "Other rows still use this one");
}

#[test]
fn a_broken_check_is_said_in_words_beside_its_field() {
    let schema = r#"create table trips (id integer primary key, leaves date, returns date, stars integer,
      constraint in_order check (returns is null or returns >= leaves),
      constraint "Give 1 to 5 stars." check (stars between 1 and 5));"#;
    let world = World::with_app(schema, "");
    let refusal = |input| world.call("trips.create", input).map_err(|error| (error.field.unwrap(), error.message));
    let backwards = json!({ "leaves": "2027-03-02", "returns": "2027-03-01" });
    assert_eq!(refusal(backwards), Err(("returns".into(), "Returns must not be before Leaves.".into())));
    assert_eq!(refusal(json!({ "stars": 6 })), Err(("stars".into(), "Give 1 to 5 stars.".into())));
}

#[test]
fn undo_brings_back_a_row_that_a_default_displaced() {
    let schema = "create table t (id integer primary key, a text, k text not null default 'd' unique); insert into t (a) values ('old');";
    let world = World::with_app(
        schema,
        "export const put = write('Put', () => sql`insert or replace into t (a, k) values ('new', null)`.run());",
    );
    world.call("put", json!({})).unwrap();
    world.apps.undo(PERSON, &world.id).unwrap();
    assert_eq!(world.select("select a from t"), json!([["old"]]));
}

#[test]
fn an_id_is_never_used_twice() {
    let schema = "create table a (id integer primary key); create table b (id integer not null, primary key (id));";
    let world = World::with_app(schema, "");
    for table in ["a", "b"] {
        world.call(&format!("{table}.create"), json!({})).unwrap();
        world.call(&format!("{table}.delete"), json!({ "id": 1 })).unwrap();
        assert_eq!(world.call(&format!("{table}.create"), json!({})), Ok(json!({ "id": 2 })));
    }
}

#[test]
fn a_table_may_have_any_name_and_any_key() {
    let schema =
        r#"create table "order" ("group" text, "select" integer, "it's" text, primary key ("group", "select"));"#;
    let world = World::with_app(
        schema,
        r#"export const home = page("/", "All", () => <Table id="t" table="order" editable />);"#,
    );
    world.call("order.create", json!({ "group": "a", "select": 1 })).unwrap();
    world.call("order.update", json!({ "group": "a", "select": 1, "it's": "here" })).unwrap();
    assert_has(world.text("/"), "here");
    assert_eq!(world.call("order.create", json!({ "select": 2 })).unwrap_err().message, "Group is required.");
}

#[test]
fn the_manifest_can_turn_built_ins_off() {
    let world = World::empty();
    world.make_live(&with(source(SHOP, ""), "app.toml", "name = \"Shop\"\n[tables.goods]\noff = [\"delete\"]"));
    world.call("goods.create", json!({})).unwrap();
    assert_has(world.call("goods.delete", json!({ "id": 1 })).unwrap_err(), "turns it off");
}

#[test]
fn inputs_are_validated_and_given_their_defaults() {
    let code = r#"export const echo = read("Echo", z.object({
      name: z.string().trim().min(2), count: z.number().int().positive().default(1), price: z.money().max(500).optional(),
      tags: z.array(z.enum(["a", "b"])).max(2).optional(), size: z.object({ width: z.number() }).nullable(),
    }), (input) => input);"#;
    let world = World::with_app(SHOP, code);
    assert_eq!(world.call("echo", json!({ "name": " Al " })), Ok(json!({ "name": "Al", "count": 1, "size": null })));
    let refusal = |name: &str, value| world.call("echo", json!({ "name": "Al", name: value })).unwrap_err().message;
    assert_eq!(refusal("name", json!(" A ")), "Name must have at least 2 characters.");
    assert_eq!(refusal("count", json!(0)), "Count must be above 0.");
    assert_eq!(refusal("price", json!(501)), "Price must be at most €5.00.");
    assert_eq!(refusal("tags", json!(["c"])), "Tags must be one of: a, b.");
    assert_eq!(refusal("size", json!({})), "Width is required.");
}

#[test]
fn a_nested_write_that_fails_is_undone_even_if_caught() {
    let code = r#"export const inner = write("Inner", () => { sql`insert into shelves (name) values ('inner')`.run(); fail("No."); });
      export const outer = write("Outer", () => {
        sql`insert into shelves (name) values ('outer')`.run();
        try { inner(); } catch (error) { return error.message; }
      });"#;
    let world = World::with_app(SHOP, code);
    assert_eq!(world.call("outer", json!({})), Ok(json!("No.")));
    assert_eq!(world.select("select name from shelves"), json!([["outer"]]));
}

#[test]
fn module_state_does_not_survive_a_call() {
    let world = World::with_app(SHOP, r#"let calls = 0; export const count = read("Count", () => ++calls);"#);
    assert_eq!([world.call("count", json!({})), world.call("count", json!({}))], [Ok(json!(1)), Ok(json!(1))]);
}

#[test]
fn rows_are_an_ordinary_array_whether_or_not_code_looks_at_them() {
    let code = r#"const all = () => sql`select column1 as n from (values (2), (1))`.all();
      export const untouched = read("As is", all);
      export const sorted = read("Sorted", () => all().sort((a, b) => a.n - b.n));
      export const edited = read("Edited", () => { const rows = all(); rows[0].n = 9; rows.push({ n: 3 }); return rows; });
      export const inside = read("Inside", () => [Array.isArray(all()), Object.keys(all()), [0].concat(all() as never), { rows: all() }]);"#;
    let world = World::with_app(SHOP, code);
    let call = |name| world.call(name, json!({})).unwrap();
    assert_eq!(call("untouched"), json!([{ "n": 2 }, { "n": 1 }]));
    assert_eq!(call("sorted"), json!([{ "n": 1 }, { "n": 2 }]));
    assert_eq!(call("edited"), json!([{ "n": 9 }, { "n": 1 }, { "n": 3 }]));
    assert_eq!(
        call("inside"),
        json!([true, ["0", "1"], [0, { "n": 2 }, { "n": 1 }], { "rows": [{ "n": 2 }, { "n": 1 }] }])
    );
}

#[test]
fn text_stays_text_in_sql() {
    let code = r#"export const add = write("Add", { name: z.string() }, ({ name }) => sql`insert into shelves (name) values (${name})`.run());"#;
    let (world, name) = (World::with_app(SHOP, code), "'); drop table goods; -- \u{0} 🌱");
    world.call("add", json!({ "name": name })).unwrap();
    assert_eq!(world.select("select name, (select count(*) from goods) from shelves"), json!([[name, 0]]));
}

#[test]
fn a_fault_names_its_line() {
    let world =
        World::with_app(SHOP, "export const broken = read(\"Broken\", () =>\n sql`select 1 where 0`.one().name);");
    let error = world.call("broken", json!({})).unwrap_err();
    assert_eq!(error.code, Code::AppFault);
    assert_has(error, "(app.tsx:3)");
}

#[test]
fn an_attached_file_comes_back_whole_under_a_safe_name() {
    let (world, bytes) = (World::with_app(SHOP, ""), vec![7; 5 << 20]);
    let value = world.apps.attach(PERSON, &world.id, "../scan.pdf", &bytes).unwrap();
    assert_eq!(world.apps.attachment(PERSON, &world.id, &value), Ok(("scan.pdf".into(), bytes)));
    assert_eq!(world.apps.attach(PERSON, &world.id, "big", &vec![0; (25 << 20) + 1]).unwrap_err().code, Code::Limit);
}

#[test]
fn another_channels_write_waits_and_is_void_if_the_release_changes() {
    let world = World::with_app(SHOP, "");
    let outcome = std::thread::scope(|scope| {
        let call = scope
            .spawn(|| world.apps.call(Caller::Mcp(whittle_gate::ClientId(1)), &world.id, "goods.create", &json!({})));
        while world.gate.approvals.pending().is_empty() {
            std::thread::yield_now();
        }
        world.make_live(&source(SHOP, "// changed"));
        world.gate.approvals.answer(world.gate.approvals.pending()[0].id, true, Place::Window).unwrap();
        call.join().unwrap()
    });
    assert_eq!(outcome.unwrap_err().code, Code::Conflict);
    assert_eq!(world.select("select count(*) from goods"), json!([[0]]));
}

#[test]
fn private_data_is_not_offered_over_mcp() {
    let world = World::with_app(SHOP, "");
    let list = || world.apps.call(Caller::Mcp(whittle_gate::ClientId(1)), &world.id, "goods.list", &json!({}));
    list().unwrap();
    world.apps.set_classification(Place::Window, &world.id, Classification::PrivateSensitive).unwrap();
    assert_eq!(list().unwrap_err().code, Code::Denied);
}

#[test]
fn sql_has_maths_and_gives_no_stale_or_unsorted_answer() {
    let code = r#"export const put = write("Put", () => sql`insert into shelves (name) values ('a') on conflict do update set name = 'a'`.run().id);
      export const sorted = read("Sorted", { by: z.string() }, ({ by }) => sql`select * from goods order by ${by} desc`.all());"#;
    let world = World::with_app(SHOP, code);
    assert_eq!([world.call("put", json!({})), world.call("put", json!({}))], [Ok(json!(1)), Ok(json!(null))]);
    assert_has(world.call("sorted", json!({ "by": "code" })).unwrap_err(), "sorts nothing");
    assert_eq!(world.select("select floor(2.5), pow(2, 3), sqrt(-1), ceil(null)"), json!([[2, 8, null, null]]));
    let of_text = "select mod(strftime('%W', '2027-01-04'), 2), sqrt(' 4e0 '), floor('2x'), exp('-inf')";
    assert_eq!(world.select(of_text), json!([[1, 2, null, null]]));
}
