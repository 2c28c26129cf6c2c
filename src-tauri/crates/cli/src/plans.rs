//! Plans and their steps.

use std::process::ExitCode;

use clap::Subcommand;
use whittle_store::{Result, Root};

use crate::output::Output;

#[derive(Subcommand)]
pub(crate) enum PlanVerb {}

pub(crate) fn run(_: &Root, verb: PlanVerb, _: Output) -> Result<ExitCode> {
    match verb {}
}
