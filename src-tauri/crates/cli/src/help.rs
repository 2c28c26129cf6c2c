//! `whittle --help`: the commands by subject, with those that a newcomer needs first.

use clap::{
    Command, CommandFactory,
    error::{ContextKind, ContextValue, ErrorKind},
};

use crate::{
    args::Cli,
    output::{indent, table},
};

/// Each is listed with what it does.
const FIRST: [&str; 10] = ["models", "build", "change", "new", "apps", "page", "ask", "needs", "search", "doctor"];

/// The others are only named.
const SUBJECTS: [(&str, &str); 13] = [
    ("Using an app", "call sql import export undo redo layout"),
    ("Changing an app", "field choice review activate discard plan backlog"),
    ("Writing an app", "check install workspace"),
    ("Going back", "releases go-back snapshots restore prune"),
    ("Your data", "pack unpack remove trash backup restore-root"),
    ("Permissions", "approvals grants grant revoke secret folder"),
    ("Today", "today week commitments capture inbox pins transcribe voice"),
    ("Ask and MCP", "conversations memory connections mcp clients"),
    ("Bots and schedules", "bot items tasks pings automations workflow"),
    ("The engineer", "instructions web lessons eval"),
    ("The workbench", "projects project library feed skills clones lab"),
    ("Runs and costs", "traces friction systems costs budget prices bills"),
    ("Whittle itself", "status serve stop palette update completions"),
];

/// These take a sentence, which a shell splits unless it is in quotes.
const IN_QUOTES: [&str; 3] = ["build", "change", "ask"];

/// What to print for arguments that ask for help, or are wrong. A command that runs pays for none of this.
pub(crate) fn explained(error: clap::Error) -> clap::Error {
    let mut error = command().try_get_matches().err().unwrap_or(error);
    let is_word = error.get(ContextKind::InvalidArg).is_some_and(|arg| !arg.to_string().starts_with('-'));
    let given = Cli::command().ignore_errors(true).try_get_matches().unwrap_or_default();
    let takes_sentence = given.subcommand_name().is_some_and(|name| IN_QUOTES.contains(&name));
    if error.kind() == ErrorKind::UnknownArgument && is_word && takes_sentence {
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec!["put your words in quotes".into()]));
    }
    error
}

/// Dozens of commands take an app, and all mean the same by it.
fn with_app_help(command: Command) -> Command {
    command.mut_subcommands(with_app_help).mut_args(|arg| match arg.get_id() == "app" && arg.get_help().is_none() {
        true => arg.help("The app's id, as `whittle apps` lists it"),
        false => arg,
    })
}

/// The command line, with this help in place of clap's one list.
fn command() -> Command {
    let command = with_app_help(Cli::command());
    let about = |name| command.find_subcommand(name).and_then(Command::get_about).map(ToString::to_string);
    let first = indent(&table(FIRST.map(|name| vec![name.into(), about(name).unwrap_or_default()])));
    let others = indent(&table(SUBJECTS.map(|(subject, names)| vec![subject.into(), names.replace(' ', ", ")])));
    command.help_template(format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n\nTo begin with:\n{first}\n\nMore commands:\n{others}\n\n\
         Options:\n{{options}}\n\n`whittle help COMMAND` says what one does, and what it takes."
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_is_listed_once() {
        let mut listed: Vec<_> = SUBJECTS.iter().flat_map(|(_, names)| names.split(' ')).chain(FIRST).collect();
        let command = Cli::command();
        let mut real: Vec<_> = command.get_subcommands().map(Command::get_name).collect();
        listed.sort_unstable();
        real.sort_unstable();
        assert_eq!(listed, real);
    }
}
