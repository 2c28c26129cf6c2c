//! Feeds and the staged review.

use std::process::ExitCode;

use clap::Subcommand;
use whittle_store::{Result, Root};

use crate::output::Output;

#[derive(Subcommand)]
pub(crate) enum ResearchVerb {}

pub(crate) fn run(_: &Root, verb: ResearchVerb, _: Output) -> Result<ExitCode> {
    match verb {}
}
