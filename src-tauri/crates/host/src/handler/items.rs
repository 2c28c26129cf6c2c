//! What bots and apps have found.

use whittle_api::commands::*;

use super::Session;

impl ItemCommands for Session<'_> {}
