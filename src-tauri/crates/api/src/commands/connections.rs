//! The MCP servers that the person added.

use crate::table::commands;

commands! {
    ConnectionCommands:
}
