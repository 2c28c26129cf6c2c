//! Acting on many rows, and pasting.

use serde_json::json;
use whittle_apps::{
    edits::{Edited, MAX_EDITED_ROWS, Onto, Paste, PasteColumn, RowSubmission},
    view::{self, Arrangement, Node, Sort, Submission, Typed, Window},
};
use whittle_gate::{Caller, Place};
use whittle_store::{Code, Result};

use crate::support::{PERSON, World, assert_has, source, with};

const SCHEMA: &str = "
    create table shops (id integer primary key, name text not null);
    create table costs (id integer primary key, item text not null, shop_id integer references shops,
      kind text not null default 'Food' check (kind in ('Food', 'Café')), day date, amount money check (amount > 0),
      paid boolean not null default false);";
const CODE: &str = r#"
    export const pay = write("Pay", { id: z.number() }, ({ id }) => {
      if (!sql`select amount from costs where id = ${id}`.value()) fail("It has no amount.");
      sql`update costs set paid = true where id = ${id}`.run();
    });
    export const send = external("Send", { id: z.number() }, () => {});
    export const home = page("/", "Costs", () => <Table id="costs" table="costs" editable />);
    export const doubled = page("/doubled", "Doubled", () =>
      <Table id="costs" query={sql`select id, item, id * 2 as twice from costs`} editable />);"#;

fn costs(items: &[&str]) -> World {
    let world = World::with_app(SCHEMA, CODE);
    for name in ["Épicerie", "Twin", "Twin"] {
        world.call("shops.create", json!({ "name": name })).unwrap();
    }
    for item in items {
        world.call("costs.create", json!({ "item": item, "amount": 100 })).unwrap();
    }
    world
}

fn each(operation: &str, ids: impl IntoIterator<Item = usize>) -> Vec<RowSubmission> {
    let row = |id| RowSubmission {
        name: format!("Cost {id}"),
        submission: Submission {
            operation: operation.into(),
            input: [("id".to_owned(), json!(id))].into_iter().collect(),
            typed: Default::default(),
            then: None,
        },
    };
    ids.into_iter().map(row).collect()
}

fn table(world: &World, path: &str) -> view::Table {
    let Node::Table(table) = world.apps.page(PERSON, &world.id, path).unwrap().children.remove(0) else { panic!() };
    table
}

/// A selection is its first line and column, then its height and width.
fn aimed(world: &World, path: &str, text: &str, selection: Option<[u32; 4]>, arrangement: Arrangement) -> Paste {
    let table = table(world, path);
    let onto = selection.map(|[line, column, rows, columns]| {
        let window = Window { arrangement: arrangement.clone(), offset: line, limit: 1 };
        let seen = world.apps.rows(PERSON, &world.id, path, "costs", &window).unwrap().rows.remove(0).values;
        Onto { arrangement, line, column, rows, columns, seen }
    });
    let columns = table.columns.into_iter().map(|column| PasteColumn { name: column.name, label: column.label });
    Paste { text: text.into(), columns: columns.collect(), onto, create: table.create }
}

fn paste(world: &World, text: &str, selection: Option<[u32; 4]>) -> Result<Edited> {
    world.apps.paste(PERSON, &world.id, "/", "costs", &aimed(world, "/", text, selection, Arrangement::default()))
}

#[test]
fn an_action_on_many_rows_is_one_step_to_undo() {
    let world = costs(&["a", "b", "c"]);
    let edited = world.apps.submit_many(PERSON, &world.id, &each("pay", [1, 3])).unwrap();
    assert_eq!(edited, Edited { changed: 2, undoable: true, ..Edited::default() });
    assert_eq!(world.select("select id from costs where paid"), json!([[1], [3]]));
    world.apps.undo(PERSON, &world.id).unwrap();
    assert_eq!(world.select("select count(*), count(nullif(paid, 0)) from costs"), json!([[3, 0]]));
}

#[test]
fn one_refusal_names_its_row_and_changes_none() {
    let world = costs(&["a", "b"]);
    world.call("costs.update", json!({ "id": 2, "amount": null })).unwrap();
    let refusal = world.apps.submit_many(PERSON, &world.id, &each("pay", [1, 2])).unwrap_err();
    assert_eq!(refusal.message, "“Cost 2”: It has no amount. Nothing was changed.");
    assert_eq!(world.select("select id from costs where paid"), json!([]));
}

