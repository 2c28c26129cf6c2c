//! The rows of a page's tables.

use whittle_api::commands::*;
use whittle_apps::view;
use whittle_store::Result;

use super::Session;

impl TableCommands for Session<'_> {
    fn rows(&self, Rows { app, stage, path, table, window }: Rows) -> Result<view::Rows> {
        self.host.apps.rows(self.caller, self.target(&app, stage)?, &path, &table, &window)
    }
}
