//! The corpora, and searching them.

use std::process::ExitCode;

use clap::Subcommand;
use whittle_store::{Result, Root};

use crate::output::Output;

#[derive(Subcommand)]
pub(crate) enum LibraryVerb {}

pub(crate) fn run(_: &Root, verb: LibraryVerb, _: Output) -> Result<ExitCode> {
    match verb {}
}
