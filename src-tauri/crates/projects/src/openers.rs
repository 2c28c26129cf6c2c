//! The person's editor and terminal. They are the person's own programs, so they outlive the host.

use std::{
    path::Path,
    process::{Command, Stdio},
    sync::mpsc,
    thread,
    time::Duration,
};

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_platform::{
    openers::{EDITORS, FOLDER, TERMINALS},
    process, shell,
};
use whittle_store::{Code, Error, Result, config::Config};

use crate::Projects;

/// A program that fails does so at once, and one that works may never end.
const TO_FAIL: Duration = Duration::from_millis(300);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "ProjectOpener")]
pub enum Opener {
    Editor,
    Terminal,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct OpenerChoices {
    /// The name of the one that would start, or the person's own command line.
    pub chosen: Option<String>,
    /// The names of those that are known and installed.
    pub installed: Vec<String>,
}

impl Opener {
    fn key(self) -> &'static str {
        if self == Self::Editor { "editor" } else { "terminal" }
    }

    fn known(self) -> impl Iterator<Item = (&'static str, &'static str)> {
        if self == Self::Editor { EDITORS } else { TERMINALS }.iter().copied()
    }

    fn installed(self) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.known().filter(|(_, line)| line.split(' ').next().is_some_and(|it| whittle_programs::find(it).is_ok()))
    }

    fn name_of(self, line: &str) -> String {
        self.known().find(|(_, known)| *known == line).map_or(line, |(name, _)| name).to_owned()
    }
}

impl Projects {
    pub fn opener(&self, opener: Opener) -> Result<OpenerChoices> {
        let chosen = self.line(opener)?.map(|line| opener.name_of(&line));
        Ok(OpenerChoices { chosen, installed: opener.installed().map(|(name, _)| name.to_owned()).collect() })
    }

    /// Takes a name from [`Self::opener`], so that the window never sends a command line.
    pub fn choose_opener(&self, opener: Opener, name: &str) -> Result<()> {
        let unknown = || Error::new(Code::NotFound, format!("{name} is not installed. Choose another."));
        let (_, line) = opener.installed().find(|(known, _)| *known == name).ok_or_else(unknown)?;
        Config::edit(&self.store, |editor| {
            editor.set_key("projects", opener.key(), Some(line));
            Ok(())
        })
    }

    /// Opens any folder, such as an app's workspace. Gives the name of what it started.
    pub fn launch(&self, opener: Opener, folder: &Path) -> Result<String> {
        let key = opener.key();
        let mend = format!("Set `{key}` under `[projects]` in {}.", self.store.root.config().display());
        if !folder.is_dir() {
            return Err(Error::new(Code::NotFound, format!("{} is no longer there.", folder.display())));
        }
        let none = || Error::new(Code::Unavailable, format!("Whittle found no {key}. {mend}"));
        let line = self.line(opener)?.ok_or_else(none)?;
        let words = shell::words(&line).unwrap_or_default();
        let Some((program, arguments)) = words.split_first() else {
            return Err(Error::new(Code::Config, format!("{line:?} is not a command line. {mend}")));
        };
        let mut command = Command::new(whittle_programs::find(program)?);
        command.args(arguments.iter().map(|word| word.replace(FOLDER, &folder.to_string_lossy())));
        if opener == Opener::Editor && !line.contains(FOLDER) {
            command.arg(folder);
        }
        let name = opener.name_of(&line);
        start(command, folder)
            .map_err(|cause| Error::new(Code::Unavailable, format!("{name} did not open: {cause}. {mend}")))?;
        Ok(name)
    }

    fn line(&self, opener: Opener) -> Result<Option<String>> {
        let set = Config::load(&self.store.root)?.projects;
        let own = if opener == Opener::Editor { set.editor } else { set.terminal };
        Ok(own.or_else(|| opener.installed().next().map(|(_, line)| line.to_owned())))
    }
}

fn start(mut command: Command, folder: &Path) -> std::io::Result<()> {
    command.current_dir(folder).env_clear().envs(whittle_programs::environment()).env("PWD", folder);
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    process::detach(&mut command);
    let (mut program, (send, ended)) = (command.spawn()?, mpsc::channel());
    thread::spawn(move || send.send(program.wait()));
    match ended.recv_timeout(TO_FAIL) {
        Ok(Ok(status)) if !status.success() => Err(std::io::Error::other(format!("it ended with {status}"))),
        _ => Ok(()),
    }
}
