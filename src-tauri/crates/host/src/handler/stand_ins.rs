//! What the stand-ins of an experiment offer.

use whittle_api::commands::*;

use super::Session;

impl StandInCommands for Session<'_> {}
