//! Where the person is told, and when.

use whittle_api::commands::*;

use super::Session;

impl PingCommands for Session<'_> {}
