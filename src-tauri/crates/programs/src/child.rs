//! A program that Whittle started, and everything that it starts in turn.

use std::{
    collections::BTreeSet,
    io,
    path::Path,
    process::{ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus, Stdio},
    sync::Arc,
    thread,
    time::Duration,
};

use parking_lot::{Condvar, Mutex};
use whittle_platform::keeper::{self, Lifeline};
use whittle_store::{Code, Error, Result};

use crate::{Variables, environment};

/// What any program needs, and which holds no key. Separated by spaces, and matched in any case.
const INHERITED: &str = "HOME LANG LC_ALL LOGNAME PATH SHELL TERM TMPDIR TZ USER \
    APPDATA COMSPEC HOMEDRIVE HOMEPATH LOCALAPPDATA PATHEXT PROGRAMFILES SYSTEMDRIVE SYSTEMROOT TEMP TMP \
    USERNAME USERPROFILE WINDIR";

static KEEPERS: Mutex<BTreeSet<u32>> = Mutex::new(BTreeSet::new());

/// Read `stderr` to its end, or a talkative program will block.
pub struct Started {
    pub child: Child,
    pub stdin: ChildStdin,
    pub stdout: ChildStdout,
    pub stderr: ChildStderr,
}

/// Dropping it ends the program.
pub struct Child {
    lifeline: Mutex<Option<Lifeline>>,
    exit: Arc<(Mutex<Option<ExitStatus>>, Condvar)>,
}

impl Child {
    /// Returns at once. The program has a second to leave, and then it and all that it started are killed.
    pub fn end(&self) {
        self.lifeline.lock().take();
    }

    /// None if it is still running after `patience`.
    pub fn wait(&self, patience: Duration) -> Option<ExitStatus> {
        let mut status = self.exit.0.lock();
        self.exit.1.wait_while_for(&mut status, |status| status.is_none(), patience);
        *status
    }
}

/// Starts `command`'s program, which should come from [`crate::find`], with its arguments and folder. It gets the
/// variables set on `command`, and of the person's own only `HOME`, `PATH` and the like.
pub fn spawn(command: &Command) -> Result<Started> {
    let mut inherited = environment().clone();
    inherited.retain(|name, _| INHERITED.split(' ').any(|known| name.eq_ignore_ascii_case(known)));
    start(command, inherited).map_err(|cause| {
        let program = Path::new(command.get_program()).display();
        Error::new(Code::Unavailable, format!("Could not start {program}: {cause}."))
    })
}

pub(crate) fn start(command: &Command, inherited: Variables) -> io::Result<Started> {
    let mut kept = keeper::command(command.get_program());
    kept.args(command.get_args()).env_clear().envs(inherited);
    kept.envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
    if let Some(folder) = command.get_current_dir() {
        kept.current_dir(folder);
    }
    kept.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    // Held across the start, so that the program is known before it can reach the socket.
    let mut keepers = KEEPERS.lock();
    let (mut process, lifeline) = keeper::start(kept)?;
    keepers.insert(process.id());
    drop(keepers);
    let (Some(stdin), Some(stdout), Some(stderr)) =
        (process.stdin.take(), process.stdout.take(), process.stderr.take())
    else {
        unreachable!("all three are piped")
    };
    let exit = Arc::new((Mutex::new(None), Condvar::new()));
    let child = Child { lifeline: Mutex::new(Some(lifeline)), exit: exit.clone() };
    thread::Builder::new().name("program".into()).spawn(move || {
        let status = process.wait().unwrap_or_default();
        KEEPERS.lock().remove(&process.id());
        *exit.0.lock() = Some(status);
        exit.1.notify_all();
    })?;
    Ok(Started { child, stdin, stdout, stderr })
}

pub fn any_running() -> bool {
    !KEEPERS.lock().is_empty()
}

/// Whether the process descends from a program that [`spawn`] started. None if it has gone, so that nobody can tell.
pub fn started_here(process: u32) -> Option<bool> {
    let keepers = KEEPERS.lock().clone();
    keeper::is_kept(process, &keepers)
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::io::{BufRead, BufReader, Read, Write};

    use super::*;

    const LONG: Duration = Duration::from_secs(60);
    /// Prints the id of a grandchild that has left its parent and its session.
    const DETACH: &str = "trap '' TERM; (setsid sh -c 'echo $$; exec sleep 600' &)";

    fn shell(script: &str) -> Started {
        let mut command = Command::new("/bin/sh");
        start(command.args(["-c", script, "$(oops) *"]).env("PATH", "/usr/bin:/bin"), Variables::new()).unwrap()
    }

    fn printed_id(stdout: &mut ChildStdout) -> u32 {
        BufReader::new(stdout).lines().next().unwrap().unwrap().parse().unwrap()
    }

    #[test]
    fn a_program_has_its_own_streams_arguments_and_status() {
        let mut started = shell(r#"read line; echo "$line $0"; exit 7"#);
        writeln!(started.stdin, "hello").unwrap();
        let mut printed = String::new();
        started.stdout.read_to_string(&mut printed).unwrap();
        assert_eq!(printed, "hello $(oops) *\n");
        assert_eq!(started.child.wait(LONG).unwrap().code(), Some(7));
    }

    #[test]
    fn ending_a_stubborn_program_ends_what_it_detached() {
        let mut started = shell(&format!("{DETACH}; sleep 600"));
        let detached = printed_id(&mut started.stdout);
        assert_eq!(started_here(detached), Some(true));
        assert_eq!(started_here(std::process::id()), Some(false));
        started.child.end();
        started.child.wait(LONG).unwrap();
        assert_eq!(started_here(detached), None);
    }

    #[test]
    fn a_program_that_exits_leaves_nothing_behind() {
        let mut started = shell(&format!("{DETACH}; read _"));
        let detached = printed_id(&mut started.stdout);
        drop(started.stdin);
        started.child.wait(LONG).unwrap();
        assert_eq!(started_here(detached), None);
    }
}
