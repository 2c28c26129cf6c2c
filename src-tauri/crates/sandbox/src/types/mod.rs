//! Type checking, by the native TypeScript compiler that the build embeds.

mod confine;
mod install;
mod report;

use std::io::{self, Read};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;
use std::{fs, thread};

use crate::{Diagnostic, Fault, FaultKind};
use install::Installation;

const TIME_LIMIT: Duration = Duration::from_secs(10);
const REPORT_LIMIT: u64 = 1 << 20;

/// The caller's configuration, and ours, which adds the list of files to it.
const CONFIG: &str = "tsconfig.json";
const PROJECT: &str = "tsconfig.project.json";

pub struct Checker(Installation);

impl Checker {
    pub fn new(cache: &Path) -> Self {
        Self(Installation::new(cache))
    }

    pub fn prepare(&self) -> Result<(), Fault> {
        self.0.ensure().map_err(unavailable)
    }

    pub fn check(&self, files: &[(&str, &str)], tsconfig: &str) -> Result<Vec<Diagnostic>, Fault> {
        let refused: Vec<_> = files.iter().flat_map(|(path, text)| confine::refusals(path, text)).collect();
        if !refused.is_empty() || !files.iter().any(|(path, _)| is_source(path)) {
            return Ok(refused);
        }
        self.prepare()?;
        let folder = write_project(files, tsconfig).map_err(unavailable)?;
        match self.run(folder.path()) {
            Err(Fault { kind: FaultKind::Engine, .. }) => {
                // The cache may have been damaged or cleared since it was looked at.
                self.0.unpack().map_err(unavailable)?;
                self.run(folder.path())
            }
            outcome => outcome,
        }
    }

    fn run(&self, folder: &Path) -> Result<Vec<Diagnostic>, Fault> {
        let mut command = Command::new(self.0.program());
        whittle_platform::process::bare(&mut command)
            // With --noResolve an import can only name a listed file, whatever `confine` might overlook.
            .args(["--project", PROJECT, "--noResolve", "--noEmit", "--pretty", "false"])
            // For a few files, threads and garbage collection cost more than they save.
            .arg("--singleThreaded")
            .envs([("GOGC", "off"), ("GOMEMLIMIT", "512MiB")])
            .current_dir(folder)
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());

        let mut child = spawn(&mut command).map_err(unavailable)?;
        let stdout = child.stdout.take().expect("stdout is piped");
        let (sender, receiver) = mpsc::channel();
        thread::spawn(move || {
            let mut report = Vec::new();
            _ = sender.send(stdout.take(REPORT_LIMIT).read_to_end(&mut report).map(|_| report));
        });
        let report = receiver.recv_timeout(TIME_LIMIT);
        if report.is_err() {
            _ = child.kill();
        }
        let status = child.wait().map_err(unavailable)?;
        let Ok(report) = report else {
            let message = format!("Checking types took more than {TIME_LIMIT:?}. Simplify the most involved ones.");
            return Err(Fault::new(FaultKind::Time, message));
        };
        let diagnostics = report::parse(&String::from_utf8_lossy(&report.map_err(unavailable)?))?;
        if diagnostics.is_empty() && !status.success() {
            return Err(Fault::engine(format_args!("the type checker ended with {status}")));
        }
        Ok(diagnostics)
    }
}

fn is_source(path: &str) -> bool {
    path.ends_with(".ts") || path.ends_with(".tsx")
}

fn write_project(files: &[(&str, &str)], tsconfig: &str) -> io::Result<tempfile::TempDir> {
    let folder = tempfile::Builder::new().prefix("whittle-types-").tempdir()?;
    let sources: Vec<_> = files.iter().map(|(path, _)| *path).filter(|path| is_source(path)).collect();
    let project = serde_json::json!({ "extends": format!("./{CONFIG}"), "files": sources }).to_string();
    for (path, text) in files.iter().chain(&[(CONFIG, tsconfig), (PROJECT, &project)]) {
        if let Some((parent, _)) = path.rsplit_once('/') {
            fs::create_dir_all(folder.path().join(parent))?;
        }
        fs::write(folder.path().join(path), text)?;
    }
    Ok(folder)
}

/// A program that was just written stays busy while a child forked by another thread still holds it open.
fn spawn(command: &mut Command) -> io::Result<std::process::Child> {
    for _ in 0..20 {
        match command.spawn() {
            Err(error) if error.kind() == io::ErrorKind::ExecutableFileBusy => thread::sleep(Duration::from_millis(10)),
            outcome => return outcome,
        }
    }
    command.spawn()
}

fn unavailable(error: io::Error) -> Fault {
    Fault::engine(format_args!("the type checker could not run: {error}"))
}
