//! Items that are being worked on.

use whittle_api::commands::*;

use super::Session;

impl TaskCommands for Session<'_> {}
