//! From launch to a usable Today, and the memory that the open window takes.

use std::{
    fs,
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
    thread,
    time::Duration,
};

use whittle_api::Client;
use whittle_e2e::{Running, Window, World, executable, wait_for};

use crate::{
    figures::{Row, Unit, in_turns},
    memory, projects,
};

/// Nothing is asked of a window for this long, so that asking does not slow its start.
const UNDISTURBED: Duration = Duration::from_secs(1);
/// Long enough for the tray and the sandbox, which Whittle loads after its first paint.
const SETTLED: Duration = Duration::from_secs(3);
const FILES: u32 = 50_000;

pub fn beside_an_empty_window() {
    let mut world = World::headless();
    for starter in ["notes", "expenses", "habits"] {
        world.json(&["new", starter, "--starter", starter]);
    }
    Client::stop(&world.root()).unwrap();
    world.add_display();
    let (ours, empty) = (executable("whittle"), executable("empty-window"));
    // Whittle draws so where there is no GPU. The second peer shows how much of a difference is owed to that.
    let plain = script(&world, "plain", &format!("WEBKIT_DISABLE_COMPOSITING_MODE=1 exec {empty:?}"));
    let print = |work, unit, [whittle, empty, plain]: [f64; 3], factor: f64| {
        let peers = &[("empty Tauri window", empty), ("without OpenGL", plain)];
        Row { work, unit, whittle, peers, target: empty * factor }.print();
    };
    let starts = |shown| {
        let [mut a, mut b, mut c] = [(&ours, shown), (&empty, ""), (&plain, "")].map(|(program, shown)| {
            let world = &world;
            move || until_usable(world, program, shown)
        });
        in_turns(9, 1, [&mut a, &mut b, &mut c])
    };

    print("Start to a usable Today", Unit::Milliseconds, starts("Habits"), 1.5);
    let [mut a, mut b, mut c] = [(&ours, "Whittle"), (&empty, "Empty"), (&plain, "Empty")].map(|(program, title)| {
        let world = &world;
        move || settled(world, program, title)
    });
    print("Memory with the window open", Unit::Megabytes, in_turns(3, 1, [&mut a, &mut b, &mut c]), 1.3);

    load(&world);
    let times = starts("Where you left off");
    print("Start to a usable Today, with 200 repositories and 50,000 files", Unit::Milliseconds, times, 1.5);
}

/// The repositories are both projects and clones, and those that are behind fill Needs you.
fn load(world: &World) {
    projects::make_repositories(world);
    for note in 0..FILES {
        world.write(
            format!("notes/{}/{note}.md", note / 500),
            &format!("# Note {note}\n\nIt follows note {}.", note / 2),
        );
    }
    for args in [&["projects", "code"][..], &["clones", "add", "code"], &["library", "add", "notes"]] {
        world.json(args);
    }
    assert_eq!(world.json(&["library"])[0]["counts"]["docs"], FILES);
    for number in 0..100 {
        world.json(&["commitments", "add", &format!("Send report {number}"), "--due", &format!("in {number} days")]);
        world.json(&["capture", &format!("Thought {number}"), "--classification", "internal"]);
    }
    for project in ["001", "002", "003"] {
        world.json(&["pins", "add", "project", project]);
    }
    assert!(world.json(&["needs"]).as_array().unwrap().len() >= 10);
    Client::stop(&world.root()).unwrap();
}

/// WebDriver does the launching, so a script notes the time and then becomes the program.
fn until_usable(world: &World, program: &Path, shown: &str) -> f64 {
    let script = script(world, "launch", "echo $EPOCHREALTIME > launched\nexec ./program");
    let link = world.home().join("program");
    _ = fs::remove_file(&link);
    std::os::unix::fs::symlink(program, link).unwrap();

    let window = Window::launch(world, &script);
    thread::sleep(UNDISTURBED);
    let mark = "return performance.timeOrigin + performance.getEntriesByName('usable')[0]?.startTime";
    let usable = wait_for("the mark `usable`", || window.script(mark).as_f64());
    window.wait_for_text(shown);
    let launched: f64 = fs::read_to_string(world.home().join("launched")).unwrap().trim().parse().unwrap();
    usable - launched * 1e3
}

fn script(world: &World, name: &str, lines: &str) -> PathBuf {
    let script = world.home().join(name);
    world.write(&script, &format!("#!/bin/bash\n{lines}\n"));
    fs::set_permissions(&script, fs::Permissions::from_mode(0o700)).unwrap();
    script
}

/// With no WebDriver, which would share the window's libraries and so take a part of their size.
fn settled(world: &World, program: &Path, title: &str) -> f64 {
    let process = Running::start(&mut world.command(program));
    world.wait_for_window(title);
    thread::sleep(SETTLED);
    memory::megabytes(process.pid())
}
