//! Running an experiment, and its grid.

use whittle_api::commands::*;

use super::Session;

impl BatchCommands for Session<'_> {}
