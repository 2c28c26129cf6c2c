//! A query's rows in memory, column by column, and how they are kept true.
//!
//! A row's place here is its slot. The rows of a plain query are in the order of their rowids, and a column is read
//! only when it is needed. Those of any other are in the query's order, and are read whole.

use std::{collections::BTreeSet, sync::Arc};

use serde_json::Value;
use whittle_gate::Effect;
use whittle_store::{Code, Error, Result};

use super::{
    MAX_ROWS, Source,
    arrange::{Arranged, OrderKey},
    column::{Column, Derived},
    plain::{Keyed, reads},
    recall_value,
    shelf::{self, BUDGET},
    values::json,
};
use crate::{
    data::{Sql, Written},
    view::{Arrangement, Rows},
};

const KEY: &str = r#"shown."shown key""#;
/// Keeps a list of keys well under the size of one value.
const KEYS_AT_ONCE: usize = 2_000;

#[derive(Default)]
pub(super) struct Frame {
    pub len: usize,
    /// With each row's rowid.
    pub keyed: Option<(Keyed, Vec<i64>)>,
    /// The source's, then those that only its order needs.
    columns: Vec<Option<Column>>,
    /// The latest last.
    pub orders: Vec<(OrderKey, Arc<Vec<u32>>)>,
    pub arranged: Vec<(Arrangement, Arranged)>,
}

impl Frame {
    /// The first rows at the cost of one count, if they go by their rowids. A page that is only opened needs no frame.
    pub fn opening(source: &Source<'_>, limit: u32) -> Result<Option<(Vec<Vec<Value>>, Rows)>> {
        let Some(plain) = source.plain.as_ref().filter(|plain| !plain.is_joined) else { return Ok(None) };
        let Some(mut keyed) = source.keyed().filter(|keyed| keyed.terms.is_empty()) else { return Ok(None) };
        source.allow_for_table();
        keyed.sql = (source.widen)(keyed.sql);
        let mut sql = over(source, &keyed, &whole(source), None);
        sql.sql += &format!(" {} limit {limit}", if keyed.descending { "desc" } else { "asc" });
        let total = recall_value(source.data, &plain.unsorted.count())?.as_u64().unwrap_or_default() as u32;
        Ok(Some((source.data.select(&sql)?.rows, Rows { total, lines: total, ..Rows::default() })))
    }

    /// A plain query's `wanted` columns come in the same pass as its rowids.
    pub fn read(source: &Source<'_>, wanted: &[usize]) -> Result<Self> {
        if let Some(mut keyed) = source.keyed() {
            // The source's tags stand after the rowid in the SQL, and before the order's columns here.
            for term in keyed.terms.iter_mut().filter(|term| term.column >= source.own_columns) {
                term.column += source.fields.len() - source.own_columns;
            }
            keyed.sql = (source.widen)(keyed.sql);
            let (wanted, mut keys) = (with_order(Some(&keyed), wanted), Vec::<i64>::new());
            let sql = over(source, &keyed, &listed(&wanted), None);
            let read = read_columns(source, &sql, wanted.len(), |_, row| {
                keys.push(row.get(wanted.len())?);
                Ok(())
            })?;
            // A join may give a row twice.
            if keys.is_sorted_by(|a, b| a < b) {
                let mut columns: Vec<_> = (0..source.fields.len() + keyed.extra).map(|_| None).collect();
                wanted.into_iter().zip(read).for_each(|(at, column)| columns[at] = Some(column));
                return Ok(Self { len: keys.len(), keyed: Some((keyed, keys)), columns, ..Self::default() });
            }
        }
        let columns = read_columns(source, source.sql, source.fields.len(), |_, _| Ok(()))?;
        Ok(Self { len: columns[0].codes.len(), columns: columns.into_iter().map(Some).collect(), ..Self::default() })
    }

    /// Some of the rows, in the order of their slots, with only these columns.
    pub fn part(&self, slots: &[usize], wanted: &[usize]) -> Self {
        let column = |at: usize| {
            let (whole, mut part) = (self.column(at), Column::default());
            part.codes = slots.iter().map(|&slot| part.values.add(whole.values.get(whole.codes[slot]))).collect();
            part
        };
        let columns = (0..self.columns.len()).map(|at| wanted.contains(&at).then(|| column(at))).collect();
        let keyed =
            self.keyed.as_ref().map(|(keyed, keys)| (keyed.clone(), slots.iter().map(|&slot| keys[slot]).collect()));
        Self { len: slots.len(), keyed, columns, ..Self::default() }
    }

