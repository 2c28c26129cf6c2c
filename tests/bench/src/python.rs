//! The peers that come from PyPI.

use std::{path::PathBuf, process::Command};

use whittle_e2e::executable;

pub const DATASETTE: &str = "0.65.7";
pub const SQLITE_UTILS: &str = "4.4";

/// Installs them beside the executables, if they are not there yet.
pub fn program(name: &str) -> PathBuf {
    let folder = executable("whittle").with_file_name(format!("python-{DATASETTE}-{SQLITE_UTILS}"));
    let program = folder.join("bin").join(name);
    if !program.exists() {
        let run = |command: &mut Command| {
            assert!(command.stdout(std::io::stderr()).status().unwrap().success(), "{command:?} failed");
        };
        run(Command::new("python3").args(["-m", "venv"]).arg(&folder));
        let packages = [format!("datasette=={DATASETTE}"), format!("sqlite-utils=={SQLITE_UTILS}")];
        run(Command::new(folder.join("bin/pip")).args(["install", "--quiet"]).args(packages));
    }
    program
}
