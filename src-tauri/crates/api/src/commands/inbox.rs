//! Commitments, captures and triage.

use crate::table::commands;

commands! {
    InboxCommands:
}
