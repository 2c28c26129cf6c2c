//! A page's filters.

use std::collections::BTreeMap;

use whittle_apps::view::Typed;
use whittle_gate::Stage;
use whittle_store::AppId;

use crate::table::commands;

commands! {
    FigureCommands:

    /// The address of the page at `path` with these parameters as they were typed. Null puts one back to its default.
    filtered: Filtered { app: AppId, stage: Option<Stage>, path: String, typed: BTreeMap<String, Option<Typed>> } -> String;
}
