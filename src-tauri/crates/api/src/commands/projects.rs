//! The projects and their hubs.

use crate::table::commands;

commands! {
    ProjectCommands:
}
