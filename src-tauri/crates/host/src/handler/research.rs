//! Feeds and the staged review.

use whittle_api::commands::*;

use super::Session;

impl ResearchCommands for Session<'_> {}
