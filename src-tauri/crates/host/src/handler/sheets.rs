//! Spreadsheets: import, export, and an app made from one.

use whittle_api::commands::*;

use super::Session;

impl SheetCommands for Session<'_> {}
