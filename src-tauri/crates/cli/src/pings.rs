//! Where the person is told, and when.

use std::process::ExitCode;

use clap::Subcommand;
use whittle_store::{Result, Root};

use crate::output::Output;

#[derive(Subcommand)]
pub(crate) enum PingVerb {}

pub(crate) fn run(_: &Root, verb: PingVerb, _: Output) -> Result<ExitCode> {
    match verb {}
}
