//! Every run, and what slows runs down.

use whittle_api::commands::*;

use super::Session;

impl TraceCommands for Session<'_> {}
