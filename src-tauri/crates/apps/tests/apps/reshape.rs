//! Fields and choices edited by hand.

use serde_json::json;
use whittle_apps::{
    Activation, ExampleState, Kind, Review, Source,
    reshape::{FieldEdit, NewField, Reshaped},
};
use whittle_gate::Place;
use whittle_store::Code;

use crate::support::{World, assert_has, source, with};

const SCHEMA: &str = "
create table clients (id integer primary key, name text not null unique, note text);
create table jobs (
  id integer primary key,
  client_id integer references clients,
  name text not null,
  note text,
  code text unique,
  stage text not null default 'Open' check (stage in ('Open', 'Waiting', 'Done')),
  starts date,
  ends date,
  check (ends >= starts)
);
create index jobs_by_note on jobs (note);
create index jobs_by_stage on jobs (stage);
create table steps (id integer primary key, job_id integer not null references jobs on delete cascade, what text);
create view open_jobs as select id, name from jobs where stage = 'Open';
create trigger first_step after insert on jobs begin insert into steps (job_id, what) values (new.id, 'Begin'); end;";

const CODE: &str = r#"
const listed = () => sql`select j.id, j.name, c.name as client, j.note from jobs j left join clients c on c.id = j.client_id`;
const idle = () => sql`select name from clients c where not exists (select 1 from jobs where client_id = c.id and name <> '')`;
export const hire = write("Hire", { name: z.string() }, ({ name }) => {
  sql`insert into jobs (name) values (${name})`.run();
  return `The name is ${name}`;
});
export const home = page("/", "Home", () => (
  <>
    <Stat id="open" label="Open" value={sql`select 1 from jobs where stage in ('Open', 'Waiting')`.count()} />
    <Text>{listed().all().map((job) => job.name).join()} {idle().all().map((client) => client.name).join()}</Text>
    <Form id="add" table="jobs" fields={["name", "note"]} />
    <Table id="jobs" query={listed()} show={["name", "note", "client"]} actions={[{ label: "End", run: "jobs.update", input: { stage: "Done" } }]} />
    <Table id="clients" table="clients" show={["name", "note"]} order="name" />
  </>
));"#;

const EXAMPLES: &str = r#"import { example, expect } from "whittle/test";
example("a job is listed", (app) => {
  app.call("clients.create", { name: "Ada", note: "Pays late" });
  app.call("hire", { name: "Roof" });
  app.call("jobs.create", { name: "Wall", note: "Brick", stage: "Waiting" });
  expect(app.page("/").rows("jobs")[1]).toEqual({ id: 2, name: "Wall", client: null, note: "Brick" });
  expect(app.page("/").value("open")).toBe(2);
});"#;

fn jobs() -> World {
    let spec = "## Records\n\n- **Jobs**: name (text, required), note (text), stage (Open / Waiting / Done)\n";
    let sample = "insert into jobs (name, note, stage) values ('Gate', 'Oak, oiled', 'Waiting');";
    let world = World::empty();
    let app = with(with(source(SCHEMA, CODE), "examples.ts", EXAMPLES), "SPEC.md", spec);
    world.make_live(&with(app, "sample.sql", sample));
    for (name, stage) in [("SECRET", "Waiting"), ("Door", "Open"), ("Gone", "Done")] {
        world.call("jobs.create", json!({ "name": name, "note": "Kept", "stage": stage })).unwrap();
    }
    world.call("jobs.delete", json!({ "id": 3 })).unwrap();
    world
}

fn attempt(world: &World, edit: serde_json::Value) -> whittle_store::Result<Reshaped> {
    world.apps.reshape(Place::CommandLine, &world.id, "jobs", &serde_json::from_value(edit).unwrap())
}

#[track_caller]
fn draft(world: &World, edit: serde_json::Value) -> Source {
    let outcome = attempt(world, edit).unwrap();
    assert!(matches!(outcome, Reshaped::Drafted { .. }), "{outcome:#?}");
    world.apps.draft(&world.id).unwrap()
}

#[track_caller]
fn blocked(world: &World, edit: serde_json::Value) -> String {
    let Reshaped::Blocked { lines, .. } = attempt(world, edit).unwrap() else { panic!("it was drafted") };
    assert!(!world.apps.has_draft(&world.id).unwrap());
    lines.iter().map(ToString::to_string).collect()
}

fn review(world: &World) -> Review {
    world.apps.review(Place::CommandLine, &world.id, false).unwrap().unwrap()
}

fn activate(world: &World) -> Review {
    let seen = review(world);
    let (draft, loss) = (&seen.comparison.draft, seen.impact.loss.as_deref());
    let activation = world
        .apps
        .activate_draft(Place::CommandLine, &world.id, draft, whittle_apps::Accepted { loss, terms: None }, "")
        .unwrap();
    assert!(matches!(activation, Activation::Live { .. }), "{activation:#?}");
    seen
}

