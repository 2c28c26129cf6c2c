//! Approvals and standing answers.

use std::process::ExitCode;

use clap::{Args, Subcommand, ValueEnum};
use serde_json::json;
use whittle_api::{AnswerOutcome, Client, commands::*};
use whittle_gate::{Approval, ApprovalId, GivenAnswer, Span};
use whittle_store::{Change, Result, Root, RunId};

use crate::{
    follow::{Event, Follower, on_terminal},
    launch::reach,
    output::{Output, table, tell},
    text::moment,
};

#[derive(Subcommand)]
pub(crate) enum ApprovalVerb {
    /// Show the questions that wait for you, or answer them
    Approvals {
        #[command(subcommand)]
        action: Option<Action>,
    },
}

#[derive(Subcommand)]
pub(crate) enum Action {
    /// Show each waiting question in full
    List,
    /// Let waiting calls run
    Approve {
        #[command(flatten)]
        which: Which,
        /// Also allow this asker to run this operation from now on, or for an hour or a day
        #[arg(long, value_name = "FOR", num_args = 0..=1, default_missing_value = "always")]
        always: Option<For>,
        /// Also allow the rest of this run's searches and pages
        #[arg(long, conflicts_with_all = ["always", "all"])]
        run: bool,
    },
    /// Refuse waiting calls
    Deny(Which),
    /// Stay, and show each question as it comes. With no window, this is what lets an MCP client ask
    Watch,
    /// List the standing answers
    Standing,
    /// End a standing answer
    Revoke { answer: u32 },
    /// Take up a run whose question expired
    Resume { run: u32 },
}

#[derive(Args)]
#[group(required = true, multiple = false)]
pub(crate) struct Which {
    #[arg(value_name = "ID")]
    ids: Vec<u32>,
    /// Every question that waits now
    #[arg(long)]
    all: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum For {
    Hour,
    Day,
    #[value(hide = true)]
    Always,
}

pub(crate) fn run(root: &Root, ApprovalVerb::Approvals { action }: ApprovalVerb, output: Output) -> Result<ExitCode> {
    match action.unwrap_or(Action::List) {
        Action::List => output.done(&reach(root)?.call(ListApprovals {})?, |all| listed(all)),
        Action::Approve { which, run: true, .. } => {
            let mut host = reach(root)?;
            which.ids.into_iter().try_for_each(|id| host.call(AllowWebForRun { approval: ApprovalId(id) }))?;
            output.done(&json!({ "status": "allowed" }), |_| FOR_RUN.into())
        }
        Action::Approve { which, always, .. } => {
            let always = always.map(|span| match span {
                For::Hour => Span::Hour,
                For::Day => Span::Day,
                For::Always => Span::Always,
            });
            answer(&mut reach(root)?, which, true, always, output)
        }
        Action::Deny(which) => answer(&mut reach(root)?, which, false, None, output),
        Action::Watch => watch(root, output),
        Action::Standing => output.done(&reach(root)?.call(StandingAnswers {})?, |all| standing(all)),
        Action::Revoke { answer } => {
            reach(root)?.call(RevokeStanding { answer })?;
            output.done(&json!({ "status": "revoked" }), |_| "It is revoked, so you will be asked again.".into())
        }
        Action::Resume { run } => {
            reach(root)?.call(ResumeRun { run: RunId(run) })?;
            output.done(&json!({ "status": "resumed" }), |_| {
                "It is resumed. `whittle approvals` shows what it asks.".into()
            })
        }
    }
}

fn answer(host: &mut Client, which: Which, approve: bool, always: Option<Span>, output: Output) -> Result<ExitCode> {
    let approvals = match which.all {
        true => host.call(ListApprovals {})?.iter().map(|approval| approval.id).collect(),
        false => which.ids.into_iter().map(ApprovalId).collect(),
    };
    let outcomes = host.call(AnswerApprovals { approvals, approve, always })?;
    let text = |outcomes: &Vec<AnswerOutcome>| match &outcomes[..] {
        [] => NONE_WAITS.into(),
        _ => outcomes.iter().map(|outcome| said(outcome, approve, always)).collect::<Vec<_>>().join("\n"),
    };
    output.report(&outcomes, text, outcomes.iter().all(|outcome| outcome.failure.is_none()))
}

fn said(outcome: &AnswerOutcome, approve: bool, always: Option<Span>) -> String {
    let what = match (&outcome.failure, always) {
        (Some(failure), _) => &failure.message,
        _ if !approve => "Denied.",
        (_, None) => "Approved.",
        (_, Some(Span::Hour)) => "Approved, and allowed for an hour.",
        (_, Some(Span::Day)) => "Approved, and allowed for a day.",
        (_, Some(Span::Always)) => "Approved, and allowed until you revoke it.",
    };
    format!("{}  {what}", outcome.approval.0)
}

/// On a terminal it takes the answers too, oldest question first.
fn watch(root: &Root, output: Output) -> Result<ExitCode> {
    let mut follower = Follower::open(root, false)?;
    follower.host.call(AttendApprovals {})?;
    if !output.json {
        output.show(&(), |()| "Waiting for questions. Ctrl-C stops.".into())?;
    }
    let asks = on_terminal() && !output.json;
    let mut shown = Vec::new();
    loop {
        let mut waiting = follower.host.call(ListApprovals {})?;
        if asks {
            waiting.truncate(1);
            if shown.first().is_some_and(|id| waiting.first().is_none_or(|first| first.id != *id)) {
                tell("\nIt was answered somewhere else, or has expired.");
            }
        }
        for approval in waiting.iter().filter(|approval| !shown.contains(&approval.id)) {
            output.show(approval, card)?;
            if asks {
                follower.ask(&prompt(approval));
            }
        }
        shown = waiting.iter().map(|approval| approval.id).collect();
        loop {
            match follower.next() {
                Event::Changed(Change::Approvals) => break,
                Event::Changed(_) => {}
                Event::Typed(line) => {
                    let Some(id) = shown.pop() else { continue };
                    let said = reply(&mut follower.host, id, &line).map_or_else(|error| error.message, Into::into);
                    tell(&format!("{}  {said}", id.0));
                    break;
                }
                Event::Interrupted => return Ok(ExitCode::SUCCESS),
                Event::HostGone => return Err(Client::lost()),
            }
        }
    }
}

/// Answers as a typed line says. It goes by number, so that an answer meant for a question that has just gone cannot
/// approve the next.
pub(crate) fn reply(host: &mut Client, id: ApprovalId, line: &str) -> Result<&'static str> {
    if line == format!("{} run", id.0) {
        return host.call(AllowWebForRun { approval: id }).map(|()| FOR_RUN);
    }
    let approve = line == id.0.to_string();
    let outcomes = host.call(AnswerApprovals { approvals: vec![id], approve, always: None })?;
    let failure = outcomes.into_iter().find_map(|outcome| outcome.failure);
    failure.map_or(Ok(if approve { "Approved." } else { "Denied." }), Err)
}

