//! A page's filters.

use whittle_api::commands::*;
use whittle_store::Result;

use super::Session;

impl FigureCommands for Session<'_> {
    fn filtered(&self, Filtered { app, stage, path, typed }: Filtered) -> Result<String> {
        self.host.apps.filtered(self.caller, self.target(&app, stage)?, &path, &typed)
    }
}
