//! Builds the fuzzer with its counters, and runs its targets one after another.

use std::fs;

use anyhow::{Context, Result, ensure};

use crate::{
    cargo, program, repository, run,
    setup::{self, Purpose},
    target,
};

/// `args` are the seconds for each target, and then the targets, which are all of them if none is named.
pub fn fuzz(args: &[String]) -> Result<()> {
    ensure!(cfg!(target_os = "linux"), "the fuzzer runs only on Linux");
    let (seconds, named) = args.split_first().map_or(("30", args), |(seconds, named)| (seconds, named));
    // To libFuzzer, 0 is for ever.
    let seconds = seconds.parse::<u32>().ok().filter(|seconds| *seconds > 0);
    let seconds = seconds.context("give the seconds first, as in `cargo xtask fuzz 60 csv`")?;
    let source = repository().join("tests/fuzz");
    let seeds = fs::read_dir(source.join("seeds"))?.flatten();
    let mut all: Vec<_> = seeds.filter_map(|file| Some(file.path().file_stem()?.to_str()?.to_owned())).collect();
    all.sort();
    ensure!(named.iter().all(|name| all.contains(name)), "the targets are {}", all.join(", "));

    setup::prepare(Purpose::Build)?;
    let mut build = cargo();
    build.args(["build", "--locked", "--bin", "whittle-fuzz"]);
    run(build.env("RUSTC_WORKSPACE_WRAPPER", source.join("instrument.sh")))?;

    let mut failed = String::new();
    for name in if named.is_empty() { &all } else { named } {
        let folder = target()?.join("fuzz").join(name);
        fs::create_dir_all(&folder)?;
        let mut fuzzer = program(target()?.join("debug/whittle-fuzz"));
        fuzzer.current_dir(&folder).env("WHITTLE_FUZZ", name).args(["corpus", "-timeout=10", "-verbosity=0"]);
        let words = source.join(format!("words/{name}.dict"));
        fuzzer.args(words.exists().then(|| format!("-dict={}", words.display())));
        eprintln!("Fuzzing {name}");
        if run(fuzzer.args(["-print_final_stats=1", "-print_funcs=0", &format!("-max_total_time={seconds}")])).is_err()
        {
            failed += &format!("\n  {}", folder.display());
        }
    }
    ensure!(failed.is_empty(), "the inputs that failed are in:{failed}");
    Ok(())
}
