//! What bots and apps have found.

use crate::table::commands;

commands! {
    ItemCommands:
}
