//! An enum's variant as a word.

use serde::Serialize;

/// As serde spells it, and so as JSON, the config and the database do.
pub fn word_for(variant: impl Serialize) -> String {
    serde_json::json!(variant).as_str().unwrap_or_default().to_owned()
}
