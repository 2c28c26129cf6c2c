//! All the rows that a table shows, in the columns that it shows, for an export.

use rusqlite::types::ValueRef;
use serde_json::Value;
use whittle_store::{Code, Error, Result};

use crate::{
    Kind,
    live::on_page,
    page::{dataset::row_name, listing::Lister},
    running::Running,
    sheets::{EachRow, InView, Listed},
    view::Arrangement,
};

struct Shown<'a>(&'a Lister<'a>, &'a Arrangement);

impl Running {
    pub(crate) fn in_view<T>(&self, view: &InView, id: &str, work: impl FnOnce(&dyn Listed) -> Result<T>) -> Result<T> {
        // A failure of the work is no fault of the page's.
        let done = self.with_table(&view.path, id, |lister| Ok(work(&Shown(lister, &view.arrangement))));
        let done = done.map_err(|failure| on_page(self, &view.path, failure))?;
        done.unwrap_or_else(|| Err(Error::new(Code::NotFound, "The table has no rows to export.")))
    }
}

impl Listed for Shown<'_> {
    fn columns(&self) -> Vec<(String, Kind)> {
        let shown = || self.0.shown.iter().map(|(_, column)| column);
        let is_shared = |label: &String| shown().filter(|other| other.label == *label).count() > 1;
        shown().map(|it| (if is_shared(&it.label) { &it.name } else { &it.label }.clone(), it.kind)).collect()
    }

    fn walk(&self, each: EachRow<'_>) -> Result<()> {
        let Lister { dataset, shown, locale, .. } = self.0;
        self.0.source()?.each(self.1, |total, mut selected| {
            let mut visible = selected.split_off(dataset.columns.len());
            for ((at, _), value) in shown.iter().zip(&mut visible) {
                if let Some(table) = dataset.columns[*at].references.filter(|_| !selected[*at].is_null()) {
                    *value = row_name(table, &selected[*at], value, locale).into();
                }
            }
            let cells = visible.iter().zip(shown).map(|(value, (_, column))| stored(value, column.kind));
            each(total.into(), &cells.collect::<Vec<_>>())
        })
    }
}

fn stored(value: &Value, kind: Kind) -> ValueRef<'_> {
    match (crate::order::cell(value), kind) {
        // An average of money is still in minor units.
        (ValueRef::Real(minor), Kind::Money) => ValueRef::Integer(minor.round() as i64),
        (cell, _) => cell,
    }
}
