//! What models cost, and the budgets.

use crate::table::commands;

commands! {
    CostCommands:
}
