//! The skills.

use std::process::ExitCode;

use clap::Subcommand;
use whittle_store::{Result, Root};

use crate::output::Output;

#[derive(Subcommand)]
pub(crate) enum SkillVerb {}

pub(crate) fn run(_: &Root, verb: SkillVerb, _: Output) -> Result<ExitCode> {
    match verb {}
}
