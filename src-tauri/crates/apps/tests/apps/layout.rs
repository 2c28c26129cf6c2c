use serde_json::{Value, json};
use whittle_apps::{
    Installed, Source, Target,
    layout::{LayoutPart, SavedView},
    view::Window,
};
use whittle_gate::{Place, Stage};
use whittle_store::Result;

use crate::{
    history::restore,
    support::{PERSON, World, assert_has, source, with},
};

const HERE: Place = Place::CommandLine;
const SCHEMA: &str = "create table shops (id integer primary key, name text not null);
    create table costs (id integer primary key, what text not null, amount money not null, note text);";
const COUNT: &str = r#"<Stat id="count" label="Count" value={sql`select id from costs`.count()} />"#;
const COSTS: &str = r#"<Table id="costs" title="Costs" table="costs" totals link="/costs/:id" />"#;

fn release(parts: &[&str], migration: Option<&str>) -> Source {
    let code = format!(
        r#"export const home = page("/", "Home", {{ shop: z.ref("shops").optional() }}, () => <>{}</>);
        export const cost = page("/costs/:id", "Cost", ({{ id }}) => <Detail id="cost" table="costs" row={{id}} />);"#,
        parts.concat()
    );
    migration.iter().fold(source(SCHEMA, &code), |source, sql| with(source, "migrations/002_later.sql", sql))
}

fn world_of(parts: &[&str]) -> World {
    let world = World::empty();
    world.make_live(&release(parts, None));
    for (what, amount, note) in [("Tea", 400, "green"), ("Jam", 250, "plum")] {
        world.call("costs.create", json!({ "what": what, "amount": amount, "note": note })).unwrap();
    }
    world
}

/// `subject` is a component, or `component.column`.
fn attempt(world: &World, path: &str, subject: &str, edit: Value) -> Result<()> {
    let subject = subject.split_once('.').map_or((subject, None), |(component, column)| (component, Some(column)));
    world.apps.edit_layout(PERSON, &world.id, path, subject, &serde_json::from_value(edit).unwrap())
}

fn edit(world: &World, subject: &str, edit: Value) {
    attempt(world, "/", subject, edit).unwrap();
}

fn show(shown: bool) -> Value {
    json!({ "type": "show", "shown": shown })
}

fn rename(name: &str) -> Value {
    json!({ "type": "rename", "name": name })
}

fn order(keys: &[&str]) -> Value {
    json!({ "type": "move", "order": keys })
}

fn view(name: &str, column: &str, text: &str) -> Value {
    let filters = json!([{ "column": column, "test": { "type": "contains", "text": text } }]);
    json!({ "type": "save_view", "name": name, "arrangement": { "filters": filters }, "replace": false })
}

fn views(world: &World) -> Vec<SavedView> {
    world.apps.page(PERSON, &world.id, "/").unwrap().views
}

fn parts(world: &World) -> Vec<LayoutPart> {
    world.apps.page_layout(PERSON, &world.id, "/").unwrap().parts
}

fn missing(world: &World) -> Vec<String> {
    let entries = world.apps.layout(PERSON, &world.id).unwrap().into_iter();
    entries.filter_map(|entry| Some(format!("{} {}", entry.text, entry.missing?))).collect()
}

fn words(world: &World, path: &str) -> String {
    world.text(path).split_whitespace().collect::<Vec<_>>().join(" ")
}

fn matching(world: &World, arrangement: Value) -> u32 {
    let window = Window { arrangement: serde_json::from_value(arrangement).unwrap(), offset: 0, limit: 10 };
    world.apps.rows(PERSON, &world.id, "/", "costs", &window).unwrap().total
}

