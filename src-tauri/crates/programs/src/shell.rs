//! The environment that the person's terminal has. A desktop session starts Whittle with far less.

use std::{
    collections::BTreeMap,
    env,
    ffi::{OsStr, OsString},
    io::Read,
    path::{Path, PathBuf},
    sync::{OnceLock, mpsc},
    thread,
    time::Duration,
};

use whittle_platform::shell::{HOME, MARK, login, runnable};
use whittle_store::{Code, Error, Result};

use crate::{Started, child};

pub type Variables = BTreeMap<OsString, OsString>;

const PATIENCE: Duration = Duration::from_secs(5);
const MAX_BYTES: u64 = 4 << 20;

/// Whittle's own variables as they were at the first call. One that is set later is for Whittle alone.
pub fn own_variables() -> &'static Variables {
    static OWN: OnceLock<Variables> = OnceLock::new();
    OWN.get_or_init(|| env::vars_os().collect())
}

/// Whittle's own variables, overlaid with those of the person's login shell. The first call asks that shell, which
/// can take seconds, so keep it off the way to the first paint.
pub fn environment() -> &'static Variables {
    static ASKED: OnceLock<Variables> = OnceLock::new();
    ASKED.get_or_init(|| with_shell(own_variables().clone(), PATIENCE))
}

/// The program that `name` would start in the person's terminal. It may also be a whole path, or begin with `~/`.
pub fn find(name: impl AsRef<Path>) -> Result<PathBuf> {
    find_in(environment(), name.as_ref())
}

fn with_shell(mut variables: Variables, patience: Duration) -> Variables {
    let Some(mut command) = variables.get(OsStr::new("SHELL")).and_then(|shell| login(shell)) else { return variables };
    command.envs(&variables);
    let Ok(Started { child: _child, stdout, mut stderr, .. }) = child::start(&command, Variables::new()) else {
        return variables;
    };
    let (send, printed) = mpsc::channel();
    thread::spawn(move || std::io::copy(&mut stderr, &mut std::io::sink()));
    thread::spawn(move || {
        let mut bytes = Vec::new();
        stdout.take(MAX_BYTES).read_to_end(&mut bytes).map(|_| send.send(bytes))
    });
    let printed = printed.recv_timeout(patience).unwrap_or_default();
    let printed = String::from_utf8_lossy(&printed);
    let theirs = printed.split('\0').skip_while(|part| *part != MARK).filter_map(|part| part.split_once('='));
    variables.extend(theirs.map(|(name, value)| (name.into(), value.into())));
    variables
}

fn find_in(variables: &Variables, name: &Path) -> Result<PathBuf> {
    let path = match (name.strip_prefix("~"), variables.get(OsStr::new(HOME))) {
        (Ok(rest), Some(home)) => Path::new(home).join(rest),
        _ => name.into(),
    };
    let missing = |message| Error::new(Code::Unavailable, message);
    if path.is_absolute() {
        let message = format!("There is no program at {}. Check the path, and that it may be run.", path.display());
        return runnable(&path).ok_or_else(|| missing(message));
    }
    if path.components().count() != 1 {
        return Err(Error::new(Code::Invalid, format!("Give a program's name or its whole path, not {name:?}.")));
    }
    let folders = variables.iter().find(|(name, _)| name.eq_ignore_ascii_case("PATH")).map(|(_, folders)| folders);
    // A relative folder would mean wherever Whittle happened to be started.
    let mut folders = folders.into_iter().flat_map(env::split_paths).filter(|folder| folder.is_absolute());
    folders.find_map(|folder| runnable(&folder.join(name))).ok_or_else(|| {
        missing(format!("`{}` is not on your PATH. Install it, then start Whittle again.", name.display()))
    })
}

#[cfg(all(test, unix))]
mod tests {
    use std::{fs, os::unix::fs::symlink};

    use super::*;

    fn after(profile: &str, patience: Duration) -> (tempfile::TempDir, Variables) {
        let home = tempfile::tempdir().unwrap();
        fs::create_dir(home.path().join("tools")).unwrap();
        symlink("/bin/sh", home.path().join("tools/trowel")).unwrap();
        fs::write(home.path().join("tools/notes"), "").unwrap();
        fs::write(home.path().join(".profile"), profile).unwrap();
        let own = [("HOME", home.path().as_os_str()), ("SHELL", "/bin/sh".as_ref()), ("PATH", "/bin".as_ref())];
        let variables = with_shell(own.map(|(name, value)| (name.into(), value.into())).into(), patience);
        (home, variables)
    }

    #[test]
    fn a_program_is_found_where_a_chatty_profile_puts_it() {
        let profile = "echo PATH=/wrong; echo oh >&2; sleep 600 &\nexport PATH=$HOME/tools:. LINES2='a\nb'";
        let (home, variables) = after(profile, Duration::from_secs(60));
        let find = |name| find_in(&variables, Path::new(name)).map_err(|error| error.code);
        assert_eq!(find("trowel"), Ok(home.path().join("tools/trowel")));
        assert_eq!(find("~/tools/trowel"), Ok(home.path().join("tools/trowel")));
        assert_eq!(find("notes"), Err(Code::Unavailable));
        assert_eq!(find("tools/trowel"), Err(Code::Invalid));
        assert_eq!(variables[OsStr::new("LINES2")], "a\nb");
    }

    #[test]
    fn a_profile_that_hangs_leaves_whittles_own_path() {
        let (_home, variables) = after("sleep 600", Duration::from_millis(100));
        assert_eq!(find_in(&variables, Path::new("sh")).unwrap(), Path::new("/bin/sh"));
    }
}
