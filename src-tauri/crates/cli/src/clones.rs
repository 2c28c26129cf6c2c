//! The code library, and ingesting it.

use std::process::ExitCode;

use clap::Subcommand;
use whittle_store::{Result, Root};

use crate::output::Output;

#[derive(Subcommand)]
pub(crate) enum CloneVerb {}

pub(crate) fn run(_: &Root, verb: CloneVerb, _: Output) -> Result<ExitCode> {
    match verb {}
}
