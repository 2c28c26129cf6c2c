//! Reading an entry of the library.

use crate::table::commands;

commands! {
    ReaderCommands:
}
