//! Keeps the targets in step with the parsers, between runs of the fuzzer.

#![cfg(target_os = "linux")]

use std::{fs, process::Command};

#[test]
fn every_target_passes_its_seeds() {
    for seeds in fs::read_dir("seeds").unwrap() {
        let (seeds, folder) = (seeds.unwrap().path(), tempfile::tempdir().unwrap());
        let mut fuzzer = Command::new(env!("CARGO_BIN_EXE_whittle-fuzz"));
        fuzzer.env_clear().env("WHITTLE_FUZZ", seeds.file_stem().unwrap()).current_dir(&folder);
        let ended = fuzzer.args(["corpus", "-runs=0"]).output().unwrap();
        assert!(ended.status.success(), "{}: {}", seeds.display(), String::from_utf8_lossy(&ended.stderr));
    }
}
