//! Plans and their steps.

use crate::table::commands;

commands! {
    PlanCommands:
}
