//! The cache folder may be damaged or cleared at any time.

use std::fs;
use std::path::{Path, PathBuf};

use whittle_sandbox::*;

use crate::support::*;

fn files(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}

fn finds_a_type_error(sandbox: &Sandbox) -> bool {
    sandbox.type_check(&[("a.ts", "const a: 1 = 2")], TSCONFIG).unwrap()[0].code == Some(2322)
}

#[test]
fn a_new_sandbox_touches_nothing_and_the_checker_survives_a_cleared_cache() {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let cache = folder.path().join("cache");
    let sandbox = Sandbox::new(cache.clone());
    assert!(!cache.exists());
    assert!(finds_a_type_error(&sandbox));
    fs::remove_dir_all(&cache).unwrap();
    assert!(finds_a_type_error(&sandbox));
}

#[test]
fn a_damaged_cache_is_rebuilt() {
    SANDBOX.warm();
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    for path in files(&cache()) {
        let copy = folder.path().join(path.strip_prefix(cache()).unwrap());
        let mut bytes = fs::read(&path).unwrap();
        let middle = bytes.len() / 2;
        if path.file_stem().unwrap() == "tsc" {
            bytes.truncate(middle)
        } else {
            bytes[middle] ^= 0xff
        }
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::write(&copy, &bytes).unwrap();
    }
    assert!(finds_a_type_error(&Sandbox::new(folder.path().into())));
}
