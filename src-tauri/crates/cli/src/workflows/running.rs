//! Starting a run from a terminal, and following its steps.

use std::process::ExitCode;

use clap::Args;
use serde::Serialize;
use whittle_api::{Client, commands::*};
use whittle_gate::Status;
use whittle_store::{Code, Error, Result, Root, RunId, word_for};
use whittle_workflows::{Arguments, StepRun, StepState, Workflow, WorkflowRun};

use crate::{
    follow::{Event, Follower, on_terminal},
    output::{Output, one_line, table, tell},
    text,
};

#[derive(Args)]
pub(crate) struct RunArgs {
    name: String,
    /// Its parameters, such as '{"name": "Ada"}'
    #[arg(value_name = "JSON")]
    parameters: Option<String>,
    /// Agree to its steps, so that no write asks
    #[arg(long)]
    yes: bool,
    /// Let it carry data into a less guarded app, or outside, until it is edited
    #[arg(long)]
    allow_flows: bool,
}

pub(super) fn start(root: &Root, args: RunArgs, output: Output) -> Result<ExitCode> {
    let values = serde_json::from_str(args.parameters.as_deref().unwrap_or("{}"))
        .map_err(|cause| Error::new(Code::Invalid, format!("The parameters must be a JSON object: {cause}.")))?;
    let mut follower = Follower::open(root, args.yes)?;
    let workflow = super::named(&mut follower.host, &args.name)?;
    if args.allow_flows {
        workflow.flows.iter().for_each(|flow| tell(flow));
        follower.host.call(AllowWorkflowFlows { workflow: workflow.id, seen: workflow.fingerprint.clone() })?;
    }
    let seen = agreed(&mut follower, &workflow)?;
    let arguments = Arguments { values, ..Arguments::default() };
    let run = follower.host.call(StartWorkflow { workflow: workflow.id, arguments, seen })?;
    follow(follower, run, output)
}

pub(super) fn resume(root: &Root, run: RunId, yes: bool, output: Output) -> Result<ExitCode> {
    let mut follower = Follower::open(root, yes)?;
    let workflow = follower.host.call(GetWorkflowRun { run })?.workflow;
    let workflow = follower.host.call(GetWorkflow { workflow })?;
    let seen = agreed(&mut follower, &workflow)?;
    let run = follower.host.call(ResumeWorkflow { run, seen })?;
    follow(follower, run, output)
}

/// Nothing, where there is no terminal to show the steps on. Each write then asks.
fn agreed(follower: &mut Follower, workflow: &Workflow) -> Result<Option<String>> {
    if !follower.yes {
        if !on_terminal() {
            return Ok(None);
        }
        follower.ask(&format!("{}Run these steps? [y/N] ", steps(workflow)));
        follower.agrees("Nothing was run.")?;
    }
    Ok(Some(workflow.fingerprint.clone()))
}

fn follow(mut follower: Follower, run: RunId, output: Output) -> Result<ExitCode> {
    let (mut told, mut was_asking) = (0, false);
    loop {
        let now = follower.host.call(GetWorkflowRun { run })?;
        let is_over = |step: &&StepRun| !matches!(step.state, StepState::NotRun | StepState::Running);
        for step in now.steps.iter().skip(told).take_while(is_over) {
            told += 1;
            let note = step.note.as_deref().unwrap_or_default();
            tell(one_line(&format!("{told}. {:<9}  {}  {note}", word(step.state), step.name)).trim_end());
        }
        if now.asking && !was_asking {
            tell("The next step needs your approval. Answer in the window, or with `whittle approvals`.");
        }
        was_asking = now.asking;
        if now.status != Status::Running {
            return output.report(&now, ending, now.status == Status::Succeeded);
        }
        match follower.next() {
            Event::Interrupted => follower.host.call(StopWorkflow { run })?,
            Event::HostGone => return Err(Client::lost()),
            Event::Changed(_) | Event::Typed(_) => {}
        }
    }
}

fn ending(run: &WorkflowRun) -> String {
    let id = run.id.0;
    let next = if run.resumable { format!(" Carry on with `whittle workflow resume {id}`.") } else { String::new() };
    format!("Run {id}: {}. {}{next}", word(run.status), run.error.as_deref().unwrap_or_default())
}

pub(super) fn steps(workflow: &Workflow) -> String {
    table(workflow.definition.steps.iter().zip(&workflow.about).zip(1..).map(|((step, about), number)| {
        let (effect, input) = (about.effect.map(word), serde_json::to_string(&step.input));
        let call = format!("{} {}", step.app, step.operation);
        vec![format!("{number}."), step.name.clone(), effect.unwrap_or_default(), call, input.unwrap_or_default()]
    }))
}

pub(super) fn history(runs: &[WorkflowRun]) -> String {
    if runs.is_empty() {
        return "It has not run yet.".into();
    }
    table(runs.iter().map(|run| vec![text::moment(run.started_at), ending(run)]))
}

/// A state, as JSON spells it.
pub(super) fn word(state: impl Serialize) -> String {
    word_for(state).replace('_', " ")
}
