//! The code library, and ingesting it.

use whittle_api::commands::*;

use super::Session;

impl CloneCommands for Session<'_> {}
