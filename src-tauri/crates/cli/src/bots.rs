//! Bots and their check-ins.

use std::process::ExitCode;

use clap::Subcommand;
use whittle_store::{Result, Root};

use crate::output::Output;

#[derive(Subcommand)]
pub(crate) enum BotVerb {}

pub(crate) fn run(_: &Root, verb: BotVerb, _: Output) -> Result<ExitCode> {
    match verb {}
}
