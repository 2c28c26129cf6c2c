//! Promoting a variant, and bringing things into the Lab.

use crate::table::commands;

commands! {
    PromoteCommands:
}
