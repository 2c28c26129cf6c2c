//! What Ask remembers.

use std::process::ExitCode;

use clap::Subcommand;
use whittle_store::{Result, Root};

use crate::output::Output;

#[derive(Subcommand)]
pub(crate) enum MemoryVerb {}

pub(crate) fn run(_: &Root, verb: MemoryVerb, _: Output) -> Result<ExitCode> {
    match verb {}
}
