//! Items that are being worked on.

use std::process::ExitCode;

use clap::Subcommand;
use whittle_store::{Result, Root};

use crate::output::Output;

#[derive(Subcommand)]
pub(crate) enum TaskVerb {}

pub(crate) fn run(_: &Root, verb: TaskVerb, _: Output) -> Result<ExitCode> {
    match verb {}
}
