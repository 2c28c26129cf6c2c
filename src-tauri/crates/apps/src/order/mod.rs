//! Searching, filtering, sorting, grouping and adding up a table's rows.
//!
//! It is all done in memory, on a copy of the columns concerned. Nothing is added to the database, where an index in
//! the person's order would be unreadable to other programs and wrong after a change of locale. The copy of a large
//! table is kept between calls, and takes in the rows that were written meanwhile.

mod arrange;
mod column;
mod field;
mod frame;
mod keys;
mod plain;
mod recall;
mod shelf;
mod skim;
mod totals;
mod values;

use std::{
    fmt::Debug,
    time::{Duration, Instant},
};

use serde_json::Value;
use whittle_store::{Code, Error, Result};

pub(crate) use self::{
    arrange::NOTHING,
    field::{Field, RowName, searched, words},
    plain::{Plain, unsorted},
    recall::{recall, recall_value},
    shelf::{forget, holds_any},
    values::{cell, json},
};
use crate::{
    Kind,
    data::{Data, Sql, tokens::tokens},
    locale::Locale,
    problem::suggest,
    view::{Arrangement, ColumnValues, Grouping, Rows, Window},
};
use frame::Frame;
use plain::{Keyed, most_rows};
use shelf::Held;

/// Up to this many rows are quicker to read again than to keep true.
pub(crate) const FEW_ROWS: usize = 2_000;
const ROWS_AT_ONCE: u32 = 500;
const MAX_ROWS: usize = 10_000_000;
/// Fewer rows are kept too, if they took this long to find.
const SLOW: Duration = Duration::from_millis(50);
/// A call may take longer for each cell that it may have to arrange, up to a limit. The app waits meanwhile.
const TIME_PER_CELL: Duration = Duration::from_micros(10);
const MAX_TIME: Duration = Duration::from_secs(30);

/// The rows to arrange.
pub(crate) struct Source<'a> {
    pub data: &'a Data,
    pub locale: &'a Locale,
    /// The app's query, which gives the first `own_columns` of the fields.
    pub own: &'a Sql,
    pub own_columns: usize,
    /// Appends the other fields, which are tags, to a query that has those.
    pub widen: Box<dyn Fn(Sql) -> Sql + 'a>,
    /// The query with all the fields.
    pub sql: &'a Sql,
    /// Where the query is plain and its table large.
    pub plain: Option<Plain<'a>>,
    pub fields: Vec<Field<'a>>,
    /// Among the fields.
    pub shown: Vec<usize>,
}

