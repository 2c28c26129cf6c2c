//! `whittle connections`: the MCP servers that the person added.

mod args;
mod words;

use std::{
    io::{self, IsTerminal},
    process::ExitCode,
};

use serde_json::json;
use whittle_api::{Client, commands::*};
use whittle_connections::{
    Access, Connection, Form, FormValue, Imported, Offer, Review, State, Target, Tool, Verdict, command_line,
};
use whittle_store::{Code, Error, Result, Root};

use crate::{
    grants::read_key,
    launch::reach,
    memory::with_flag,
    output::{Output, tell},
    whole,
};

pub(crate) use args::ConnectionVerb;
use args::{Action, ImportArgs, ReviewArgs, SetupArgs};

pub(crate) fn run(
    root: &Root,
    ConnectionVerb::Connections { action }: ConnectionVerb,
    output: Output,
) -> Result<ExitCode> {
    let host = &mut reach(root)?;
    let Some(action) = action else { return output.done(&host.call(ListConnections {})?, |all| words::list(all)) };
    let tried = |connection: Connection| output.report(&connection, words::connection, connection.fault.is_none());
    match action {
        Action::Add { name, setup } => {
            let added = host.call(AddConnection { form: form(name, setup, None)? })?;
            tried(test(host, added)?)
        }
        Action::Edit { name, rename, unset, lower, setup } => {
            let mut before = find(host, &name)?;
            if let Some(name) = unset.iter().find(|name| before.values.iter().all(|value| value.name != **name)) {
                return Err(Error::new(Code::NotFound, format!("{} has no value {name}.", before.name)));
            }
            before.values.retain(|value| !unset.contains(&value.name));
            let form = form(rename.unwrap_or(before.name.clone()), setup, Some(&before))?;
            let edited =
                host.call(EditConnection { connection: before.id, form, confirmed: lower }).map_err(with_flag)?;
            match edited.state {
                State::NotRun => tried(test(host, edited)?),
                _ => output.done(&edited, words::connection),
            }
        }
        Action::Import(args) => import(host, args, output),
        Action::Show { name } => {
            let connection = find(host, &name)?;
            let tools = host.call(ListConnectionTools { connection: connection.id })?;
            let text = format!("{}\n\n{}", words::connection(&connection), words::tools(&tools));
            output.done(&json!({ "connection": connection, "tools": tools }), |_| text)
        }
        Action::Test { name } => {
            let connection = find(host, &name)?.id;
            tried(host.call(TestConnection { connection })?)
        }
        Action::Review(args) => review(host, &args, output),
        Action::Call { name, tool, input } => {
            let unfit = |cause| Error::new(Code::Invalid, format!("The input must be a JSON object: {cause}."));
            let (connection, input) = (find(host, &name)?.id, serde_json::from_str(&input).map_err(unfit)?);
            output.done(&host.call(CallConnection { connection, tool, input })?, String::clone)
        }
        Action::SignIn { name } => {
            let connection = find(host, &name)?.id;
            let page = host.call(SignIn { connection })?;
            tell(&format!("Open this page in a browser on this machine:\n{page}\nWaiting for the sign-in…"));
            if io::stdin().is_terminal() {
                // With no desktop, the address above has to do.
                let _ = host.call(OpenLink { url: page });
            }
            let after = host.call(EndSignIn { connection, give_up: false })?;
            output.report(&after, words::connection, after.is_signed_in && after.fault.is_none())
        }
        Action::SignOut { name } => {
            let connection = find(host, &name)?.id;
            output.done(&host.call(SignOut { connection })?, words::connection)
        }
        Action::On { ref name } | Action::Off { ref name } => {
            let (connection, on) = (find(host, name)?.id, matches!(action, Action::On { .. }));
            output.done(&host.call(TurnConnection { connection, on })?, words::connection)
        }
        Action::Remove { name } => {
            let connection = find(host, &name)?;
            host.call(RemoveConnection { connection: connection.id })?;
            output.done(&connection, |connection| format!("Removed {}.", connection.name))
        }
    }
}

pub(crate) fn find(host: &mut Client, name: &str) -> Result<Connection> {
    let found = host.call(ListConnections {})?.into_iter().find(|one| one.name.eq_ignore_ascii_case(name));
    let missing = || format!("There is no connection called {name}. `whittle connections` lists them.");
    found.ok_or_else(|| Error::new(Code::NotFound, missing()))
}

