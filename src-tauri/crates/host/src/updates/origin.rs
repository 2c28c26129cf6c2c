//! Where this build came from, which decides whether it can update itself.

use std::{env, path::PathBuf};

use whittle_api::release;
use whittle_store::{Code, Error, Result, files::real_path};

use super::Updater;
use crate::Host;

/// Who signed this build, and so may replace it.
pub struct Publisher {
    pub key: String,
    /// An address laid out as GitHub's releases are.
    pub releases: String,
}

impl Publisher {
    /// A test can make a debug build a signed one. A release trusts only what it was compiled with.
    pub(super) fn of_this_build() -> Option<Self> {
        let setting = |name, compiled: Option<&str>| {
            env::var(name).ok().filter(|_| cfg!(debug_assertions)).or(compiled.map(String::from))
        };
        let (key, releases) = ("WHITTLE_RELEASE_KEY", "WHITTLE_RELEASES");
        Some(Self { key: setting(key, release::KEY)?, releases: setting(releases, release::RELEASES)? })
    }
}

/// Fails with why this host cannot update itself, and what to do instead.
pub(super) fn means(host: &Host) -> Result<(Publisher, &dyn Updater)> {
    let cannot = |message: String| Error::new(Code::Unavailable, message);
    let Some(publisher) = Publisher::of_this_build() else {
        // Cargo lists what it has installed beside its `bin`.
        let why = if from_program("../.crates.toml").is_some() {
            "This unsigned build was made by `cargo install`, so it does not update itself. \
             Run that command again, and then `whittle stop`."
        } else {
            "This is an unsigned build, so it has no key to verify an update with. \
             Install a signed release, or build the newer source."
        };
        return Err(cannot(why.into()));
    };
    let by_hand = format!("install the package from {}.", publisher.releases);
    match host.desktop().map(|desktop| desktop.updater()) {
        Ok(updater) if updater.is_packaged() => Ok((publisher, updater)),
        Ok(_) => Err(cannot(format!("This copy is not in a package that it could replace. To update, {by_hand}"))),
        Err(_) => Err(cannot(format!(
            "Whittle is running with no window, and updates itself only on a desktop. Run `whittle` there, or {by_hand}"
        ))),
    }
}

/// Where `cargo xtask bundle` puts them.
pub(super) fn licences() -> Option<PathBuf> {
    let folder = match env::consts::OS {
        "macos" => "../Resources",
        "windows" => ".",
        _ => "../share/doc/whittle",
    };
    from_program(&format!("{folder}/THIRD-PARTY-LICENSES.txt"))
}

/// That file, if it is there.
fn from_program(path: &str) -> Option<PathBuf> {
    real_path(env::current_exe().ok()?.parent()?.join(path)).ok()
}
