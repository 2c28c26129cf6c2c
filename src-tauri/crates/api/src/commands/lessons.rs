//! What the engineer has learned from its repairs.

use crate::table::commands;

commands! {
    LessonCommands:
}
