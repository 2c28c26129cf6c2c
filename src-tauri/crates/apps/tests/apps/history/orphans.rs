//! No step is taken that would leave a row referring to nothing, and rows that already do are no obstacle.

use serde_json::json;
use whittle_store::Code;

use crate::support::{PERSON, World};

#[test]
fn a_step_is_refused_only_if_it_adds_an_orphan() {
    for (key, kind) in [("id integer", "integer"), ("id text", "text")] {
        let schema = format!(
            "create table rooms ({key} primary key, within {kind} references rooms);
             create table lamps (id integer primary key, room {kind} references rooms on delete cascade, name text);
             insert into rooms values (1, null), (2, null); insert into lamps values (1, 1, 'a'), (2, 2, 'b');"
        );
        let cases = [
            ("insert into rooms values (3, null)", "insert into lamps values (9, 3, '')", false),
            ("insert into rooms values (3, null)", "update rooms set within = 3 where id = 1", false),
            (
                "insert into rooms values (3, 3); insert into lamps values (3, 3, '')",
                "insert into lamps values (9, 8, '')",
                true,
            ),
            ("update lamps set room = 2 where id = 1", "delete from rooms where id = 1", false),
            ("delete from lamps where id = 1", "delete from rooms where id = 1", false),
            ("delete from rooms where id = 1", "delete from rooms where id = 2", true),
            ("update lamps set name = 'c' where id = 1", "delete from rooms where id = 1", true),
        ];
        let write = |(at, (step, ..)): (usize, &(&str, &str, bool))| {
            let runs: String = step.split(';').map(|sql| format!("sql`{sql}`.run();")).collect();
            format!("export const w{at} = write('Write', () => {{ {runs} }});")
        };
        let world = World::with_app(&schema, &cases.iter().enumerate().map(write).collect::<String>());
        let outside = rusqlite::Connection::open(world.app_folder().join("data.db")).unwrap();
        let afresh = "pragma foreign_keys = off; delete from lamps; delete from rooms;
            insert into rooms values (1, null), (2, null); insert into lamps values (1, 1, 'a'), (2, 2, 'b')";
        for (at, (step, meanwhile, is_undone)) in cases.into_iter().enumerate() {
            outside.execute_batch(afresh).unwrap();
            world.call(&format!("w{at}"), json!({})).unwrap();
            outside.execute_batch(meanwhile).unwrap();
            let refusal = world.apps.undo(PERSON, &world.id).err().map(|error| error.code);
            assert_eq!(refusal, (!is_undone).then_some(Code::Conflict), "{key}: {step}, then {meanwhile}");
        }
    }
}
