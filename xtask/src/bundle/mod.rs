//! `cargo xtask bundle`: this platform's packages, with their checksums and signatures. Tauri's bundler makes them.

pub mod keys;

use std::{
    env::{
        self,
        consts::{ARCH, EXE_SUFFIX},
    },
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, bail, ensure};
use base64::prelude::*;
use minisign_verify::{PublicKey, Signature};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use self::keys::{Keys, PUBLIC_KEY, RELEASES, RPM_PUBLIC_KEY, THUMBPRINT};
use crate::{Purpose, licences, packaged_with, prepare_with_ui, printed, program, repository, run, setup, target};

const TAURI: &str = "@tauri-apps/cli@2.13.1";
const VERSION: &str = env!("CARGO_PKG_VERSION");
/// As the updater spells it.
const OS: &str = if cfg!(target_os = "macos") { "darwin" } else { env::consts::OS };

/// As the bundler names it, and how its file's name ends.
type Format = (&'static str, &'static str);

fn formats(asked: &[String]) -> Result<Vec<Format>> {
    let (usual, others): (&[Format], &[Format]) = match OS {
        "darwin" => (&[("app", ".app.tar.gz"), ("dmg", ".dmg")], &[]),
        "windows" => (&[("nsis", "-setup.exe")], &[]),
        // An AppImage is made with tools that the bundler downloads.
        _ => (&[("deb", ".deb"), ("rpm", ".rpm")], &[("appimage", ".AppImage")]),
    };
    let known = [usual, others].concat();
    let named = |name: &String| {
        let names = || known.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ");
        known.iter().copied().find(|(its, _)| its == name).with_context(|| format!("{name} is not one of {}", names()))
    };
    if asked.is_empty() { Ok(usual.into()) } else { asked.iter().map(named).collect() }
}

pub fn bundle(asked: &[String]) -> Result<()> {
    let (formats, keys) = (formats(asked)?, Keys::from_environment()?);
    prepare_with_ui(Purpose::Build)?;
    let mut build = packaged_with(&[]);
    run(build.envs([PUBLIC_KEY, RELEASES].into_iter().filter_map(|name| Some((name, keys.as_ref()?.get(name)?)))))?;

    // The bundler knows only the release profile, and marks the executables in place, so it gets a target of its own.
    let (stage, out) = (emptied(target()?.join("stage"))?, emptied(target()?.join("packages"))?);
    let made = emptied(stage.join("release/bundle"))?;
    for name in ["whittle", "whittle-desktop"].map(|name| format!("{name}{EXE_SUFFIX}")) {
        fs::copy(target()?.join("dist").join(&name), stage.join("release").join(&name))?;
    }
    let mut bundler = tauri(keys.as_ref())?;
    bundler.env("CARGO_TARGET_DIR", &stage);
    bundler.args(["bundle", "--ci", "--config"]).arg(repository().join("bundle/tauri.conf.json"));
    bundler.arg("--config").arg(extras(&stage, keys.as_ref())?).args(keys.is_none().then_some("--no-sign"));
    run(bundler.arg("--bundles").args(formats.iter().map(|(name, _)| name)))?;

    let (mut sums, mut updates) = (String::new(), json!({}));
    for format @ (kind, ending) in formats {
        let name = format!("whittle-{VERSION}-{ARCH}{}{ending}", if keys.is_some() { "" } else { "-unsigned" });
        collect(&made, format, &out.join(&name))?;
        sums += &format!("{:x}  {name}\n", Sha256::digest(fs::read(out.join(&name))?));
        if let Some(keys) = &keys {
            let url = format!("{}/download/v{VERSION}/{name}", keys.get(RELEASES).unwrap_or_default());
            updates[format!("{OS}-{ARCH}-{kind}")] = json!({ "url": url, "signature": sign(&out.join(&name), keys)? });
        }
    }
    let sums_file = out.join(format!("SHA256SUMS-{OS}-{ARCH}"));
    fs::write(&sums_file, &sums)?;
    eprint!("\nIn {}:\n{sums}", out.display());
    let Some(keys) = keys else {
        eprintln!("These packages are UNSIGNED, and will not update themselves. See docs/releasing.md.");
        return Ok(());
    };
    sign(&sums_file, &keys)?;
    let latest = json!({ "version": VERSION, "platforms": updates });
    fs::write(out.join(format!("latest-{OS}-{ARCH}.json")), format!("{latest:#}\n"))?;
    fs::write(out.join("whittle.pub"), public_key(&keys)?)?;
    keys.get(RPM_PUBLIC_KEY).map(|key| fs::write(out.join("whittle-rpm.asc"), format!("{key}\n"))).transpose()?;
    Ok(())
}