#[test]
fn columns_are_renamed_hidden_moved_and_shown_and_search_follows() {
    let world = world_of(&[COSTS]);
    let before = world.text("/");
    edit(&world, "costs.what", rename("Item"));
    edit(&world, "costs.note", show(false));
    edit(&world, "costs.id", show(true));
    edit(&world, "costs.id", order(&["id", "what", "amount"]));
    let world = world.restart();
    assert_has(words(&world, "/"), "Id Item Amount 1 Tea €4.00 2 Jam €2.50 Total €6.50");
    assert_eq!(matching(&world, json!({ "search": "green" })), 0);
    assert_eq!(matching(&world, view("", "note", "green")["arrangement"].take()), 1);

    edit(&world, "costs.amount", show(false));
    edit(&world, "costs.id", show(false));
    assert!(words(&world, "/").ends_with("Item Tea Jam"));
    assert_has(attempt(&world, "/", "costs.what", show(false)).unwrap_err(), "One column has to show");
    assert_has(attempt(&world, "/", "costs.what", rename(&"x".repeat(81))).unwrap_err(), "80 characters");
    assert_has(attempt(&world, "/", "costs.nope", show(false)).unwrap_err(), "no column nope");
    world.apps.reset_layout(PERSON, &world.id, Some("/"), false).unwrap();
    assert_eq!(world.text("/"), before);
}

#[test]
fn every_rows_page_shares_one_layout() {
    let world = world_of(&[COSTS]);
    attempt(&world, "/costs/1", "cost.note", rename("Flavour")).unwrap();
    assert_has(world.text("/costs/2"), "Flavour: plum");
    assert_has(world.text("/"), "Note");
}

#[test]
fn a_setting_stays_with_its_component_as_others_come_and_go() {
    let many = r#"{sql`select id from costs`.count() > 2 && <Text>Too many</Text>}"#;
    let few = r#"{sql`select id from costs`.count() < 3 && <Stat id="few" label="Few" value={1} />}"#;
    let world = world_of(&[many, "<Text>{sql`select id from costs`.count()} so far</Text>", COUNT, few, COSTS]);
    let text = parts(&world).remove(0).key;
    edit(&world, &text, show(false));
    edit(&world, "few", rename("Not many"));
    edit(&world, "costs", order(&[&text, "costs", "few", "count"]));
    assert!(words(&world, "/").starts_with("# Home ## Costs"));
    assert!(words(&world, "/").ends_with("Not many: 1 Count: 2"));

    world.call("costs.create", json!({ "what": "Pie", "amount": 1 })).unwrap();
    assert!(words(&world, "/").starts_with("# Home Too many ## Costs"));
    assert_eq!(missing(&world), [""; 0]);
}

#[test]
fn a_renamed_column_keeps_its_settings_and_a_new_one_appears() {
    let world = world_of(&[COSTS]);
    edit(&world, "costs.note", rename("Flavour"));
    edit(&world, "costs.note", order(&["note", "what", "amount"]));
    edit(&world, "costs", view("Green", "note", "green"));
    let migration = "alter table costs rename column note to remark; alter table costs add column note text;";
    world.make_live(&release(&[COSTS], Some(migration)));
    assert_has(words(&world, "/"), "Flavour Note What Amount green Tea");
    assert_eq!(views(&world)[0].arrangement.as_ref().unwrap().filters[0].column, "remark");

    edit(&world, "costs.note", show(false));
    assert_has(words(&world, "/"), "Flavour What Amount green Tea");
    assert_eq!(missing(&world), [""; 0]);
}

