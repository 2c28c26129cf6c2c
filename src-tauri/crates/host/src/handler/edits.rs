//! Acting on many rows at once.

use whittle_api::commands::*;

use super::Session;

impl EditCommands for Session<'_> {}
