//! The projects and their hubs.

use std::process::ExitCode;

use clap::Subcommand;
use whittle_store::{Result, Root};

use crate::output::Output;

#[derive(Subcommand)]
pub(crate) enum ProjectVerb {}

pub(crate) fn run(_: &Root, verb: ProjectVerb, _: Output) -> Result<ExitCode> {
    match verb {}
}
