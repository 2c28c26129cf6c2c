//! The person's shell: what it would run, and how it reads a line.

use std::{
    ffi::OsStr,
    path::{Path, PathBuf},
    process::Command,
};

use crate::files::mode;

/// The variable that `~` stands for.
pub const HOME: &str = if cfg!(windows) { "USERPROFILE" } else { "HOME" };
/// Start-up files print things too, so the variables come after this.
pub const MARK: &str = "whittle";

/// Prints [`MARK`] and then a login's variables, each ended by a NUL. On Windows every program has those already.
pub fn login(shell: &OsStr) -> Option<Command> {
    let mut command = Command::new(shell);
    // Every shell can read this line.
    command.args(["-l", "-i", "-c", &format!(r"/usr/bin/printf '\0{MARK}\0'; /usr/bin/env -0")]);
    cfg!(unix).then_some(command)
}

/// The file that would run, if the path were typed.
pub fn runnable(path: &Path) -> Option<PathBuf> {
    let endings: &[&str] = if cfg!(windows) { &["exe", "cmd", "bat"] } else { &[] };
    let own = (cfg!(unix) || path.extension().is_some()).then(|| path.to_owned());
    let mut files = endings.iter().map(|ending| path.with_added_extension(ending)).chain(own);
    files.find(|at| at.metadata().is_ok_and(|it| it.is_file() && mode(&it).is_none_or(|mode| mode & 0o111 != 0)))
}

/// As one word of a line that the person will paste.
pub fn quoted(word: &str) -> String {
    if word.chars().all(|c| c.is_ascii_alphanumeric() || "/._-".contains(c)) {
        word.to_owned()
    } else if cfg!(windows) {
        // No path there can hold a double quote.
        format!("\"{word}\"")
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

/// None if a quote is left open. On Windows a backslash is part of a path, and escapes nothing.
pub fn words(line: &str) -> Option<Vec<String>> {
    if cfg!(windows) { shlex::split(&line.replace('\\', r"\\")) } else { shlex::split(line) }
}

/// Why bubblewrap, which confines a model's shell, was not found.
pub const NO_CONFINER: &str = match cfg!(target_os = "linux") {
    true => "A shell is offered only inside bubblewrap. Install that, then start Whittle again.",
    false => "A shell is offered only on Linux, where bubblewrap can confine it.",
};
