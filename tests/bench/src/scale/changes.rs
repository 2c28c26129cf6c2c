//! The work that begins with a file, ends in one, or changes an app.

use std::{
    fs,
    io::{BufRead, BufReader},
    process::Stdio,
};

use whittle_e2e::{World, executable};

use super::{
    seed::{BIG, OLD, code, write_app},
    size::{ROWS, RUNS, Size},
    table::{Column, Job::*, answered},
    whittle,
};
use crate::figures::timed;

const LIVE: &str = r#""status":"live""#;

pub fn time(world: &World, column: &mut Column<'_>) {
    files(world, column);
    releases(world, column);
}

/// It comes last, as backups then stay on. The largest root has none, which would double the room that it takes.
pub fn back_up(world: &World, column: &mut Column<'_>) {
    if column.size != Size::TenTimes {
        fs::create_dir(world.home().join("backups")).unwrap();
        whittle(world, &["backup", "folder", "backups"]);
        column.take("backup now", Grows, |_| answered(r#""problems":[]"#, || whittle(world, &["backup", "now"])));
    }
}

fn files(world: &World, column: &mut Column<'_>) {
    let (size, whittle) = (column.size, |args: &[&str]| whittle(world, args));
    column.take("export big tasks", Grows, |_| {
        let mut export = world.command(executable("whittle"));
        export.args(["export", BIG, "tasks"]).stdout(Stdio::piped()).stderr(Stdio::null());
        let (lines, took) = timed(|| {
            let mut export = export.spawn().unwrap();
            let lines = BufReader::new(export.stdout.take().unwrap()).split(b'\n').count();
            assert!(export.wait().unwrap().success());
            lines
        });
        assert_eq!(lines, size.of(ROWS) + 1);
        took
    });
    // A sheet has no room for the tenfold table.
    if size != Size::TenTimes {
        column.take("export big tasks, as XLSX", Grows, |turn| {
            let file = format!("tasks-{turn}.xlsx");
            let took = timed(|| whittle(&["export", BIG, "tasks", &file])).1;
            assert_eq!(whittle(&["import", BIG, "tasks", &file, "--dry-run"])["alreadyThere"], size.of(ROWS));
            took
        });
    }
    // Each row is looked for among those that the table has.
    column.take("import big tasks, 100 rows", Grows, |turn| {
        let rows = String::from_iter((0..100).map(|row| format!("New {turn} {row},Ada,2027-04-01,30\n")));
        world.write("rows.csv", &format!("title,owner,due,minutes\n{rows}"));
        let took = timed(|| whittle(&["import", BIG, "tasks", "rows.csv"])).1;
        let added = whittle(&["sql", BIG, &format!("select count(*) as n from tasks where id > {}", size.of(ROWS))]);
        assert_eq!(added[0]["n"], 100 * turn);
        took
    });
    column.take("traces export --problems", Grows, |turn| {
        let file = format!("runs-{turn}.jsonl");
        let took = timed(|| whittle(&["traces", "export", &file, "--problems"])).1;
        let runs = fs::read_to_string(world.home().join(file)).unwrap();
        // The one more is the seeded build, whose first edit failed.
        assert_eq!((runs.lines().count(), runs.contains("Books")), (size.of(RUNS) / 37 + 1, true));
        took
    });
    column.take("pack old --data", Grows, |turn| {
        let file = format!("old-{turn}.whittle");
        let took = timed(|| whittle(&["pack", OLD, &file, "--data"])).1;
        answered("Tasks of old", || whittle(&["unpack", &file, "--inspect"]));
        took
    });
}

fn releases(world: &World, column: &mut Column<'_>) {
    let whittle = |args: &[&str]| whittle(world, args);
    column.take("undo old, and redo", Fixed, |_| {
        ["undo", "redo"].map(|step| answered("Task", || whittle(&[step, OLD]))).iter().sum()
    });
    column.take("new APP, and remove", Fixed, |turn| {
        let app = format!("fresh-{turn}");
        ["new", "remove"].map(|step| answered(&app, || whittle(&[step, &app]))).iter().sum()
    });
    // Above those of the seeded releases.
    let mut editions = 1000..;
    column.take("check old", Fixed, |_| {
        write_app(world, OLD, editions.next().unwrap());
        answered(r#""problems":[]"#, || whittle(&["check", OLD]))
    });
    column.take("install old", Fixed, |_| {
        write_app(world, OLD, editions.next().unwrap());
        answered(LIVE, || whittle(&["install", OLD]))
    });
    column.take("go-back old N", Fixed, |turn| {
        let took = timed(|| whittle(&["go-back", OLD, &turn.to_string()])).1;
        assert_eq!(whittle(&["call", OLD, "edition"]), turn - 1);
        took
    });
    column.take("field add old, and activate", Fixed, |turn| {
        answered(&format!("Extra {turn}"), || whittle(&["field", "add", OLD, "tasks", &format!("Extra {turn}")]))
            + answered(LIVE, || whittle(&["activate", OLD]))
    });

    let mut review = || {
        let edition = editions.next().unwrap();
        world.write(world.root().app(&BIG.parse().unwrap()).join("draft/app.tsx"), &code(edition));
        (edition, answered(&format!("=> {edition}"), || whittle(&["review", BIG])))
    };
    column.take("review big", Grows, |_| review().1);
    column.take("activate big, code only", Fixed, |_| {
        let (edition, took) = (review().0, answered(LIVE, || whittle(&["activate", BIG])));
        assert_eq!(whittle(&["call", BIG, "edition"]), edition);
        took
    });
}
