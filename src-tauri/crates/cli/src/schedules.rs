//! Automations: what runs on a clock.

use std::process::ExitCode;

use clap::{Args, Subcommand};
use serde_json::{Value, json};
use whittle_api::{Client, Presence, commands::*};
use whittle_schedule::{Cause, Firing, Outcome, ScheduleId};
use whittle_store::{AppId, Code, Error, Result, Root};

use crate::{
    launch::reach,
    output::{Output, indent, one_line, table, tell},
    text::{FAIL, NOT_RUN, OFF, OK, RUNNING, WARN, moment},
};

const NOT_FIRING: &str = "Schedules fire only while Whittle stays running, and this host leaves when it is idle. \
    Run `whittle stop`, then `whittle` for the desktop or `whittle serve` for no window.";

#[derive(Subcommand)]
pub(crate) enum ScheduleVerb {
    /// List what runs on a schedule, or change it
    Automations {
        #[command(subcommand)]
        action: Option<Action>,
    },
}

#[derive(Subcommand)]
pub(crate) enum Action {
    /// Turn on a schedule for an operation, or change its cadence. It then runs without asking
    Set {
        app: AppId,
        operation: String,
        #[command(flatten)]
        terms: Terms,
    },
    /// The same for a workflow
    SetWorkflow {
        /// Its number in `whittle workflow`
        workflow: u32,
        #[command(flatten)]
        terms: Terms,
    },
    /// Stop it for now
    Pause(Which),
    /// Go on with it, agreeing to what it can reach today
    Resume(Which),
    /// Run it once now, and wait for it
    Run(Which),
    /// Turn it off, and keep its history
    Off(Which),
    /// Take its last failure, or that it is off, out of Needs you
    Dismiss(Which),
    /// Delete it and its history
    Remove(Which),
    /// List its runs, newest first
    History(Which),
}

#[derive(Args)]
pub(crate) struct Terms {
    /// Such as "30 minutes", "hourly", "friday 17:00", "weekdays 08:30" or "day 1 09:00" [default: what the app proposes]
    cadence: Vec<String>,
    /// The input of every run
    #[arg(long, value_name = "JSON", value_parser = |text: &str| serde_json::from_str::<Value>(text))]
    input: Option<Value>,
}

#[derive(Args)]
pub(crate) struct Which {
    /// Its number in the list, or an app
    #[arg(value_name = "NUMBER|APP")]
    name: String,
    /// Where the app has more than one
    operation: Option<String>,
}

pub(crate) fn run(root: &Root, ScheduleVerb::Automations { action }: ScheduleVerb, output: Output) -> Result<ExitCode> {
    let host = &mut reach(root)?;
    let changed = match action {
        None => {
            let all = host.call(ListAutomations {})?;
            output.show(&all, |all| list(all))?;
            return warn_if_idle(host, all.iter().any(|it| it.state.fires()));
        }
        Some(Action::Set { app, operation, terms }) => terms.set(host, ScheduledWork::Operation { app, operation })?,
        Some(Action::SetWorkflow { workflow, terms }) => terms.set(host, ScheduledWork::Workflow { workflow })?,
        Some(Action::Pause(which)) => which.find(host).and_then(|id| host.call(AutomationPause { id }))?,
        Some(Action::Resume(which)) => which.find(host).and_then(|id| host.call(AutomationResume { id }))?,
        Some(Action::Off(which)) => which.find(host).and_then(|id| host.call(AutomationOff { id }))?,
        Some(Action::Dismiss(which)) => {
            let id = which.find(host)?;
            host.call(DismissAutomation { id })?;
            return output.done(&json!({ "dismissed": id }), |_| "It is dismissed.".into());
        }
        Some(Action::Remove(which)) => {
            let id = which.find(host)?;
            host.call(AutomationRemove { id })?;
            return output.done(&json!({ "removed": id }), |_| "The schedule is removed.".into());
        }
        Some(Action::Run(which)) => {
            let ran = which.find(host).and_then(|id| host.call(AutomationRun { id }))?;
            return output.report(&ran, |ran| table([firing(ran)]), ran.outcome == Outcome::Succeeded);
        }
        Some(Action::History(which)) => {
            let all = which.find(host).and_then(|id| host.call(AutomationHistory { id }))?;
            let text = if all.is_empty() { "It has not run yet.".into() } else { table(all.iter().map(firing)) };
            return output.done(&all, |_| text);
        }
    };
    output.show(&changed, entry)?;
    warn_if_idle(host, changed.state.fires())
}

