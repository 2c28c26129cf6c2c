//! The forms that can be filled in from anywhere, with no page around them.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_gate::Effect;

use crate::{
    builtin::Verb,
    input::Input,
    running::{Operation, Running},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct QuickForm {
    pub label: String,
    pub operation: String,
}

impl Running {
    /// The app's own operations come first, as they were written for the purpose.
    pub fn quick_forms(&self) -> Vec<QuickForm> {
        let form = |operation: &Operation| {
            let label = match &operation.builtin {
                Some((table, Verb::Create)) => adding(table),
                None if operation.effect != Effect::Read => operation.description.clone(),
                _ => return None,
            };
            stands_alone(operation).then(|| QuickForm { label, operation: operation.name.clone() })
        };
        self.operations.iter().filter_map(form).collect()
    }
}

/// It has something to ask, and needs nothing that only a page could give it, such as the id of a row.
fn stands_alone(Operation { inputs, .. }: &Operation) -> bool {
    let is_from_page = |(name, input): &(String, Input)| {
        let is_bare_id = (name == "id" || name.ends_with("Id")) && input.references.is_none();
        input.is_required() && (input.kept || input.fields.is_some() || is_bare_id)
    };
    inputs.iter().any(|(_, input)| !input.kept) && !inputs.iter().any(is_from_page)
}

/// Where the singular is in doubt, the label does without it.
fn adding(table: &str) -> String {
    const ENDINGS: [(&str, &str); 6] =
        [("tries", "try"), ("ories", "ory"), ("ities", "ity"), ("sses", "ss"), ("xes", "x"), ("shes", "sh")];
    const IN_DOUBT: [&str; 9] = ["ies", "oes", "ves", "ches", "uses", "ss", "us", "is", "news"];
    let rows = table.replace('_', " ").to_lowercase();
    let known = ENDINGS.iter().find_map(|(many, one)| Some(format!("{}{one}", rows.strip_suffix(many)?)));
    let regular = rows.strip_suffix('s').filter(|_| !IN_DOUBT.iter().any(|ending| rows.ends_with(ending)));
    known.as_deref().or(regular).map_or_else(|| format!("Add to {rows}"), |row| format!("Add {row}"))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_label_names_one_row_unless_that_would_be_a_guess() {
        let labels = ["expenses", "time_entries", "movies", "people"].map(super::adding);
        assert_eq!(labels, ["Add expense", "Add time entry", "Add to movies", "Add to people"]);
    }
}
