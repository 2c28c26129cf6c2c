//! The code library, and ingesting it.

use crate::table::commands;

commands! {
    CloneCommands:
}