pub(crate) fn warn_if_idle(host: &mut Client, any_on: bool) -> Result<ExitCode> {
    if any_on && host.call(Status {})?.presence == Presence::Transient {
        tell(&format!("{WARN}  {NOT_FIRING}"));
    }
    Ok(ExitCode::SUCCESS)
}

impl Terms {
    fn set(self, host: &mut Client, work: ScheduledWork) -> Result<Automation> {
        let cadence = (!self.cadence.is_empty()).then(|| self.cadence.join(" "));
        host.call(AutomationSet { work, input: self.input, cadence })
    }
}

impl Which {
    fn find(&self, host: &mut Client) -> Result<ScheduleId> {
        if let (Ok(number), None) = (self.name.parse(), &self.operation) {
            return Ok(ScheduleId(number));
        }
        let is_named = |it: &Automation| {
            matches!(&it.work, ScheduledWork::Operation { app, operation }
                if app.as_str() == self.name && self.operation.as_ref().is_none_or(|named| named == operation))
        };
        let found: Vec<_> =
            host.call(ListAutomations {})?.into_iter().filter(is_named).filter_map(|it| it.id).collect();
        let (code, problem) = match found[..] {
            [id] => return Ok(id),
            [] => (Code::NotFound, "No schedule is set for that. Set one with `whittle automations set`."),
            _ => (Code::Invalid, "More than one schedule fits that. Give its number from `whittle automations`."),
        };
        Err(Error::new(code, problem))
    }
}

fn list(all: &[Automation]) -> String {
    if all.is_empty() {
        return "Nothing runs on a schedule. Try `whittle automations set APP OPERATION \"daily 07:00\"`.".into();
    }
    all.iter().map(entry).collect::<Vec<_>>().join("\n")
}

fn entry(it: &Automation) -> String {
    let status = status(it.status);
    let next = it.next.iter().map(|at| moment(*at)).collect::<Vec<_>>().join(", ");
    let mut lines = vec![if next.is_empty() { it.words.clone() } else { format!("{}. Next: {next}", it.words) }];
    lines.extend((it.input != json!({})).then(|| format!("Input: {}", it.input)));
    lines.extend(it.note.clone());
    if let (None, ScheduledWork::Operation { app, operation }) = (it.id, &it.work) {
        lines.push(format!("whittle automations set {app} {operation}"));
    }
    let number = it.id.map(|id| format!("{}. ", id.0)).unwrap_or_default();
    format!("{status}  {number}{}\n{}", one_line(&it.title), indent(&lines.join("\n")))
}

fn firing(it: &Firing) -> Vec<String> {
    let (status, what) = match (it.outcome, it.cause) {
        (Outcome::Missed, _) => (WARN, format!("{} missed, from then on", it.count)),
        (Outcome::Skipped, _) => (NOT_RUN, format!("{} skipped, as it was still running", it.count)),
        (Outcome::Held, _) => (WARN, "held".into()),
        (Outcome::Unknown, _) => (WARN, "Whittle stopped while it ran".into()),
        (Outcome::Cancelled, _) => (WARN, "stopped".into()),
        (outcome, cause) => {
            let status = match outcome {
                Outcome::Running => RUNNING,
                Outcome::Failed => FAIL,
                _ => OK,
            };
            let why = match cause {
                Cause::Clock => "on schedule",
                Cause::CatchUp => "catch-up",
                Cause::Person => "run now",
            };
            (status, why.into())
        }
    };
    vec![moment(it.at), status.into(), what, it.error.clone().unwrap_or_default()]
}

pub(crate) fn status(status: AutomationStatus) -> &'static str {
    match status {
        AutomationStatus::Ok => OK,
        AutomationStatus::Warn => WARN,
        AutomationStatus::Fail => FAIL,
        AutomationStatus::Off => OFF,
        AutomationStatus::NotRun => NOT_RUN,
        AutomationStatus::Running => RUNNING,
        AutomationStatus::NeedsYou => "● needs you",
    }
}
