//! More of a board, calendar or list than the page brought.

use crate::table::commands;

commands! {
    CollectionCommands:


}
