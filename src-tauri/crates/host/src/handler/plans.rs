//! Plans and their steps.

use whittle_api::commands::*;

use super::Session;

impl PlanCommands for Session<'_> {}
