//! Recording speech, and turning it into text.

use std::process::ExitCode;

use clap::Subcommand;
use whittle_store::{Result, Root};

use crate::output::Output;

#[derive(Subcommand)]
pub(crate) enum VoiceVerb {}

pub(crate) fn run(_: &Root, verb: VoiceVerb, _: Output) -> Result<ExitCode> {
    match verb {}
}
