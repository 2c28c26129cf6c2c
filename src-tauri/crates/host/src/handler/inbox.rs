//! Commitments, captures and triage.

use whittle_api::commands::*;

use super::Session;

impl InboxCommands for Session<'_> {}
