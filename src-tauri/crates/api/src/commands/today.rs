//! The briefing on Today, and pins.

use crate::table::commands;

commands! {
    TodayCommands:
}