const FOR_RUN: &str = "Approved, and the web is allowed for the rest of this run.";
const NONE_WAITS: &str = "No question waits for you.";

fn listed(approvals: &[Approval]) -> String {
    if approvals.is_empty() {
        return NONE_WAITS.into();
    }
    let cards: String = approvals.iter().map(|approval| card(approval) + "\n\n").collect();
    cards + "whittle approvals approve ID… [--always [hour|day]], or whittle approvals deny ID…"
}

pub(crate) fn card(approval: &Approval) -> String {
    let seconds = (approval.expires_at - jiff::Timestamp::now().as_millisecond()).max(0) / 1000;
    let (id, text) = (approval.id.0, approval.text());
    let for_run = format!("\n  `whittle approvals approve {id} --run` allows the web for the rest of this run.");
    let for_run = if is_for_run(approval) { &for_run } else { "" };
    format!("{id}  {text}{for_run}\n  Denied in {} min {} s if you do not answer.", seconds / 60, seconds % 60)
}

pub(crate) fn prompt(approval: &Approval) -> String {
    let (id, yes) = (approval.id.0, approval.yes());
    let for_run = if is_for_run(approval) { &format!(", \"{id} run\" for the whole run") } else { "" };
    format!("{yes} {id}? Type {id} to {}{for_run}, or anything else to deny: ", yes.to_lowercase())
}

fn is_for_run(approval: &Approval) -> bool {
    approval.web.as_ref().is_some_and(|web| web.for_run)
}

fn standing(answers: &[GivenAnswer]) -> String {
    if answers.is_empty() {
        return "No standing answers. `whittle approvals approve ID --always` gives one.".into();
    }
    table(answers.iter().map(|answer| {
        let until = format!("until {}", answer.until.map_or("revoked".into(), moment));
        let within = answer.app.as_ref().map(ToString::to_string).or(answer.toolbox.clone()).unwrap_or_default();
        vec![answer.id.to_string(), within, answer.operations.join(", "), answer.asker.clone(), until]
    }))
}
