//! Experiments and their files.

use std::process::ExitCode;

use clap::Subcommand;
use whittle_store::{Result, Root};

use crate::output::Output;

#[derive(Subcommand)]
pub(crate) enum Verb {}

pub(super) fn run(_: &Root, verb: Verb, _: Output) -> Result<ExitCode> {
    match verb {}
}
