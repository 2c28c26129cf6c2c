//! Tones and progress bars: what a row's own values say about how it shows.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;
use whittle_store::Result;

use crate::{
    Kind,
    locale::{is_true, plain},
    page::dataset::Dataset,
    problem::{fault, suggest},
    view::{Object, Tone},
};

/// One entry of `columns`.
#[derive(Default, Deserialize)]
#[serde(try_from = "Value")]
pub(in crate::page) struct Styling {
    pub format: Option<Kind>,
    pub label: Option<String>,
    pub badge: bool,
    pub bar: Option<Whole>,
    tone: Option<Value>,
}

/// What fills a bar.
pub(in crate::page) enum Whole {
    One,
    Of(Value),
}

impl TryFrom<Value> for Styling {
    type Error = serde_json::Error;

    fn try_from(given: Value) -> Result<Self, Self::Error> {
        #[derive(Default, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        struct Parts {
            format: Option<String>,
            label: Option<String>,
            tone: Option<Value>,
            of: Option<Value>,
        }
        let Parts { format, label, tone, of } = match given {
            Value::String(format) => Parts { format: Some(format), ..Parts::default() },
            parts => serde_json::from_value(parts)?,
        };
        let styling = Self { label, tone, bar: of.map(Whole::Of), ..Self::default() };
        Ok(match format.as_deref() {
            None => styling,
            Some("badge") => Self { badge: true, ..styling },
            Some("progress") if styling.bar.is_some() => styling,
            Some("progress") => Self { format: Some(Kind::Percent), bar: Some(Whole::One), ..styling },
            Some(kind) => Self { format: Some(serde_json::from_value(kind.into())?), ..styling },
        })
    }
}

enum Rule {
    /// The column holds a tone's name.
    Named(String),
    When(String, Tone),
    Equals(String, String, Tone),
}

#[derive(Default)]
pub(super) struct Marks<'a> {
    row: Vec<Rule>,
    cells: Vec<(&'a String, Vec<Rule>)>,
    bars: Vec<(&'a String, &'a Whole)>,
}

impl<'a> Marks<'a> {
    pub fn new(dataset: &Dataset<'_>, tone: Option<&Value>, columns: &'a BTreeMap<String, Styling>) -> Result<Self> {
        let mut marks = Self::default();
        if let Some(tone) = tone {
            marks.row = rules(dataset, tone, None)?;
        }
        for (name, styling) in columns {
            if let Some(tone) = &styling.tone {
                marks.cells.push((name, rules(dataset, tone, Some(name))?));
            }
            if let Some(Whole::Of(Value::String(column))) = &styling.bar {
                dataset.index(column)?;
            }
            marks.bars.extend(styling.bar.as_ref().map(|whole| (name, whole)));
        }
        Ok(marks)
    }

    /// Whether the column is there only to give a tone.
    pub fn is_signal(&self, name: &str) -> bool {
        let mut all = self.row.iter().chain(self.cells.iter().flat_map(|(_, rules)| rules));
        all.any(|rule| matches!(rule, Rule::Named(column) | Rule::When(column, _) if column == name))
    }

    pub fn tone(&self, row: &Object) -> Option<Tone> {
        gravest(&self.row, row)
    }

    pub fn tones(&self, row: &Object) -> BTreeMap<String, Tone> {
        self.cells.iter().filter_map(|(name, rules)| Some(((*name).clone(), gravest(rules, row)?))).collect()
    }

    pub fn bars(&self, row: &Object) -> BTreeMap<String, f64> {
        let bar = |&(name, whole): &(&String, &Whole)| {
            let part = row[name].as_f64()?;
            let whole = match whole {
                Whole::One => 1.0,
                Whole::Of(Value::String(column)) => row[column].as_f64()?,
                Whole::Of(number) => number.as_f64()?,
            };
            Some((name.clone(), if whole > 0.0 { part / whole } else { f64::from(part > 0.0) }))
        };
        self.bars.iter().filter_map(bar).collect()
    }
}

/// `own` is the column of the cell that the tone is for.
fn rules(dataset: &Dataset<'_>, given: &Value, own: Option<&str>) -> Result<Vec<Rule>> {
    let wrong = || {
        fault(
            "`tone` is a column that holds ok, warn, fail or muted; or tones with the columns that turn them on, as in \
             { fail: \"over\" }; or a column with its values' tones, as in { status: { Late: \"fail\" } }.",
        )
    };
    let equals = |column: &str, value: &String, tone: &Value| {
        let selected = &dataset.columns[dataset.index(column)?];
        let choices: Vec<_> = selected.choices().iter().map(plain).collect();
        if !choices.is_empty() && !choices.contains(value) {
            return Err(fault(format!("{column} is never {value}. {}", suggest(value, &choices))));
        }
        Ok(Rule::Equals(column.to_owned(), value.clone(), tone.as_str().and_then(named).ok_or_else(wrong)?))
    };
    let entries = match given {
        Value::String(column) => return dataset.index(column).map(|_| vec![Rule::Named(column.clone())]),
        Value::Object(entries) => entries,
        _ => return Err(wrong()),
    };
    let mut rules = Vec::new();
    for (key, value) in entries {
        match (named(key), value, own) {
            (_, Value::Object(tones), _) => {
                for (value, tone) in tones {
                    rules.push(equals(key, value, tone)?);
                }
            }
            // A value may itself be spelled like a tone: `{ fail: "fail" }`.
            (Some(tone), Value::String(column), _) if named(column).is_none() || dataset.index(column).is_ok() => {
                dataset.index(column)?;
                rules.push(Rule::When(column.clone(), tone));
            }
            (_, tone, Some(own)) => rules.push(equals(own, key, tone)?),
            _ => return Err(wrong()),
        }
    }
    Ok(rules)
}

fn named(name: &str) -> Option<Tone> {
    Tone::deserialize(serde::de::value::StrDeserializer::<serde::de::value::Error>::new(name)).ok()
}

/// Muted wins over all, since it marks what no longer matters, such as a late task that is done.
fn gravest(rules: &[Rule], row: &Object) -> Option<Tone> {
    let tone = |rule: &Rule| match rule {
        Rule::Named(column) => row[column].as_str().and_then(named),
        Rule::When(column, tone) => is_true(&row[column]).then_some(*tone),
        Rule::Equals(column, value, tone) => (plain(&row[column]) == *value).then_some(*tone),
    };
    let weight = |tone: &Tone| [Tone::Ok, Tone::Warn, Tone::Fail, Tone::Muted].iter().position(|known| known == tone);
    rules.iter().filter_map(tone).max_by_key(weight)
}
