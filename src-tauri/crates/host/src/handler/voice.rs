//! Recording speech, and turning it into text.

use whittle_api::commands::*;

use super::Session;

impl VoiceCommands for Session<'_> {}
