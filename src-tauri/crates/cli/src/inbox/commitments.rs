//! `whittle commitments`.

use std::process::ExitCode;

use clap::Subcommand;
use whittle_api::{Client, commands::*};
use whittle_inbox::{CommitmentEdit, CommitmentId, CommitmentsShown, TypedCommitment};
use whittle_store::Result;

use super::{Within, text};
use crate::output::Output;

#[derive(Subcommand)]
pub(crate) enum Action {
    /// Add one. A day at its end, as in "Send the invoice on Friday", becomes its date
    Add {
        #[arg(required = true)]
        text: Vec<String>,
        /// Such as friday, "in 2 weeks", "15 March" or none. The text is then kept whole
        #[arg(long)]
        due: Option<String>,
        #[arg(long)]
        notes: Option<String>,
        #[command(flatten)]
        within: Within,
    },
    /// Show one, with its notes
    Show { commitment: u32 },
    /// Tick one off
    Done { commitment: u32 },
    /// Take a tick back
    Reopen { commitment: u32 },
    /// Change its words, date, notes or project
    Edit {
        commitment: u32,
        #[arg(required_unless_present_any = ["due", "notes", "project"])]
        text: Option<String>,
        /// Such as friday, "in 2 weeks", "15 March" or none
        #[arg(long)]
        due: Option<String>,
        #[arg(long)]
        notes: Option<String>,
        #[command(flatten)]
        within: Within,
    },
    /// Delete one for good
    Delete { commitment: u32 },
}

pub(super) fn list(host: &mut Client, done: bool, within: &Within, output: Output) -> Result<ExitCode> {
    let (project, names) = (within.id(host)?, host.call(ListProjectNames {})?);
    let (shown, none) = match done {
        true => (CommitmentsShown::Done, "Nothing has been ticked off yet."),
        false => (CommitmentsShown::Open, "There are no commitments. `whittle commitments add` makes one."),
    };
    let listed = host.call(ListCommitments { project, shown: Some(shown), limit: None })?.commitments;
    output.done(&listed, |all| if all.is_empty() { none.into() } else { text::commitments(all, &names) })
}

pub(super) fn run(host: &mut Client, action: Action, output: Output) -> Result<ExitCode> {
    let edit = |id, edit| EditCommitment { commitment: CommitmentId(id), edit };
    let tick = |id, done| edit(id, CommitmentEdit { done: Some(done), ..CommitmentEdit::default() });
    let (did, commitment) = match action {
        Action::Add { text, due, notes, within } => {
            let (notes, project) = (notes.unwrap_or_default(), within.id(host)?);
            (
                "Added",
                host.call(AddCommitment { typed: TypedCommitment { text: text.join(" "), due, notes, project } })?,
            )
        }
        Action::Show { commitment } => {
            let (found, names) =
                (host.call(GetCommitment { commitment: CommitmentId(commitment) })?, host.call(ListProjectNames {})?);
            return output
                .done(&found, |it| format!("{}\n{}", text::commitments(std::slice::from_ref(it), &names), it.notes));
        }
        Action::Done { commitment } => ("Ticked off", host.call(tick(commitment, true))?),
        Action::Reopen { commitment } => ("Reopened", host.call(tick(commitment, false))?),
        Action::Edit { commitment, text, due, notes, within } => {
            let project = within.choice(host)?;
            ("Saved", host.call(edit(commitment, CommitmentEdit { text, notes, due, project, done: None }))?)
        }
        Action::Delete { commitment } => {
            ("Deleted", host.call(DeleteCommitment { commitment: CommitmentId(commitment) })?)
        }
    };
    output.done(&commitment, |it| format!("{did} {}.", text::commitment(it)))
}