#[test]
fn a_rename_follows_its_own_column_and_leaves_namesakes_alone() {
    let world = jobs();
    let source = draft(&world, json!({ "edit": "rename", "field": "name", "label": "Größe-A" }));
    let code = source.get("app.tsx").unwrap();
    for part in [
        "select j.id, j.größe_a, c.name as client",
        // Left alone, this one would still compile, and mean the client's name.
        "select name from clients c where not exists (select 1 from jobs where client_id = c.id and größe_a <> '')",
        "({ größe_a: name }) =>",
        "insert into jobs (größe_a) values (${name})",
        "`The name is ${name}`",
        "job.größe_a",
        "client.name",
        r#"show={["name", "note"]} order="name""#,
    ] {
        assert_has(code, part);
    }
    assert_has(source.get("SPEC.md").unwrap(), "größe-a (text, required), note");
    let seen = activate(&world);
    assert!(seen.impact.loss.is_none() && seen.comparison.only_by_hand);
    assert!(seen.comparison.examples.iter().all(|example| example.state == ExampleState::Same));
    assert_has(world.text("/"), "Größe-A");
    assert_eq!(world.select("select größe_a from jobs order by id"), json!([["SECRET"], ["Door"]]));
}

#[test]
fn a_rename_that_cannot_be_followed_changes_nothing_and_names_the_line() {
    let code = "const copy = () => JSON.parse(JSON.stringify(sql`select * from jobs`.all()));
        export const notes = read('Notes', {}, () => copy().map((row) => row.note));";
    let world = World::with_app(SCHEMA, code);
    assert_has(blocked(&world, json!({ "edit": "rename", "field": "note", "label": "Remark" })), "app.tsx:3");
}

#[test]
fn a_new_name_may_not_take_over_what_a_query_or_a_view_means_by_it() {
    let busy = "select j.name, count(*) as load from jobs j join steps s on s.job_id = j.id group by j.id";
    let reads = |sql: &str| format!("export const busy = read('Busy', () => sql`{sql}`.all());");
    let add = json!(FieldEdit::Add(NewField { label: "Load".into(), kind: Kind::Integer, ..NewField::default() }));
    for edit in [add, json!({ "edit": "rename", "field": "code", "label": "Load" })] {
        let in_query = World::with_app(SCHEMA, &reads(&format!("{busy} having load > 0")));
        let in_view = World::with_app(&format!("{SCHEMA}\ncreate view busy as {busy} having load > 0;"), "");
        for (world, line) in [(in_query, "app.tsx:2"), (in_view, "migrations/001_tables.sql:19")] {
            let lines = blocked(&world, edit.clone());
            assert_has(&lines, line);
            assert_has(&lines, "uses the new name for something else");
        }
        // Here SQLite prefers the alias.
        draft(&World::with_app(SCHEMA, &reads(&format!("{busy} order by load"))), edit);
    }
}

#[test]
fn a_rename_follows_a_column_into_a_reminder() {
    let code = "import { reminder } from 'whittle';
        export const open = reminder('Jobs', () => sql`select id, name from jobs`, (job) => ({ title: job.name }));";
    let source = draft(&World::with_app(SCHEMA, code), json!({ "edit": "rename", "field": "name", "label": "Task" }));
    assert_has(source.get("app.tsx").unwrap(), "select id, task from jobs`, (job) => ({ title: job.task })");
}

#[test]
fn fields_of_every_kind_stack_in_one_draft_and_show_in_lists_and_forms() {
    let world = jobs();
    let of = |label: &str, kind| NewField { label: label.into(), kind, ..NewField::default() };
    let needed = |typed: &str, new| NewField { required: true, default: Some(typed.into()), ..new };
    let all = [
        needed("12.50", of("Fee", Kind::Money)),
        needed("It's low", NewField { choices: vec!["It's low".into(), "High".into()], ..of("Order", Kind::Text) }),
        NewField { references: Some("clients".into()), ..of("Paid by", Kind::Text) },
        of("Stars", Kind::Rating),
        of("Photo", Kind::Image),
        of("Trades", Kind::Tags),
    ];
    all.iter().for_each(|new| drop(draft(&world, json!(FieldEdit::Add(new.clone())))));
    let seen = activate(&world);
    assert!(seen.impact.loss.is_none() && seen.comparison.only_by_hand);
    assert_eq!(seen.comparison.by_hand.len(), all.len());
    let page = world.text("/");
    all.iter().for_each(|new| assert!(page.matches(&new.label).count() >= 2, "{} in {page}", new.label));
    assert_eq!(world.select("select distinct fee, order_ from jobs"), json!([[1250, "It's low"]]));

    draft(&world, json!({ "edit": "rename", "field": "Trades", "label": "Crafts" }));
    let source = draft(&world, json!({ "edit": "remove", "field": "Crafts" }));
    assert!(!source.get("app.tsx").unwrap().contains("crafts"));
}

