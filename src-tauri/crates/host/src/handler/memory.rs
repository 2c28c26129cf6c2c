//! What Ask remembers.

use whittle_api::commands::*;

use super::Session;

impl MemoryCommands for Session<'_> {}
