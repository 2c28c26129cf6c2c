//! Recognises a plain query: one whose rows are each a row of the first table that it reads. A write to such a row
//! changes no other, so the rest of what is in memory still holds.

use whittle_gate::Effect;
use whittle_store::Result;

use super::{MAX_ROWS, field::Collation};
use crate::data::{
    Data, PEOPLE, Sql,
    schema::{Schema, Table},
    tokens::{Token, quote, tokens},
};

/// Outside a subquery, each of these makes a row depend on others.
const NOT_PLAIN: &str = "distinct group having window over limit union except intersect right full";
const AGGREGATES: &str = "count sum total avg min max group_concat string_agg median percentile percentile_cont \
                          percentile_disc json_group_array json_group_object jsonb_group_array jsonb_group_object";
const AFTER_A_TABLE: &str = "where order join left inner cross natural indexed not , ;";

#[derive(Clone)]
pub(crate) struct Plain<'a> {
    pub table: &'a Table,
    /// What the query calls that table.
    alias: String,
    /// The query without its order.
    pub unsorted: Sql,
    /// Where its `from` is.
    from: usize,
    /// It may then give a row twice.
    pub(super) is_joined: bool,
}

/// A plain query, made to give each row's rowid and all that it is ordered by.
#[derive(Clone)]
pub(super) struct Keyed {
    /// It has no order. Its columns are the query's, then `extra` more, then the rowid.
    pub sql: Sql,
    pub extra: usize,
    pub terms: Vec<Term>,
    /// How the rowids of rows that tie go.
    pub descending: bool,
}

#[derive(Clone)]
pub(super) struct Term {
    /// Among the columns of [`Keyed::sql`].
    pub column: usize,
    pub collation: Collation,
    pub descending: bool,
    pub empty_last: bool,
}

fn is_in(token: &Token<'_>, list: &str) -> bool {
    list.split_ascii_whitespace().any(|word| token.is(word))
}

/// Each token that is in no subquery, with its place and whether it is in no brackets either.
fn own<'a>(all: &[Token<'a>]) -> Vec<(usize, Token<'a>, bool)> {
    let (mut found, mut open) = (Vec::new(), Vec::new());
    for (at, token) in all.iter().enumerate() {
        if token.is("(") {
            open.push(all.get(at + 1).is_some_and(|next| next.is_any(&["select", "with", "values"])));
        }
        if !open.contains(&true) {
            found.push((at, *token, open.is_empty()));
        }
        if token.is(")") {
            open.pop();
        }
    }
    found
}

impl<'a> Plain<'a> {
    pub fn of(schema: &'a Schema, query: &Sql) -> Option<Self> {
        let all: Vec<_> = tokens(&query.sql).filter(|token| !token.is(";")).collect();
        all.first().filter(|first| first.is("select"))?;
        let own = own(&all);
        let precedes = |at: usize, mark: &str| all.get(at + 1).is_some_and(|next| next.is(mark));
        let gathers = |at: usize| is_in(&all[at], NOT_PLAIN) || (precedes(at, "(") && is_in(&all[at], AGGREGATES));
        if own.iter().any(|&(at, ..)| gathers(at)) || reads_a_view(schema, &query.sql) {
            return None;
        }
        let place = |word: &str| own.iter().find(|(_, token, is_top)| *is_top && token.is(word)).map(|(at, ..)| *at);
        let (from, order) = (place("from")?, place("order").unwrap_or(all.len()));
        let table = schema.table(&all.get(from + 1)?.unquoted())?;
        let alias = match all[from + 2..] {
            [word, alias, ..] if word.is("as") => alias,
            [alias, ..] if !is_in(&alias, AFTER_A_TABLE) => alias,
            _ => all[from + 1],
        };
        // Elsewhere its name is that of a column.
        let sources = from..place("where").unwrap_or(order);
        let is_source = |at: usize| {
            sources.contains(&at) || all[at - 1].is("in") || own.binary_search_by_key(&at, |(at, ..)| *at).is_err()
        };
        let reads = (1..all.len()).filter(|&at| all[at].names(&table.name) && !precedes(at, ".") && is_source(at));
        if reads.count() != 1 || all[order..].iter().any(|token| token.is("?")) {
            return None;
        }
        let unsorted = Sql::new(&query.sql[..all[order - 1].end()], query.values.clone());
        let is_joined = all.get(sources)?.iter().any(|token| token.is_any(&["join", ","]));
        Some(Self { table, alias: alias.unquoted(), unsorted, from: all[from].start, is_joined })
    }

    /// Whether the table has more than this many rows, at the cost of counting no further.
    pub fn exceeds(&self, data: &Data, rows: usize) -> Result<bool> {
        let probe = Sql::new(format!("select 1 from {} limit 1 offset {rows}", quote(&self.table.name)), []);
        Ok(!data.value(&probe, Effect::Read)?.is_null())
    }

    pub fn is_beyond_memory(&self, data: &Data) -> Result<bool> {
        Ok(most_rows(data, self.table).is_some_and(|rows| rows > MAX_ROWS) && self.exceeds(data, MAX_ROWS)?)
    }

