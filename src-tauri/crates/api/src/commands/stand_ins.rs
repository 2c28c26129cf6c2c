//! What the stand-ins of an experiment offer.

use crate::table::commands;

commands! {
    StandInCommands:
}
