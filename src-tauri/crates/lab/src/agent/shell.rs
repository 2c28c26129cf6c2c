//! A shell inside bubblewrap. It sees the system's programs and the run's folders, and has no network, no other
//! process and none of the person's files. Whittle's socket is one of those files.

use std::{
    io::{self, Read},
    path::{Path, PathBuf},
    process::Command,
    sync::OnceLock,
    thread,
    time::{Duration, Instant},
};

use schemars::JsonSchema;
use serde::Deserialize;
use whittle_programs::Started;
use whittle_runner::{Runner, claude::Confines};
use whittle_store::{Code, Error, Result};

use super::{
    recorder::Recorder,
    scratch::{Folders, OVERFULL},
};

const LONGEST: Duration = Duration::from_secs(60);
const LOOK_AGAIN: Duration = Duration::from_millis(50);
const MAX_OUTPUT: u64 = 16_000;

const APART: &str = "--unshare-all --unshare-user --cap-drop ALL --die-with-parent --new-session --clearenv \
    --hostname lab --proc /proc --dev /dev --setenv PATH /usr/local/bin:/usr/bin:/bin --setenv HOME /tmp \
    --setenv LANG C.UTF-8";
const SYSTEM: [&str; 7] = ["/usr", "/bin", "/sbin", "/lib", "/lib64", "/etc/alternatives", "/etc/ld.so.cache"];
/// Limits a file to 64 MB, a process to 2 GB, and their number.
const BOUNDED: &str = r#"ulimit -c 0 -f 65536 -d 2097152 -u 256 && exec bash -c "$1" 2>&1"#;

#[derive(Deserialize, JsonSchema)]
pub(super) struct Bash {
    command: String,
    /// In milliseconds.
    timeout: Option<u32>,
}

/// Bubblewrap, or why there is no shell. It is tried once, as many systems have it and forbid what it needs.
pub(super) fn confiner() -> Result<&'static Path, String> {
    static TRIED: OnceLock<Result<PathBuf, String>> = OnceLock::new();
    let tried = TRIED.get_or_init(|| {
        let program = whittle_programs::find("bwrap").map_err(|_| whittle_platform::shell::NO_CONFINER)?;
        match confined(&program, &[], "true", LONGEST, || false).map_err(|error| error.message)? {
            (_, Some(0)) => Ok(program),
            (said, _) => Err(format!(
                "Bubblewrap cannot confine a shell here ({}). Allow it user namespaces, then start Whittle again.",
                whittle_locale::line(&said, 200)
            )),
        }
    });
    tried.as_deref().map_err(String::clone)
}

pub(super) fn run(
    runner: &Runner<'_>,
    confines: Confines<'_>,
    folders: &Folders,
    recorder: &Recorder<'_>,
    input: Bash,
) -> Result<String> {
    let program = confiner().map_err(|cause| Error::new(Code::Unavailable, cause))?;
    if SYSTEM.iter().any(|shown| confines.folder.starts_with(shown)) {
        return Err(Error::new(Code::Unavailable, "The data root is in a system folder, which a shell could read."));
    }
    // The system can limit one file but not a folder, so the folders are watched.
    let is_overfull = || {
        let is_overfull = folders.is_overfull();
        if is_overfull {
            recorder.end(OVERFULL);
        }
        is_overfull
    };
    let too_much = || Error::new(Code::Limit, "The working folder and /tmp hold too much, so no command can run.");
    if is_overfull() {
        return Err(too_much());
    }
    let word = Path::new;
    let mut shown = vec![word("--bind"), &folders.temporary, word("/tmp")];
    shown.extend([word("--bind"), confines.folder, confines.folder, word("--chdir"), confines.folder]);
    shown.extend(confines.readable.into_iter().flat_map(|skill| [word("--ro-bind"), skill, skill]));
    let patience = input.timeout.map_or(LONGEST, |ms| Duration::from_millis(ms.into()).min(LONGEST));
    let (printed, code) =
        confined(program, &shown, &input.command, patience, || runner.stop.is_cancelled() || is_overfull())?;
    runner.unless_stopped()?;
    if is_overfull() {
        return Err(too_much());
    }
    let printed = printed.trim_end();
    Ok(match code {
        Some(0) if printed.is_empty() => "(It printed nothing.)".into(),
        Some(0) => printed.into(),
        Some(code) => format!("{printed}\n(Exit code {code}.)"),
        None => format!("{printed}\n(It took too long, and was stopped.)"),
    })
}

/// Gives what it printed and, unless it had to be ended, its exit code. Nothing that it started is left.
fn confined(
    program: &Path,
    folders: &[&Path],
    script: &str,
    patience: Duration,
    is_stopped: impl Fn() -> bool,
) -> Result<(String, Option<i32>)> {
    let mut command = Command::new(program);
    command.args(APART.split_whitespace()).args(SYSTEM.iter().flat_map(|path| ["--ro-bind-try", path, path]));
    command.args(folders).args(["--remount-ro", "/", "--remount-ro", "/dev", "bash", "-c", BOUNDED, "bash", script]);
    let Started { child, stdin, stdout, stderr } = whittle_programs::spawn(&command)?;
    drop(stdin);
    thread::scope(|scope| {
        let printed = [scope.spawn(|| start_of(stdout)), scope.spawn(|| start_of(stderr))];
        let (began, mut status) = (Instant::now(), None);
        while status.is_none() && began.elapsed() < patience && !is_stopped() {
            status = child.wait(LOOK_AGAIN);
        }
        child.end();
        child.wait(LONGEST);
        Ok((printed.map(|thread| thread.join().unwrap_or_default()).concat(), status.and_then(|status| status.code())))
    })
}

/// Reads to the end, so that the command never waits for room.
fn start_of(mut stream: impl Read) -> String {
    let mut start = Vec::new();
    let _ = stream.by_ref().take(MAX_OUTPUT).read_to_end(&mut start);
    let is_cut = io::copy(&mut stream, &mut io::sink()).is_ok_and(|more| more > 0);
    format!("{}{}", String::from_utf8_lossy(&start), if is_cut { "\n(The rest was cut.)" } else { "" })
}
