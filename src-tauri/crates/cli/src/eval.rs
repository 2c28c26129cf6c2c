//! Measuring a model on the suite.

use std::process::ExitCode;

use clap::Subcommand;
use whittle_store::{Result, Root};

use crate::output::Output;

#[derive(Subcommand)]
pub(crate) enum EvalVerb {}

pub(crate) fn run(_: &Root, verb: EvalVerb, _: Output) -> Result<ExitCode> {
    match verb {}
}