impl Source<'_> {
    /// Gives the rows apart: for each, every column's value and then what each shown one shows.
    pub fn window(&self, window: &Window) -> Result<(Vec<Vec<Value>>, Rows)> {
        if window.offset == 0
            && window.arrangement == Arrangement::default()
            && let Some(opening) = Frame::opening(self, window.limit)?
        {
            return Ok(opening);
        }
        self.with_frame(self.needed(&window.arrangement)?, |frame| match frame.skim(self, window)? {
            Some(first) => Ok(first),
            None => frame.window(self, window),
        })
    }

    /// Every row that matches, as [`Self::window`] gives them and in its order, with how many there are.
    pub fn each(&self, arrangement: &Arrangement, mut each: impl FnMut(u32, Vec<Value>) -> Result<()>) -> Result<()> {
        let group = arrangement.group.clone().map(|group| Grouping { collapsed: false, except: Vec::new(), ..group });
        let arrangement = Arrangement { group, totals: Default::default(), ..arrangement.clone() };
        let mut window = Window { arrangement, offset: 0, limit: ROWS_AT_ONCE };
        self.with_frame(self.needed(&window.arrangement)?, |frame| {
            loop {
                let (rows, Rows { total, lines, .. }) = match frame.window(self, &window) {
                    // So many long rows are more than one result may hold.
                    Err(error) if error.code == Code::Limit && window.limit > 1 => {
                        window.limit /= 2;
                        continue;
                    }
                    found => found?,
                };
                rows.into_iter().try_for_each(|row| each(total, row))?;
                window.offset += window.limit;
                if window.offset >= lines {
                    return Ok(());
                }
                self.data.renew_limits()?;
            }
        })
    }

    /// The column's own filters are left out, so that its other values can still be chosen.
    pub fn distinct(&self, arrangement: &Arrangement, column: &str, search: &str) -> Result<ColumnValues> {
        let (at, mut arrangement) = (self.index(column)?, arrangement.clone());
        arrangement.filters.retain(|filter| filter.column != column);
        let columns = [self.narrowing(&arrangement)?, vec![at]].concat();
        self.with_frame(columns, |frame| frame.distinct(self, &arrangement, at, search))
    }

    pub fn is_kept(&self) -> bool {
        shelf::holds(&self.label())
    }

    pub fn index(&self, name: &str) -> Result<usize> {
        self.fields.iter().position(|field| field.name == name).ok_or_else(|| {
            let advice = suggest(name, self.fields.iter().map(|field| field.name));
            Error::new(Code::Invalid, format!("It has no column {name}. {advice}"))
        })
    }

    /// The frame has these columns, and those of the app's own order.
    fn with_frame<T>(&self, columns: Vec<usize>, work: impl FnOnce(&mut Frame) -> Result<T>) -> Result<T> {
        self.allow_for_table();
        let (label, now) = (self.label(), self.data.mark()?);
        let mut kept = None;
        if let Some(now) = &now
            && let Some((Held::Frame(mut frame), then)) = shelf::take(&label)
            && let Some(written) = self.data.written(&then, now)?
            && frame.catch_up(self, written)?
        {
            kept = Some(frame);
        }
        let (was_kept, start) = (kept.is_some(), Instant::now());
        let mut frame = kept.map_or_else(|| Frame::read(self, &columns), Ok)?;
        let is_worth_keeping = was_kept || self.plain.is_some() || frame.len > FEW_ROWS || start.elapsed() > SLOW;
        self.data.allow(time_for(frame.len, self.fields.len()));
        let outcome = frame.need(self, &columns).and_then(|()| work(&mut frame));
        if let Some(now) = now.filter(|_| is_worth_keeping) {
            shelf::put(label, Held::Frame(frame), now);
        }
        outcome
    }

    fn allow_for_table(&self) {
        if let Some(plain) = &self.plain {
            self.data.allow(time_for(most_rows(self.data, plain.table).unwrap_or(MAX_ROWS), self.fields.len()));
        }
    }

    fn label(&self) -> shelf::Label {
        let kinds: Vec<_> = self.fields.iter().map(|field| field.kind).collect();
        label(self.data, self.own, (self.sql, &self.shown, kinds, self.plain.is_some(), self.locale.currency.code()))
    }

    fn keyed(&self) -> Option<Keyed> {
        let names: Vec<_> = self.fields[..self.own_columns].iter().map(|field| field.name).collect();
        self.plain.as_ref()?.keyed(self.data, self.own, &names)
    }

    fn searchable(&self) -> impl Iterator<Item = usize> {
        self.shown.iter().copied().filter(|&at| self.fields[at].kind != Kind::Boolean)
    }

    /// The columns that it takes to arrange the rows so.
    fn needed(&self, arrangement: &Arrangement) -> Result<Vec<usize>> {
        let sorted = arrangement.sort.iter().map(|sort| &sort.column);
        let named = sorted.chain(arrangement.group.iter().map(|group| &group.column)).chain(arrangement.totals.keys());
        let named: Vec<_> = named.map(|name| self.index(name)).collect::<Result<_>>()?;
        Ok([named, self.narrowing(arrangement)?].concat())
    }

    /// The columns that decide which rows match.
    fn narrowing(&self, arrangement: &Arrangement) -> Result<Vec<usize>> {
        let searched = self.searchable().filter(|_| !arrangement.search.trim().is_empty());
        arrangement.filters.iter().map(|filter| self.index(&filter.column)).chain(searched.map(Ok)).collect()
    }
}

/// For what comes of `query`, which depends on the day, the locale and `rest`.
fn label(data: &Data, query: &Sql, rest: impl Debug) -> shelf::Label {
    let now = data.now();
    let second = plain::reads_the_clock(&data.schema, query).then(|| now.timestamp().as_second());
    let time = (now.date(), second, now.time_zone().iana_name(), now.offset());
    (data.id(), format!("{:?}", (rest, data.region().tag(), time)))
}

/// Gives the call time for the largest table that a component's query names, and says whether that one is large.
pub(crate) fn allow_for(data: &Data, query: &Sql) -> bool {
    let mut tables: Vec<_> = tokens(&query.sql).filter_map(|token| data.schema.table(&token.unquoted())).collect();
    tables.sort_by_key(|table| &table.name);
    tables.dedup_by_key(|table| &table.name);
    let rows = tables.into_iter().filter_map(|table| most_rows(data, table)).max().unwrap_or(0);
    data.allow(time_for(rows, 1));
    rows > FEW_ROWS
}

fn time_for(rows: usize, columns: usize) -> Duration {
    (TIME_PER_CELL * u32::try_from(rows.saturating_mul(columns)).unwrap_or(u32::MAX)).min(MAX_TIME)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_very_large_table_may_hold_its_app_for_long() {
        let seconds = |rows| time_for(rows, 5).as_secs();
        assert_eq!([seconds(20_000), seconds(200_000), seconds(usize::MAX)], [1, 10, 30]);
    }
}
