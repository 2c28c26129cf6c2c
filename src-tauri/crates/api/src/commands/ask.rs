//! Conversations in Ask.

use crate::table::commands;

commands! {
    AskCommands:
}
