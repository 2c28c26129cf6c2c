//! Peers that come from npm.

use std::{path::PathBuf, process::Command};

use whittle_e2e::executable;

/// Its `node_modules`. It is installed beside the executables, if it is not there yet.
pub fn installed(package: &str, version: &str) -> PathBuf {
    let folder = executable("whittle").with_file_name(format!("{package}-{version}"));
    let modules = folder.join("node_modules");
    // npm writes this last.
    if !modules.join(".package-lock.json").exists() {
        let mut npm = Command::new("npm");
        npm.args(["install", "--ignore-scripts", "--no-audit", "--no-fund", "--prefix"]).arg(folder);
        let installed = npm.arg(format!("{package}@{version}")).stdout(std::io::stderr()).status();
        assert!(installed.unwrap().success(), "npm could not install {package}");
    }
    modules
}