#[test]
fn a_bad_edit_says_which_input_is_wrong() {
    let world = jobs();
    for (edit, input) in [
        (json!({ "edit": "add", "label": " " }), "label"),
        (json!({ "edit": "add", "label": "NOTE" }), "label"),
        (json!({ "edit": "add", "label": "Client" }), "label"),
        (json!({ "edit": "add", "label": "Created at" }), "label"),
        (json!({ "edit": "add", "label": "Fee", "required": true }), "default"),
        (json!({ "edit": "add", "label": "Fee", "kind": "money", "default": "lots" }), "default"),
        (json!({ "edit": "add_choice", "field": "stage", "choice": "done" }), "choice"),
        (json!({ "edit": "remove_choice", "field": "stage", "choice": "Waiting" }), "to"),
    ] {
        let error = attempt(&world, edit).unwrap_err();
        assert_eq!((error.code, error.field.as_deref()), (Code::Invalid, Some(input)), "{error}");
    }
    assert!(!world.apps.has_draft(&world.id).unwrap());
}

#[test]
fn a_removed_field_leaves_its_indexes_lists_and_sample_rows() {
    let world = jobs();
    draft(&world, json!({ "edit": "remove", "field": "code" }));
    let source = draft(&world, json!({ "edit": "remove", "field": "note" }));
    assert_eq!(source.get("sample.sql"), Some("insert into jobs (name, stage) values ('Gate', 'Waiting');"));
    assert_has(source.get("app.tsx").unwrap(), r#"table="clients" show={["name", "note"]}"#);
    let impact = activate(&world).impact;
    assert!(impact.loss.is_some() && impact.tables.iter().all(|table| table.lost_rules.is_empty()), "{impact}");
    assert_eq!(world.select("select count(*) from steps"), json!([[2]]));
}

#[test]
fn what_the_app_depends_on_is_not_removed() {
    let world = jobs();
    assert_has(blocked(&world, json!({ "edit": "remove", "field": "stage" })), r#"input: { stage: "Done" }"#);
    assert_has(blocked(&world, json!({ "edit": "remove", "field": "ends" })), "check (ends >= starts)");
    let done = json!({ "edit": "remove_choice", "field": "stage", "choice": "Done", "to": "Open" });
    assert_has(blocked(&world, done), r#"input: { stage: "Done" }"#);
}

#[test]
fn choices_change_with_their_rows_and_the_table_keeps_everything_else() {
    let world = jobs();
    draft(&world, json!({ "edit": "add_choice", "field": "stage", "choice": "Lost" }));
    assert_eq!(activate(&world).impact.loss, None);

    draft(&world, json!({ "edit": "rename_choice", "field": "stage", "choice": "Open", "to": "It's `on`" }));
    let source =
        draft(&world, json!({ "edit": "remove_choice", "field": "stage", "choice": "Waiting", "to": "It's `on`" }));
    assert!(source.files().all(|(_, text)| !text.contains("SECRET")));
    assert_has(source.get("app.tsx").unwrap(), r#"label="Open""#);
    assert_has(source.get("SPEC.md").unwrap(), "stage (It's `on` / Done / Lost)");
    let seen = activate(&world);
    let lost: Vec<_> = seen.impact.tables.iter().flat_map(|table| &table.lost_rules).collect();
    assert_eq!(lost, [r#""Open" is a choice of stage"#, r#""Waiting" is a choice of stage"#]);
    assert!(seen.comparison.unproven_conversions.is_empty());

    assert_eq!(world.call("jobs.create", json!({ "name": "Next" })).unwrap()["id"], 4);
    assert_eq!(world.select("select id from open_jobs order by id"), json!([[1], [2], [4]]));
    assert_eq!(world.select("select job_id from steps order by id"), json!([[1], [2], [4]]));
    assert_has(world.apps.schema_sql(&world.id).unwrap(), "jobs_by_stage");
}

#[test]
fn a_draft_that_was_also_edited_elsewhere_is_not_taken_on_trust() {
    let world = jobs();
    let source = draft(&world, json!({ "edit": "add", "label": "Site" }));
    let code = source.get("app.tsx").unwrap().replace("'Open', 'Waiting'", "'Open', 'Waiting', 'Done'");
    std::fs::write(world.app_folder().join("draft/app.tsx"), code).unwrap();
    draft(&world, json!({ "edit": "add", "label": "Town" }));
    let seen = review(&world).comparison;
    assert!(seen.by_hand.len() == 2 && !seen.only_by_hand);
}
