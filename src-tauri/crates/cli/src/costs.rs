//! What models cost, and the budgets.

use std::process::ExitCode;

use clap::Subcommand;
use whittle_store::{Result, Root};

use crate::output::Output;

#[derive(Subcommand)]
pub(crate) enum CostVerb {}

pub(crate) fn run(_: &Root, verb: CostVerb, _: Output) -> Result<ExitCode> {
    match verb {}
}
