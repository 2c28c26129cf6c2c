//! Prepares what the crate embeds from npm: the QuickJS guest, as machine code, and the native TypeScript checker.

#[path = "src/run/config.rs"]
mod config;

use std::collections::BTreeMap;
use std::error::Error;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let here = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    let root = here.ancestors().find(|dir| dir.join("package-lock.json").exists()).ok_or("no package-lock.json")?;

    let (os, cpu) = npm_platform()?;
    let wasm = root.join("node_modules/quickjs-wasi/quickjs.wasm");
    let typescript = root.join(format!("node_modules/@typescript/typescript-{os}-{cpu}"));
    let tsc_name = if os == "win32" { "tsc.exe" } else { "tsc" };
    let tsc = typescript.join("lib").join(tsc_name);
    if !wasm.exists() || !tsc.exists() {
        npm_ci(root, &os, &cpu)?;
    }
    for path in [&wasm, &tsc] {
        println!("cargo::rerun-if-changed={}", path.display());
    }

    // Level 19 saves about 2 MB of installed size and takes many seconds.
    let level = if env::var("PROFILE")? == "release" { 19 } else { 1 };
    let (quickjs, tsc) = (machine_code(&fs::read(wasm)?)?, fs::read(tsc)?);
    let mut libraries = BTreeMap::new();
    gather_library(&typescript.join("lib"), "es2023", &mut libraries)?;
    // The checker finds its libraries by this file, and will not start without it. The real one brings in the DOM.
    libraries.insert("lib.d.ts".into(), "/// <reference lib=\"es2023\" />\n".into());
    let bundle: String = libraries.iter().map(|(name, text)| format!("{name}\0{text}\0")).collect();
    fs::write(out.join("quickjs.zst"), zstd::bulk::compress(&quickjs, level)?)?;
    fs::write(out.join("tsc.zst"), zstd::bulk::compress(&tsc, level)?)?;
    fs::write(out.join("libraries.zst"), zstd::bulk::compress(bundle.as_bytes(), level)?)?;

    let release = fs::read(typescript.join("package.json"))?;
    println!("cargo::rustc-env=QUICKJS_SIZE={}", quickjs.len());
    println!("cargo::rustc-env=TSC_KEY={}", key((release, bundle)));
    println!("cargo::rustc-env=TSC_NAME={tsc_name}");
    println!("cargo::rustc-env=TSC_SIZE={}", tsc.len());
    Ok(())
}

/// Compiling here keeps the compiler out of the product, and leaves time for inlining.
fn machine_code(wasm: &[u8]) -> Result<Vec<u8>> {
    // With the target named, the code uses no instruction that only this machine's processor has.
    let engine = wasmtime::Engine::new(config::config().target(&env::var("TARGET")?)?)?;
    Ok(engine.precompile_module(wasm)?)
}

/// The target as npm spells it.
fn npm_platform() -> Result<(String, String)> {
    let (os, cpu) = (env::var("CARGO_CFG_TARGET_OS")?, env::var("CARGO_CFG_TARGET_ARCH")?);
    let spell = |word: &str| match word {
        "macos" => "darwin".into(),
        "windows" => "win32".into(),
        "x86_64" => "x64".into(),
        "aarch64" => "arm64".into(),
        same => same.to_owned(),
    };
    Ok((spell(&os), spell(&cpu)))
}

fn npm_ci(root: &Path, os: &str, cpu: &str) -> Result<()> {
    let status = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" })
        .args(["ci", "--include=dev", "--no-audit", "--no-fund", "--os", os, "--cpu", cpu])
        .current_dir(root)
        .stdout(std::io::stderr())
        .status()
        .map_err(|error| format!("could not run npm ({error}): install Node.js and build again"))?;
    if status.success() { Ok(()) } else { Err(format!("`npm ci` failed in {}", root.display()).into()) }
}

/// Collects `lib.{name}.d.ts` and every library that it refers to.
fn gather_library(folder: &Path, name: &str, found: &mut BTreeMap<String, String>) -> Result<()> {
    let file = format!("lib.{name}.d.ts");
    if found.contains_key(&file) {
        return Ok(());
    }
    let text = fs::read_to_string(folder.join(&file))?;
    found.insert(file, text.clone());
    text.lines()
        .filter_map(|line| line.strip_prefix("/// <reference lib=\"")?.split('"').next())
        .try_for_each(|name| gather_library(folder, name, found))
}

fn key(content: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    content.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}
