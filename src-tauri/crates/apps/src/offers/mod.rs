//! What apps offer outside their pages: cards, intents and search.
