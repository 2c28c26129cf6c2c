//! The rows of a page's tables.

use whittle_apps::view;
use whittle_gate::Stage;
use whittle_store::AppId;

use crate::table::commands;

commands! {
    TableCommands:

    /// `table` is the id of a table on the page.
    rows: Rows { app: AppId, stage: Option<Stage>, path: String, table: String, window: view::Window } -> view::Rows;
}
