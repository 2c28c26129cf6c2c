//! Feeds and the staged review.

use crate::table::commands;

commands! {
    ResearchCommands:
}
