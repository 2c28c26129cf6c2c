//! What apps offer outside their pages: cards, intents and search.

use whittle_api::commands::*;

use super::Session;

impl OfferCommands for Session<'_> {}
