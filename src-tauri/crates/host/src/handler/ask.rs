//! Conversations in Ask.

use whittle_api::commands::*;

use super::Session;

impl AskCommands for Session<'_> {}
