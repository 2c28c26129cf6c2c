//! 50,000 files of real crates, beside ripgrep.

use std::{env, fs, path::Path, process::Command};

use walkdir::WalkDir;
use whittle_e2e::World;

use crate::figures::{Row, Unit, in_turns, print_aside, timed};

const FILES: usize = 50_000;
const ENDINGS: [&str; 8] = ["rs", "md", "toml", "c", "h", "py", "txt", "html"];
/// A rare word, a name, a phrase, two usual words, one that a third of the files have, and some that most have.
const QUERIES: [&str; 7] =
    ["levenshtein", "BufReader", "\"stack overflow\"", "timeout connection", "error", "the", "pub fn"];

/// Fills the folder `crates` with the crates that cargo has unpacked, going round again if there are too few.
fn gather(world: &World) {
    let cargo = env::var_os("CARGO_HOME").map_or_else(|| env::home_dir().unwrap().join(".cargo"), Into::into);
    let unpacked = cargo.join("registry/src");
    let walk = WalkDir::new(&unpacked).sort_by_file_name().into_iter().map(Result::unwrap);
    let is_text = |path: &Path| ENDINGS.iter().any(|ending| path.extension() == Some(ending.as_ref()));
    let files: Vec<_> = walk
        .filter(|file| file.file_type().is_file() && (1..2 << 20).contains(&file.metadata().unwrap().len()))
        .map(|file| file.path().strip_prefix(&unpacked).unwrap().to_owned())
        .filter(|path| is_text(path) && !path.to_string_lossy().contains("/.") && !whittle_library::is_secret(path))
        .collect();
    for (number, path) in files.iter().cycle().take(FILES).enumerate() {
        let to = world.home().join(format!("crates/{}", number / files.len())).join(path);
        fs::create_dir_all(to.parent().unwrap()).unwrap();
        fs::copy(unpacked.join(path), to).unwrap();
    }
}

pub fn beside_ripgrep() {
    let world = World::headless();
    gather(&world);
    let host = world.serve();
    let ripgrep = |query: &str| {
        let words = if query.contains('"') { query.trim_matches('"') } else { query.split(' ').next().unwrap() };
        let mut command = Command::new("rg");
        command.args(["--no-config", "-l", "-i", "-F", words]).arg(world.home().join("crates"));
        timed(|| assert!(command.output().expect("ripgrep is not installed").status.success())).1
    };
    let once = ("one ripgrep", ripgrep(QUERIES[0]));

    let (added, took) = timed(|| {
        world.command(whittle_e2e::executable("whittle")).args(["--json", "library", "add", "crates"]).output()
    });
    let added: serde_json::Value = serde_json::from_slice(&added.unwrap().stdout).unwrap();
    assert_eq!(added["lastPass"]["read"], FILES);
    print_aside("Index 50,000 files", Unit::Milliseconds, took, once);
    let status = fs::read_to_string(format!("/proc/{}/status", host.pid())).unwrap();
    let peak =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB")?.parse::<f64>().ok());
    let bytes = |folder: &Path| -> u64 {
        WalkDir::new(folder).into_iter().map(|file| file.unwrap().metadata().unwrap().len()).sum()
    };
    let files = ("the files", bytes(&world.home().join("crates")) as f64 / 1e6);
    print_aside("  the host's peak memory", Unit::Megabytes, peak.unwrap() / 1e3, files);
    print_aside("  the index", Unit::Megabytes, bytes(&world.root().cache()) as f64 / 1e6, files);

    let (again, took) = timed(|| world.json(&["library", "index"]));
    assert_eq!((&again[0]["lastPass"]["read"], &again[0]["lastPass"]["unchanged"]), (&0.into(), &FILES.into()));
    print_aside("  again, reading none", Unit::Milliseconds, took, once);

    for query in QUERIES {
        let mut search = || {
            let (found, took) =
                timed(|| world.command(whittle_e2e::executable("whittle")).args(["search", query]).output());
            assert!(String::from_utf8_lossy(&found.unwrap().stdout).contains("crates: "));
            took
        };
        let [whittle, theirs] = in_turns(7, 1, [&mut search, &mut || ripgrep(query)]);
        let work = &format!("`whittle search` {query}");
        Row { work, unit: Unit::Milliseconds, whittle, peers: &[("ripgrep", theirs)], target: theirs / 10.0 }.print();
    }
}
