//! What Ask remembers.

use crate::table::commands;

commands! {
    MemoryCommands:
}
