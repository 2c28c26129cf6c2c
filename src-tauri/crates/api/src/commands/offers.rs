//! What apps offer outside their pages: cards, intents and search.

use crate::table::commands;

commands! {
    OfferCommands:


}