#[test]
fn what_is_gone_is_foretold_listed_and_works_again_on_its_return() {
    let world = world_of(&[COUNT, COSTS]);
    let narrower = COSTS.replace(r#"table="costs""#, "query={sql`select id, what, amount from costs`}");
    world.apps.save_draft(PERSON, &world.id, &release(&[&narrower], None), "Edit").unwrap();
    let review = world.apps.review(HERE, &world.id, false).unwrap().unwrap();
    edit(&world, "count", rename("So far"));
    edit(&world, "costs.what", rename("Item"));
    edit(&world, "costs", view("Green", "note", "green"));
    assert_eq!(world.apps.layout_at_risk(PERSON, &world.id).unwrap().len(), 2);

    world.apps.activate_draft(HERE, &world.id, &review.comparison.draft, Default::default(), "Less").unwrap();
    let lost = [
        "The figure “Count” is called “So far”. The figure is gone.",
        "The view “Green” of the table “Costs”: filtered by Note. The column “Note” is gone.",
    ];
    assert_eq!(missing(&world), lost);
    assert!(views(&world)[0].missing.is_some());

    world.apps.go_back(HERE, &world.id, 1).unwrap();
    assert_has(words(&world, "/"), "So far: 2 ## Costs Item");
    assert!(missing(&world).is_empty() && views(&world)[0].missing.is_none());
}

#[test]
fn a_setting_of_a_page_that_is_gone_can_be_removed() {
    let world = world_of(&[COSTS]);
    attempt(&world, "/costs/1", "cost", show(false)).unwrap();
    world.make_live(&source(SCHEMA, ""));
    assert_eq!(missing(&world), ["The record “Cost” is hidden. Its page is gone."]);
    let id = world.apps.layout(PERSON, &world.id).unwrap().remove(0).id;
    world.apps.remove_setting(PERSON, &world.id, &id).unwrap();
    assert!(world.apps.layout(PERSON, &world.id).unwrap().is_empty());
}

#[test]
fn a_view_keeps_the_pages_query_and_is_not_shown_without_it() {
    let world = world_of(&[COSTS]);
    world.call("shops.create", json!({ "name": "Corner" })).unwrap();
    attempt(&world, "/?shop=1", "costs", view("Corner", "what", "a")).unwrap();
    assert_has(attempt(&world, "/", "costs", view("corner ", "what", "a")).unwrap_err(), "already");
    assert_has(attempt(&world, "/", "costs", view(" ", "what", "a")).unwrap_err(), "Give the view a name");
    edit(&world, "costs", json!({ "type": "rename_view", "name": "Corner", "to": "Near" }));
    let SavedView { name, address, missing, .. } = views(&world).remove(0);
    assert_eq!((&*name, &*address, missing), ("Near", "/?shop=1", None));

    world.call("shops.delete", json!({ "id": 1 })).unwrap();
    assert_eq!(views(&world)[0].missing.as_deref(), Some("Its choice of “Shop” is gone."));
    world.apps.reset_layout(PERSON, &world.id, None, false).unwrap();
    assert_eq!(views(&world).len(), 1);
    world.apps.reset_layout(PERSON, &world.id, None, true).unwrap();
    assert!(views(&world).is_empty());
}

#[test]
fn undo_and_a_restore_move_rows_and_leave_the_layout() {
    let world = world_of(&[COUNT]);
    world.apps.take_daily_snapshots();
    edit(&world, "count", rename("So far"));
    world.apps.undo(PERSON, &world.id).unwrap().unwrap();
    assert_has(world.text("/"), "So far: 1");
    restore(&world, &world.apps.snapshots(&world.id).unwrap()[0]);
    assert_has(world.text("/"), "So far: 2");
}

#[test]
fn a_preview_shows_the_layout_and_changes_only_its_copy() {
    let world = world_of(&[COUNT]);
    edit(&world, "count", rename("So far"));
    world.apps.save_draft(PERSON, &world.id, &release(&[COUNT, COSTS], None), "Edit").unwrap();
    assert!(world.apps.review(HERE, &world.id, false).unwrap().unwrap().impact.tables.is_empty());
    let preview = Target { app: &world.id, stage: Stage::Preview };
    assert_has(world.apps.page(PERSON, preview, "/").unwrap(), "So far: 2");
    world.apps.reset_layout(PERSON, preview, None, true).unwrap();
    assert_has(world.apps.page(PERSON, preview, "/").unwrap(), "Count: 2");
    assert_has(world.text("/"), "So far: 2");
}

#[test]
fn it_goes_only_in_an_archive_with_data_and_no_app_can_read_it() {
    let world = world_of(&[COSTS]);
    edit(&world, "costs", view("Green", "note", "green"));
    for with_data in [true, false] {
        let file = world.folder.path().join(format!("{with_data}.whittle"));
        world.apps.export_app(HERE, &world.id, &file, with_data).unwrap();
        let Installed::Live { app } = world.apps.import_app(HERE, &file, None, None).unwrap() else { panic!() };
        assert_eq!(world.apps.layout(PERSON, &app.id).unwrap().len(), usize::from(with_data));
    }
    assert!(world.apps.sql(PERSON, &world.id, "select kept from _whittle_layouts").is_err());
}