#[test]
fn what_was_typed_once_is_set_in_every_row() {
    let world = costs(&["a", "b"]);
    let mut rows = each("costs.update", [1, 2]);
    rows.iter_mut().for_each(|row| row.submission.typed = [("amount".into(), Typed::One("7.50".into()))].into());
    world.apps.submit_many(PERSON, &world.id, &rows).unwrap();
    assert_eq!(world.select("select amount from costs"), json!([[750], [750]]));
}

#[test]
fn the_most_rows_are_pasted_and_deleted_and_one_more_is_refused() {
    let world = costs(&[]);
    assert_eq!(paste(&world, &"x\n".repeat(MAX_EDITED_ROWS + 1), None).unwrap_err().code, Code::Limit);
    assert_eq!(paste(&world, &"x\n".repeat(MAX_EDITED_ROWS), None).unwrap().added as usize, MAX_EDITED_ROWS);
    let delete = |count| world.apps.submit_many(PERSON, &world.id, &each("costs.delete", 1..=count));
    assert_eq!(delete(MAX_EDITED_ROWS + 1).unwrap_err().code, Code::Limit);
    delete(MAX_EDITED_ROWS).unwrap();
    assert_eq!(world.select("select count(*) from costs"), json!([[0]]));
    world.apps.undo(PERSON, &world.id).unwrap();
    assert_eq!(world.select("select count(*) from costs"), json!([[MAX_EDITED_ROWS]]));
}

#[test]
fn what_could_not_be_undone_is_refused() {
    let long = "x".repeat(900_000);
    let world = costs(&[long.as_str(); 10]);
    let many = |operation| world.apps.submit_many(PERSON, &world.id, &each(operation, 1..=10)).unwrap_err();
    assert_eq!(many("costs.delete").code, Code::Limit);
    assert_has(many("send"), "one row at a time");
    assert_eq!(world.select("select count(*) from costs"), json!([[10]]));
}

#[test]
fn an_operation_that_is_off_stays_off() {
    let world = costs(&["a"]);
    let create = table(&world, "/").create;
    let manifest = "name = \"Test\"\ncurrency = \"EUR\"\n[tables.costs]\noff = [\"create\", \"update\", \"delete\"]";
    world.make_live(&with(source(SCHEMA, CODE), "app.toml", manifest));
    assert_has(world.apps.submit_many(PERSON, &world.id, &each("costs.delete", [1])).unwrap_err(), "turns it off");
    assert_has(paste(&world, "b", Some([0, 0, 1, 1])).unwrap_err(), "cannot be edited");
    assert_has(paste(&world, "b", None).unwrap_err(), "takes no new rows");
    let stale = Paste { create, ..aimed(&world, "/", "b", None, Arrangement::default()) };
    assert_has(world.apps.paste(PERSON, &world.id, "/", "costs", &stale).unwrap_err(), "turns it off");
    assert_eq!(world.select("select item from costs"), json!([["a"]]));
}

#[test]
fn another_channel_has_to_ask() {
    let world = costs(&["a"]);
    let pasted = aimed(&world, "/", "b", None, Arrangement::default());
    let calls: [&(dyn Fn() -> Result<Edited> + Sync); 2] = [
        &|| world.apps.submit_many(Caller::Mcp(whittle_gate::ClientId(1)), &world.id, &each("costs.delete", [1])),
        &|| world.apps.paste(Caller::Mcp(whittle_gate::ClientId(1)), &world.id, "/", "costs", &pasted),
    ];
    for call in calls {
        std::thread::scope(|scope| {
            let call = scope.spawn(call);
            while world.gate.approvals.pending().is_empty() {
                std::thread::yield_now();
            }
            world.gate.approvals.answer(world.gate.approvals.pending()[0].id, false, Place::Window).unwrap();
            assert_eq!(call.join().unwrap().unwrap_err().code, Code::Denied);
        });
    }
    assert_eq!(world.select("select item from costs"), json!([["a"]]));
}

#[test]
fn a_paste_changes_the_rows_under_it_and_adds_the_rest_in_one_step() {
    let world = costs(&["a", "b"]);
    let text = "\"two\r\nlines\"\tepicerie\tCAFE\t15/03/2027\t€1,234.50\tTRUE\r\nnew\t\t\t1 Mar 2027\t3\t\r\n";
    let edited = paste(&world, text, Some([1, 0, 1, 1])).unwrap();
    assert_eq!((edited.changed, edited.added), (1, 1));
    assert_eq!(
        world.select("select item, shop_id, kind, day, amount, paid + 0 from costs where id > 1"),
        json!([["two\nlines", 1, "Café", "2027-03-15", 123450, 1], ["new", null, "Food", "2027-03-01", 300, 0]])
    );
    world.apps.undo(PERSON, &world.id).unwrap();
    assert_eq!(world.select("select item from costs"), json!([["a"], ["b"]]));
}

