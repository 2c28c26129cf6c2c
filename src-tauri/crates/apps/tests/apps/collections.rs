use serde_json::{Value, json};
use whittle_apps::view::{Board, Calendar, Checklist, Node, Row, Span, Submission, Tone, Wanted};
use whittle_store::Result;

use crate::support::*;

const TASKS: &str = "
  create table people (id integer primary key, name text not null);
  create table tasks (
    id integer primary key, title text not null, fee money, due date, until date, at datetime,
    stage text not null default 'Todo' check (stage in ('Todo', 'Doing', 'Done')),
    done boolean not null default false, person_id integer references people);
  insert into people (name) values ('Zoe'), ('Ada');
  insert into tasks (title, fee, due, until, at, stage, person_id) values
    ('Logo', 1050, '2027-02-20', '2027-03-02', '2027-03-13T14:00:00Z', 'Todo', 1),
    ('Menu', 200, '2027-03-10', null, '2027-03-01T02:00:00Z', 'Todo', null),
    ('Café sign', null, '2027-05-01', null, null, 'Done', 1);";
const MANY: &str = "
  with recursive n(i) as (select 1 union all select i + 1 from n where i < 1200)
  insert into tasks (title, due) select 'Chore ' || i, '2027-03-05' from n;";

fn code(before: &str, page: &str) -> String {
    let imports = r#"import { Badge, Board, Calendar, Cards, Checklist, List } from "whittle";"#;
    format!("{imports}\n{before}\nexport const home = page(\"/\", \"Home\", () => {page});")
}

fn world(page: &str) -> World {
    World::with_app(TASKS, &code("", page))
}

fn first(world: &World) -> Node {
    world.apps.page(PERSON, &world.id, "/").unwrap().children.remove(0)
}

fn wanting(world: &World, wanted: Wanted) -> Node {
    world.apps.collection(PERSON, &world.id, "/", "it", &wanted).unwrap()
}

fn board(node: Node) -> Board {
    let Node::Board(board) = node else { panic!("{node}") };
    board
}

fn calendar(node: Node) -> Calendar {
    let Node::Calendar(calendar) = node else { panic!("{node}") };
    calendar
}

fn checklist(node: Node) -> Checklist {
    let Node::Checklist(checklist) = node else { panic!("{node}") };
    checklist
}

fn counts(board: &Board) -> Vec<(&str, u32)> {
    board.groups.iter().map(|group| (&*group.label, group.total)).collect()
}

/// Gives whether it can be undone.
fn carry(world: &World, row: &Row, to: Value) -> Result<bool> {
    let action = world.apps.move_action(PERSON, &world.id, "/", "it", &row.values, &to)?;
    assert!(action.fields.is_empty(), "{action:?}");
    let submission = Submission { operation: action.operation, input: action.input, typed: [].into(), then: None };
    Ok(world.apps.submit(PERSON, &world.id, submission)?.undoable)
}

