//! The skills.

use crate::table::commands;

commands! {
    SkillCommands:
}
