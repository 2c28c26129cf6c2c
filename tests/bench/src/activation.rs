//! Activating a reviewed draft of an app that holds 100 MB, beside one SQLite backup of the same data.

use std::{fs, path::Path};

use rusqlite::{
    Connection,
    backup::{Backup, StepResult},
};
use serde_json::json;
use whittle_api::{
    Client,
    commands::{Activate, GetReview, GetWorkspace},
    wire::Channel,
};
use whittle_e2e::World;

use crate::{
    figures::{Row, Unit, median, timed},
    tasks::{self, InWhittle, Tasks},
};

const ROUNDS: usize = 5;

/// With the rows that the app starts with, a million of 100 bytes each.
const FILL: &str = "
    with recursive numbers (n) as (select 1001 union all select n + 1 from numbers where n < 1000000)
    insert into tasks (title, owner, due, minutes)
    select hex(randomblob(33)), 'Person ' || (n % 7), '2027-03-01', n % 90 from numbers";

const ADD_COLUMN: &str = "alter table tasks add column note text;";

const REWRITE: &str = "
    create table checked (
      id integer primary key autoincrement,
      title text not null,
      owner text not null,
      due date not null,
      minutes integer not null check (minutes >= 0),
      note text
    );
    insert into checked select * from tasks;
    drop table tasks;
    alter table checked rename to tasks;";

pub fn at_100_megabytes() {
    let rounds: Vec<_> = (0..ROUNDS).map(|_| round()).collect();
    let [backup, code, column, rewrite] = std::array::from_fn(|at| median(rounds.iter().map(|times| times[at])));
    let print = |work, whittle, target| {
        Row { work, unit: Unit::Milliseconds, whittle, peers: &[("one SQLite backup", backup)], target }.print();
    };
    print("Activation at 100 MB, code only", code, 20.0);
    print("  with an added column", column, backup * 1.5);
    print("  with a rewritten table", rewrite, backup * 6.0);
}

/// On new data each time, as a rewrite leaves the file twice as large.
fn round() -> [f64; 4] {
    let (world, app) = (World::headless(), tasks::id(0));
    tasks::install(&world, 0);
    Client::stop(&world.root()).unwrap();
    let data = world.root().app(&app.parse().unwrap()).join("data.db");
    Connection::open(&data).unwrap().execute_batch(FILL).unwrap();
    assert!((100e6..105e6).contains(&(data.metadata().unwrap().len() as f64)), "{:?}", data.metadata());
    let backup = backup(&data, &world.home().join("backup.db"));

    let _host = world.serve();
    let client = &mut world.client(Channel::User);
    InWhittle { client, number: 0 }.list();
    let workspace = client.call(GetWorkspace { app: app.parse().unwrap() }).unwrap().path;
    let mut change = |file: &str, text: &str| {
        fs::write(Path::new(&workspace).join(file), text).unwrap();
        activate(client, &app)
    };
    let code = change("app.tsx", &format!("{}\nexport const edition = read(\"Edition\", () => 2);\n", tasks::CODE));
    assert_eq!(world.json(&["call", &app, "edition"]), 2);
    let stored = || world.json(&["sql", &app, "select count(*) as rows, count(note) as notes from tasks"]);
    let column = change("migrations/002_note.sql", ADD_COLUMN);
    assert_eq!(stored(), json!([{ "rows": 1_000_000, "notes": 0 }]));
    let rewrite = change("migrations/003_checked.sql", REWRITE);
    assert_eq!(stored(), json!([{ "rows": 1_000_000, "notes": 0 }]));
    world.whittle(&["call", &app, "tasks.update", r#"{"id": 1, "minutes": -1}"#]).exited(1);
    [backup, code, column, rewrite]
}

/// The review is not timed: the person has it before they decide.
fn activate(client: &mut Client, app: &str) -> f64 {
    let review = client.call(GetReview { app: app.parse().unwrap(), fresh: None }).unwrap().unwrap();
    assert!(review.can_activate(), "{review:?}");
    let activate = Activate {
        app: app.parse().unwrap(),
        draft: review.comparison.draft,
        accepted_loss: None,
        accepted_terms: None,
    };
    let (outcome, time) = timed(|| client.call(activate).unwrap());
    assert_eq!(json!(outcome)["status"], "live", "{outcome:?}");
    time
}

fn backup(from: &Path, to: &Path) -> f64 {
    let (from, mut to) = (Connection::open(from).unwrap(), Connection::open(to).unwrap());
    let (step, time) = timed(|| Backup::new(&from, &mut to).unwrap().step(-1).unwrap());
    assert_eq!(step, StepResult::Done);
    time
}
