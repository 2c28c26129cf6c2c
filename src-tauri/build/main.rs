//! Builds the UI if it is missing, so that a plain `cargo build` or `cargo install` embeds it, and prepares the link.

mod hot;
mod toolkit;

use std::{path::Path, process::Command};

fn main() {
    println!("cargo::rerun-if-changed=../ui/dist");
    if !Path::new("../ui/dist/index.html").exists() {
        // The sandbox's build script has installed the npm packages by now.
        let npm = if cfg!(windows) { "npm.cmd" } else { "npm" };
        let built = Command::new(npm).args(["run", "build"]).current_dir("..").stdout(std::io::stderr()).status();
        assert!(built.expect("could not run npm: install Node.js").success(), "`npm run build` failed: try `npm ci`");
    }
    hot::gather().expect("could not write the linker's script");
    toolkit::defer().expect("could not read GTK and WebKit: the README names the packages to install");
    tauri_build::build();
}
