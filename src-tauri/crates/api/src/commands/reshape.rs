//! Fields and choices, edited by hand.

use whittle_apps::reshape;
use whittle_store::AppId;

use crate::table::commands;

commands! {
    ReshapeCommands:

    /// Each table's fields, as the draft has them.
    app_fields: GetAppFields { app: AppId } -> reshape::AppFields;
    /// Adds one edit to the draft, for the usual review.
    reshape: Reshape { app: AppId, table: String, edit: reshape::FieldEdit } -> reshape::Reshaped;
}
