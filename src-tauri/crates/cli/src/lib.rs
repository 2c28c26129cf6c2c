//! The command line: a thin client of the host. It parses, sends commands, and prints.

mod approvals;
mod args;
mod ask;
mod bots;
mod build;
mod change;
mod clones;
mod connections;
mod costs;
mod eval;
mod fields;
mod follow;
mod grants;
mod help;
mod history;
mod inbox;
mod instructions;
mod items;
mod job;
mod lab;
mod launch;
mod layout;
mod lessons;
mod library;
mod mcp;
mod memory;
mod models;
mod output;
mod ownership;
mod pings;
mod plans;
mod projects;
mod question;
mod reader;
mod research;
mod review;
mod schedules;
mod sheets;
mod skills;
mod spec;
mod tasks;
mod text;
mod today;
mod traces;
mod update;
mod voice;
mod web;
mod workflows;

use std::{
    path::{Path, PathBuf},
    process::ExitCode,
};

use clap::{CommandFactory, Parser, error::ErrorKind};
use serde_json::json;
use whittle_api::{Client, Finding, Health, HostStatus, commands::*, wire::Channel};
use whittle_apps::InstallOptions;
use whittle_engineer::BuildId;
use whittle_gate::ApprovalId;
use whittle_store::{AppId, Code, Error, Result, Root, RunId, files::real_path};

pub use args::DesktopArgs;
pub use output::Output;
pub use ownership::restored_root;
pub use text::moment;

use crate::{
    args::{Cli, Settle, Verb},
    launch::{become_host, reach},
};

const MISUSE: u8 = 2;

pub fn main() -> ExitCode {
    let Cli { common, verb } = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) => {
            let json = std::env::args_os().take_while(|arg| arg != "--").any(|arg| arg == "--json");
            return misuse(Output { json }, &help::explained(error));
        }
    };
    let output = Output { json: common.json };
    if matches!(&verb, Some(Verb::Build(args)) if !args.yes && !follow::on_terminal()) {
        let message = "The interview needs a terminal. Pass --yes to build without one.";
        return misuse(output, &Cli::command().error(ErrorKind::MissingRequiredArgument, message));
    }
    Root::locate(common.root).and_then(|root| run(&root, verb, output)).unwrap_or_else(|error| output.failure(&error))
}

/// `--help` and `--version` also come this way.
fn misuse(output: Output, error: &clap::Error) -> ExitCode {
    let text = error.render().to_string();
    if !error.use_stderr() {
        return output.show(&text, String::clone).map_or_else(|error| output.failure(&error), |()| ExitCode::SUCCESS);
    }
    output.failure(&Error::new(Code::Invalid, text.trim_start_matches("error: ").trim_end()));
    ExitCode::from(MISUSE)
}

