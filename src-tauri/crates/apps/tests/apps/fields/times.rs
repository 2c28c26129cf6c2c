use serde_json::json;
use whittle_apps::Kind;

use super::{field, form, home, submit};
use crate::support::{World, assert_has, source};

const SCHEMA: &str = "create table lessons (id integer primary key, starts time text not null default '16:00')";

#[test]
fn a_time_has_one_stored_spelling_whoever_writes_it() {
    let code = r#"export const raw = write("Raw", { at: z.string() }, ({ at }) => { sql`insert into lessons (starts) values (${at})`.run(); });
        export const echo = read("Echo", { at: z.time() }, ({ at }) => [at, format(at, "time")]);"#;
    let world = World::with_app(SCHEMA, code);
    assert_eq!(world.call("lessons.create", json!({ "starts": "9:05" })).unwrap()["starts"], "09:05");
    assert_eq!(world.call("echo", json!({ "at": "4pm" })), Ok(json!(["16:00", "16:00"])));
    for wrong in [json!("24:00"), json!("16:30:15"), json!("soon"), json!(1630)] {
        let error = world.call("lessons.create", json!({ "starts": wrong })).unwrap_err();
        assert_eq!(error.field.as_deref(), Some("starts"), "{wrong}");
    }
    world.call("raw", json!({ "at": "23:59" })).unwrap();
    for wrong in ["", "9:05", "1630", "16.30", "16:30:00", "24:00", "16:60", "T1630"] {
        assert_has(world.call("raw", json!({ "at": wrong })).unwrap_err(), "must be a time of day as HH:MM");
    }
    assert_has(world.apps.check(&source(&SCHEMA.replace("16:00", "4pm"), "")), "The default of lessons.starts must");
}

#[test]
fn a_form_reads_a_time_and_spells_it_as_the_person_does() {
    let world = World::with_app(SCHEMA, &home(r#"<Form id="add" table="lessons" />"#));
    std::fs::write(world.folder.path().join("root/config.toml"), "[display]\nlocale = \"en-US\"").unwrap();
    let action = form(&world).action;
    assert_eq!(json!(field(&action, "starts").initial), "4:00 PM");
    assert_eq!(world.apps.read_date(&world.id, "1630", Kind::Time).unwrap().text, "4:30 PM");
    assert_eq!(submit(&world, &action, json!({ "starts": "16.30" })).unwrap().result["starts"], "16:30");
    let refused = submit(&world, &action, json!({ "starts": "teatime" })).unwrap_err();
    assert_has(refused, "Starts must be a time of day, such as 4:30 PM.");
}
