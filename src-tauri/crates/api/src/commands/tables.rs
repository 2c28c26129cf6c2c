//! The rows of a page's tables.

use whittle_apps::view;
use whittle_gate::Stage;
use whittle_store::AppId;

use crate::table::commands;

commands! {
    TableCommands:

    /// `table` is the id of a table on the page.
    rows: Rows { app: AppId, stage: Option<Stage>, path: String, table: String, window: view::Window } -> view::Rows;
    /// The values in one column of the rows that pass the arrangement's search and its filters on other columns.
    /// `search` narrows the values themselves.
    column_values: ColumnValuesOf {
        app: AppId, stage: Option<Stage>, path: String, table: String,
        arrangement: view::Arrangement, column: String, search: String
    } -> view::ColumnValues;
    /// Reads the ends of a range as the person typed them. An error names its field, `from` or `to`.
    read_range: ReadRange {
        app: AppId, stage: Option<Stage>, path: String, table: String, column: String, from: String, to: String
    } -> view::ColumnTest;
}
