//! The corpora, and searching them.

use crate::table::commands;

commands! {
    LibraryCommands:
}
