//! Promoting a variant, and bringing things into the Lab.

use whittle_api::commands::*;

use super::Session;

impl PromoteCommands for Session<'_> {}
