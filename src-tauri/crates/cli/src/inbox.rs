//! `whittle capture`, `inbox`, `commitments` and `week`.

mod capture;
mod commitments;
pub(crate) mod text;
mod triage;

use std::process::ExitCode;

use clap::{Args, Subcommand};
use whittle_api::{Client, commands::*};
use whittle_inbox::ProjectChoice;
use whittle_store::{ProjectId, Result, Root};

use crate::{launch::reach, output::Output, projects};

#[derive(Subcommand)]
pub(crate) enum InboxVerb {
    /// Put a note in the inbox, to be filed later
    Capture(capture::CaptureArgs),
    /// List the captures that wait, or file one
    #[command(args_conflicts_with_subcommands = true)]
    Inbox {
        #[command(subcommand)]
        action: Option<triage::Action>,
        /// List those that were filed in the last 30 days
        #[arg(long)]
        filed: bool,
        #[command(flatten)]
        within: Within,
    },
    /// List your commitments, or change them
    #[command(args_conflicts_with_subcommands = true)]
    Commitments {
        #[command(subcommand)]
        action: Option<commitments::Action>,
        /// List those that are done
        #[arg(long)]
        done: bool,
        #[command(flatten)]
        within: Within,
    },
    /// Show this week's commitments by day
    Week {
        #[command(flatten)]
        within: Within,
    },
}

#[derive(Args)]
pub(crate) struct Within {
    /// A project's name, id or path. Blank is none
    #[arg(long)]
    project: Option<String>,
}

impl Within {
    fn choice(&self, host: &mut Client) -> Result<Option<ProjectChoice>> {
        let Some(typed) = &self.project else { return Ok(None) };
        Ok(Some(ProjectChoice { id: (!typed.is_empty()).then(|| projects::named(host, typed)).transpose()? }))
    }

    fn id(&self, host: &mut Client) -> Result<Option<ProjectId>> {
        Ok(self.choice(host)?.and_then(|choice| choice.id))
    }
}

pub(crate) fn run(root: &Root, verb: InboxVerb, output: Output) -> Result<ExitCode> {
    match verb {
        InboxVerb::Capture(args) => capture::run(root, args, output),
        InboxVerb::Inbox { action: Some(action), .. } => triage::run(root, action, output),
        InboxVerb::Inbox { action: None, filed, within } => {
            let mut host = reach(root)?;
            let (project, names) = (within.id(&mut host)?, host.call(ListProjectNames {})?);
            let listed = host.call(ListCaptures { project, filed: Some(filed), limit: None })?.captures;
            let none = if filed {
                "Nothing has been filed lately."
            } else {
                "The inbox is empty. `whittle capture` adds to it."
            };
            output.done(&listed, |all| if all.is_empty() { none.into() } else { text::captures(all, &names) })
        }
        InboxVerb::Commitments { action: Some(action), .. } => commitments::run(&mut reach(root)?, action, output),
        InboxVerb::Commitments { action: None, done, within } => {
            commitments::list(&mut reach(root)?, done, &within, output)
        }
        InboxVerb::Week { within } => {
            let mut host = reach(root)?;
            let (project, names) = (within.id(&mut host)?, host.call(ListProjectNames {})?);
            output.done(&host.call(GetWeek { project, limit: None })?, |week| text::week(week, &names))
        }
    }
}