fn run(root: &Root, verb: Option<Verb>, output: Output) -> Result<ExitCode> {
    let Some(verb) = verb else { return become_host(root, &[], output.json) };
    match verb {
        Verb::Build(args) => build::run(root, args, output),
        Verb::Change(args) => change::run(root, args, output),
        Verb::Review { app, diff, fresh } => review::show(&mut reach(root)?, &app, fresh, diff, output),
        Verb::Activate { app, accept_data_loss, grant } => {
            review::activate(&mut reach(root)?, app, accept_data_loss, grant, output)
        }
        Verb::Discard { app } => review::discard(&mut reach(root)?, &app, output),
        Verb::New { app, from: Some(file), plan, read, .. } => sheets::new(root, app, &file, plan, &read, output),
        Verb::Import(args) => sheets::import(root, args, output),
        Verb::Export(args) => sheets::export(root, args, output),
        Verb::New { app, starter, .. } => new(&mut reach(root)?, app, starter, output),
        Verb::Check { dir } => {
            let report = reach(root)?.call(Check { dir: whole(&dir)? })?;
            output.report(&report, ToString::to_string, report.passed())
        }
        Verb::Install { dir, accept_data_loss, classification, grant } => {
            let options = InstallOptions { accept_data_loss, grant, classification };
            let mut host = reach(root)?;
            let installed = host.call(Install { dir: whole(&dir)?, options })?;
            grants::installed(&mut host, &installed, output)
        }
        Verb::Call { app, operation, input, on } => {
            output.done(&job::call(root, Call { app, stage: on.stage(), operation, input })?, text::result)
        }
        Verb::Page { app, path, on } => {
            output.done(&reach(root)?.call(Page { app, stage: on.stage(), path })?, ToString::to_string)
        }
        Verb::Layout(args) => layout::run(&mut reach(root)?, args, output),
        Verb::Sql { app, select, on } => {
            let rows = reach(root)?.call(Sql { app, stage: on.stage(), select })?;
            output.done(&text::row_objects(&rows), |_| text::rows(&rows))
        }
        Verb::Apps => output.done(&reach(root)?.call(ListApps {})?, |apps| text::apps(apps)),
        Verb::Models { action } => models::run(&mut reach(root)?, action, output),
        Verb::Field(verb) => fields::field(&mut reach(root)?, verb, output),
        Verb::Choice(verb) => fields::choice(&mut reach(root)?, verb, output),
        Verb::History(verb) => history::run(&mut reach(root)?, verb, output),
        Verb::Ownership(verb) => ownership::run(&mut reach(root)?, verb, output),
        Verb::RestoreRoot { backup } => {
            let backup = whole(&backup)?;
            become_host(root, &["--no-window".as_ref(), "--restore-root".as_ref(), backup.as_ref()], output.json)
        }
        Verb::Needs { settle: None, bot } => items::needs(root, bot, output),
        Verb::Needs { settle: Some(entry), .. } => settle(&mut reach(root)?, entry, output),
        Verb::Grant(verb) => grants::run(root, verb, output),
        Verb::Schedule(verb) => schedules::run(root, verb, output),
        Verb::Workflow { verb } => workflows::run(root, verb.unwrap_or(workflows::WorkflowVerb::List), output),
        Verb::Approval(verb) => approvals::run(root, verb, output),
        Verb::Mcp(verb) => mcp::run(root, verb, output),
        Verb::Ask(verb) => ask::run(root, verb, output),
        Verb::Connection(verb) => connections::run(root, verb, output),
        Verb::Trace(verb) => traces::run(root, verb, output),
        Verb::Cost(verb) => costs::run(root, verb, output),
        Verb::Memory(verb) => memory::run(root, verb, output),
        Verb::Bot(verb) => bots::run(root, verb, output),
        Verb::Item(verb) => items::run(root, verb, output),
        Verb::Task(verb) => tasks::run(root, verb, output),
        Verb::Ping(verb) => pings::run(root, verb, output),
        Verb::Plan(verb) => plans::run(root, verb, output),
        Verb::Instructions(verb) => instructions::run(root, verb, output),
        Verb::Web(verb) => web::run(root, verb, output),
        Verb::Lesson(verb) => lessons::run(root, verb, output),
        Verb::Eval(verb) => eval::run(root, verb, output),
        Verb::Today(verb) => today::run(root, verb, output),
        Verb::Inbox(verb) => inbox::run(root, verb, output),
        Verb::Voice(verb) => voice::run(root, verb, output),
        Verb::Project(verb) => projects::run(root, verb, output),
        Verb::Library(verb) => library::run(root, verb, output),
        Verb::Research(verb) => research::run(root, verb, output),
        Verb::Skill(verb) => skills::run(root, verb, output),
        Verb::Clone(verb) => clones::run(root, verb, output),
        Verb::Lab { verb } => lab::run(root, verb, output),
        Verb::Serve => become_host(root, &["--no-window".as_ref()], output.json),
        Verb::Status => show_status(output, root, status(root)?.as_ref()).map(|()| ExitCode::SUCCESS),
        Verb::Palette => output.done(&reach(root)?.call(OpenPalette {})?, |()| "The palette is open.".into()),
        Verb::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "whittle", &mut script);
            output.done(&String::from_utf8_lossy(&script), |script| script.to_string())
        }
        Verb::Stop => {
            let stopped = Client::stop(root)?;
            let said = if stopped { "Whittle has stopped." } else { "Whittle was not running." };
            output.done(&json!({ "stopped": stopped }), |_| said.into())
        }
        Verb::Update(args) => update::run(root, args, output),
        Verb::Doctor => {
            let no_host =
                |error: Error| Finding { subject: "Host".into(), health: Health::Fail, detail: error.message };
            let findings = reach(root).and_then(|mut host| host.call(Doctor {}));
            let findings = findings.unwrap_or_else(|error| vec![no_host(error)]);
            let passed = findings.iter().all(|finding| finding.health != Health::Fail);
            output.report(&findings, |findings| text::findings(findings), passed)
        }
    }
}

/// What `status` prints, and a host when it starts.
pub fn show_status(output: Output, root: &Root, host: Option<&HostStatus>) -> Result<()> {
    let mut value = host.map_or_else(|| json!({ "root": root.path().to_string_lossy() }), |host| json!(host));
    value["running"] = host.is_some().into();
    output.show(&value, |_| text::status(root, host))
}

fn status(root: &Root) -> Result<Option<HostStatus>> {
    let Some(mut host) = Client::connect(root, Channel::User)? else { return Ok(None) };
    match host.call(Status {}) {
        // It stopped between the handshake and the question.
        Err(error) if error.code == Code::Unavailable => Ok(None),
        status => status.map(Some),
    }
}

fn new(host: &mut Client, app: AppId, starter: Option<String>, output: Output) -> Result<ExitCode> {
    let starter = match starter {
        Some(starter) => starter,
        None if host.call(Starters {})?.iter().any(|starter| starter.id == app.as_str()) => app.to_string(),
        None => "notes".into(),
    };
    output.done(&host.call(AppNew { app: Some(app), starter })?, |app| text::live(&app.name, &app.id))
}

fn settle(host: &mut Client, entry: Settle, output: Output) -> Result<ExitCode> {
    let answer = |id, approve| ApprovalAnswer { approval: ApprovalId(id), approve };
    let done = match entry {
        Settle::Approve { approval } => host.call(answer(approval, true)).map(|()| "approved"),
        Settle::Deny { approval } => host.call(answer(approval, false)).map(|()| "denied"),
        Settle::Acknowledge { run } => host.call(RunAcknowledge { run: RunId(run) }).map(|()| "acknowledged"),
        Settle::Discard { build } => host.call(BuildDiscard { build: BuildId(build) }).map(|()| "discarded"),
    }?;
    output.done(&json!({ "status": done }), |_| format!("It is {done}."))
}

/// The whole path, ending in the name that the person knows the folder by.
fn whole(dir: &Path) -> Result<PathBuf> {
    let path = if dir.file_name().is_some() { std::path::absolute(dir) } else { real_path(dir) };
    path.map_err(Error::file("find", dir))
}
