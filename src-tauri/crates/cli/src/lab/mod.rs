//! `whittle lab`.

mod batches;
mod experiments;
mod promote;

use std::process::ExitCode;

use clap::Subcommand;
use whittle_store::{Result, Root};

use crate::output::Output;
pub(crate) use experiments::named;

#[derive(Subcommand)]
pub(crate) enum LabVerb {
    #[command(flatten)]
    Experiment(experiments::Verb),
    #[command(flatten)]
    Batch(batches::Verb),
    #[command(flatten)]
    Promote(promote::Verb),
}

pub(crate) fn run(root: &Root, verb: Option<LabVerb>, output: Output) -> Result<ExitCode> {
    match verb.unwrap_or(LabVerb::Experiment(experiments::Verb::List { project: None })) {
        LabVerb::Experiment(verb) => experiments::run(root, verb, output),
        LabVerb::Batch(verb) => batches::run(root, verb, output),
        LabVerb::Promote(verb) => promote::run(root, verb, output),
    }
}
