//! Conversations in Ask.

use std::process::ExitCode;

use clap::Subcommand;
use whittle_store::{Result, Root};

use crate::output::Output;

#[derive(Subcommand)]
pub(crate) enum AskVerb {}

pub(crate) fn run(_: &Root, verb: AskVerb, _: Output) -> Result<ExitCode> {
    match verb {}
}
