//! Installs the system and npm packages that a task needs, and only those that are missing.

use std::{fs, path::PathBuf, process::Command};

use anyhow::{Result, ensure};

use crate::{npm, program, repository, run, target};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Build,
    Test,
}

const TO_BUILD: &[&str] =
    &["build-essential", "pkg-config", "libssl-dev", "libwebkit2gtk-4.1-dev", "libayatana-appindicator3-dev"];

const TO_TEST: &[&str] = &[
    "adwaita-icon-theme",
    "bubblewrap",
    "dbus",
    "dunst",
    "fonts-dejavu-core",
    "git",
    "gnome-keyring",
    "iproute2",
    "libglib2.0-bin",
    "libsecret-tools",
    "minisign",
    "poppler-utils",
    "pulseaudio",
    "ripgrep",
    "sqlite3",
    "systemd",
    "webkit2gtk-driver",
    "xdotool",
    "xvfb",
];

const CLAUDE_CODE: &str = "@anthropic-ai/claude-code@2.1.358";

pub fn prepare(purpose: Purpose) -> Result<()> {
    if cfg!(target_os = "linux") {
        system_packages(&[TO_BUILD, if purpose == Purpose::Test { TO_TEST } else { &[] }].concat())?;
    }
    npm_packages()
}

/// The real Claude Code, for the tests of its route.
pub fn claude_code() -> Result<()> {
    if cfg!(target_os = "linux") {
        beside_the_build("claude-code", CLAUDE_CODE)?;
    }
    Ok(())
}

/// Installs a large npm package that only one task needs. No PATH leads to its folder.
pub fn beside_the_build(name: &str, package: &str) -> Result<PathBuf> {
    let folder = target()?.join(name);
    let stamp = folder.join("installed");
    if fs::read_to_string(&stamp).ok().as_deref() != Some(package) {
        fs::create_dir_all(&folder)?;
        let mut install = npm();
        install.args(["install", "--no-audit", "--no-fund", "--ignore-scripts=false", "--prefix"]);
        run(install.arg(&folder).arg(package))?;
        fs::write(stamp, package)?;
    }
    Ok(folder)
}

fn system_packages(wanted: &[&str]) -> Result<()> {
    let Ok(listed) = program("dpkg-query").args(["--show", "--showformat=${db:Status-Status} ${Package}\\n"]).output()
    else {
        return without_apt(wanted);
    };
    let listed = String::from_utf8_lossy(&listed.stdout);
    let installed: Vec<_> = listed.lines().filter_map(|line| line.strip_prefix("installed ")).collect();
    let missing: Vec<_> = wanted.iter().filter(|package| !installed.contains(package)).collect();
    if missing.is_empty() {
        return Ok(());
    }
    // One broken source fails the update, and the packages may well come from another.
    if let Err(error) = run(apt()?.arg("update")) {
        eprintln!("{error}");
    }
    run(apt()?.args(["install", "--yes", "--no-install-recommends"]).args(missing))
}

fn apt() -> Result<Command> {
    let is_root = program("id").arg("-u").output()?.stdout == b"0\n";
    let mut apt = program(if is_root { "env" } else { "sudo" });
    apt.args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "-o", "DPkg::Lock::Timeout=300"]);
    Ok(apt)
}

fn without_apt(wanted: &[&str]) -> Result<()> {
    let list = format!("This system has no apt. Whittle needs its versions of:\n  {}", wanted.join("\n  "));
    let found = program("pkg-config").args(["--exists", "webkit2gtk-4.1", "openssl"]).status();
    ensure!(found.is_ok_and(|status| status.success()), "{list}\nInstall them, and run this again.");
    eprintln!("{list}");
    Ok(())
}

/// `npm ci` starts from nothing, so it runs only when the lock file differs from the one it last installed.
fn npm_packages() -> Result<()> {
    let wanted = fs::read(repository().join("package-lock.json"))?;
    let stamp = repository().join("node_modules/.installed-lock.json");
    if fs::read(&stamp).ok().as_ref() != Some(&wanted) {
        run(npm().args(["ci", "--include=dev", "--no-audit", "--no-fund"]))?;
        fs::write(stamp, wanted)?;
    }
    Ok(())
}
