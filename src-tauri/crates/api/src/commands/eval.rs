//! Measuring a model on the suite.

use crate::table::commands;

commands! {
    EvalCommands:
}
