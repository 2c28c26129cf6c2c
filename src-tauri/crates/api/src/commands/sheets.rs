//! Spreadsheets: import, export, and an app made from one.

use crate::table::commands;

commands! {
    SheetCommands:


}
