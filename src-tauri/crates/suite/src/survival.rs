//! Whether the rows that went in are still there, wherever a migration has moved their values.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;
use whittle_apps::{
    Kind,
    trial::{Outline, Slot},
    view::Object,
};
use whittle_locale::fold;
use whittle_store::Result;

use crate::{
    Stage,
    bind::each,
    put::{Binder, key},
};

/// How far a converted value may be rounded.
const ROUNDING: f64 = 0.51;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "SuiteSurvival")]
pub struct Survival {
    /// How many rows there were to keep. A build has none.
    pub before: u32,
    pub kept: u32,
    /// What became of each of the others.
    pub lost: Vec<String>,
}

/// What a step gave the app, or made it store.
pub(crate) struct Entered {
    pub role: String,
    /// The name of the earlier row that these values were added to.
    pub edits: Option<String>,
    pub values: Object,
}

/// A row to keep.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Kept {
    pub role: String,
    pub facts: Vec<Fact>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Fact {
    pub field: String,
    pub value: Value,
    /// It was in the row itself, and not in one that is linked to it.
    pub own: bool,
}

/// Every row of the app.
pub(crate) struct Stored<'a>(Vec<(&'a Outline, Object)>);

impl<'a> Stored<'a> {
    pub fn read(binder: &'a Binder<'_>) -> Result<Self> {
        let mut all = Vec::new();
        for table in &binder.tables {
            all.extend(binder.trial.rows(&table.name)?.into_iter().map(|row| (table, row)));
        }
        Ok(Self(all))
    }

    /// The rows that are new, with the values that are theirs for good: a state or a count may rightly be worked out anew.
    pub fn since(&self, before: &Self) -> Vec<Entered> {
        let is_old = |table: &Outline, row: &Object| {
            let same_keys =
                |old: &Object| table.slots.iter().filter(|it| it.key).all(|it| old[&it.name] == row[&it.name]);
            before.0.iter().any(|(other, old)| other.name == table.name && same_keys(old))
        };
        let entered = |(table, row): &(&Outline, Object)| {
            let lasts = |slot: &&Slot| slot.choices.is_empty() && !matches!(slot.kind, Kind::Boolean | Kind::Integer);
            let values = plain(table).filter(lasts).map(|slot| (slot.name.clone(), row[&slot.name].clone()));
            Entered { role: table.name.clone(), edits: None, values: values.collect() }
        };
        self.0.iter().filter(|(table, row)| !is_old(table, row)).map(entered).collect()
    }

    /// Only what the app did store has to be kept.
    pub fn remember(&self, entered: Vec<Entered>, kept: &mut Vec<Kept>) {
        for Entered { role, edits, values } in entered {
            let name = edits.iter().map(|name| ("name", Value::from(name.as_str())));
            let values =
                values.iter().flat_map(|(field, value)| each(value).iter().map(move |it| (field.as_str(), it.clone())));
            let facts: Vec<_> =
                name.chain(values).map(|(field, value)| Fact { field: field.to_owned(), value, own: false }).collect();
            let found = (0..self.0.len()).map(|at| {
                let (own, near) = self.values(at);
                let place = |fact: &Fact| {
                    let own = own.iter().any(|value| is_same(&fact.value, value));
                    (own || near.iter().any(|value| is_same(&fact.value, value))).then(|| Fact { own, ..fact.clone() })
                };
                facts.iter().filter_map(place).collect::<Vec<_>>()
            });
            let best = found.max_by_key(|facts| (facts.len(), facts.iter().filter(|fact| fact.own).count()));
            let Some(facts) = best.filter(|facts| !facts.is_empty()) else { continue };
            let is_named = |row: &&mut Kept| {
                row.facts.iter().any(|it| it.own && edits.is_some() && it.value.as_str() == edits.as_deref())
            };
            match kept.iter_mut().find(is_named) {
                Some(row) => row.facts.extend(facts),
                None => kept.push(Kept { role, facts }),
            }
        }
    }

