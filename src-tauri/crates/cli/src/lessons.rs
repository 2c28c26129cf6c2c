//! What the engineer has learned from its repairs.

use std::process::ExitCode;

use clap::Subcommand;
use whittle_store::{Result, Root};

use crate::output::Output;

#[derive(Subcommand)]
pub(crate) enum LessonVerb {}

pub(crate) fn run(_: &Root, verb: LessonVerb, _: Output) -> Result<ExitCode> {
    match verb {}
}
