//! Items that are being worked on.

use crate::table::commands;

commands! {
    TaskCommands:
}