fn test(host: &mut Client, connection: Connection) -> Result<Connection> {
    if !connection.is_on {
        return Ok(connection);
    }
    tell(&format!("Saved {}. Testing it…", connection.name));
    host.call(TestConnection { connection: connection.id })
}

/// What is left out stays as it was `before`.
fn form(name: String, setup: SetupArgs, before: Option<&Connection>) -> Result<Form> {
    let SetupArgs { url, command, folder, values: given, classification, timeout } = setup;

    let line = command_line(&command);
    let folder_of = |folder: &std::path::Path| whole(folder).map(|path| Some(path.to_string_lossy().into_owned()));
    let target = match (url, before.map(|before| &before.target)) {
        (Some(url), _) => Target::Http { url },
        (None, Some(Target::Program { command: old, folder: within })) => Target::Program {
            command: if command.is_empty() { old.clone() } else { line },
            folder: folder.as_deref().map_or(Ok(within.clone()), folder_of)?,
        },
        // A path among its arguments was typed from here.
        (None, _) if !command.is_empty() => {
            Target::Program { command: line, folder: folder_of(&folder.unwrap_or(".".into()))? }
        }
        (None, Some(target)) => target.clone(),
        (None, None) => return Err(Error::new(Code::Invalid, "Give --url ADDRESS, or the command after --.")),
    };
    let kept = before.iter().flat_map(|before| &before.values);
    let mut values: Vec<_> = kept.map(|value| FormValue { name: value.name.clone(), value: None }).collect();
    for given in given {
        let (name, value) = match given.split_once(['=', ':']) {
            Some((name, value)) => (name, value.trim_start().to_owned()),
            None => (given.as_str(), read_key(&given)?),
        };
        values.retain(|other| other.name != name);
        values.push(FormValue { name: name.into(), value: Some(value) });
    }
    let classification = classification.or(before.map(|before| before.classification)).unwrap_or_default();
    Ok(Form { name, target, values, timeout: timeout.or(before.map(|before| before.timeout)), classification })
}

fn review(host: &mut Client, args: &ReviewArgs, output: Output) -> Result<ExitCode> {
    let connection = find(host, &args.name)?.id;
    let tools = host.call(ListConnectionTools { connection })?;
    let verdict = |tool: &Tool, access| Verdict { name: tool.name.clone(), hash: tool.hash.clone(), access };
    let waiting = tools.iter().filter(|tool| args.suggested && tool.review != Review::Reviewed);
    let mut verdicts: Vec<_> = waiting.map(|tool| verdict(tool, tool.suggested)).collect();
    for (names, access) in [(&args.read, Access::Read), (&args.ask, Access::Asks), (&args.off, Access::Off)] {
        for name in names {
            let missing = || format!("{0} has no tool {name}. `whittle connections show {0}` lists them.", args.name);
            let tool =
                tools.iter().find(|tool| tool.name == *name).ok_or_else(|| Error::new(Code::NotFound, missing()))?;
            verdicts.push(verdict(tool, access));
        }
    }
    if verdicts.is_empty() {
        return output.done(&tools, |tools| words::to_review(tools));
    }
    host.call(ReviewConnection { connection, verdicts })?;
    output.done(&host.call(ListConnectionTools { connection })?, |tools| words::tools(tools))
}

fn import(host: &mut Client, args: ImportArgs, output: Output) -> Result<ExitCode> {
    let ImportArgs { file, all, only, classification } = args;
    let found = match file {
        Some(file) => host.call(ConnectionOffersIn { file: Some(whole(&file)?) })?.unwrap_or_default(),
        None => host.call(ConnectionOffersFound {})?,
    };
    if !all && only.is_empty() {
        return output.report(&found, words::offers, found.problems.is_empty());
    }
    if let Some(name) = only.iter().find(|name| found.offers.iter().all(|offer| offer.name != **name)) {
        return Err(Error::new(
            Code::NotFound,
            format!("No server called {name} was found. Leave out --only to list them."),
        ));
    }
    let wanted = found.offers.iter().filter(|offer| all || only.contains(&offer.name));
    let offers = wanted.map(|offer: &Offer| offer.id.clone()).collect();
    let Imported { added, mut failures } = host.call(ImportConnections { offers, classification })?;
    failures.extend(found.problems.into_iter().map(|problem| Error::new(Code::Invalid, problem)));
    let added = added.into_iter().map(|connection| test(host, connection)).collect::<Result<_>>()?;
    let imported = Imported { added, failures };
    output.report(&imported, words::imported, imported.failures.is_empty())
}
