//! A component's columns as the person has named, chosen and ordered them.

use super::{Dataset, Lister, Listing};
use crate::{layout::LayoutPart, locale::label, view};

/// Every column with its place in the dataset: the `usual` ones that the app shows, and then those that it leaves out.
pub(super) fn offered(listing: &Listing, dataset: &Dataset<'_>, usual: &[usize]) -> Vec<(LayoutPart, usize)> {
    let part = |at: usize| {
        let column = &dataset.columns[at];
        LayoutPart {
            key: column.name.clone(),
            kind: "column".into(),
            label: listing.label(&column.name),
            renamable: true,
            usual: usual.contains(&at),
            origin: column.origin.map(|(table, stored)| (table.name.clone(), stored.name.clone())),
            ..LayoutPart::default()
        }
    };
    let places: Vec<_> =
        usual.iter().copied().chain((0..dataset.columns.len()).filter(|at| !usual.contains(at))).collect();
    let parts: Vec<_> = places.iter().copied().map(part).collect();
    let settings = listing.own.as_ref().map(|own| own.following(&parts).columns).unwrap_or_default();
    let mut all = settings.apply(parts.into_iter().zip(places).collect());
    // A release may have taken away the only one that was left showing.
    if all.iter().all(|(part, _)| !part.shown) {
        all.iter_mut().for_each(|(part, _)| part.shown = part.usual);
    }
    all
}

impl Listing {
    pub(super) fn label(&self, column: &str) -> String {
        self.columns.get(column).and_then(|styling| styling.label.clone()).unwrap_or_else(|| label(column))
    }
}

impl Lister<'_> {
    pub fn offered(&self) -> Vec<LayoutPart> {
        offered(self.listing, &self.dataset, &self.usual).into_iter().map(|(part, _)| part).collect()
    }

    /// The columns that the app shows, whether or not the person does.
    pub fn usual(&self) -> impl Iterator<Item = &view::Column> {
        self.shown.iter().chain(&self.hidden).filter(|(at, _)| self.usual.contains(at)).map(|(_, column)| column)
    }
}
