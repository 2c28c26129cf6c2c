//! More of a board, calendar or list than the page brought, and moving its rows.

use whittle_api::commands::*;
use whittle_apps::view;
use whittle_store::Result;

use super::Session;

impl CollectionCommands for Session<'_> {
    fn collection(&self, GetCollection { app, stage, path, id, wanted }: GetCollection) -> Result<view::Node> {
        self.host.apps.collection(self.caller, self.target(&app, stage)?, &path, &id, &wanted)
    }

    fn move_action(&self, MoveAction { app, stage, path, id, row, to }: MoveAction) -> Result<view::Action> {
        self.host.apps.move_action(self.caller, self.target(&app, stage)?, &path, &id, &row, &to)
    }
}
