//! How the engineer searches the web.

use std::process::ExitCode;

use clap::Subcommand;
use whittle_store::{Result, Root};

use crate::output::Output;

#[derive(Subcommand)]
pub(crate) enum WebVerb {}

pub(crate) fn run(_: &Root, verb: WebVerb, _: Output) -> Result<ExitCode> {
    match verb {}
}
