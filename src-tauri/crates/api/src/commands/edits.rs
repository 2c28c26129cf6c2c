//! Acting on many rows at once.

use whittle_apps::edits;
use whittle_gate::Stage;
use whittle_store::AppId;

use crate::table::commands;

commands! {
    EditCommands:

    /// One action for each of some rows: all or nothing, and one step to undo.
    submit_many: SubmitMany { app: AppId, stage: Option<Stage>, rows: Vec<edits::RowSubmission> } -> edits::Edited;
    /// Cells from a spreadsheet, likewise. `table` is the id of a table on the page.
    paste: PasteCells { app: AppId, stage: Option<Stage>, path: String, table: String, paste: edits::Paste } -> edits::Edited;
}
