//! Reading an entry of the library.

use std::process::ExitCode;

use clap::Subcommand;
use whittle_store::{Result, Root};

use crate::output::Output;

#[derive(Subcommand)]
pub(crate) enum ReaderVerb {}

pub(crate) fn run(_: &Root, verb: ReaderVerb, _: Output) -> Result<ExitCode> {
    match verb {}
}
