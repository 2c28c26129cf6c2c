//! More of a board, calendar or list than the page brought, and moving its rows.

use serde_json::Value;
use whittle_apps::view;
use whittle_gate::Stage;
use whittle_store::AppId;

use crate::table::commands;

commands! {
    CollectionCommands:

    /// The list, cards, board, calendar or checklist with this `id`, drawn again as the person wants it.
    collection: GetCollection { app: AppId, stage: Option<Stage>, path: String, id: String, wanted: view::Wanted } -> view::Node;
    /// What to submit so that the row with these values goes to another group or day, or is ticked.
    move_action: MoveAction { app: AppId, stage: Option<Stage>, path: String, id: String, row: view::Object, to: Value } -> view::Action;
}
