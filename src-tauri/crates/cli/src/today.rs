//! The briefing on Today, and pins.

use std::process::ExitCode;

use clap::Subcommand;
use whittle_store::{Result, Root};

use crate::output::Output;

#[derive(Subcommand)]
pub(crate) enum TodayVerb {}

pub(crate) fn run(_: &Root, verb: TodayVerb, _: Output) -> Result<ExitCode> {
    match verb {}
}
