//! What an app offers outside its pages: a card for Today, intents for selected text, forms, and its rows to a search.

mod check;
mod forms;
mod search;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;
use whittle_gate::Caller;
use whittle_store::{AppId, Result};

pub(crate) use check::problems;
pub use forms::QuickForm;
pub use search::{RowFound, RowsFound};

use crate::{Apps, running::Running, view::Action};

/// Kept in the app's listing, so that knowing it opens no app.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
pub struct Offered {
    /// The path of the page that Today shows.
    pub card: Option<String>,
    /// The label of each.
    pub intents: Vec<String>,
    #[serde(default)]
    pub forms: Vec<QuickForm>,
    /// The name and description of each.
    #[serde(default)]
    pub reminders: Vec<(String, String)>,
}

/// Where a row is best seen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Whereabouts {
    pub path: String,
    /// The id of a table on that page, and the search that brings the row up in it.
    pub search: Option<(String, String)>,
}

/// An intent's form, and what a page would tell the renderer about formats.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct IntentForm {
    pub action: Action,
    pub currency: String,
    pub locale: String,
    pub week_start: u8,
}

impl Apps {
    /// Nothing is written until the person submits it.
    pub fn intent(&self, caller: Caller, app: &AppId, label: &str, text: &str) -> Result<IntentForm> {
        self.form(caller, app, label, |running| running.intent(label, text))
    }

    /// One of [`Offered::forms`], empty.
    pub fn quick_form(&self, caller: Caller, app: &AppId, operation: &str) -> Result<IntentForm> {
        self.form(caller, app, operation, |running| running.quick_form(operation))
    }

    fn form(
        &self,
        caller: Caller,
        app: &AppId,
        name: &str,
        make: impl Fn(&Running) -> Result<Action>,
    ) -> Result<IntentForm> {
        self.read(caller, app, "page:intent", &json!(name), |running| {
            let locale = running.locale();
            Ok(IntentForm {
                action: make(running)?,
                currency: locale.currency.code().into(),
                locale: locale.tag(),
                week_start: locale.week_start().to_monday_one_offset() as u8,
            })
        })
    }

    /// None where no page shows the row. It is worked out only for a row that was picked, as it runs every page.
    pub fn whereabouts(
        &self,
        caller: Caller,
        app: &AppId,
        table: &str,
        key: &Value,
        searches: &[String],
    ) -> Result<Option<Whereabouts>> {
        self.read(caller, app, "page:find", &json!([table, key]), |running| running.whereabouts(table, key, searches))
    }
}

impl Running {
    pub fn offered(&self) -> Offered {
        let manifest = &self.release.manifest;
        Offered {
            card: manifest.card.as_ref().map(|path| path.get_ref().clone()),
            intents: manifest.intents.iter().map(|intent| intent.label.get_ref().clone()).collect(),
            forms: self.quick_forms(),
            reminders: self.reminders().map(|(name, description)| (name.into(), description.into())).collect(),
        }
    }

    /// Whether this page is there only to be the card.
    pub fn is_card(&self, path: &str) -> bool {
        path != "/" && self.release.manifest.card.as_ref().is_some_and(|card| card.get_ref() == path)
    }
}
