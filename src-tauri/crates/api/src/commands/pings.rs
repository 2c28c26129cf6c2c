//! Where the person is told, and when.

use crate::table::commands;

commands! {
    PingCommands:
}
