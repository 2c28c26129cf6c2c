//! What bots and apps have found.

use std::process::ExitCode;

use clap::Subcommand;
use whittle_store::{Result, Root};

use crate::output::Output;

#[derive(Subcommand)]
pub(crate) enum ItemVerb {}

pub(crate) fn run(_: &Root, verb: ItemVerb, _: Output) -> Result<ExitCode> {
    match verb {}
}
