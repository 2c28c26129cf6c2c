//! Acting on many rows at once.

use crate::table::commands;

commands! {
    EditCommands:


}
