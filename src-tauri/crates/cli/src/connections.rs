//! The MCP servers that the person added.

use std::process::ExitCode;

use clap::Subcommand;
use whittle_store::{Result, Root};

use crate::output::Output;

#[derive(Subcommand)]
pub(crate) enum ConnectionVerb {}

pub(crate) fn run(_: &Root, verb: ConnectionVerb, _: Output) -> Result<ExitCode> {
    match verb {}
}
