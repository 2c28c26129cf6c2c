//! Finds the functions that everyday work runs, for `src-tauri/build/hot.rs`. It needs valgrind, and symbols.

use std::{collections::BTreeSet, fs, thread, time::Duration};

use whittle_e2e::{Running, World, executable, repository};

use crate::loopback;

const EXPERIMENT: &str = "
models = ['near:small']
repeats = 20
inputs = ['Who is there?']
variants = [{ name = 'baseline', text = 'Be brief.' }]
checks = [{ name = 'answers', kind = 'text_matches', pattern = 'Me' }]";

/// What any start, command and model call go through. With apps and the window too, half of all code would be listed.
const COMMANDS: [&[&str]; 3] = [&["ask", "Hello"], &["lab", "run", "experiment.toml"], &["needs"]];

pub fn list() {
    let world = World::headless();
    let model = loopback::model(|_| "Me.".into());
    let route = format!("kind = 'openai-compatible'\nbase_url = 'http://{model}/v1'\nlocation = 'local'");
    world.configure(&format!("[routes.near]\n{route}\n[models]\ndefault = 'near:small'"));
    world.write("experiment.toml", EXPERIMENT);
    let profiles = world.home().join("profiles");
    fs::create_dir(&profiles).unwrap();
    let watch = |name, args: &[&str]| {
        let mut valgrind = world.command("valgrind");
        valgrind.args(["--tool=callgrind", "--demangle=no", "--compress-strings=no", "--separate-recs=1"]);
        valgrind.arg(format!("--callgrind-out-file={}/%p", profiles.display()));
        Running::start(valgrind.arg(executable(name)).args(args))
    };

    let mut host = watch("whittle-desktop", &["--no-window"]);
    host.wait_for_output("is running");
    for args in COMMANDS {
        watch("whittle", args).finish().exited(0);
    }
    // For the upkeep that follows by itself.
    thread::sleep(Duration::from_secs(20));
    world.json(&["stop"]);
    host.finish().exited(0);

    let files = fs::read_dir(&profiles).unwrap().map(|file| fs::read_to_string(file.unwrap().path()).unwrap());
    let names: BTreeSet<_> = files.flat_map(|profile| ours(&profile)).map(|name| name + "\n").collect();
    assert!(names.contains("sqlite3_step\n"), "the executables have no symbols");
    fs::write(repository().join("src-tauri/build/hot.txt"), String::from_iter(names)).unwrap();
}

/// The functions of our executables, without the hash or number at their end, which differs from build to build.
fn ours(profile: &str) -> Vec<String> {
    let folder = format!("ob={}", executable("whittle").display());
    let (mut is_ours, mut names) = (false, Vec::new());
    for line in profile.lines() {
        if line.starts_with("ob=") {
            is_ours = line.starts_with(&folder);
        } else if let Some(name) = line.strip_prefix("fn=").filter(|name| is_ours && !name.starts_with(['0', '('])) {
            let hash = name.starts_with("_ZN").then(|| name.rfind("17h").map(|at| at + 3)).flatten();
            names.push(name[..hash.or(name.find('.')).unwrap_or(name.len())].into());
        }
    }
    names
}
