//! Experiments and their files.

use whittle_api::commands::*;

use super::Session;

impl ExperimentCommands for Session<'_> {}
