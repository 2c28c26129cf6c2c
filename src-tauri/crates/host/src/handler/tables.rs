//! The rows of a page's tables.

use whittle_api::commands::*;
use whittle_apps::view;
use whittle_store::Result;

use super::Session;

impl TableCommands for Session<'_> {
    fn rows(&self, Rows { app, stage, path, table, window }: Rows) -> Result<view::Rows> {
        self.host.apps.rows(self.caller, self.target(&app, stage)?, &path, &table, &window)
    }

    fn column_values(&self, asked: ColumnValuesOf) -> Result<view::ColumnValues> {
        let ColumnValuesOf { app, stage, path, table, arrangement, column, search } = asked;
        let app = self.target(&app, stage)?;
        self.host.apps.column_values(self.caller, app, [&path, &table, &column], &arrangement, &search)
    }

    fn read_range(
        &self,
        ReadRange { app, stage, path, table, column, from, to }: ReadRange,
    ) -> Result<view::ColumnTest> {
        self.host.apps.read_range(self.caller, self.target(&app, stage)?, [&path, &table, &column], &from, &to)
    }
}
