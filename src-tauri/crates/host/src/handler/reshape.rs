//! Fields and choices, edited by hand.

use whittle_api::commands::*;
use whittle_apps::reshape::{AppFields, Reshaped};
use whittle_store::{Code, Error, Result};

use super::Session;

impl ReshapeCommands for Session<'_> {
    fn app_fields(&self, GetAppFields { app }: GetAppFields) -> Result<AppFields> {
        self.host.apps.app_fields(&app)
    }

    fn reshape(&self, Reshape { app, table, edit }: Reshape) -> Result<Reshaped> {
        let place = self.place()?;
        if self.host.engineer.change(&app)?.is_some_and(|change| change.work.working) {
            let message =
                "The engineer is at work on this app’s draft. Wait for it, or stop it, and then edit the field.";
            return Err(Error::new(Code::Conflict, message));
        }
        self.host.apps.reshape(place, &app, &table, &edit)
    }
}
