//! What apps offer outside their pages: intents and search. A card is a page.

use serde_json::Value;
use whittle_apps::offers::{IntentForm, RowsFound, Whereabouts};
use whittle_store::AppId;

use crate::table::commands;

commands! {
    OfferCommands:

    intent_form: GetIntentForm { app: AppId, label: String, text: String } -> IntentForm;
    quick_form: GetQuickForm { app: AppId, operation: String } -> IntentForm;
    /// One app at a time, so that the caller can show results as they come, and stop. `patient` allows a large
    /// one longer.
    row_search: RowSearch { app: AppId, search: String, patient: bool } -> RowsFound;
    /// `searches` are tried in turn on a table that lists the row.
    row_whereabouts: RowWhereabouts { app: AppId, table: String, key: Value, searches: Vec<String> }
        -> Option<Whereabouts>;
}
