//! Every run, and what slows runs down.

use std::process::ExitCode;

use clap::Subcommand;
use whittle_store::{Result, Root};

use crate::output::Output;

#[derive(Subcommand)]
pub(crate) enum TraceVerb {}

pub(crate) fn run(_: &Root, verb: TraceVerb, _: Output) -> Result<ExitCode> {
    match verb {}
}
