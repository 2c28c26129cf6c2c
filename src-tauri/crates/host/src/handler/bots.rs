//! Bots and their check-ins.

use whittle_api::commands::*;

use super::Session;

impl BotCommands for Session<'_> {}
