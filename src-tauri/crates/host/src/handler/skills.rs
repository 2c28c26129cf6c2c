//! The skills.

use whittle_api::commands::*;

use super::Session;

impl SkillCommands for Session<'_> {}
