//! Bots and their check-ins.

use crate::table::commands;

commands! {
    BotCommands:
}
