//! `whittle workflow`: saving and running workflows.

mod running;

use std::{
    path::{Path, PathBuf},
    process::ExitCode,
};

use clap::{ArgGroup, Args, Subcommand};
use whittle_api::{Client, commands::*};
use whittle_gate::Channel;
use whittle_locale::counted;
use whittle_store::{AppId, Code, Error, Result, Root, RunId};
use whittle_workflows::{Definition, RecentCall, Workflow, WorkflowId, WorkflowPage, WorkflowSummary};

use crate::{
    launch::reach,
    output::{Output, table, tell},
    text,
};

#[derive(Subcommand)]
pub(crate) enum WorkflowVerb {
    /// List the workflows
    List,
    /// Print a workflow as TOML, which `save --file` takes back
    Show { name: String },
    /// List the recent calls, from which a workflow can be saved
    Calls {
        /// Delete them
        #[arg(long)]
        forget: bool,
    },
    /// Save a workflow, from a file or from recent calls
    Save(SaveArgs),
    /// Run a workflow, and follow its steps. Ctrl-C stops it
    Run(running::RunArgs),
    /// List a workflow's recent runs
    Runs { name: String },
    /// Carry on a run whose question expired
    Resume {
        run: u32,
        /// Agree to the remaining steps, so that no write asks
        #[arg(long)]
        yes: bool,
    },
    /// Put a workflow on an app's page, as a form
    Place {
        name: String,
        app: AppId,
        #[arg(default_value = "/")]
        path: String,
        /// Take it off instead
        #[arg(long)]
        remove: bool,
    },
    /// Remove a workflow
    Remove { name: String },
}

#[derive(Args)]
#[command(group(ArgGroup::new("from").required(true)))]
pub(crate) struct SaveArgs {
    /// It takes the place of the name in a file
    #[arg(required_unless_present = "file")]
    name: Option<String>,
    /// A TOML or JSON file
    #[arg(long, group = "from")]
    file: Option<PathBuf>,
    /// These recent calls, by number
    #[arg(long, group = "from", value_delimiter = ',')]
    calls: Vec<u32>,
    /// Your own last N writes
    #[arg(long, group = "from", value_name = "N")]
    last: Option<usize>,
    /// The calls of this run
    #[arg(long, group = "from")]
    run: Option<u32>,
    /// Make an input a parameter, with its value as the default
    #[arg(long, value_name = "NAME=STEP.INPUT")]
    parameter: Vec<String>,
    /// Replace the workflow that has this name
    #[arg(long)]
    replace: bool,
}

pub(crate) fn run(root: &Root, verb: WorkflowVerb, output: Output) -> Result<ExitCode> {
    let host = || reach(root);
    match verb {
        WorkflowVerb::List => output.done(&host()?.call(ListWorkflows {})?, |all| list(all)),
        WorkflowVerb::Show { name } => {
            let workflow = named(&mut host()?, &name)?;
            workflow.problems.iter().chain(&workflow.flows).for_each(|line| tell(line));
            let written = toml::to_string(&workflow.definition)
                .map_err(|cause| Error::new(Code::Invalid, format!("TOML cannot hold this: {cause}. Use --json.")));
            let written = if output.json { String::new() } else { written? };
            output.done(&workflow.definition, |_| written)
        }
        WorkflowVerb::Calls { forget } => {
            let mut host = host()?;
            if forget {
                host.call(ForgetRecentCalls {})?;
            }
            output.done(&host.call(ListRecentCalls {})?, |all| calls(all))
        }
        WorkflowVerb::Save(args) => {
            let saved = save(&mut host()?, args)?;
            output.done(&saved, |saved| format!("Saved {}.\n{}", saved.definition.name, running::steps(saved)))
        }
        WorkflowVerb::Run(args) => running::start(root, args, output),
        WorkflowVerb::Resume { run, yes } => running::resume(root, RunId(run), yes, output),
        WorkflowVerb::Runs { name } => {
            let mut host = host()?;
            let workflow = find(&mut host, &name)?;
            output.done(&host.call(ListWorkflowRuns { workflow })?, |runs| running::history(runs))
        }
        WorkflowVerb::Place { name, app, path, remove } => {
            let mut host = host()?;
            let said = format!("{name} is {} {path} of {app}.", if remove { "no longer on" } else { "now on" });
            let workflow = find(&mut host, &name)?;
            host.call(PlaceWorkflow { workflow, page: WorkflowPage { app, path }, shown: !remove })?;
            output.done(&host.call(GetWorkflow { workflow })?.pages, |_| said)
        }
        WorkflowVerb::Remove { name } => {
            let mut host = host()?;
            let workflow = find(&mut host, &name)?;
            host.call(RemoveWorkflow { workflow })?;
            output.done(&workflow, |_| format!("Removed {name}."))
        }
    }
}

