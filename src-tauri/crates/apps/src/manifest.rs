//! `app.toml`.

use std::{collections::BTreeMap, sync::LazyLock};

use iso_currency::Currency;
use serde::Deserialize;
use toml::Spanned;

use crate::{
    Problem, Source,
    builtin::Verb,
    grants::{self, Declared, ProposedSchedule},
};

pub(crate) const FILE: &str = "app.toml";

/// The icons that the window can draw. Any other name is drawn as the first.
pub static ICONS: LazyLock<Vec<&str>> = LazyLock::new(|| include_str!("../icons.txt").lines().collect());

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Manifest {
    pub name: String,
    #[serde(default)]
    pub icon: String,
    #[serde(default)]
    pub description: String,
    currency: Option<Spanned<String>>,
    #[serde(default)]
    pub tables: BTreeMap<String, TableRules>,
    /// The path of the page that Today shows.
    pub card: Option<Spanned<String>>,
    #[serde(default)]
    pub intents: Vec<Intent>,
    #[serde(default)]
    pub capabilities: Declared,
    #[serde(default)]
    pub schedules: Vec<ProposedSchedule>,
}

/// Takes text that the person selected to one input of an operation.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Intent {
    pub label: Spanned<String>,
    pub run: Spanned<String>,
    pub field: Spanned<String>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct TableRules {
    pub off: Vec<Verb>,
}

impl Manifest {
    pub fn read(source: &Source) -> Result<Self, Problem> {
        let missing = || Problem::in_file(FILE, "This file is missing.").fix("Add it, with `name = \"…\"`.".to_owned());
        let text = source.get(FILE).ok_or_else(missing)?;
        let mut manifest: Self = toml::from_str(text).map_err(|error| {
            let at = error.span().map_or(0, |span| span.start);
            Problem::at_offset(FILE, text, at, error.message()).fix(grants::shape_at(text, at))
        })?;
        if manifest.name.trim().is_empty() || manifest.name.chars().count() > 80 {
            return Err(Problem::in_file(FILE, "`name` must have 1 to 80 characters."));
        }
        if let Some(code) = &manifest.currency
            && Currency::from_code(code.get_ref()).is_none()
        {
            let problem = Problem::at_offset(FILE, text, code.span().start, "This is not a currency.");
            return Err(problem.fix("Use an ISO 4217 code, such as EUR.".to_owned()));
        }
        if !ICONS.contains(&manifest.icon.as_str()) {
            manifest.icon = ICONS[0].to_owned();
        }
        Ok(manifest)
    }

    pub fn currency(&self) -> Currency {
        self.currency.as_ref().and_then(|code| Currency::from_code(code.get_ref())).unwrap_or(Currency::USD)
    }

    pub fn offers(&self, table: &str, verb: Verb) -> bool {
        self.tables.get(table).is_none_or(|rules| !rules.off.contains(&verb))
    }
}
