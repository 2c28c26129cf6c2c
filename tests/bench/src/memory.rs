//! Memory with many apps in use and no window.

use std::fs;

use whittle_api::{commands::Page, wire::Channel};
use whittle_e2e::World;

use crate::{
    figures::{Row, Unit, in_turns},
    tasks::{self, InWhittle, Tasks},
    workerd::Workerd,
};

const APPS: usize = 50;
/// How often each app is used, in turn with the others.
const VISITS: usize = 20;

pub fn with_many_apps() {
    let world = World::headless();
    (0..APPS).for_each(|number| tasks::install(&world, number));
    whittle_api::Client::stop(&world.root()).unwrap();
    let world = &world;
    let [mut a, mut b] = [APPS, 1].map(|apps| move || whittle(world, apps));
    let [mut c, mut d] = [APPS, 1].map(|apps| move || workerd(world, apps));
    let [whittle, workerd, whittle_one, workerd_one] = in_turns(3, 1, [&mut a, &mut c, &mut b, &mut d]);
    let print = |work, whittle, workerd| {
        Row { work, unit: Unit::Megabytes, whittle, peers: &[("workerd", workerd)], target: workerd / 2.0 }.print();
    };
    print("Memory, 50 apps in use, no window", whittle, workerd);
    let added = (APPS - 1) as f64;
    print("  per added app", (whittle - whittle_one) / added, (workerd - workerd_one) / added);
}

fn whittle(world: &World, apps: usize) -> f64 {
    let host = world.serve();
    let client = &mut world.client(Channel::User);
    for number in (0..VISITS).flat_map(|_| 0..apps) {
        client.call(Page { app: tasks::id(number).parse().unwrap(), stage: None, path: "/".into() }).unwrap();
        visit(&mut InWhittle { client, number });
    }
    megabytes(host.pid())
}

fn workerd(world: &World, apps: usize) -> f64 {
    let mut workerd = Workerd::start(world, apps);
    for number in (0..VISITS).flat_map(|_| 0..apps) {
        visit(&mut workerd.apps[number]);
    }
    megabytes(workerd.process.pid())
}

fn visit(app: &mut impl Tasks) {
    app.list();
    app.summarise();
    app.add();
}

/// The proportional set size of a process and all that it started.
pub fn megabytes(pid: u32) -> f64 {
    let rollup = fs::read_to_string(format!("/proc/{pid}/smaps_rollup")).unwrap();
    let own = rollup.lines().find_map(|line| line.strip_prefix("Pss:")?.strip_suffix("kB")).unwrap();
    let others: f64 = children(pid).into_iter().map(megabytes).sum();
    own.trim().parse::<f64>().unwrap() * 1024.0 / 1e6 + others
}

pub fn children(pid: u32) -> Vec<u32> {
    let threads = fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
    let children: String = threads.flat_map(|thread| fs::read_to_string(thread.path().join("children"))).collect();
    children.split_whitespace().map(|child| child.parse().unwrap()).collect()
}
