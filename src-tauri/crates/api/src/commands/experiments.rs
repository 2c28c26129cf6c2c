//! Experiments and their files.

use crate::table::commands;

commands! {
    ExperimentCommands:
}
