//! `cargo xtask`: the project's tasks. Each does its own set-up, on a machine that has Rust and Node.
//! No task names a package to cargo, so all of them settle on the same features and share what is built.

mod bundle;
mod fuzz;
mod licences;
mod setup;

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::SystemTime,
};

use anyhow::{Context, Result, ensure};

use crate::setup::Purpose;

const USAGE: &str = "\
Usage: cargo xtask TASK

  run [ARGS]        Build Whittle and run `whittle ARGS`, which with no ARGS opens the window
  test [ARGS]       Run every check and test; ARGS go to `cargo test`
  bindings          Rewrite ui/src/api/bindings.ts from the command table
  bench [ARGS]      Build the executables as they are packaged, and run the benchmarks
  hot               List anew the functions that the linker puts side by side
  fuzz [SECONDS]    Fuzz each of our parsers for that long, or only those named after SECONDS
  bundle [FORMATS]  Build this platform's packages, signed if the keys are in the environment";

const BINDINGS: &str = "ui/src/api/bindings.ts";

fn main() -> Result<()> {
    let args: Vec<String> = env::args().skip(1).collect();
    match args.split_first().map(|(task, rest)| (task.as_str(), rest)) {
        Some(("run", rest)) => run_whittle(rest),
        Some(("test", rest)) => test(rest),
        Some(("bindings", [])) => {
            setup::prepare(Purpose::Build)?;
            Ok(fs::write(repository().join(BINDINGS), bindings()?)?)
        }
        Some(("bench", rest)) => bench(rest),
        Some(("hot", [])) => hot(),
        Some(("fuzz", rest)) => fuzz::fuzz(rest),
        Some(("bundle", rest)) => bundle::bundle(rest),
        _ => {
            eprintln!("{USAGE}");
            std::process::exit(2);
        }
    }
}

fn run_whittle(args: &[String]) -> Result<()> {
    prepare_with_ui(Purpose::Build)?;
    run(cargo().args(["build", "--locked", "--release", "--bin", "whittle", "--bin", "whittle-desktop"]))?;
    let mut whittle = cargo();
    whittle.args(["run", "--quiet", "--release", "--bin", "whittle", "--"]).args(args);
    // Paths in the arguments are relative to where the person is.
    std::process::exit(whittle.current_dir(env::current_dir()?).status()?.code().unwrap_or(1));
}

/// The quick checks come first.
fn test(args: &[String]) -> Result<()> {
    prepare_with_ui(Purpose::Test)?;
    setup::claude_code()?;
    licences::audit()?;
    run(cargo().args(["fmt", "--all", "--check"]))?;
    for script in ["lint", "typecheck", "test"] {
        run(npm().args(["run", script]))?;
    }
    run(cargo().args(["clippy", "--locked", "--workspace", "--all-targets", "--", "--deny", "warnings"]))?;
    // The end-to-end tests run the executables, which `cargo test` does not build.
    run(cargo().args(["build", "--locked", "--workspace", "--all-targets"]))?;
    let current = fs::read_to_string(repository().join(BINDINGS)).unwrap_or_default();
    ensure!(current == bindings()?, "{BINDINGS} is out of date. Run `cargo xtask bindings`.");
    run(cargo().args(["test", "--locked", "--workspace", "--no-fail-fast"]).args(args))
}

fn bench(args: &[String]) -> Result<()> {
    prepare_with_ui(Purpose::Test)?;
    run(&mut packaged_with(&["whittle-bench", "empty-window"]))?;
    run(program(target()?.join("dist/whittle-bench")).args(args))
}

fn hot() -> Result<()> {
    prepare_with_ui(Purpose::Build)?;
    run(packaged_with(&["hot-code"]).args(["--config", "profile.dist.package.whittle.strip=false"]))?;
    run(&mut program(target()?.join("dist/hot-code")))
}

/// Builds both executables as they are packaged, and these others.
fn packaged_with(others: &[&str]) -> Command {
    let mut build = cargo();
    build.args(["build", "--locked", "--profile", "dist"]);
    build.args(["whittle", "whittle-desktop"].iter().chain(others).flat_map(|name| ["--bin", name]));
    build
}

fn bindings() -> Result<String> {
    printed(cargo().args(["run", "--locked", "--example", "bindings"]))
}

fn prepare_with_ui(purpose: Purpose) -> Result<()> {
    setup::prepare(purpose)?;
    // Building the UI again would also link the executables again.
    let built = last_change(&repository().join("ui/dist/index.html"));
    if ["ui", "icons", "node_modules/.package-lock.json"]
        .iter()
        .any(|path| last_change(&repository().join(path)) > built)
    {
        run(npm().args(["run", "build"]))?;
    }
    Ok(())
}

/// Of a file, or of anything in a folder but `dist`.
fn last_change(path: &Path) -> Option<SystemTime> {
    let inside = fs::read_dir(path).into_iter().flatten().flatten().filter(|entry| entry.file_name() != "dist");
    inside.map(|entry| last_change(&entry.path())).max().flatten().max(path.metadata().ok()?.modified().ok())
}

fn target() -> Result<PathBuf> {
    Ok(env::current_exe()?.ancestors().nth(2).context("xtask is not in a target folder")?.into())
}

fn repository() -> PathBuf {
    // Read as it runs, since one target folder can serve several clones.
    Path::new(&env::var_os("CARGO_MANIFEST_DIR").unwrap_or_else(|| env!("CARGO_MANIFEST_DIR").into())).join("..")
}

fn program(name: impl AsRef<std::ffi::OsStr>) -> Command {
    let mut command = Command::new(name);
    bundle::keys::withhold_from(command.current_dir(repository()));
    command
}

fn cargo() -> Command {
    let mut cargo = program(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    // What `cargo run` set for this program would make build scripts that watch it run again.
    for (name, _) in env::vars_os() {
        if name.to_str().is_some_and(|name| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_")) {
            cargo.env_remove(name);
        }
    }
    cargo
}

fn npm() -> Command {
    program(if cfg!(windows) { "npm.cmd" } else { "npm" })
}

fn run(command: &mut Command) -> Result<()> {
    printed(command.stdout(Stdio::inherit())).map(drop)
}

fn printed(command: &mut Command) -> Result<String> {
    let name = Path::new(command.get_program()).file_stem().unwrap_or_default();
    let words: Vec<_> = [name].into_iter().chain(command.get_args()).map(|word| word.to_string_lossy()).collect();
    let line = words.join(" ");
    eprintln!("$ {line}");
    let ended = command.stdin(Stdio::inherit()).stderr(Stdio::inherit()).output();
    let ended = ended.with_context(|| format!("could not run `{line}`. Is it installed?"))?;
    ensure!(ended.status.success(), "`{line}` failed");
    Ok(String::from_utf8(ended.stdout)?)
}
