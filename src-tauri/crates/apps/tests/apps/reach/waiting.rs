//! What holds while an external waits.

use std::{
    thread::{self, JoinHandle},
    time::Duration,
};

use serde_json::{Value, json};
use whittle_apps::{InstallOptions, Source, Target};
use whittle_gate::{Caller, Place, Stage, Status};
use whittle_store::{Code, Error, Result};

use super::{app, live, scheduled};
use crate::support::{PERSON, World, assert_has, with};

const NOTES: &str = "create table notes (id integer primary key, body text not null);";
const CODE: &str = r#"
    export const add = write("Add", { body: z.string() }, ({ body }) => sql`insert into notes (body) values (${body})`.run().id);
    export const pull = external("Pull", async () => {
      add({ body: "before" });
      let body: string;
      try {
        body = await (await fetch("https://api.test/in?token=hush", { method: "post", body: "hush" })).text();
      } catch (error) {
        body = error.message;
      }
      add({ body });
    });
    export const bare = external("Bare", async () => (await fetch("https://api.test/")).status);
    export const inside = external("Inside", () => transaction(() => { add({ body: "lost" }); notify("Hi"); }));
    export const sly = write("Sly", () => { fetch("https://api.test/").catch(() => {}); });
    export const many = external("Many", () => { for (;;) try { notify("Hi"); } catch {} });
    export const much = external("Much", () => { for (;;) try { folder("in").read("big"); } catch {} });
    export const save = external("Save", () => { try { folder("in").write("a.txt", "hush"); } catch (error) { return error.message; } });
    export const relay = external("Relay", { to: z.string().default("other"), operation: z.string().default("add") },
      ({ to, operation }) => callApp(to, operation, operation === "add" ? { body: "relayed" } : { to: "test" }));"#;

fn notes() -> Source {
    app("", NOTES, CODE)
}

fn start(world: &World, caller: Caller, operation: &'static str) -> JoinHandle<Result<()>> {
    let (apps, id) = (world.apps.clone(), world.id.clone());
    thread::spawn(move || apps.call(caller, &id, operation, &Value::Null).map(drop))
}

fn bodies(world: &World) -> Value {
    world.select("select group_concat(body, ' ') from (select body from notes order by id)")[0][0].take()
}

#[test]
fn pages_and_writes_go_on_and_see_what_was_saved_so_far() {
    let (world, far) = live(&notes());
    let call = start(&world, PERSON, "pull");
    assert_eq!(far.request().method, "POST");
    assert_has(world.text("/"), "Hello");
    world.call("add", json!({ "body": "mine" })).unwrap();
    assert_eq!(bodies(&world), "before mine");
    far.answer("after");
    call.join().unwrap().unwrap();

    for left in [json!("before mine after"), json!("before mine"), json!("before"), Value::Null] {
        assert_eq!(bodies(&world), left);
        world.apps.undo(PERSON, &world.id).unwrap();
    }
}

#[test]
fn with_nobody_in_between_its_transactions_are_one_step() {
    let (world, far) = live(&notes());
    far.answer("after");
    world.call("pull", Value::Null).unwrap();
    assert_eq!(world.apps.undo(PERSON, &world.id).unwrap().unwrap().operation, "Pull");
    assert_eq!(bodies(&world), Value::Null);
}

#[test]
fn a_schedule_does_not_bury_the_persons_last_edit() {
    let (world, far) = live(&notes());
    world.call("add", json!({ "body": "mine" })).unwrap();
    let firing = scheduled(&world, &["pull", "add"]);
    far.answer("after");
    start(&world, firing, "pull").join().unwrap().unwrap();
    world.apps.call(firing, &world.id, "add", &json!({ "body": "more" })).unwrap();
    world.apps.undo(PERSON, &world.id).unwrap();
    assert_eq!(bodies(&world), "before after more");
    world.call("add", json!({ "body": "again" })).unwrap();
    world.apps.undo(PERSON, &world.id).unwrap();
    assert_eq!(bodies(&world), "before after more");
}

#[test]
fn a_wait_is_not_the_codes_time() {
    let (world, far) = live(&notes());
    let call = start(&world, PERSON, "pull");
    far.request();
    thread::sleep(Duration::from_millis(5200));
    far.answer("after");
    call.join().unwrap().unwrap();
    assert_eq!(bodies(&world), "before after");
}

