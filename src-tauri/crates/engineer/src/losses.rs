//! What a draft takes back: a page, an operation, a reminder, or an example as it was. An edit has to own up to each.

use whittle_apps::{Comparison, ExampleState, PartKind};

use crate::{ChangedExample, proof::numbered};

pub enum Loss {
    /// `noun` is its kind, and `id` its path or name.
    Part {
        noun: &'static str,
        id: String,
    },
    Example(ChangedExample),
}

impl Loss {
    pub fn all(comparison: &Comparison) -> Vec<Self> {
        let parts = comparison.gone.iter().filter_map(|part| {
            let noun = match part.kind {
                PartKind::Page => "page",
                PartKind::Reminder => "reminder",
                // A table's own operations follow the schema, whose losses need the person's yes anyway.
                PartKind::Operation if !part.id.contains('.') => "operation",
                PartKind::Operation | PartKind::Component => return None,
            };
            Some(Self::Part { noun, id: part.id.clone() })
        });
        // Examples that did not load have not gone.
        let loaded = comparison.report.passed() || !comparison.report.examples.is_empty();
        let examples = comparison.examples.iter().filter(|example| loaded && example.state != ExampleState::Same);
        let examples = examples.filter_map(|example| {
            let (name, before, after) = (example.name.clone(), example.before.clone()?, example.after.clone());
            Some(Self::Example(ChangedExample { name, before, after }))
        });
        parts.chain(examples).collect()
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Part { id: name, .. } | Self::Example(ChangedExample { name, .. }) => name,
        }
    }

    /// An example also goes by its number.
    pub fn answers_to(&self, given: &str) -> bool {
        let number = |name: &str| numbered(name).map(|(number, _)| number);
        let given = given.trim();
        given == self.name() || number(self.name()).is_some_and(|own| given.parse().ok().or(number(given)) == Some(own))
    }

    pub fn is_among(&self, retired: &[String]) -> bool {
        retired.iter().any(|given| self.answers_to(given))
    }

    /// For the model.
    pub fn objection(&self) -> String {
        let or = format!("or, only if the request calls for that, list {:?} in `retires`.", self.name());
        match self {
            Self::Part { noun, id } => format!("The {noun} {id} is gone. Put it back, {or}"),
            Self::Example(ChangedExample { name, before, after }) => {
                let what = if after.is_some() { "has changed, or a helper of it has" } else { "is gone" };
                format!("The earlier example {name:?} {what}. Put it back, {or} It was:\n{before}")
            }
        }
    }

    /// For the person.
    pub fn told(&self) -> String {
        match self {
            Self::Part { noun, id } => format!("It removes the {noun} {id}."),
            Self::Example(ChangedExample { name, after: Some(_), .. }) => format!("It changes the example “{name}”."),
            Self::Example(ChangedExample { name, .. }) => format!("It removes the example “{name}”."),
        }
    }
}