    /// Reads those of these columns, and of the app's own order, that are not here yet, in one pass.
    pub fn need(&mut self, source: &Source<'_>, wanted: &[usize]) -> Result<()> {
        let wanted = with_order(self.keyed.as_ref().map(|(keyed, _)| keyed), wanted);
        let missing: Vec<_> = wanted.iter().copied().filter(|&at| self.columns[at].is_none()).collect();
        if let Some((keyed, keys)) = self.keyed.as_ref().filter(|_| !missing.is_empty()) {
            let changed = || Error::new(Code::Conflict, "The rows changed while they were being read. Try again.");
            let sql = over(source, keyed, &listed(&missing), None);
            let columns = read_columns(source, &sql, missing.len(), |slot, row| {
                (keys.get(slot) == Some(&row.get(missing.len())?)).then_some(()).ok_or_else(changed)
            })?;
            if columns[0].codes.len() != self.len {
                return Err(changed());
            }
            missing.iter().zip(columns).for_each(|(&at, column)| self.columns[at] = Some(column));
        }
        wanted.into_iter().try_for_each(|at| self.name_rows(source, at))
    }

    /// Looks up the names of the rows that a column references.
    fn name_rows(&mut self, source: &Source<'_>, at: usize) -> Result<()> {
        let Some((table, _)) = source.fields.get(at).and_then(|field| field.references) else { return Ok(()) };
        let Column { values, derived, .. } = self.column_mut(at);
        while derived.named.len() < values.len() {
            let keys: Value = values.iter().skip(derived.named.len()).take(KEYS_AT_ONCE).map(json).collect();
            let select = format!("select {} from json_each(?) wanted", table.name_of("wanted.value"));
            source.data.stream(&Sql::new(select, [keys.to_string().into()]), |row| {
                derived.named.push(derived.names.add(row.get_ref_unwrap(0)));
                Ok(())
            })?;
        }
        Ok(())
    }

    pub fn column(&self, at: usize) -> &Column {
        self.columns[at].as_ref().expect("it was asked for with `need`")
    }

    pub fn column_mut(&mut self, at: usize) -> &mut Column {
        self.columns[at].as_mut().expect("it was asked for with `need`")
    }

    /// For each row: every column's value, then what each shown one shows.
    pub fn rows(&mut self, source: &Source<'_>, slots: &[u32]) -> Result<Vec<Vec<Value>>> {
        if let Some((keyed, keys)) = &self.keyed {
            let keys: Vec<_> = slots.iter().map(|&slot| keys[slot as usize]).collect();
            return Ok(source.data.select(&over(source, keyed, &whole(source), Some(&keys)))?.rows);
        }
        self.need(source, &source.shown)?;
        let row = |&slot: &u32| {
            let code = |at: usize| self.column(at).codes[slot as usize];
            let value = |at: usize| source.fields[at].value(self.column(at).values.get(code(at)));
            let visible = |&at: &usize| match source.fields[at].references {
                Some(_) => json(self.column(at).name(code(at))),
                None => value(at),
            };
            (0..source.fields.len()).map(value).chain(source.shown.iter().map(visible)).collect()
        };
        Ok(slots.iter().map(row).collect())
    }

    /// Takes in what was written. False if it must be read again instead.
    pub fn catch_up(&mut self, source: &Source<'_>, written: Vec<Written>) -> Result<bool> {
        let schema = &source.data.schema;
        let own = source.plain.as_ref().filter(|_| self.keyed.is_some()).map(|plain| &plain.table.name);
        for (table, rows) in written {
            let is_tagging = reads(schema, &(source.widen)(Sql::new("select 1", [])).sql, &table);
            let mut is_stale = false;
            for (at, field) in source.fields.iter().enumerate() {
                let is_named_by = field.references.is_some_and(|(other, _)| other.name == table);
                if let Some(column) = self.columns[at].as_mut().filter(|_| is_named_by) {
                    (column.derived, is_stale) = (Derived::default(), true);
                }
                if is_tagging && at >= source.own_columns {
                    is_stale |= self.columns[at].take().is_some();
                }
            }
            match rows.filter(|_| own == Some(&table)) {
                Some(rows) if self.read_again(source, rows.clone())? => is_stale = true,
                _ if reads(schema, &source.own.sql, &table) || (is_tagging && own.is_none()) => return Ok(false),
                _ => {}
            }
            if is_stale {
                self.orders.clear();
                self.arranged.clear();
            }
        }
        Ok(true)
    }

    /// Reads the rows that have these rowids. False if others turn out to have changed too.
    fn read_again(&mut self, source: &Source<'_>, mut changed: Vec<i64>) -> Result<bool> {
        let Self { keyed: Some((keyed, keys)), columns, .. } = self else { return Ok(false) };
        changed.sort_unstable();
        changed.dedup();
        let held: Vec<_> = (0..columns.len()).filter(|&at| columns[at].is_some()).collect();
        let (mut found, mut codes) = (Vec::<i64>::new(), vec![Vec::new(); held.len()]);
        source.data.stream(&over(source, keyed, &listed(&held), Some(&changed)), |row| {
            for (at, column) in columns.iter_mut().flatten().enumerate() {
                codes[at].push(column.values.add(row.get_ref_unwrap(at)));
            }
            found.push(row.get(held.len())?);
            Ok(())
        })?;
        if !found.is_sorted_by(|a, b| a < b) {
            return Ok(false);
        }
        let edits: Vec<_> =
            changed.iter().map(|key| (keys.binary_search(key), found.binary_search(key).ok())).collect();
        splice(keys, &edits, &found);
        columns.iter_mut().flatten().zip(&codes).for_each(|(column, new)| splice(&mut column.codes, &edits, new));
        self.len = keys.len();
        // A row can go unreported, but never come so.
        let unsorted = &source.plain.as_ref().expect("it is keyed").unsorted;
        Ok(source.data.value(&unsorted.count(), Effect::Read)? == self.len)
    }

