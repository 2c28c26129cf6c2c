//! What models cost, and the budgets.

use whittle_api::commands::*;

use super::Session;

impl CostCommands for Session<'_> {}
