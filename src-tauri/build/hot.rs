//! Has the linker put the code of everyday work side by side.
//!
//! Linux maps an executable 64 KB at a time. Scattered, the few functions that run would bring in most of it, from the
//! disk and into memory. `cargo xtask hot` writes the list, and a name that has gone stale does no harm.

use std::{env, error::Error, fs, path::Path};

pub fn gather() -> Result<(), Box<dyn Error>> {
    // Matching the names adds seconds to each link.
    if env::var("CARGO_CFG_TARGET_OS")? != "linux" || env::var("PROFILE")? != "release" {
        return Ok(());
    }
    let sections = include_str!("hot.txt").lines().map(|name| format!(".text.{name}* .text.unlikely.{name}*\n"));
    let sections: String = sections.collect();
    let script = Path::new(&env::var("OUT_DIR")?).join("hot.ld");
    fs::write(&script, format!("SECTIONS {{ .text.hot : {{ *({sections}) }} }} INSERT BEFORE .text;"))?;
    println!("cargo::rustc-link-arg-bins=-T{}", script.display());
    Ok(())
}