fn tauri(keys: Option<&Keys>) -> Result<Command> {
    let mut tauri = program("node");
    tauri.arg(setup::beside_the_build("tauri", TAURI)?.join("node_modules/@tauri-apps/cli/tauri.js"));
    keys.map(|keys| keys.give_to(&mut tauri));
    Ok(tauri)
}

/// Writes the files that are made for each build, and gives the config that puts them in the packages.
fn extras(folder: &Path, keys: Option<&Keys>) -> Result<PathBuf> {
    let write = |name: &str, text: String| fs::write(folder.join(name), text).map(|()| folder.join(name));
    let (ours, theirs) = (repository().join("LICENSE"), write("THIRD-PARTY-LICENSES.txt", licences::notices()?)?);
    let completions = |shell: &str| -> Result<PathBuf> {
        let script = printed(program(target()?.join("dist/whittle")).args(["completions", shell]))?;
        Ok(write(&format!("whittle.{shell}"), script)?)
    };
    let files = |licence: &str, zsh: &str| -> Result<Value> {
        Ok(json!({ "files": {
            licence: ours,
            "/usr/share/doc/whittle/CHANGELOG.md": repository().join("CHANGELOG.md"),
            "/usr/share/icons/hicolor/scalable/apps/whittle-desktop.svg": repository().join("icons/icon.svg"),
            "/usr/share/doc/whittle/THIRD-PARTY-LICENSES.txt": theirs,
            "/usr/share/bash-completion/completions/whittle": completions("bash")?,
            "/usr/share/fish/vendor_completions.d/whittle.fish": completions("fish")?,
            format!("/usr/share/zsh/{zsh}/_whittle"): completions("zsh")?,
        }}))
    };
    let bundle = if OS == "linux" {
        let deb = files("/usr/share/doc/whittle/copyright", "vendor-completions")?;
        let rpm = files("/usr/share/licenses/whittle/LICENSE", "site-functions")?;
        json!({ "linux": { "deb": deb, "rpm": rpm, "appimage": deb } })
    } else {
        let (ours, theirs) = (ours.to_string_lossy(), theirs.to_string_lossy());
        let mut resources = json!({ ours: "LICENSE.txt", theirs: "THIRD-PARTY-LICENSES.txt" });
        if OS == "windows" {
            // The installer takes both executables for the main one, and so would carry only the first.
            resources[&*folder.join("release/whittle.exe").to_string_lossy()] = "whittle.exe".into();
        }
        let thumbprint = keys.and_then(|keys| keys.get(THUMBPRINT));
        json!({ "resources": resources, "windows": { "certificateThumbprint": thumbprint } })
    };
    Ok(write("extras.json", json!({ "version": VERSION, "bundle": bundle }).to_string())?)
}

fn collect(made: &Path, (kind, ending): Format, to: &Path) -> Result<()> {
    if kind == "app" {
        // What the updater unpacks over an installed app.
        return run(program("tar").arg("-czf").arg(to).arg("-C").arg(made.join("macos")).arg("Whittle.app"));
    }
    let files = fs::read_dir(made.join(kind))?.flatten().map(|entry| entry.path());
    match &files.filter(|file| file.to_string_lossy().ends_with(ending)).collect::<Vec<_>>()[..] {
        [package] => Ok(fs::rename(package, to)?),
        found => bail!("the bundler made {} files that end in {ending}", found.len()),
    }
}

/// Leaves minisign's file beside `file`, and gives the signature as the updater reads it.
fn sign(file: &Path, keys: &Keys) -> Result<String> {
    printed(tauri(Some(keys))?.args(["signer", "sign", "--app-version", VERSION]).arg(file))?;
    let encoded = fs::read_to_string(file.with_added_extension("sig"))?;
    fs::remove_file(file.with_added_extension("sig"))?;
    let signature = decoded(&encoded)?;
    // With another key, every installed copy would refuse every later release.
    let verified =
        PublicKey::decode(&public_key(keys)?)?.verify(&fs::read(file)?, &Signature::decode(&signature)?, false);
    ensure!(verified.is_ok(), "{PUBLIC_KEY} is not the public half of the signing key");
    fs::write(file.with_added_extension("minisig"), signature)?;
    Ok(encoded)
}

fn public_key(keys: &Keys) -> Result<String> {
    decoded(keys.get(PUBLIC_KEY).unwrap_or_default()).with_context(|| format!("{PUBLIC_KEY} is not a public key"))
}

/// Tauri wraps minisign's files in base64.
fn decoded(text: &str) -> Result<String> {
    Ok(String::from_utf8(BASE64_STANDARD.decode(text.trim())?)?)
}

fn emptied(folder: PathBuf) -> Result<PathBuf> {
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir_all(&folder)?;
    Ok(folder)
}
