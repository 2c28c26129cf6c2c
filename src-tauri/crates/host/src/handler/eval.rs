//! Measuring a model on the suite.

use whittle_api::commands::*;

use super::Session;

impl EvalCommands for Session<'_> {}
