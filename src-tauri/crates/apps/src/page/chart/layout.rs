//! A chart's groups as labels by series, with its long tails folded into "Other".

use std::collections::{BTreeMap, HashMap, HashSet};

use serde_json::Value;

use crate::{
    Kind,
    locale::{Locale, plain},
    page::{
        grouping::{Aggregate, Axis, Group, Named, Tally, is_time},
        period::Period,
    },
};

const OTHER: &str = "Other";

pub(super) struct Layout {
    pub labels: Vec<String>,
    /// What each label stands for, and each series that a column made. Null for "Other".
    pub keys: Vec<Value>,
    pub parts: Vec<Value>,
    /// Each has a name, and a figure for every label.
    pub series: Vec<(String, Vec<Tally>)>,
    /// Where each key is among the labels, as they first were.
    places: HashMap<Value, usize>,
    aggregate: Aggregate,
}

impl Layout {
    /// With `periods`, those that have no rows get a label too.
    pub fn new(groups: &[Group], aggregate: Aggregate, periods: Option<Period>, locale: &Locale) -> Self {
        let every = periods.and_then(|period| {
            let keys = period.between(&plain(&groups.first()?.at[0].key), &plain(&groups.last()?.at[0].key))?;
            Some(keys.into_iter().map(move |key| Named { label: period.label(&key, locale), key: key.into() }))
        });
        let (mut labels, mut keys, mut places) = (Vec::new(), Vec::new(), HashMap::new());
        for Named { key, label } in every.into_iter().flatten().chain(groups.iter().map(|group| group.at[0].clone())) {
            places.entry(key.clone()).or_insert_with(|| {
                keys.push(key);
                labels.push(label);
                labels.len() - 1
            });
        }
        Self { labels, keys, parts: Vec::new(), series: Vec::new(), places, aggregate }
    }

    /// One series for each measured column.
    pub fn measured(&mut self, groups: &[Group], names: Vec<String>) {
        self.begin(names);
        for group in groups {
            for ((_, tallies), tally) in self.series.iter_mut().zip(&group.tallies) {
                tallies[self.places[&group.at[0].key]] = tally.clone();
            }
        }
    }

    /// One series for each value of a second axis.
    pub fn split(
        &mut self,
        groups: &[Group],
        axis: &Axis<'_>,
        names: &BTreeMap<String, String>,
        most: usize,
        locale: &Locale,
    ) {
        let sized = groups.iter().map(|group| (&group.at[1], group.tallies[0].number().abs()));
        let (names, places) = split(sized, axis, names, most, locale);
        let only = |at: usize| match places.iter().filter(|(_, place)| **place == at).collect::<Vec<_>>()[..] {
            [(key, _)] => key.clone(),
            _ => Value::Null,
        };
        self.parts = (0..names.len()).map(only).collect();
        self.begin(names);
        for group in groups {
            let tally = &mut self.series[places[&group.at[1].key]].1[self.places[&group.at[0].key]];
            *tally = self.aggregate.merge(std::mem::take(tally), &group.tallies[0]);
        }
    }

    fn begin(&mut self, names: Vec<String>) {
        self.series = names.into_iter().map(|name| (name, vec![Tally::default(); self.labels.len()])).collect();
    }

    fn by_size(&self) -> Vec<usize> {
        let size = |at: usize| self.series.iter().map(|(_, tallies)| tallies[at].number().abs()).sum::<f64>();
        let mut order: Vec<_> = (0..self.labels.len()).collect();
        order.sort_by(|&a, &b| size(b).total_cmp(&size(a)));
        order
    }

    fn keep(&mut self, order: &[usize]) {
        self.labels = order.iter().map(|&at| self.labels[at].clone()).collect();
        self.keys = order.iter().map(|&at| self.keys[at].clone()).collect();
        for (_, tallies) in &mut self.series {
            *tallies = order.iter().map(|&at| tallies[at].clone()).collect();
        }
    }

    pub fn largest_first(&mut self) {
        self.keep(&self.by_size());
    }

    /// Leaves at most this many labels, and says how many went into the last.
    pub fn fold(&mut self, most: usize) -> usize {
        if self.labels.len() <= most {
            return 0;
        }
        // A category of the person's own by that name joins it.
        let (mut rest, mut kept): (Vec<_>, Vec<_>) =
            self.by_size().into_iter().partition(|&at| self.labels[at] == OTHER);
        rest.extend(kept.drain((most - 1).min(kept.len())..));
        kept.sort_unstable();
        kept.push(self.labels.len());
        self.labels.push(OTHER.into());
        self.keys.push(Value::Null);
        for (_, tallies) in &mut self.series {
            tallies.push(rest.iter().fold(Tally::default(), |other, &at| self.aggregate.merge(other, &tallies[at])));
        }
        self.keep(&kept);
        rest.len()
    }
}

/// The names of at most this many series, and which of them each key is in. Their order does not depend on their
/// sizes, so that a colour keeps its meaning as rows come.
pub(super) fn split<'a>(
    sized: impl Iterator<Item = (&'a Named, f64)>,
    axis: &Axis<'_>,
    names: &BTreeMap<String, String>,
    most: usize,
    locale: &Locale,
) -> (Vec<String>, HashMap<Value, usize>) {
    let mut sizes = HashMap::<&Value, (&Named, f64)>::new();
    for (named, size) in sized {
        sizes.entry(&named.key).or_insert((named, 0.0)).1 += size;
    }
    let mut all: Vec<_> = sizes.into_values().collect();
    let choice =
        |named: &Named| axis.column.choices().iter().position(|choice| *choice == named.key).unwrap_or(usize::MAX);
    let number = |named: &Named| named.key.as_f64().filter(|_| axis.column.references.is_none()).unwrap_or_default();
    all.sort_by(|(a, _), (b, _)| {
        let by_key = || plain(&a.key).cmp(&plain(&b.key));
        let by_name = if is_time(axis.kind) || axis.kind == Kind::Time {
            by_key()
        } else {
            locale.region.compare(&a.label, &b.label)
        };
        choice(a).cmp(&choice(b)).then(number(a).total_cmp(&number(b))).then(by_name).then_with(by_key)
    });
    let mut folded = HashSet::new();
    if all.len() > most {
        let mut largest = all.clone();
        largest.sort_by(|a, b| (a.0.label == OTHER).cmp(&(b.0.label == OTHER)).then(b.1.total_cmp(&a.1)));
        folded.extend(largest[most - 1..].iter().map(|(named, _)| &named.key));
    }
    let (mut shown, mut places) = (Vec::new(), HashMap::new());
    for (Named { key, label }, _) in all.iter().filter(|(named, _)| !folded.contains(&named.key)) {
        places.insert(key.clone(), shown.len());
        shown.push(names.get(label).or_else(|| names.get(&plain(key))).unwrap_or(label).clone());
    }
    places.extend(folded.iter().map(|&key| (key.clone(), shown.len())));
    shown.extend((!folded.is_empty()).then(|| OTHER.to_owned()));
    (shown, places)
}
