//! Running an experiment, and its grid.

use crate::table::commands;

commands! {
    BatchCommands:
}
