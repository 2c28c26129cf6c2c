//! What apps offer outside their pages: intents and search.

use whittle_api::commands::*;
use whittle_apps::offers::{IntentForm, RowsFound, Whereabouts};
use whittle_store::Result;

use super::Session;

impl OfferCommands for Session<'_> {
    fn intent_form(&self, GetIntentForm { app, label, text }: GetIntentForm) -> Result<IntentForm> {
        self.host.apps.intent(self.caller, &app, &label, &text)
    }

    fn quick_form(&self, GetQuickForm { app, operation }: GetQuickForm) -> Result<IntentForm> {
        self.host.apps.quick_form(self.caller, &app, &operation)
    }

    fn row_search(&self, RowSearch { app, search, patient }: RowSearch) -> Result<RowsFound> {
        self.host.apps.search_rows(self.place()?, &app, &search, patient)
    }

    fn row_whereabouts(&self, args: RowWhereabouts) -> Result<Option<Whereabouts>> {
        self.host.apps.whereabouts(self.caller, &args.app, &args.table, &args.key, &args.searches)
    }
}
