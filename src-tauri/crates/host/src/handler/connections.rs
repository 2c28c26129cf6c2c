//! The MCP servers that the person added.

use whittle_api::commands::*;

use super::Session;

impl ConnectionCommands for Session<'_> {}
