//! What the engineer has learned from its repairs.

use whittle_api::commands::*;

use super::Session;

impl LessonCommands for Session<'_> {}