#[test]
fn it_does_not_overlap_itself_and_no_catch_outlives_a_stop() {
    let (world, far) = live(&notes());
    let call = start(&world, PERSON, "pull");
    far.request();
    assert_eq!(world.call("pull", json!({})).unwrap_err().code, Code::Busy);
    assert!(!world.apps.stop_external(PERSON, &world.id, "pull", Some(&json!({ "id": 2 }))));
    assert!(!world.apps.stop_external(scheduled(&world, &["pull"]), &world.id, "pull", None));
    assert!(world.apps.stop_external(PERSON, &world.id, "pull", None));
    assert_eq!(call.join().unwrap().unwrap_err().code, Code::Cancelled);
    assert_eq!(bodies(&world), "before");
    assert!(world.gate.ledger.recent(5).unwrap().iter().any(|run| run.status == Status::Cancelled));

    let call = start(&world, PERSON, "pull");
    far.request();
    world.apps.close();
    assert_eq!(call.join().unwrap().unwrap_err().code, Code::Cancelled);
    assert_eq!(world.call("pull", json!({})).unwrap_err().code, Code::Cancelled);
}

#[test]
fn an_activation_a_restore_or_a_removal_meanwhile_ends_it() {
    let (world, far) = live(&notes());
    let overtaken = |meanwhile: &dyn Fn()| {
        let call = start(&world, PERSON, "pull");
        far.request();
        meanwhile();
        far.answer("after");
        assert_eq!(call.join().unwrap().unwrap_err().code, Code::Conflict);
    };
    overtaken(&|| world.make_live(&with(notes(), "migrations/002_more.sql", "alter table notes add day date;")));
    assert_eq!(bodies(&world), "before");
    overtaken(&|| {
        let snapshot = world.apps.snapshots(&world.id).unwrap().remove(0).name;
        let loss = world.apps.restore_preview(Place::Window, &world.id, &snapshot).unwrap().impact.loss;
        world.apps.restore(Place::Window, &world.id, &snapshot, loss.as_deref()).unwrap();
    });
    assert_eq!(bodies(&world), "before");
    overtaken(&|| drop(world.apps.remove_app(Place::Window, &world.id).unwrap()));
    assert!(!world.app_folder().exists());
}

#[test]
fn a_failure_can_be_caught_and_a_limit_cannot() {
    let (world, far) = live(&notes());
    (0..2).for_each(|_| far.answers.send(Err(Error::new(Code::Unavailable, "No answer."))).unwrap());
    world.call("pull", Value::Null).unwrap();
    assert_eq!(bodies(&world), "before No answer.");
    assert_eq!(world.call("bare", Value::Null).unwrap_err().code, Code::Unavailable);
    assert_eq!(world.call("save", Value::Null).unwrap(), "The disk is full.");
    for (operation, limit) in [("many", "over 500 times"), ("much", "over 100 MB")] {
        let error = world.call(operation, Value::Null).unwrap_err();
        assert_eq!(error.code, Code::Limit);
        assert_has(error, limit);
    }
}

#[test]
fn nothing_leaves_from_a_transaction_a_write_or_a_preview() {
    let (world, far) = live(&notes());
    for operation in ["inside", "sly"] {
        assert_has(world.call(operation, Value::Null).unwrap_err(), "Only an external can use");
    }
    assert_eq!(bodies(&world), Value::Null);
    world.apps.save_draft(PERSON, &world.id, &with(notes(), "SPEC.md", "A draft."), "Edit").unwrap();
    world.apps.review(Place::Window, &world.id, false).unwrap();
    let preview = Target { app: &world.id, stage: Stage::Preview };
    assert_has(world.apps.call(PERSON, preview, "bare", &Value::Null).unwrap_err(), "a preview may not");
    assert!(far.asked.try_recv().is_err());
}

#[test]
fn the_run_says_where_each_call_went_and_not_what_it_carried() {
    let (world, far) = live(&notes());
    let firing = scheduled(&world, &["pull", "save"]);
    far.answer("hush");
    for operation in ["pull", "save"] {
        start(&world, firing, operation).join().unwrap().unwrap();
    }
    let events = world.gate.ledger.events(firing.run().unwrap()).unwrap();
    let outline: Vec<_> = events.iter().map(|event| (event.name.as_str(), event.status)).collect();
    let done = Status::Succeeded;
    assert_eq!(outline, [("pull", done), ("host:fetch", done), ("save", done), ("file:write", Status::Failed)]);
    let all = format!("{events:?}");
    assert!(all.contains("api.test") && all.contains("a.txt") && !all.contains("hush"), "{all}");
}

#[test]
fn one_answer_covers_a_call_to_another_app_which_cannot_call_back() {
    let (world, _far) = live(&notes());
    let other = world.folder.path().join("other");
    std::fs::rename(world.write(&notes()), &other).unwrap();
    world.apps.install(Place::CommandLine, &other, InstallOptions::default()).unwrap();
    start(&world, scheduled(&world, &["relay"]), "relay").join().unwrap().unwrap();
    let rows = world.apps.sql(PERSON, &"other".parse().unwrap(), "select body from notes").unwrap().rows;
    assert_eq!(json!(rows), json!([["relayed"]]));
    assert_has(world.call("relay", json!({ "operation": "relay" })).unwrap_err(), "cannot be called back");
}