#[test]
fn a_paste_may_name_a_row_that_it_has_just_added_or_renamed() {
    let schema = "create table costs (id integer primary key, name text not null, part_of_id integer references costs)";
    let world = World::with_app(
        schema,
        r#"export const home = page("/", "Costs", () => <Table id="costs" table="costs" editable />);"#,
    );
    paste(&world, "House\t\nRoof\thouse\nTile\troof\nNail\t#3", None).unwrap();
    paste(&world, "House\t\nTop\thouse\nTile\ttop", Some([0, 0, 1, 1])).unwrap();
    assert_eq!(world.select("select part_of_id from costs order by id"), json!([[null], [1], [2], [3]]));
}

#[test]
fn a_paste_is_read_in_the_persons_spelling() {
    let world = costs(&[]);
    std::fs::write(world.folder.path().join("root/config.toml"), "[display]\nlocale = \"de-DE\"").unwrap();
    let world = world.restart();
    paste(&world, "Amount\tday\tItem\n1.234,50 €\t03.04.2027\tBrot", None).unwrap();
    assert_eq!(world.select("select item, day, amount from costs"), json!([["Brot", "2027-04-03", 123450]]));
}

#[test]
fn a_bad_cell_is_named_by_row_and_column_and_nothing_is_written() {
    let world = costs(&["a"]);
    for (second, says) in [
        ("y\t\t\t\tlots", "Row 2 of what you pasted, column Amount: Amount must be"),
        ("y\t\t\t\t-1", "Row 2 of what you pasted, column Amount"),
        ("y\t\tToys", "column Kind: Kind must be one of: Food, Café."),
        ("y\tNowhere", "column Shop: None of the shops is called “Nowhere”"),
        ("y\tTwin", "column Shop: Several shops"),
        ("\t\tFood", "column Item: Item is required."),
        ("y\t\t\t\t\t\textra", "Row 2, column 7: It falls past"),
    ] {
        assert_has(paste(&world, &format!("x\n{second}"), Some([0, 0, 1, 1])).unwrap_err(), says);
    }
    assert_has(paste(&world, "Item\tAmount\tColour\nx\t1\tRed", None).unwrap_err(), "no column “Colour”");
    assert_eq!(paste(&world, &"x".repeat(1 << 20), Some([0, 0, 9_000, 1])).unwrap_err().code, Code::Limit);
    assert_eq!(world.select("select item from costs"), json!([["a"]]));
}

#[test]
fn what_a_cell_shows_can_be_pasted_back() {
    let schema = "create table shelves (id integer primary key, name text not null unique);
        create table costs (id integer primary key, seen datetime, share real, count integer, site link text,
          stars rating integer, photo image text);
        create table cost_shelves (cost_id integer not null references costs on delete cascade,
          shelf_id integer not null references shelves on delete cascade, primary key (cost_id, shelf_id));";
    let code = r#"export const home = page("/", "Costs", () => <Table id="costs" table="costs" columns={{ share: "percent" }} editable />);"#;
    let world = World::with_app(schema, code);
    let cost = json!({ "seen": "2027-03-15T14:30:00Z", "share": 0.25, "count": -123456, "site": "https://example.org/a",
        "stars": 4, "shelves": ["Old", "Red"] });
    world.call("costs.create", cost).unwrap();
    paste(&world, &table(&world, "/").first.rows[0].cells.join("\t"), None).unwrap();
    let rows = table(&world, "/").first.rows;
    assert_eq!(rows[0].cells, rows[1].cells);
}

#[test]
fn one_cell_fills_the_selection_and_nothing_clears_it() {
    let world = costs(&["a", "b", "c"]);
    paste(&world, "9\n", Some([0, 4, 2, 1])).unwrap();
    assert_eq!(world.select("select amount from costs"), json!([[900], [900], [100]]));
    paste(&world, "", Some([1, 3, 2, 3])).unwrap();
    assert_eq!(world.select("select amount from costs"), json!([[900], [null], [null]]));
    assert_has(paste(&world, "", Some([0, 0, 1, 1])).unwrap_err(), "Item is required");
}

