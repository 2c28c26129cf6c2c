//! Holds the README and `docs/` to what is there.

mod configuration;
mod links;

use std::path::{Path, PathBuf};

fn repository() -> PathBuf {
    // Read as it runs, since one target folder can serve several clones.
    Path::new(&std::env::var_os("CARGO_MANIFEST_DIR").unwrap()).join("../..").canonicalize().unwrap()
}