#[test]
fn a_board_has_every_choice_in_order_with_counts_and_sums() {
    let world = world(r#"<Board id="it" table="tasks" group="stage" sum="fee" show={["title", "person_id"]} />"#);
    assert_has(
        world.text("/"),
        "Todo (2, €12.50)\n- Logo · Zoe\n- Menu\nDoing (0, €0.00)\nDone (1, €0.00)\n- Café sign · Zoe",
    );
    let found = board(wanting(&world, Wanted { search: "cafe".into(), ..Wanted::default() }));
    assert_eq!(counts(&found), [("Todo", 0), ("Doing", 0), ("Done", 1)]);
}

#[test]
fn a_card_moves_between_referenced_rows_and_to_none_and_keeps_its_key() {
    let world = world(r#"<Board id="it" table="tasks" group="person_id" editable />"#);
    let before = board(first(&world));
    assert_eq!(counts(&before), [("Zoe", 2), ("Ada", 0), ("No person", 1)]);
    assert_eq!(before.groups[1].create.as_ref().unwrap().input["person_id"], 2);
    let [logo, sign] = &before.groups[0].entries[..] else { panic!() };
    assert!(carry(&world, &logo.row, json!(2)).unwrap());
    carry(&world, &sign.row, Value::Null).unwrap();
    let after = board(first(&world));
    assert_eq!(counts(&after), [("Zoe", 0), ("Ada", 1), ("No person", 2)]);
    assert_eq!(after.groups[1].entries[0].key, logo.key);
}

#[test]
fn a_board_moves_by_a_boolean_under_other_column_names() {
    let world =
        world(r#"<Board id="it" query={sql`select id as task, title, done as paid from tasks`} group="paid" />"#);
    carry(&world, &board(first(&world)).groups[0].entries[1].row, json!(true)).unwrap();
    assert_eq!(counts(&board(first(&world))), [("Not paid", 2), ("Paid", 1)]);
    assert_eq!(world.select("select title from tasks where done"), json!([["Menu"]]));
}

#[test]
fn a_move_goes_through_the_apps_operation_which_may_refuse() {
    let operation = r#"export const advance = write("Move", { id: z.int(), to: z.string() }, ({ id, to }) => {
      sql`update tasks set stage = ${to} where id = ${id}`.run();
      if (to === "Done") fail("Start it first.");
    });"#;
    let world =
        World::with_app(TASKS, &code(operation, r#"<Board id="it" table="tasks" group="stage" move={advance} />"#));
    let logo = &board(first(&world)).groups[0].entries[0].row;
    assert_has(carry(&world, logo, json!("Done")).unwrap_err(), "Start it first.");
    carry(&world, logo, json!("Doing")).unwrap();
    assert_eq!(counts(&board(first(&world))), [("Todo", 1), ("Doing", 1), ("Done", 1)]);
}

#[test]
fn nothing_moves_where_the_update_is_turned_off() {
    let app = source(TASKS, &code("", r#"<Board id="it" table="tasks" group="stage" />"#));
    let world = World::empty();
    world.make_live(&with(app, "app.toml", "name = \"Test\"\n[tables.tasks]\noff = [\"update\"]"));
    let board = board(first(&world));
    assert!(!board.collection.movable);
    assert_has(carry(&world, &board.groups[0].entries[0].row, json!("Done")).unwrap_err(), "cannot be moved");
}

#[test]
fn many_rows_come_a_few_at_a_time_up_to_a_limit() {
    let page = r#"<><Board id="it" table="tasks" group="stage" /><List id="list" table="tasks" />
      <Calendar id="days" table="tasks" date="due" /></>"#;
    let world = World::with_app(&format!("{TASKS}{MANY}"), &code("", page));
    let todo = board(first(&world)).groups.remove(0);
    assert_eq!((todo.entries.len(), todo.total), (25, 1202));
    let all = board(wanting(&world, Wanted { limits: [(todo.key, 5000)].into(), ..Wanted::default() }));
    assert_eq!((all.groups[0].entries.len(), all.groups[2].entries.len()), (1000, 1));

    let ask = |id, wanted| world.apps.collection(PERSON, &world.id, "/", id, &wanted).unwrap();
    assert_has(ask("list", Wanted::default()), "… and 1153 more");
    assert_has(ask("list", Wanted { search: "chore 1200".into(), ..Wanted::default() }), "- Chore 1200");
    let month = calendar(ask("days", Wanted::default()));
    assert_eq!((month.entries.len(), month.unsent["2027-03-05"]), (7, 1194));
    assert_eq!(month.entries[6].entry.row.values["title"], "Menu");
}

#[test]
fn a_calendar_brings_only_what_touches_the_days_in_view() {
    let world = world(r#"<Calendar id="it" table="tasks" date="due" end="until" show={["title"]} />"#);
    let march = calendar(first(&world));
    assert_eq!([&*march.today, &march.days[0], &march.days[34]], ["2027-03-13", "2027-03-01", "2027-04-04"]);
    assert_eq!(march.to_string(), "2027-02-20 to 2027-03-02: Logo\n2027-03-10: Menu\n");
    assert!(!march.collection.movable);
    let week = wanting(&world, Wanted { day: Some("2027-05-02".into()), span: Some(Span::Week), ..Wanted::default() });
    assert_eq!(week.to_string(), "2027-05-01: Café sign\n");
}

#[test]
fn a_moved_entry_keeps_its_length() {
    let world = world(r#"<Calendar id="it" table="tasks" date="due" end="until" editable />"#);
    carry(&world, &calendar(first(&world)).entries[0].entry.row, json!("2027-03-01")).unwrap();
    assert_eq!(world.select("select due, until from tasks where id = 1"), json!([["2027-03-01", "2027-03-11"]]));
}

#[test]
fn a_time_is_on_its_local_day_and_keeps_its_hour_when_the_clocks_change() {
    let world = world(r#"<Calendar id="it" table="tasks" date="at" editable />"#);
    // Menu is on 1 March in UTC, but on 28 February in New York.
    let [logo] = &calendar(first(&world)).entries[..] else { panic!() };
    assert_eq!(logo.time.as_deref(), Some("09:00"));
    carry(&world, &logo.entry.row, json!("2027-03-15")).unwrap();
    assert_eq!(world.select("select at from tasks where id = 1"), json!([["2027-03-15T13:00:00Z"]]));
}

#[test]
fn a_checklist_ticks_counts_and_hides_what_is_done() {
    let world = world(r#"<Checklist id="it" table="tasks" done="done" group="stage" show={["title"]} editable />"#);
    let list = checklist(first(&world));
    assert_eq!(list.quick.as_deref(), Some("title"));
    carry(&world, &list.groups[0].entries[0].row, json!(true)).unwrap();
    assert_has(world.text("/"), "1 of 3 done\nTodo\n[x] Logo\n[ ] Menu\nDone\n[ ] Café sign");
    let open = checklist(wanting(&world, Wanted { hide_done: true, ..Wanted::default() }));
    assert_eq!((open.ticked, open.groups[0].entries.len()), (1, 1));
}

#[test]
fn a_computed_tick_goes_through_an_operation_that_toggles() {
    let operation = r#"export const flip = write("Flip", { title: z.string() }, ({ title }) => {
      sql`update tasks set fee = iif(fee is null, 1, null) where title = ${title}`.run();
    });"#;
    let page =
        r#"<Checklist id="it" query={sql`select title, fee is null as free from tasks`} done="free" tick={flip} />"#;
    let world = World::with_app(TASKS, &code(operation, page));
    carry(&world, &checklist(first(&world)).groups[0].entries[0].row, json!(true)).unwrap();
    assert_has(world.text("/"), "2 of 3 done\n[x] Logo\n[ ] Menu");
}

#[test]
fn tones_and_bars_come_from_columns_and_from_values() {
    let world = world(
        r#"<Table id="it" query={sql`select title, stage, fee, fee > 500 as dear, fee > 100 as some from tasks`}
          tone={{ warn: "some", fail: "dear", stage: { Done: "muted" } }}
          columns={{ stage: { tone: { Done: "ok" } }, fee: { of: 400 } }} />"#,
    );
    let Node::Table(table) = first(&world) else { panic!() };
    assert_eq!(table.columns.iter().map(|column| &*column.name).collect::<Vec<_>>(), ["title", "stage", "fee"]);
    let rows = &table.first.rows;
    assert_eq!(rows.iter().map(|row| row.tone.unwrap()).collect::<Vec<_>>(), [Tone::Fail, Tone::Warn, Tone::Muted]);
    assert_eq!((rows[0].tones.get("stage"), rows[2].tones.get("stage")), (None, Some(&Tone::Ok)));
    assert_eq!((rows[1].bars.get("fee"), rows[2].bars.get("fee")), (Some(&0.5), None));
}

#[test]
fn a_wrong_prop_fails_the_check_with_the_fix_though_there_are_no_rows() {
    let schema = TASKS.split("insert into").next().unwrap();
    let operation = r#"export const bump = write("Bump", { id: z.int() }, () => {});"#;
    for (page, fix) in [
        (r#"<Board id="it" table="tasks" group="stag" />"#, "stage"),
        (r#"<Board id="it" table="tasks" group="stage" groups={["Don"]} />"#, "stage is never Don"),
        (r#"<Board id="it" table="tasks" group="stage" sum="title" />"#, "title holds none"),
        (r#"<Board id="it" table="tasks" group="stage" move={bump} />"#, "an input called stage"),
        (r#"<Calendar id="it" table="tasks" date="title" />"#, "date or datetime"),
        (r#"<Checklist id="it" table="tasks" done="due" />"#, "due is not null as done"),
        (r#"<Checklist id="it" query={sql`select title, done from tasks`} done="done" />"#, "primary key"),
        (r#"<Cards id="it" table="tasks" image="photo" />"#, "no column photo"),
        (r#"<List id="it" table="tasks" tone={{ fail: "late" }} />"#, "no column late"),
        (r#"<Table id="it" table="tasks" tone={{ red: "done" }} />"#, "{ fail: \"over\" }"),
        (r#"<Table id="it" table="tasks" columns={{ stage: { tone: { Late: "fail" } } }} />"#, "never Late"),
    ] {
        assert_has(World::empty().apps.check(&source(schema, &code(operation, page))), fix);
    }
}

#[test]
fn an_evening_that_ends_at_midnight_takes_one_day() {
    let query = "select 'Party' as name, '2027-03-06T01:00:00Z' as starts, '2027-03-06T05:00:00Z' as ends";
    let world = world(&format!(r#"<Calendar id="it" query={{sql`{query}`}} date="starts" end="ends" />"#));
    assert_eq!(first(&world).to_string(), "2027-03-05: Party\n");
}

#[test]
fn an_entry_moved_into_the_hour_that_spring_skips_keeps_its_length() {
    let code = r#"import { Calendar } from "whittle";
        export const home = page("/", "Shifts", () => <Calendar id="c" table="shifts" date="starts" end="ends" editable />);"#;
    let world = World::with_app("create table shifts (id integer primary key, starts datetime, ends datetime)", code);
    let row = json!({ "starts": "2027-03-10T07:30:00Z", "ends": "2027-03-10T08:15:00Z" });
    let row = world.call("shifts.create", row).unwrap();
    let moved = world.apps.move_action(PERSON, &world.id, "/", "c", row.as_object().unwrap(), &json!("2027-03-14"));
    let input = moved.unwrap().input;
    assert_eq!([&input["starts"], &input["ends"]], ["2027-03-14T07:30:00Z", "2027-03-14T08:15:00Z"]);
}

#[test]
fn groups_follow_a_descending_order_and_keep_the_newest() {
    let days = "with recursive n(i) as (select 0 union all select i + 1 from n where i < 59)
      insert into tasks (title, due) select 'Chore', date('2028-01-01', i || ' days') from n;";
    let labels = |group: &str| {
        let page = format!(r#"<Checklist id="it" table="tasks" done="done" group="{group}" order="{group} desc" />"#);
        let list = checklist(first(&World::with_app(&format!("{TASKS}{days}"), &code("", &page))));
        Vec::from_iter(list.groups.into_iter().map(|group| group.label))
    };
    assert_eq!(labels("due")[..2], ["29 Feb 2028", "28 Feb 2028"]);
    assert_eq!(labels("stage"), ["Done", "Todo"]);
}
