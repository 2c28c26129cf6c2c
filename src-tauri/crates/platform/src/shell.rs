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
    Syntax::HERE.words(line)
}

/// The line that [`words`] reads back. It quotes only the words that need it.
pub fn command_line(words: &[impl AsRef<str>]) -> String {
    Syntax::HERE.line(words)
}

/// Both are built everywhere, so that both are tested everywhere.
#[derive(Clone, Copy, Debug)]
enum Syntax {
    Posix,
    Windows,
}

impl Syntax {
    const HERE: Self = if cfg!(windows) { Self::Windows } else { Self::Posix };

    fn words(self, line: &str) -> Option<Vec<String>> {
        match self {
            Self::Posix => shlex::split(line),
            Self::Windows => windows_words(line),
        }
    }

    fn line(self, words: &[impl AsRef<str>]) -> String {
        let written = |word: &str| match self {
            _ if self.words(word).is_some_and(|read| read == [word]) => word.to_owned(),
            Self::Posix => shlex::try_quote(word).map_or_else(|_| word.into(), Into::into),
            Self::Windows => format!("\"{}\"", word.replace('"', "\"\"")),
        };
        words.iter().map(|word| written(word.as_ref())).collect::<Vec<_>>().join(" ")
    }
}

/// As in PowerShell, a quote is doubled to stand for itself. A `'` within a word is a letter, as in `C:\O'Brien`.
fn windows_words(line: &str) -> Option<Vec<String>> {
    let (mut words, mut word, mut open) = (Vec::new(), None::<String>, None);
    let mut letters = line.chars().peekable();
    while let Some(letter) = letters.next() {
        match open {
            Some(quote) if letter == quote && letters.next_if_eq(&quote).is_none() => open = None,
            None if letter.is_ascii_whitespace() => words.extend(word.take()),
            None if letter == '"' || letter == '\'' && word.is_none() => {
                open = Some(letter);
                word.get_or_insert_default();
            }
            _ => word.get_or_insert_default().push(letter),
        }
    }
    words.extend(word);
    open.is_none().then_some(words)
}

/// Why bubblewrap, which confines a model's shell, was not found.
pub const NO_CONFINER: &str = match cfg!(target_os = "linux") {
    true => "A shell is offered only inside bubblewrap. Install that, then start Whittle again.",
    false => "A shell is offered only on Linux, where bubblewrap can confine it.",
};

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn on_windows_a_path_keeps_its_backslashes_however_it_is_quoted() {
        let read = Syntax::Windows.words(r#"node C:\O'Brien\a.js "C:\my files\" '\\nas\my share' --in="a b""#).unwrap();
        assert_eq!(read, ["node", r"C:\O'Brien\a.js", r"C:\my files\", r"\\nas\my share", "--in=a b"]);
        assert_eq!(Syntax::Windows.line(&read[..3]), r#"node C:\O'Brien\a.js "C:\my files\""#);
        assert_eq!(Syntax::Windows.words(r#"node "C:\my"#), None);
    }

    #[test]
    fn a_line_is_read_back_as_the_words_that_it_was_made_of() {
        let words = [r"C:\mcp\index.js", r"C:\my files\", "", r#"{"a": "b\"c"}"#, "\"", "'a'", "it's", "#1", "${A}"];
        for syntax in [Syntax::Posix, Syntax::Windows] {
            assert_eq!(syntax.words(&syntax.line(&words)).unwrap(), words, "{syntax:?}");
        }
    }
}
