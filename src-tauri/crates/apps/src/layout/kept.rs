//! One page's layout as it is stored. Each setting remembers what it was about, to be told once that is gone.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::LayoutPart;
use crate::view::Arrangement;

/// The stored table and column that a component's column shows. It follows the renames of migrations.
pub(crate) type Origin = (String, String);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Kept {
    pub title: String,
    /// Where it was last changed.
    pub address: String,
    pub components: Settings,
    /// By component.
    pub within: BTreeMap<String, Within>,
}

/// Of a page's components, or of a component's columns.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    pub each: BTreeMap<String, Setting>,
    pub order: Vec<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Setting {
    pub kind: String,
    pub label: String,
    pub name: Option<String>,
    /// Only where it differs from the app's choice.
    pub shown: Option<bool>,
    pub moved: bool,
}

/// A component's columns and views.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Within {
    pub kind: String,
    pub label: String,
    pub columns: Settings,
    pub origins: BTreeMap<String, Origin>,
    pub views: Vec<View>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct View {
    pub name: String,
    pub arrangement: Option<Arrangement>,
    /// Where it was saved, with the query.
    pub address: String,
}

impl Kept {
    /// Drops whatever says nothing.
    pub fn tidy(&mut self) {
        self.components.tidy();
        self.within.values_mut().for_each(|within| within.columns.tidy());
        self.within.retain(|_, within| !(within.columns.each.is_empty() && within.views.is_empty()));
    }

    pub fn is_empty(&self) -> bool {
        self.components.each.is_empty() && self.within.is_empty()
    }
}

impl Settings {
    fn tidy(&mut self) {
        self.each.retain(|_, setting| setting.name.is_some() || setting.shown.is_some() || setting.moved);
        if !self.each.values().any(|setting| setting.moved) {
            self.order.clear();
        }
    }

    pub fn remove(&mut self, key: &str) -> bool {
        self.order.retain(|other| other != key);
        self.each.remove(key).is_some()
    }

    /// These keys swap the places that they hold, so one that is absent for now keeps its own.
    pub fn reorder(&mut self, keys: &[String]) {
        let new: Vec<_> = keys.iter().filter(|&key| !self.order.contains(key)).cloned().collect();
        self.order.extend(new);
        let places = self.order.iter_mut().filter(|key| keys.contains(key));
        places.zip(keys).for_each(|(place, key)| place.clone_from(key));
    }

    /// Names, hides and orders siblings. One that the person has never placed stays after the one that it follows.
    pub fn apply<T>(&self, siblings: Vec<(LayoutPart, T)>) -> Vec<(LayoutPart, T)> {
        let mut place = None;
        let placed = |(mut part, item): (LayoutPart, T)| {
            let setting = self.each.get(&part.key);
            part.name = setting.and_then(|setting| setting.name.clone());
            part.shown = setting.and_then(|setting| setting.shown).unwrap_or(part.usual);
            place = self.order.iter().position(|key| *key == part.key).or(place);
            (place, (part, item))
        };
        let mut all: Vec<_> = siblings.into_iter().map(placed).collect();
        all.sort_by_key(|(place, _)| *place);
        all.into_iter().map(|(_, sibling)| sibling).collect()
    }
}

impl Within {
    /// What the column that was kept under this name is called now, if it is still there.
    pub fn heir<'c>(&self, name: &str, columns: &'c [LayoutPart]) -> Option<&'c String> {
        let origin = self.origins.get(name);
        let likeness = |column: &LayoutPart| (origin.is_some() && column.origin.as_ref() == origin, column.key == name);
        let best = columns.iter().max_by_key(|column| likeness(column));
        best.filter(|column| likeness(column) != (false, false)).map(|column| &column.key)
    }

    /// With each column under its present name.
    pub fn following(&self, columns: &[LayoutPart]) -> Self {
        let now = |name: &String| self.heir(name, columns).unwrap_or(name).clone();
        let mut followed = self.clone();
        followed.columns.each = self.columns.each.iter().map(|(name, setting)| (now(name), setting.clone())).collect();
        followed.columns.order = self.columns.order.iter().map(now).collect();
        followed.origins = self.origins.iter().map(|(name, origin)| (now(name), origin.clone())).collect();
        for arrangement in followed.views.iter_mut().filter_map(|view| view.arrangement.as_mut()) {
            let Arrangement { filters, sort, group, totals, .. } = arrangement;
            let named = filters.iter_mut().map(|filter| &mut filter.column);
            let named = named.chain(sort.iter_mut().map(|sort| &mut sort.column));
            named.chain(group.iter_mut().map(|group| &mut group.column)).for_each(|name| *name = now(name));
            *totals = totals.iter().map(|(name, total)| (now(name), *total)).collect();
        }
        followed
    }
}

impl View {
    pub fn columns(&self) -> BTreeSet<&String> {
        let Some(Arrangement { filters, sort, group, totals, .. }) = &self.arrangement else { return BTreeSet::new() };
        let named = filters.iter().map(|filter| &filter.column).chain(sort.iter().map(|sort| &sort.column));
        named.chain(group.iter().map(|group| &group.column)).chain(totals.keys()).collect()
    }
}
