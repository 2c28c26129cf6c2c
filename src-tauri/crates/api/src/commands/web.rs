//! How the engineer searches the web.

use crate::table::commands;

commands! {
    WebCommands:
}
