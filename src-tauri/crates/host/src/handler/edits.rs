//! Acting on many rows at once.

use whittle_api::commands::*;
use whittle_apps::edits::Edited;
use whittle_store::Result;

use super::Session;

impl EditCommands for Session<'_> {
    fn submit_many(&self, SubmitMany { app, stage, rows }: SubmitMany) -> Result<Edited> {
        self.host.apps.submit_many(self.caller, self.target(&app, stage)?, &rows)
    }

    fn paste(&self, PasteCells { app, stage, path, table, paste }: PasteCells) -> Result<Edited> {
        self.host.apps.paste(self.caller, self.target(&app, stage)?, &path, &table, &paste)
    }
}
