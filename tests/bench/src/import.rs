//! Importing a million rows of CSV beside sqlite-utils, each from the start of its command to its end. Whittle also
//! works out the file's layout, validates every cell, remembers each row, and commits durably.

use std::{
    fs::{self, File},
    io::{BufWriter, Write},
    path::{Path, PathBuf},
};

use fastrand::Rng;
use rusqlite::Connection;
use serde_json::{Value, json};
use whittle_e2e::World;

use crate::{
    figures::{Row, Unit, median, print_aside, timed},
    python,
};

const ROWS: u64 = 1_000_000;
const TURNS: usize = 3;
/// How much more memory four times the rows may take, for the allocator's whims.
const MEMORY_SLACK: f64 = 1.15;
const SCHEMA: &str = "create table costs (
    id integer primary key, title text not null, owner text not null, day date not null, amount money not null)";
const CODE: &str = r#"import { page, Table } from "whittle";
export const home = page("/", "Costs", () => <Table id="costs" table="costs" editable />);"#;

struct Costs {
    file: PathBuf,
    rows: u64,
    cents: i64,
}

/// In milliseconds, and megabytes.
struct Figures {
    import: f64,
    peak: f64,
    again: f64,
    undo: f64,
    redo: f64,
}

pub fn beside_sqlite_utils() {
    let (folder, peer) = (World::headless(), python::program("sqlite-utils"));
    let [quarter, million] = [ROWS / 4, ROWS].map(|rows| Costs::write(folder.home(), rows));
    let (ours, theirs): (Vec<_>, Vec<_>) =
        (0..TURNS).map(|_| (whittle(&million), sqlite_utils(&peer, &million))).unzip();
    let of = |figure: fn(&Figures) -> f64| median(ours.iter().map(figure));
    let (theirs, import, unit) = (median(theirs), of(|run| run.import), Unit::Milliseconds);
    let peers = &[(&*format!("sqlite-utils {}", python::SQLITE_UTILS), theirs)];
    Row { work: "Import 1M CSV rows", unit, whittle: import, peers, target: theirs / 10.0 }.print();
    print_aside("  the same file again", unit, of(|run| run.again), ("the import", import));
    print_aside("  undo", unit, of(|run| run.undo), ("the import", import));
    print_aside("  redo", unit, of(|run| run.redo), ("the import", import));
    let small = median((0..TURNS).map(|_| whittle(&quarter).peak));
    let (work, peers) = ("  the host's peak memory", &[("at 250,000 rows", small)]);
    Row { work, unit: Unit::Megabytes, whittle: of(|run| run.peak), peers, target: small * MEMORY_SLACK }.print();
}

impl Costs {
    fn write(folder: &Path, rows: u64) -> Self {
        let (file, mut random, mut cents) = (folder.join(format!("{rows}.csv")), Rng::with_seed(1), 0);
        let mut word = || (0..random.usize(4..10)).map(|_| random.lowercase()).collect::<String>();
        let words: Vec<_> = (0..5000).map(|_| word()).collect();
        let mut out = BufWriter::new(File::create(&file).unwrap());
        writeln!(out, "title,owner,day,amount").unwrap();
        for _ in 0..rows {
            let [first, second, third, owner] = [5000, 5000, 5000, 50].map(|among| &words[random.usize(..among)]);
            let (year, month, day, amount) =
                (random.u16(2015..2027), random.u8(1..=12), random.u8(1..=28), random.i64(1..500_000));
            writeln!(
                out,
                "{first} {second} {third},{owner},{year}-{month:02}-{day:02},{}.{:02}",
                amount / 100,
                amount % 100
            )
            .unwrap();
            cents += amount;
        }
        out.into_inner().unwrap().sync_all().unwrap();
        Self { file, rows, cents }
    }
}

fn whittle(costs: &Costs) -> Figures {
    let world = World::headless();
    [("app.toml", "name = \"Costs\""), ("migrations/001_costs.sql", SCHEMA), ("app.tsx", CODE)]
        .iter()
        .for_each(|(path, text)| world.write(Path::new("costs").join(path), text));
    world.json(&["install", "costs"]);
    // A host that has compiled nothing, so that its peak is the import's.
    whittle_api::Client::stop(&world.root()).unwrap();
    let host = world.serve();
    let run = |args: &[&str]| {
        let (output, time) =
            timed(|| world.command(whittle_e2e::executable("whittle")).args(args).arg("--json").output().unwrap());
        assert!(output.status.success(), "{output:?}");
        (serde_json::from_slice::<Value>(&output.stdout).unwrap(), time)
    };
    let holds = |rows: u64, cents: i64| {
        let (found, _) =
            run(&["sql", "costs", "select count(*) as rows, coalesce(sum(amount), 0) as cents from costs"]);
        assert_eq!(found, json!([{ "rows": rows, "cents": cents }]));
    };
    let command = ["import", "costs", "costs", costs.file.to_str().unwrap()];
    let (_, import) = run(&command);
    holds(costs.rows, costs.cents);
    let (report, again) = run(&command);
    assert_eq!([&report["added"], &report["alreadyThere"]], [0, costs.rows]);
    let (_, undo) = run(&["undo", "costs"]);
    holds(0, 0);
    let (_, redo) = run(&["redo", "costs"]);
    holds(costs.rows, costs.cents);
    let status = fs::read_to_string(format!("/proc/{}/status", host.pid())).unwrap();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB")).unwrap();
    Figures { import, peak: peak.trim().parse::<f64>().unwrap() * 1024.0 / 1e6, again, undo, redo }
}

fn sqlite_utils(program: &Path, costs: &Costs) -> f64 {
    let world = World::headless();
    let database = world.home().join("costs.db");
    let mut insert = world.command(program);
    insert.arg("insert").arg(&database).arg("costs").arg(&costs.file).args(["--csv", "--silent"]);
    let (output, time) = timed(|| insert.output().unwrap());
    assert!(output.status.success(), "{output:?}");
    let totals = "select count(*), cast(sum(round(amount * 100)) as integer) from costs";
    let found: (i64, i64) = Connection::open(database).unwrap().query_row(totals, [], |row| row.try_into()).unwrap();
    assert_eq!(found, (costs.rows as i64, costs.cents));
    time
}
