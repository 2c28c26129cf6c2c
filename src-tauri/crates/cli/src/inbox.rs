//! Commitments, captures and triage.

use std::process::ExitCode;

use clap::Subcommand;
use whittle_store::{Result, Root};

use crate::output::Output;

#[derive(Subcommand)]
pub(crate) enum InboxVerb {}

pub(crate) fn run(_: &Root, verb: InboxVerb, _: Output) -> Result<ExitCode> {
    match verb {}
}
