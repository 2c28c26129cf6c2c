//! Every feature through the command line and MCP, on roots of three sizes.

mod changes;
mod clones;
mod commands;
mod connections;
mod engineer;
mod feeds;
mod mcp;
mod remote;
pub mod seed;
pub mod size;
mod table;
mod voice;

use std::{env, mem};

use serde_json::Value;
use whittle_api::Client;
use whittle_e2e::{World, executable, wait_until};

use self::{
    remote::Remote,
    size::Size,
    table::{Column, Job, Table, answered},
};

/// Names one size, which is then only seeded and left on the disk, to profile Whittle on it.
const ONLY_SEED: &str = "WHITTLE_ONLY_SEED";
/// Names the sizes to seed and the parts to time, such as `large feeds`. Where it names none of either, all are taken.
const ONLY: &str = "WHITTLE_ONLY";

type Part = fn(&World, &Remote, &mut Column<'_>);

/// In this order, as the first counts on the amounts that were seeded.
const PARTS: [(&str, Part); 9] = [
    ("commands", |world, _, column| commands::time(world, column)),
    ("changes", |world, _, column| changes::time(world, column)),
    ("mcp", |world, _, column| mcp::time(world, column)),
    ("engineer", engineer::time),
    ("feeds", feeds::time),
    ("clones", clones::time),
    ("connections", connections::time),
    ("voice", voice::time),
    ("backup", |world, _, column| changes::back_up(world, column)),
];

pub fn every_feature() {
    if let Ok(name) = env::var(ONLY_SEED) {
        let size = Size::ALL.into_iter().find(|size| size.name() == name).expect("it is small, large or tenfold");
        let world = World::headless();
        seed::seed(&world, size);
        println!("The home folder is {}.", world.home().display());
        return mem::forget(world);
    }
    let mut table = Table::default();
    for size in chosen(&Size::ALL, |size| size.name()) {
        let (world, column) = (&World::headless(), &mut Column { table: &mut table, size });
        let remote = seed::seed(world, size);
        start(world, column);
        let _host = world.serve();
        wait_for_snapshots(world);
        for (_, time) in chosen(&PARTS, |part| part.0) {
            time(world, &remote, column);
        }
    }
    table.print();
}

fn chosen<T: Copy>(all: &[T], name: impl Fn(&T) -> &str) -> Vec<T> {
    let only = env::var(ONLY).unwrap_or_default();
    let named = Vec::from_iter(all.iter().copied().filter(|one| only.split(' ').any(|word| word == name(one))));
    if named.is_empty() { all.into() } else { named }
}

/// The day's snapshots would be in the way. They are taken in the order of the names, and this app's is the last.
pub fn wait_for_snapshots(world: &World) {
    wait_until("the day's snapshots", || whittle(world, &["snapshots", seed::OLD]).to_string().contains("daily"));
}

fn start(world: &World, column: &mut Column<'_>) {
    for (job, command, expected) in [(Job::Fixed, "memory", "Likes tea"), (Job::Grows, "today", "Send report")] {
        column.take(&format!("start the host, then {command}"), job, |_| {
            let took = answered(expected, || whittle(world, &[command]));
            Client::stop(&world.root()).unwrap();
            took
        });
    }
}

/// What a command prints with `--json`. Unlike [`World::json`] it returns the moment that the command ends.
#[track_caller]
fn whittle(world: &World, args: &[&str]) -> Value {
    let ended = world.command(executable("whittle")).arg("--json").args(args).output().unwrap();
    let [printed, warned] = [&ended.stdout, &ended.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(ended.status.success(), "{args:?}: {printed}{warned}");
    serde_json::from_str(&printed).unwrap()
}
