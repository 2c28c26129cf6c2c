//! Every run, and what slows runs down.

use crate::table::commands;

commands! {
    TraceCommands:
}
