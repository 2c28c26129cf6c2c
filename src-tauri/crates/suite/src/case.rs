//! The language of the files in `cases/`.

use std::{collections::BTreeMap, sync::LazyLock};

use jiff::civil::DateTime;
use serde::Deserialize;
use whittle_apps::view::Object;

use crate::{
    pattern::{Comparison, Look, Term},
    role::Role,
    serve::Answer,
};

const FILES: [&str; 12] = [
    include_str!("../cases/01-reading-log.toml"),
    include_str!("../cases/02-flatmates.toml"),
    include_str!("../cases/03-job-applications.toml"),
    include_str!("../cases/04-gym-log.toml"),
    include_str!("../cases/05-meal-planner.toml"),
    include_str!("../cases/06-flashcards.toml"),
    include_str!("../cases/07-renovation.toml"),
    include_str!("../cases/08-bank-export.toml"),
    include_str!("../cases/09-feed-reader.toml"),
    include_str!("../cases/10-exchange-rates.toml"),
    include_str!("../cases/11-freelance.toml"),
    include_str!("../cases/12-piano-lessons.toml"),
];

pub fn cases() -> &'static [Case] {
    static CASES: LazyLock<Vec<Case>> = LazyLock::new(|| {
        let read = |file| toml::from_str(file).unwrap_or_else(|error| panic!("A case cannot be read: {error}"));
        FILES.into_iter().map(read).collect()
    });
    &CASES
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    pub number: u32,
    pub name: String,
    /// The app is made from the bank export, and the first request changes it.
    #[serde(default)]
    pub(crate) from_bank_export: bool,
    /// The request, and then each change.
    pub stages: Vec<Stage>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stage {
    pub request: String,
    /// It asks for stored values to be converted, moved or dropped, so a review that shows a loss is activated.
    #[serde(default)]
    pub accepts_loss: bool,
    /// What this request brings in. Later stages may use them too.
    #[serde(default)]
    pub(crate) roles: BTreeMap<String, Role>,
    /// Each `role.field` whose values need not survive it.
    #[serde(default)]
    pub(crate) removes: Vec<String>,
    /// Each `role.field` whose stored values it may multiply, and by what.
    #[serde(default)]
    pub(crate) converts: BTreeMap<String, f64>,
    /// Done to the live app. Its rows must survive every later change.
    #[serde(default)]
    pub(crate) setup: Vec<Step>,
    pub(crate) checks: Vec<Check>,
}

/// Done to a copy of its own.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Check {
    pub name: String,
    /// It needs none of the rows of a setup.
    #[serde(default)]
    pub alone: bool,
    pub steps: Vec<Step>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Step {
    /// Adds rows, by role.
    Add(BTreeMap<String, Vec<Row>>),
    /// Changes the row that `is` names, or else every row.
    Edit(BTreeMap<String, Vec<Row>>),
    /// Presses or calls what has the role, once for each row.
    Run(BTreeMap<String, Vec<Row>>),
    /// Runs the operations of the schedules whose cadence starts with these words.
    Fire(String),
    Serve(Answer),
    /// Moves the clock. A bare date is 09:00.
    Now(DateTime),
    See(Look),
    Never(Look),
    Compare(Comparison),
    /// Designs that differ. The first that holds is enough.
    Either(Vec<Vec<Step>>),
    /// What only some designs need.
    Maybe(Vec<Step>),
    /// If these do not hold, the check cannot tell.
    Given(Vec<Step>),
    /// The app is wrong to refuse these. Elsewhere, a refusal may be the binder's fault.
    Must(Vec<Step>),
}

#[derive(Debug, Deserialize)]
pub(crate) struct Row {
    /// A text that the row to edit holds.
    pub is: Option<String>,
    /// The line whose button is pressed.
    #[serde(default)]
    pub on: Vec<Term>,
    /// By field. A list is several spellings of one value, unless the field is a `list`. A row is added on its `day`.
    #[serde(flatten)]
    pub values: Object,
}

impl Case {
    pub(crate) fn role(&self, name: &str) -> &Role {
        self.stages.iter().find_map(|stage| stage.roles.get(name)).expect("a test finds the role of every step")
    }
}

impl Stage {
    pub fn check_names(&self) -> impl Iterator<Item = &str> {
        self.checks.iter().map(|check| check.name.as_str())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn walk(steps: &[Step]) -> Vec<&Step> {
        let inside = steps.iter().flat_map(|step| match step {
            Step::Either(ways) => ways.iter().flat_map(|way| walk(way)).collect(),
            Step::Maybe(steps) | Step::Given(steps) | Step::Must(steps) => walk(steps),
            _ => vec![step],
        });
        inside.collect()
    }

    #[test]
    fn every_case_has_three_stages_whose_checks_assert_something_with_roles_and_fields_that_exist() {
        for (number, case) in (1..).zip(cases()) {
            assert_eq!((case.number, case.stages.len()), (number, 3));
            for (at, stage) in case.stages.iter().enumerate() {
                let role = |name: &str| case.stages[..=at].iter().find_map(|stage| stage.roles.get(name));
                let has = |name: &str, field: &str| role(name).is_some_and(|role| role.fields.contains_key(field));
                assert!(stage.checks.len() >= 2, "{}", stage.request);
                for check in &stage.checks {
                    let asserts = |step: &&Step| matches!(step, Step::See(_) | Step::Compare(_));
                    assert!(walk(&check.steps).iter().any(asserts), "{}", check.name);
                }
                for path in stage.removes.iter().chain(stage.converts.keys()) {
                    assert!(path.split_once('.').is_some_and(|(name, field)| has(name, field)), "{path}");
                }
                for step in stage.checks.iter().flat_map(|check| walk(&check.steps)).chain(walk(&stage.setup)) {
                    let (Step::Add(rows) | Step::Edit(rows) | Step::Run(rows)) = step else { continue };
                    for (name, rows) in rows {
                        let any = &role(name).unwrap_or_else(|| panic!("{} has no {name}", case.name)).any;
                        for field in rows.iter().flat_map(|row| row.values.keys()).chain(any) {
                            assert!(has(name, field), "{} has no {name}.{field}", case.name);
                        }
                    }
                }
            }
        }
    }
}