fn find(host: &mut Client, name: &str) -> Result<WorkflowId> {
    let found = host.call(ListWorkflows {})?.into_iter().find(|other| other.name.eq_ignore_ascii_case(name.trim()));
    let missing = || Error::new(Code::NotFound, format!("There is no workflow {name}. Run `whittle workflow list`."));
    found.map(|found| found.id).ok_or_else(missing)
}

fn named(host: &mut Client, name: &str) -> Result<Workflow> {
    let workflow = find(host, name)?;
    host.call(GetWorkflow { workflow })
}

fn save(host: &mut Client, args: SaveArgs) -> Result<Workflow> {
    let mut definition = match &args.file {
        Some(file) => read(file)?,
        None => {
            let calls = chosen(host, &args)?;
            host.call(DraftWorkflow { calls })?
        }
    };
    definition.name = args.name.unwrap_or(definition.name);
    for written in &args.parameter {
        let parts = written.split_once('=').and_then(|(name, place)| Some((name, place.split_once('.')?)));
        let wrong = || Error::new(Code::Invalid, format!("Write {written:?} as NAME=STEP.INPUT."));
        let (name, (step, input)) = parts.ok_or_else(wrong)?;
        definition.make_parameter(name, step, input)?;
    }
    let workflow = if args.replace { find(host, &definition.name).ok() } else { None };
    host.call(SaveWorkflow { workflow, definition })
}

fn chosen(host: &mut Client, args: &SaveArgs) -> Result<Vec<u32>> {
    let recent = host.call(ListRecentCalls {})?.into_iter();
    let calls: Vec<_> = match (args.last, args.run) {
        (Some(last), _) => recent.filter(|call| call.channel == Channel::User).take(last).map(|call| call.id).collect(),
        (_, Some(run)) => recent.filter(|call| call.run == Some(RunId(run))).map(|call| call.id).collect(),
        _ => args.calls.clone(),
    };
    if let Some(run) = args.run.filter(|_| calls.is_empty()) {
        let message = format!("No call of run {run} is kept. `whittle workflow calls` lists those that can be saved.");
        return Err(Error::new(Code::NotFound, message));
    }
    if calls.len() < args.last.unwrap_or(1) {
        return Err(Error::new(Code::NotFound, "There are not that many recent calls. Run `whittle workflow calls`."));
    }
    Ok(calls)
}

fn read(file: &Path) -> Result<Definition> {
    let text = std::fs::read_to_string(file).map_err(Error::file("read", file))?;
    let read = match text.trim_start().starts_with('{') {
        true => serde_json::from_str(&text).map_err(|cause| cause.to_string()),
        false => toml::from_str(&text).map_err(|cause| cause.to_string()),
    };
    read.map_err(|cause| Error::new(Code::Invalid, format!("{} is not a workflow: {cause}", file.display())))
}

fn list(all: &[WorkflowSummary]) -> String {
    if all.is_empty() {
        return "There are no workflows. Save one with `whittle workflow save NAME --last 2`.".into();
    }
    table(all.iter().map(|WorkflowSummary { name, steps, last_status, last_at, .. }| {
        let status = last_status.map_or_else(|| "not run".into(), running::word);
        let steps = counted(*steps, "step");
        vec![name.clone(), steps, status, last_at.map(text::moment).unwrap_or_default()]
    }))
}

fn calls(all: &[RecentCall]) -> String {
    if all.is_empty() {
        return "There are no recent calls.".into();
    }
    table(all.iter().rev().map(|RecentCall { id, at, channel, run, app, operation, input, .. }| {
        let who = running::word(channel) + &run.map(|run| format!(", run {}", run.0)).unwrap_or_default();
        vec![id.to_string(), text::moment(*at), who, app.to_string(), operation.clone(), input.to_string()]
    }))
}
