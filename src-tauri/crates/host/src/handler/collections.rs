//! More of a board, calendar or list than the page brought.

use whittle_api::commands::*;

use super::Session;

impl CollectionCommands for Session<'_> {}
