//! Starts `whittle-desktop`, which sits beside this executable.

use std::{
    env,
    ffi::OsStr,
    io::{self, BufRead, BufReader},
    process::{Command, ExitCode, Stdio},
};

use whittle_api::{
    Client, log,
    wire::{Channel, Reply},
};
use whittle_platform::{desktop::has_display, process};
use whittle_store::{Code, Error, Result, Root, files::real_path};

/// A host that was just found can still leave before it is reached.
const ATTEMPTS: usize = 3;

/// Connects to the root's host, which is started if need be.
pub(crate) fn reach(root: &Root) -> Result<Client> {
    reach_with(root, || Client::connect(root, Channel::User))
}

pub(crate) fn reach_with(root: &Root, connect: impl Fn() -> Result<Option<Client>>) -> Result<Client> {
    let mut in_tray = has_display();
    for _ in 0..ATTEMPTS {
        if let Some(client) = connect()? {
            return Ok(client);
        }
        match start(root, if in_tray { &["--tray"] } else { &["--no-window", "--transient"] }) {
            // Another command's host won the race, and will do as well.
            Err(error) if error.code == Code::Busy => {}
            // A display can be named and yet not be there, as after a remote login has ended.
            Err(error) if error.code == Code::Unavailable && in_tray => in_tray = false,
            started => started?,
        }
    }
    connect()?.ok_or_else(|| ended(root))
}

/// Waits for the one JSON value with which a host says that it is listening, or why it is not.
fn start(root: &Root, mode: &[&str]) -> Result<()> {
    let mut command = desktop(root, mode, true)?;
    command.stderr(log::open(root)?).stdin(Stdio::null()).stdout(Stdio::piped()).current_dir(root.path());
    process::detach(&mut command);
    let stdout = command.spawn().map_err(|cause| cannot_run(&command, &cause))?.stdout.take();
    let line = stdout.and_then(|stdout| BufReader::new(stdout).lines().next()?.ok()).ok_or_else(|| ended(root))?;
    match serde_json::from_str(&line) {
        Ok(Reply::<()>::Error(error)) => Err(error),
        _ => Ok(()),
    }
}

/// Turns this process into the host, so that signals and the exit code are the host's own.
pub(crate) fn become_host(root: &Root, mode: &[&OsStr], json: bool) -> Result<ExitCode> {
    let mut command = desktop(root, mode, json)?;
    let status = process::replace_with(&mut command).map_err(|cause| cannot_run(&command, &cause))?;
    Ok(if status.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn desktop(root: &Root, mode: &[impl AsRef<OsStr>], json: bool) -> Result<Command> {
    let here = env::current_exe().and_then(|here| real_path(&here));
    let here = here.map_err(Error::file("find", "whittle".as_ref()))?;
    let mut command = Command::new(here.with_file_name(format!("whittle-desktop{}", env::consts::EXE_SUFFIX)));
    command.arg("--root").arg(root.path()).args(mode).args(json.then_some("--json"));
    Ok(command)
}

fn cannot_run(command: &Command, cause: &io::Error) -> Error {
    let program = command.get_program().display();
    Error::new(
        Code::Unavailable,
        format!("Could not run {program}: {cause}. Install it in the same folder as whittle."),
    )
}

fn ended(root: &Root) -> Error {
    let log = log::path(root);
    Error::new(Code::Unavailable, format!("whittle-desktop ended as it started. {} says why.", log.display()))
}