    pub fn bytes(&self) -> usize {
        let columns: usize = self.columns.iter().flatten().map(Column::bytes).sum();
        let arranged: usize = self.arranged.iter().map(|(_, arranged)| arranged.bytes()).sum();
        columns + arranged + self.len * (8 + 4 * self.orders.len())
    }
}

/// These columns and those that the query is ordered by, each once.
fn with_order(keyed: Option<&Keyed>, columns: &[usize]) -> Vec<usize> {
    let ordering = keyed.iter().flat_map(|keyed| &keyed.terms).map(|term| term.column);
    BTreeSet::from_iter(ordering.chain(columns.iter().copied())).into_iter().collect()
}

/// Where a row is or would be, and which of the new items it now has, if any.
type Edit = (Result<usize, usize>, Option<usize>);

fn splice<T: Copy>(items: &mut Vec<T>, edits: &[Edit], new: &[T]) {
    let (mut spliced, mut copied) = (Vec::with_capacity(items.len() + new.len()), 0);
    for &(place, now) in edits {
        let (Ok(at) | Err(at)) = place;
        spliced.extend_from_slice(&items[copied..at]);
        spliced.extend(now.map(|at| new[at]));
        copied = at + usize::from(place.is_ok());
    }
    spliced.extend_from_slice(&items[copied..]);
    *items = spliced;
}

/// Every column, then what each shown one shows.
fn whole(source: &Source<'_>) -> String {
    let visible = source.shown.iter().map(|&at| match source.fields[at].references {
        Some((table, _)) => table.name_of(&format!("shown.c{at}")),
        None => format!("shown.c{at}"),
    });
    let list: Vec<_> = (0..source.fields.len()).map(|at| format!("shown.c{at}")).chain(visible).collect();
    list.join(", ")
}

/// These columns, and then the rowid.
fn listed(columns: &[usize]) -> String {
    columns.iter().map(|at| format!("shown.c{at}, ")).collect::<String>() + KEY
}

/// Selects from the rows with these rowids, in that order, or else from all.
fn over(source: &Source<'_>, keyed: &Keyed, list: &str, keys: Option<&[i64]>) -> Sql {
    let (own, all, name) = (source.own_columns, source.fields.len(), |at| format!("c{at}"));
    let names = (0..own).chain(all..all + keyed.extra).map(name).chain([r#""shown key""#.to_owned()]);
    let names = names.chain((own..all).map(name)).collect::<Vec<_>>().join(", ");
    let from = match keys {
        // `cross` makes SQLite look each one up, whatever index the query's own `where` suggests.
        Some(_) => format!(r#"json_each(?) wanted cross join "shown rows" shown on {KEY} = wanted.value"#),
        None => format!(r#""shown rows" shown order by {KEY}"#),
    };
    let sql = format!(r#"with "shown rows"({names}) as {} select {list} from {from}"#, keyed.sql.nested());
    Sql::new(sql, keyed.sql.values.iter().cloned().chain(keys.map(|keys| Value::from(keys).to_string().into())))
}

/// The first `count` columns. `check` sees each row, with its slot.
fn read_columns(
    source: &Source<'_>,
    sql: &Sql,
    count: usize,
    mut check: impl FnMut(usize, &rusqlite::Row<'_>) -> Result<()>,
) -> Result<Vec<Column>> {
    let mut columns: Vec<_> = (0..count).map(|_| Column::default()).collect();
    let mut slots = 0..;
    source.data.stream(sql, |row| {
        let slot = slots.next().expect("it has no end");
        check(slot, row)?;
        let bytes = || columns.iter().map(Column::bytes).sum::<usize>();
        if slot % 64 == 0 && (slot >= MAX_ROWS || bytes() > BUDGET) {
            return Err(too_large());
        }
        if slot % 4096 == 4095 {
            shelf::make_room(bytes());
        }
        for (at, column) in columns.iter_mut().enumerate() {
            column.codes.push(column.values.add(row.get_ref_unwrap(at)));
        }
        Ok(())
    })?;
    Ok(columns)
}

fn too_large() -> Error {
    let limit = format!("{} million rows or {} MB", MAX_ROWS / 1_000_000, BUDGET >> 20);
    Error::new(Code::Limit, format!("This is too much to sort or search: over {limit}. Narrow the table's query."))
}
