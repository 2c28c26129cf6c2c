//! Measures the release executables beside their peers. docs/performance.md has the method.
//! A wrong answer from either side is a panic, so no figure is printed for work that was not done.

#![cfg(target_os = "linux")]

mod activation;
mod calls;
mod check;
mod clicks;
mod datasette;
mod figures;
mod first_token;
pub mod hot;
mod idle;
mod import;
mod lab;
mod ledger;
mod library;
mod loopback;
mod memory;
mod million;
mod needs;
mod npm;
mod projects;
mod python;
mod scale;
mod sizes;
mod start;
mod tasks;
mod workerd;

use std::{env, fs, process::Command, thread};

const ROWS: [(&str, fn()); 19] = [
    ("source", sizes::source),
    ("check", check::after_an_edit),
    ("activation", activation::at_100_megabytes),
    ("read", calls::read),
    ("write", calls::write),
    ("memory", memory::with_many_apps),
    ("million", million::beside_datasette),
    ("import", import::beside_sqlite_utils),
    ("ledger", ledger::with_many_runs),
    ("needs", needs::with_years_of_items),
    ("projects", projects::beside_git_status),
    ("library", library::beside_ripgrep),
    ("lab", lab::beside_promptfoo),
    ("token", first_token::beside_the_model_alone),
    ("start", start::beside_an_empty_window),
    ("scale", scale::every_feature),
    ("clicks", clicks::everywhere),
    ("idle", idle::with_bots_on),
    ("size", sizes::installed),
];

/// Measures the rows with these names, or all of them.
pub fn run(names: &[String]) {
    let known = ROWS.map(|(name, _)| name);
    if let Some(unknown) = names.iter().find(|name| !known.contains(&name.as_str())) {
        eprintln!("There is no row {unknown:?}. Use any of {}, or none for all.", known.join(", "));
        std::process::exit(2);
    }
    println!("{}\n", machine());
    figures::print_heading();
    for (name, measure) in ROWS {
        if names.is_empty() || names.iter().any(|wanted| wanted == name) {
            measure();
        }
    }
}

fn machine() -> String {
    let processors = fs::read_to_string("/proc/cpuinfo").unwrap();
    let model = processors.lines().find_map(|line| line.strip_prefix("model name")?.split(": ").nth(1));
    let disk = Command::new("df").arg("--output=fstype").arg(env::temp_dir()).output().unwrap().stdout;
    format!(
        "{} cores of {}, load {}, data on {}, workerd {}",
        thread::available_parallelism().unwrap(),
        model.unwrap_or(env::consts::ARCH),
        fs::read_to_string("/proc/loadavg").unwrap().split(' ').next().unwrap(),
        String::from_utf8_lossy(&disk).lines().last().unwrap(),
        workerd::VERSION,
    )
}
