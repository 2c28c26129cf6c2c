//! One window on a component's rows. A few rows in the app's own order come straight from SQL, and any others from
//! [`crate::order`].

use serde_json::Value;
use whittle_store::{Code, Error, Result};

use super::{dataset::row_name, listing::Lister};
use crate::{
    Kind,
    fields::tags,
    locale::label,
    order::{self, FEW_ROWS, Field, Plain, RowName, Source},
    view::{self, Aggregate, Arrangement, Rows, Window},
};

impl Lister<'_> {
    pub fn window(&self, window: &Window) -> Result<Rows> {
        let Some(source) = self.source_for(window)? else {
            let rows = self.select(window)?;
            let is_last = rows.len() < window.limit as usize && (window.offset == 0 || !rows.is_empty());
            let total = if is_last {
                window.offset + rows.len() as u32
            } else {
                let count = self.dataset.query_unsorted("select count(*) from shown", []);
                order::recall_value(&self.app.data, &count)?.as_u64().unwrap_or_default() as u32
            };
            return Ok(Rows { rows, total, lines: total, ..Rows::default() });
        };
        self.check_totals(&source, &window.arrangement)?;
        let (rows, rest) = source.window(window)?;
        let words = window.arrangement.filters.iter().map(|filter| self.filter_words(&source, filter));
        Ok(Rows { rows: self.rows(rows)?, filters: words.collect::<Result<_>>()?, ..rest })
    }

    /// The rows alone, which spares counting the others.
    pub fn fetch(&self, window: &Window) -> Result<Vec<view::Row>> {
        let is_one = window.limit == 1 && window.arrangement == Arrangement::default();
        match if is_one { None } else { self.source_for(window)? } {
            Some(source) => self.rows(source.window(window)?.0),
            None => self.select(window),
        }
    }

    fn select(&self, window: &Window) -> Result<Vec<view::Row>> {
        let visible: Vec<_> = self.shown.iter().map(|(at, _)| self.dataset.columns[*at].visible()).collect();
        let select = format!("select *, {} from shown limit ? offset ?", visible.join(", "));
        let query = self.dataset.query(&select, [window.limit.into(), window.offset.into()]);
        self.rows(order::recall(&self.app.data, &query, usize::MAX)?)
    }

    fn rows(&self, selected: Vec<Vec<Value>>) -> Result<Vec<view::Row>> {
        selected.into_iter().map(|row| self.row(row)).collect()
    }

    /// None where SQL alone does best.
    fn source_for(&self, window: &Window) -> Result<Option<Source<'_>>> {
        let (data, large) = (&self.app.data, self.large()?);
        if window.arrangement != Arrangement::default() {
            return Ok(Some(self.source_with(large)));
        }
        Ok(match large {
            Some(plain) if plain.is_beyond_memory(data)? => None,
            Some(plain) => Some(self.source_with(Some(plain))),
            None if self.dataset.plain().is_some() => None,
            // Such a query can only be read whole, which is not worth it until the person scrolls.
            None if window.offset > 0 || self.dataset.gathers_much() => Some(self.source_with(None)),
            None => order::holds_any(data.id()).then(|| self.source_with(None)).filter(Source::is_kept),
        })
    }

    /// The query, if it is a plain one over a large table.
    pub fn large(&self) -> Result<Option<Plain<'_>>> {
        let Some(plain) = self.dataset.plain() else { return Ok(None) };
        Ok(plain.exceeds(&self.app.data, FEW_ROWS)?.then(|| plain.clone()))
    }

    pub fn source(&self) -> Result<Source<'_>> {
        Ok(self.source_with(self.large()?))
    }

    fn source_with<'s>(&'s self, plain: Option<Plain<'s>>) -> Source<'s> {
        let dataset = &self.dataset;
        let fields = dataset.columns.iter().enumerate().map(|(at, column)| {
            let shown =
                self.shown.iter().chain(&self.hidden).find(|(shown, _)| *shown == at).map(|(_, shown)| shown.kind);
            let declared = || dataset.declared(at).filter(|_| column.references.is_none());
            Field {
                name: &column.name,
                locale: &self.locale,
                kind: shown.or_else(declared).unwrap_or_default(),
                is_boolean: column.origin.map_or(shown, |(_, stored)| Some(stored.kind)) == Some(Kind::Boolean),
                choices: column.choices(),
                references: column.references.map(|table| (table, row_name as RowName)),
            }
        });
        Source {
            data: &self.app.data,
            locale: &self.locale,
            own: &dataset.own,
            own_columns: dataset.columns.len() - dataset.tagged.len(),
            widen: Box::new(|sql| tags::widen(sql, &dataset.tagged)),
            sql: &dataset.sql,
            plain,
            fields: fields.collect(),
            shown: self.shown.iter().map(|(at, _)| *at).collect(),
        }
    }

    fn check_totals(&self, source: &Source<'_>, arrangement: &Arrangement) -> Result<()> {
        for (name, aggregate) in &arrangement.totals {
            let at = source.index(name)?;
            let field = &source.fields[at];
            // With no rows, nothing tells what a computed column holds.
            let fits = field.is_number() || (self.dataset.declared(at).is_none() && field.kind == Kind::Text);
            let needs = match aggregate {
                Aggregate::Sum | Aggregate::Average if !fits => "numbers or amounts",
                Aggregate::Min | Aggregate::Max if !fits && !field.is_chronological() => "numbers, amounts or dates",
                _ => continue,
            };
            let message = format!("That total needs {needs}, and {} has none. It can have a count.", label(name));
            return Err(Error::new(Code::Invalid, message));
        }
        Ok(())
    }
}