    /// Leaves in `kept` the rows that are still there, so that a loss is counted once.
    pub fn count(&self, stage: &Stage, kept: &mut Vec<Kept>) -> Survival {
        let (before, mut lost, mut taken) = (kept.len() as u32, Vec::new(), HashSet::new());
        let rows: Vec<_> = (0..self.0.len()).map(|at| self.values(at)).collect();
        kept.retain_mut(|Kept { role, facts }| {
            facts.retain(|fact| !stage.removes.contains(&format!("{role}.{}", fact.field)));
            let is_among = |fact: &Fact, values: &[&Value]| {
                let factor = stage.converts.get(&format!("{role}.{}", fact.field));
                let converted = factor.zip(fact.value.as_f64()).map(|(factor, old)| old * factor);
                let is_converted =
                    |value: &Value| converted.zip(value.as_f64()).is_some_and(|(a, b)| (a - b).abs() <= ROUNDING);
                values.iter().any(|value| is_same(&fact.value, value) || is_converted(value))
            };
            // Two rows that are alike need two rows to stand for them, and a row's neighbours cannot stand for it.
            let free = rows.iter().enumerate().filter(|(at, _)| !taken.contains(&(role.clone(), *at)));
            let compared = free.filter_map(|(at, (own, near))| {
                let anchors = facts.iter().filter(|fact| fact.own && is_among(fact, own)).count();
                let missing: Vec<_> = facts.iter().filter(|it| !is_among(it, own) && !is_among(it, near)).collect();
                (anchors > 0 || facts.iter().all(|fact| !fact.own)).then_some((at, missing, anchors))
            });
            let nearest = compared.min_by_key(|(_, missing, anchors)| (missing.len(), std::cmp::Reverse(*anchors)));
            match nearest {
                Some((at, missing, _)) if missing.is_empty() => return taken.insert((role.clone(), at)),
                Some((_, missing, _)) => {
                    lost.push(format!("{role} ({}): no row has its {}", list(facts.iter()), list(missing)))
                }
                None => lost.push(format!("{role} ({}): gone", list(facts.iter()))),
            }
            false
        });
        Survival { before, kept: kept.len() as u32, lost }
    }

    /// A row's own values, and those of the rows that it refers to, that refer to it, and that those refer to.
    fn values(&self, at: usize) -> (Vec<&Value>, Vec<&Value>) {
        let all = || 0..self.0.len();
        let linked: Vec<_> = all().filter(|&other| self.refers(at, other) || self.refers(other, at)).collect();
        let near = all().filter(|&other| linked.iter().any(|&link| link == other || self.refers(link, other)));
        let of = |at: usize| plain(self.0[at].0).filter_map(move |slot| self.0[at].1.get(&slot.name));
        (of(at).collect(), near.flat_map(of).collect())
    }

    fn refers(&self, from: usize, to: usize) -> bool {
        let ((table, row), (parent, target)) = (&self.0[from], &self.0[to]);
        let mut links = table.slots.iter().filter(|slot| slot.references.as_ref() == Some(&parent.name));
        links.any(|slot| row.get(&slot.name) == Some(&key(parent, target)))
    }
}

/// The columns that hold values, rather than ids or the host's timestamps.
fn plain(table: &Outline) -> impl Iterator<Item = &Slot> {
    table.slots.iter().filter(|slot| !slot.kept && slot.references.is_none() && slot.kind != Kind::Tags)
}

/// A text may have become part of a longer one, as a date of a datetime.
fn is_same(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Null, _) => false,
        (Value::String(old), Value::String(new)) => !old.is_empty() && fold(new).contains(&*fold(old)),
        (Value::Number(old), Value::Number(new)) => old.as_f64() == new.as_f64(),
        _ => old == new,
    }
}

fn list<'a>(facts: impl IntoIterator<Item = &'a Fact>) -> String {
    facts.into_iter().map(|fact| format!("{} {}", fact.field, fact.value)).collect::<Vec<_>>().join(", ")
}