    /// None if the table has no rowids, or the order cannot be told. `names` are those of the query's columns.
    pub(super) fn keyed(&self, data: &Data, query: &Sql, names: &[&str]) -> Option<Keyed> {
        let text = data.as_run(&query.sql);
        let all: Vec<_> = tokens(&text).filter(|token| !token.is(";")).collect();
        let top: Vec<_> = own(&all).into_iter().filter(|(_, _, is_top)| *is_top).collect();
        let order = top.iter().skip_while(|(_, token, _)| !token.is("order")).skip(1);
        let mut marks: Vec<_> = order.filter(|(_, token, _)| token.is_any(&["by", ","])).map(|(at, ..)| *at).collect();
        marks.push(all.len());

        let (mut extra, mut listed) = (Vec::new(), Vec::new());
        for pair in marks.windows(2) {
            let mut words = &all[pair[0] + 1..pair[1]];
            let mut take = |first: &[&str], length: usize| {
                let (rest, taken) = words.split_at(words.len().checked_sub(length).filter(|&at| at > 0)?);
                taken[0].is_any(first).then(|| {
                    words = rest;
                    taken[length - 1]
                })
            };
            let empty_last = take(&["nulls"], 2).map(|place| place.is("last"));
            let descending = take(&["asc", "desc"], 1).is_some_and(|direction| direction.is("desc"));
            let collation = take(&["collate"], 2).map(|name| name.unquoted());
            if words.iter().any(|word| word.is_any(&["collate", "cast"])) || words[0].is("+") {
                return None;
            }
            let numbered = || words[0].text.parse::<usize>().ok()?.checked_sub(1);
            let named = || names.iter().position(|name| words[0].names(name)).or_else(numbered);
            let column = (words.len() == 1).then(named).flatten().unwrap_or_else(|| {
                let expression = &text[words[0].start..words[words.len() - 1].end()];
                extra.push(format!(", {expression} as \"shown order {}\"", extra.len()));
                names.len() + extra.len() - 1
            });
            listed.push((column, collation, descending, empty_last.unwrap_or(descending)));
        }
        let (head, tail) = self.unsorted.sql.split_at(self.from);
        if !listed.is_empty() && tokens(head).any(|word| word.is("collate")) {
            return None;
        }
        let sql = format!("{head}{}, {}._rowid_ as \"shown key\" {tail}", extra.concat(), quote(&self.alias));
        let sql = Sql::new(sql, query.values.clone());
        let origins = data.origins(&sql).ok()?;

        let mut keyed = Keyed { sql, extra: extra.len(), terms: Vec::new(), descending: false };
        for (column, collation, descending, empty_last) in listed {
            let origin = origins.get(column)?.1.as_ref();
            let is_rowid = |(table, column): &(String, String)| {
                *table == self.table.name && self.table.serial().is_some_and(|key| key.name == *column)
            };
            if origin.is_some_and(is_rowid) {
                keyed.descending = descending;
                break;
            }
            let collation = collation.or_else(|| origin.and_then(|(table, column)| data.collation(table, column)));
            let collation = match collation.map(|name| name.to_lowercase()).as_deref() {
                None | Some("binary") => Collation::Binary,
                Some("nocase") => Collation::NoCase,
                Some(PEOPLE) => Collation::People,
                Some(_) => return None,
            };
            keyed.terms.push(Term { column, collation, descending, empty_last });
        }
        Some(keyed)
    }
}

/// No table has more rows than its last rowid, which takes no counting. None if it has no rowids.
pub(super) fn most_rows(data: &Data, table: &Table) -> Option<usize> {
    let last = Sql::new(format!("select max(_rowid_) from {}", quote(&table.name)), []);
    Some(data.value(&last, Effect::Read).ok()?.as_u64()? as usize)
}

/// For counting, as SQLite would sort the rows first.
pub(crate) fn unsorted(schema: &Schema, query: Sql) -> Sql {
    let is_sorted = query.sql.contains("order by") || query.sql.contains("ORDER BY");
    is_sorted.then(|| Plain::of(schema, &query)).flatten().map_or(query, |plain| plain.unsorted)
}

fn reads_a_view(schema: &Schema, sql: &str) -> bool {
    schema.views.iter().any(|(view, _)| tokens(sql).any(|token| token.names(view)))
}

/// Whether a write to `table` could change what `sql` gives.
pub(super) fn reads(schema: &Schema, sql: &str, table: &str) -> bool {
    reads_a_view(schema, sql) || tokens(sql).any(|token| token.unquoted().eq_ignore_ascii_case(table))
}

/// Whether it can give something else later on the same day.
pub(super) fn reads_the_clock(schema: &Schema, query: &Sql) -> bool {
    let views = schema.views.iter().filter(|_| reads_a_view(schema, &query.sql)).map(|(_, sql)| sql);
    let tables =
        schema.tables.iter().filter(|table| !table.formulas.is_empty() && reads(schema, &query.sql, &table.name));
    let formulas = tables.flat_map(|table| &table.formulas);
    let all: Vec<_> = views.chain(formulas).chain([&query.sql]).flat_map(|sql| tokens(sql)).collect();
    let texts = || query.values.iter().filter_map(|value| value.as_str()).chain(all.iter().map(|token| token.text));
    let is_fine =
        |text: &str| ["hour", "minute", "second", "utc", ":"].iter().any(|unit| text.to_lowercase().contains(unit));
    let is_by_day = |at: usize| at >= 2 && all[at - 2].is("date") && !texts().any(is_fine);
    let reads = |at: usize| match all[at..] {
        [now, ..] if now.is("'now'") => !is_by_day(at),
        [word, ..] if word.is_any(&["current_time", "current_timestamp", "'subsec'", "'subsecond'"]) => true,
        [function, open, close, ..] if open.is("(") && close.is(")") => {
            is_in(&function, "time datetime julianday unixepoch")
        }
        [function, _, _, close, ..] => function.is("strftime") && close.is(")"),
        _ => false,
    };
    (0..all.len()).any(reads)
        || query.values.iter().any(|value| value.as_str().is_some_and(|text| text.eq_ignore_ascii_case("now")))
}
