//! The briefing on Today, and pins.

use whittle_api::commands::*;

use super::Session;

impl TodayCommands for Session<'_> {}
