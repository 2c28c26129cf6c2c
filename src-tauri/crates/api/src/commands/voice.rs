//! Recording speech, and turning it into text.

use crate::table::commands;

commands! {
    VoiceCommands:
}
