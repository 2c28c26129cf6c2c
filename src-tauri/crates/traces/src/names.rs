//! Operations as a person would say them: Whittle's own, which the ledger spells with a colon, and each app's.

use std::collections::BTreeMap;

use whittle_store::{AppId, Result};

use crate::Traces;

/// What a live app calls itself and its operations.
pub struct AppWords {
    pub id: AppId,
    pub name: String,
    /// Each description, by the operation's name.
    pub operations: BTreeMap<String, String>,
}

pub(crate) type Source = Box<dyn Fn() -> Result<Vec<AppWords>> + Send + Sync>;

impl Traces {
    /// The ledger has only ids. With this, a search finds a call by its description, and friction is told in words.
    pub fn supply_app_words(&self, words: impl Fn() -> Result<Vec<AppWords>> + Send + Sync + 'static) {
        drop(self.app_words.set(Box::new(words)));
    }

    pub(crate) fn app_words(&self) -> Result<Vec<AppWords>> {
        self.app_words.get().map_or_else(|| Ok(Vec::new()), |words| words())
    }

    /// As JSON, each app and operation whose description holds this text, in any case.
    pub(crate) fn described_with(&self, text: &str) -> Result<Option<String>> {
        let (apps, text) = (self.app_words()?, text.to_lowercase());
        let all = apps.iter().flat_map(|app| app.operations.iter().map(|(name, words)| ((&app.id, name), words)));
        let found: Vec<_> = all.filter(|(_, words)| words.to_lowercase().contains(&text)).map(|(key, _)| key).collect();
        Ok((!found.is_empty()).then(|| serde_json::json!(found).to_string()))
    }
}

/// Such as `“Record a watering” in Plants`. What has gone is known by its id.
pub(crate) fn in_app(apps: &[AppWords], app: &AppId, operation: &str) -> String {
    let live = apps.iter().find(|live| live.id == *app);
    let described = live.and_then(|live| live.operations.get(operation));
    let what = described.map_or_else(|| plain(operation).into(), |words| format!("“{words}”"));
    format!("{what} in {}", live.map_or(app.as_str(), |live| &live.name))
}

const OWN: &[(&str, &str)] = &[
    ("app:call", "Call another app"),
    ("app:delete", "Delete for good"),
    ("app:export", "Pack"),
    ("app:prune", "Prune"),
    ("app:remove", "Move to the trash"),
    ("client:see", "See internal data"),
    ("data:export", "Export rows"),
    ("data:import", "Import rows"),
    ("data:preview", "Preview an import"),
    ("data:redo", "Redo"),
    ("data:search", "Search the rows"),
    ("data:select", "Query"),
    ("data:tables", "List the tables"),
    ("data:try", "Try on a copy"),
    ("data:undo", "Undo"),
    ("draft:edit", "Edit the draft"),
    ("draft:open", "Open the draft"),
    ("draft:preview", "Preview the draft"),
    ("draft:start", "Start a draft"),
    ("file:attach", "Attach a file"),
    ("file:list", "List files"),
    ("file:read", "Read a file"),
    ("file:write", "Write a file"),
    ("host:fetch", "Fetch from a site"),
    ("layout:edit", "Change the layout"),
    ("layout:list", "List the layouts"),
    ("layout:page", "Read the layout"),
    ("layout:remove", "Take back a layout change"),
    ("layout:reset", "Reset the layout"),
    ("model:ask", "Ask a model"),
    ("model:usage", "Count a model’s tokens"),
    ("page:choices", "List choices"),
    ("page:collection", "Read a list"),
    ("page:field", "Read a field"),
    ("page:filter", "Read a filter"),
    ("page:find", "Find a row"),
    ("page:intent", "Open a form"),
    ("page:move", "Move an entry"),
    ("page:paste", "Paste rows"),
    ("page:render", "Read a page"),
    ("page:rows", "Read rows"),
    ("page:suggestions", "List suggestions"),
    ("person:notify", "Notify you"),
    ("release:activate", "Activate"),
    ("release:back", "Go back to a release"),
    ("release:first", "Activate the first release"),
    ("release:install", "Install"),
    ("reminders:read", "Read the reminders"),
    ("snapshot:compare", "Compare with a snapshot"),
    ("snapshot:restore", "Restore a snapshot"),
];

/// An app's operation, or any other name, stays as it is.
pub(crate) fn plain(name: &str) -> &str {
    OWN.iter().find(|(own, _)| *own == name).map_or(name, |(_, words)| words)
}

/// Those whose words hold this text, in any case.
pub(crate) fn said_with(text: &str) -> impl Iterator<Item = &'static str> {
    let text = text.to_lowercase();
    OWN.iter().filter(move |(_, words)| words.to_lowercase().contains(&text)).map(|(own, _)| *own)
}
