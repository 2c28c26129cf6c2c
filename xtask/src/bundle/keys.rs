//! The keys that sign a release. They come from the environment: all of them, or none.

use std::{env, process::Command};

use anyhow::{Result, bail, ensure};

/// The minisign key that the executables trust, as `tauri signer generate` writes it.
pub const PUBLIC_KEY: &str = "WHITTLE_RELEASE_KEY";
/// Where releases are published, laid out as GitHub's are.
pub const RELEASES: &str = "WHITTLE_RELEASES";
pub const RPM_PUBLIC_KEY: &str = "WHITTLE_RPM_KEY";
pub const THUMBPRINT: &str = "WHITTLE_WINDOWS_THUMBPRINT";

const EVERYWHERE: &[&str] = &["TAURI_SIGNING_PRIVATE_KEY", PUBLIC_KEY, RELEASES];
const ON_LINUX: &[&str] = &["TAURI_SIGNING_RPM_KEY", RPM_PUBLIC_KEY];
const ON_MACOS: &[&str] = &[
    "APPLE_CERTIFICATE",
    "APPLE_CERTIFICATE_PASSWORD",
    "APPLE_SIGNING_IDENTITY",
    "APPLE_ID",
    "APPLE_PASSWORD",
    "APPLE_TEAM_ID",
];
const PASSWORDS: [&str; 2] = ["TAURI_SIGNING_PRIVATE_KEY_PASSWORD", "TAURI_SIGNING_RPM_KEY_PASSPHRASE"];

pub struct Keys(Vec<(&'static str, String)>);

impl Keys {
    /// None for an unsigned build.
    pub fn from_environment() -> Result<Option<Self>> {
        // A secret that a workflow lacks arrives as empty text.
        Self::from(env::consts::OS, |name| env::var(name).ok().filter(|value| !value.is_empty()))
    }

    fn from(os: &str, variable: impl Fn(&str) -> Option<String>) -> Result<Option<Self>> {
        let own = match os {
            "macos" => ON_MACOS,
            "windows" => &[THUMBPRINT],
            _ => ON_LINUX,
        };
        let needed = [EVERYWHERE, own].concat();
        let missing: Vec<_> = needed.iter().copied().filter(|name| variable(name).is_none()).collect();
        // An address signs nothing, and a workflow always has one.
        if needed.iter().all(|name| *name == RELEASES || missing.contains(name)) {
            return Ok(None);
        }
        if !missing.is_empty() {
            bail!("a signed build also needs {}. See docs/releasing.md.", missing.join(", "));
        }
        // The updater refuses any other, which would show only once the build was installed.
        ensure!(variable(RELEASES).is_some_and(|it| it.starts_with("https://")), "{RELEASES} must begin with https://");
        let all = needed.into_iter().chain(PASSWORDS).map(|name| (name, variable(name).unwrap_or_default()));
        Ok(Some(Self(all.collect())))
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|(its, _)| *its == name).map(|(_, value)| value.as_str())
    }

    pub fn give_to<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        command.envs(self.0.iter().cloned())
    }
}

/// Build scripts and npm's hooks are other people's code, so only the bundler is given the keys.
pub fn withhold_from(command: &mut Command) {
    for name in [EVERYWHERE, ON_LINUX, ON_MACOS, &PASSWORDS].concat() {
        command.env_remove(name);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with(os: &str, set: &[&str]) -> Result<Option<Keys>> {
        Keys::from(os, |name| set.contains(&name).then(|| "https://x".into()))
    }

    #[test]
    fn a_build_is_signed_by_every_key_of_its_platform_or_by_none() {
        assert!(with("linux", &[]).unwrap().is_none());
        assert!(with("linux", &[RELEASES]).unwrap().is_none());
        assert!(with("linux", &[EVERYWHERE, ON_LINUX].concat()).unwrap().is_some());
        let half = with("windows", &[EVERYWHERE, ON_LINUX].concat()).err().unwrap();
        assert!(half.to_string().contains(THUMBPRINT), "{half}");
        let plain = Keys::from("linux", |_| Some("http://x".into())).err().unwrap();
        assert!(plain.to_string().contains("https://"), "{plain}");
    }
}
