//! Every feature through the command line and MCP, on roots of three sizes.

mod changes;
mod commands;
mod mcp;
pub mod seed;
pub mod size;
mod table;

use std::{env, mem};

use serde_json::Value;
use whittle_api::Client;
use whittle_e2e::{World, executable, wait_until};

use self::{
    size::Size,
    table::{Column, Job, Table, answered},
};

/// Names one size, which is then only seeded and left on the disk, to profile Whittle on it.
const ONLY_SEED: &str = "WHITTLE_ONLY_SEED";

pub fn every_feature() {
    if let Ok(name) = env::var(ONLY_SEED) {
        let size = Size::ALL.into_iter().find(|size| size.name() == name).expect("it is small, large or tenfold");
        let world = World::headless();
        seed::seed(&world, size);
        println!("The home folder is {}.", world.home().display());
        return mem::forget(world);
    }
    let mut table = Table::default();
    for size in Size::ALL {
        let (world, column) = (&World::headless(), &mut Column { table: &mut table, size });
        seed::seed(world, size);
        start(world, column);
        let _host = world.serve();
        wait_for_snapshots(world);
        commands::time(world, column);
        changes::time(world, column);
        mcp::time(world, column);
        changes::back_up(world, column);
    }
    table.print();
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