#[test]
fn a_paste_follows_the_order_on_the_screen_unless_the_rows_have_moved() {
    let world = costs(&["a", "b", "c"]);
    let sorted = Arrangement { sort: Some(Sort { column: "item".into(), descending: true }), ..Arrangement::default() };
    let pasted = aimed(&world, "/", "3\n2", Some([0, 4, 1, 1]), sorted);
    world.apps.paste(PERSON, &world.id, "/", "costs", &pasted).unwrap();
    assert_eq!(world.select("select amount from costs"), json!([[100], [200], [300]]));
    world.call("costs.create", json!({ "item": "z" })).unwrap();
    assert_eq!(world.apps.paste(PERSON, &world.id, "/", "costs", &pasted).unwrap_err().code, Code::Conflict);
}

#[test]
fn a_computed_column_is_left_out_and_named() {
    let world = costs(&["a"]);
    let paste = |text, column| {
        let pasted = aimed(&world, "/doubled", text, Some([0, column, 1, 1]), Arrangement::default());
        world.apps.paste(PERSON, &world.id, "/doubled", "costs", &pasted)
    };
    assert_eq!(paste("b\t9", 0).unwrap().skipped, ["Twice"]);
    assert_eq!(paste("9", 1).unwrap_err().message, "Twice cannot be changed this way.");
}

#[test]
fn a_tag_with_a_comma_is_pasted_as_one() {
    let schema = format!(
        "{SCHEMA} create table tags (id integer primary key, name text not null);
         create table cost_tags (cost_id integer references costs, tag_id integer references tags,
           primary key (cost_id, tag_id));"
    );
    let world = World::with_app(&schema, CODE);
    world.call("costs.create", json!({ "item": "Book", "tags": ["Le Guin, Ursula", "Gift"] })).unwrap();
    world.call("costs.create", json!({ "item": "Another" })).unwrap();
    let copied = table(&world, "/").first.rows[0].cells[6].clone();
    paste(&world, &copied, Some([1, 6, 1, 1])).unwrap();
    assert_eq!(world.call("costs.get", json!({ "id": 2 })).unwrap()["tags"], json!(["Gift", "Le Guin, Ursula"]));
}

#[test]
fn an_empty_array_still_takes_its_first_rows() {
    let code = r#"import { Board, Calendar, Cards, Checklist, List } from "whittle";
        export const home = page("/", "Costs", () => <>
          <Table id="costs" rows={[]} add="costs.create" /> <List id="a" rows={[]} table="costs" editable />
          <Cards id="b" rows={[]} add="costs.create" /> <Board id="c" rows={[]} group="kind" add="costs.create" />
          <Checklist id="d" rows={[]} done="paid" add="costs.create" />
          <Calendar id="e" rows={[]} date="day" add="costs.create" /></>);"#;
    let world = World::with_app(SCHEMA, code);
    let nodes = json!(world.apps.page(PERSON, &world.id, "/").unwrap().children);
    let adds = nodes.as_array().unwrap().iter().filter(|node| node["create"]["operation"] == "costs.create");
    assert_eq!((adds.count(), &nodes[5]["typed"][0]), (6, &json!("01/03/2027")));
    assert_eq!(paste(&world, "Tea\nJam", None).unwrap().added, 2);
}

#[test]
fn what_a_cell_shows_is_read_back_in_any_locale() {
    let schema = "create table costs (id integer primary key, day date, at datetime, amount money, n integer, x real)";
    let world = World::with_app(
        schema,
        r#"export const home = page("/", "", () => <Table id="costs" table="costs" editable />);"#,
    );
    let row =
        json!({ "day": "2027-02-03", "at": "2027-07-04T21:30:00Z", "amount": -123456, "n": 12345, "x": -12345.678 });
    world.call("costs.create", row).unwrap();
    let mut wrong = Vec::new();
    for tag in ["de-DE", "de-CH", "en-US", "fr-FR", "es-ES", "pt-BR", "sv-SE", "ru-RU", "ja-JP", "ko-KR", "ar-EG"] {
        world.apps.set_locale(Some(&tag.to_owned().try_into().unwrap())).unwrap();
        let before = world.select("select * from costs");
        for (column, cell) in table(&world, "/").first.rows[0].cells.iter().enumerate() {
            let pasted = paste(&world, cell, Some([0, column as u32, 1, 1]));
            if pasted.is_err() || world.select("select * from costs") != before {
                wrong.push(format!("{tag} {cell:?} {}", pasted.is_ok()));
            }
            if world.select("select * from costs") != before {
                world.apps.undo(PERSON, &world.id).unwrap();
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}
