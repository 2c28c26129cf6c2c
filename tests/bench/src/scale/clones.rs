//! The code library: real repositories, whose remote is a folder.

use serde_json::Value;
use whittle_e2e::World;

use super::{
    remote::Remote,
    seed::{GIT, copy},
    size::{CLONES, Size},
    table::{Column, Job::*, answered},
    whittle,
};
use crate::{figures::timed, projects::shell};

/// With the manifest and `lib.rs`.
const SOURCES: usize = 20;
const FUNCTIONS: usize = 40;

/// All are accepted, and one in ten is known to be behind.
pub fn seed(world: &World, _: &Remote, size: Size) {
    world.write("upstream/Cargo.toml", "[package]\nname = \"fern\"");
    world.write("upstream/README.md", "# Fern\n\nGrows fronds.");
    world.write("upstream/src/lib.rs", "pub struct Frond;");
    for file in 2..SOURCES {
        let function =
            |at| format!("/// Bends a frond.\npub fn bend_{file}_{at}(by: u32) -> u32 {{\n    by + {at}\n}}\n");
        world.write(format!("upstream/src/part_{file}.rs"), &String::from_iter((0..FUNCTIONS).map(function)));
    }
    shell(world, &format!("cd upstream; git init -qb main --template=; git add .; {GIT} commit -qm First; git gc -q"));
    shell(world, "git clone -q --template= upstream clones/clone-0");
    for number in 1..size.of(CLONES) {
        copy(&world.home().join("clones/clone-0"), &world.home().join(format!("clones/clone-{number}")));
    }
    // Git would otherwise take each copied file for an edited one, and read it every time.
    shell(world, "for each in clones/*; do git -C $each update-index -q --refresh; done");
    commit(world, 0);
    let clones = |args: &[&str]| whittle(world, &[&["clones"], args].concat());
    clones(&["add", "clones"]);
    clones(&["confirm", "--all"]);
    clones(&["accept", "--all", "--yes"]);
    for number in (0..size.of(CLONES)).step_by(10) {
        clones(&["check", &format!("clone-{number}")]);
    }
}

fn commit(world: &World, number: usize) {
    world.write("upstream/CHANGES.md", &format!("Release {number}"));
    shell(world, &format!("cd upstream; git add .; {GIT} commit -qm Release"));
}

pub fn time(world: &World, _: &Remote, column: &mut Column<'_>) {
    let (all, clones) = (column.size.of(CLONES), |args: &[&str]| whittle(world, &[&["clones"], args].concat()));
    let has = |wanted: usize, field: &str, value: Value, args: &[&str]| {
        let (rows, took) = timed(|| clones(args));
        assert_eq!(rows.as_array().unwrap().iter().filter(|row| row[field] == value).count(), wanted, "{args:?}");
        took
    };
    let sources = format!(r#""source":{SOURCES}"#);

    column.take("clones", Grows, |_| has(all, "stage", "accepted".into(), &[]));
    column.take("clones show CLONE", Fixed, |_| answered(&sources, || clones(&["show", "clone-1"])));
    column.take("search, for a function of every clone", Grows, |_| {
        answered(r#""symbol":"bend_7_7""#, || whittle(world, &["search", "bend_7_7"]))
    });
    let mut commits = 1;
    column.take("clones check, one new commit in each", Grows, |_| {
        commit(world, commits);
        commits += 1;
        has(all, "behind", commits.into(), &["check"])
    });
    column.take("clones check CLONE", Fixed, |_| has(1, "behind", commits.into(), &["check", "clone-1"]));
    column.take("needs, with every clone behind", Grows, |_| answered("clone-7", || whittle(world, &["needs"])));
    column.take("clones update CLONE", Fixed, |turn| {
        has(1, "commits", commits.into(), &["update", &format!("clone-{turn}")])
    });
    column.take("clones reset CLONE", Fixed, |_| {
        world.write("clones/clone-1/README.md", "Edited");
        let loss = world.whittle(&["--json", "clones", "reset", "clone-1"]).exited(1).json();
        let took = timed(|| clones(&["reset", "clone-1", "--discard", loss["seen"].as_str().unwrap()])).1;
        assert_eq!(shell(world, "git -C clones/clone-1 status -s"), "");
        took
    });
    // It answers with the whole list.
    column.take("clones withdraw CLONE", Grows, |turn| {
        has(turn, "stage", "confirmed".into(), &["withdraw", &format!("clone-{turn}")])
    });
    column.take("clones accept CLONE", Fixed, |turn| {
        let name = format!("clone-{turn}");
        clones(&["withdraw", &name]);
        answered(&sources, || clones(&["accept", &name, "--yes"]))
    });
    column.take("clones accept --all", Grows, |_| {
        has(all, "stage", "confirmed".into(), &["withdraw", "--all"]);
        let took = timed(|| clones(&["accept", "--all", "--yes"])).1;
        let indexed = clones(&[]).as_array().unwrap().iter().filter(|it| it["indexed"]["source"] == SOURCES).count();
        assert_eq!(indexed, all);
        took
    });
}
