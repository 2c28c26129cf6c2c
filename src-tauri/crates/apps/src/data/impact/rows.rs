//! Walks a table and its heir side by side, in the order of their keys.

use std::{
    cmp::Ordering,
    collections::HashMap,
    hash::{DefaultHasher, Hash, Hasher},
};

use rusqlite::{Row, Statement, types::ValueRef};
use whittle_store::Result;

use super::{ColumnImpact, TableImpact, ValueSample, identical};
use crate::{
    Kind,
    data::{Data, explain::wrong_type, lineage::Descent, schema::Table, tokens::quote},
    locale::Locale,
    order::json,
};

const LONGEST_SAMPLE: usize = 80;

#[derive(Clone, Copy)]
pub(super) struct Side<'a> {
    pub data: &'a Data,
    pub table: &'a Table,
}

/// How many rows and values to name, for each table and column, and how to write them.
#[derive(Clone, Copy)]
pub(in crate::data) struct Sampling<'a> {
    pub most: usize,
    pub locale: &'a Locale,
}

pub(super) struct Compared {
    pub impact: TableImpact,
    /// Each old column's name, and what it is now called if it is still there.
    pub names: Vec<(String, Option<String>)>,
    /// A hash of all that is lost.
    pub mark: u64,
    /// Some column is read as cents on one side only.
    pub changes_unit: bool,
}

impl Compared {
    /// Ids alone match between any two tables, so some other column must too.
    pub fn is_likely_heir(&self) -> bool {
        let is_harmed = |name: &String| {
            self.impact.columns.iter().any(|c| c.before.as_ref() == Some(name) && c.changed + c.lost > 0)
        };
        let whole = self.names.iter().filter(|(old, new)| new.is_some() && !is_harmed(old)).count();
        let is_mostly_whole = self.impact.rows > 0 && whole > 1 && whole * 2 >= self.names.len();
        self.impact.rows_lost == 0 && (whole == self.names.len() || is_mostly_whole)
    }
}

/// One old column on its way through the rows.
struct Tally {
    at: usize,
    heir: Option<usize>,
    /// With no heir by name: the new columns that have held the same values so far.
    twins: Vec<usize>,
    impact: ColumnImpact,
    mark: u64,
}

/// For the contents of rows that did not stay put: how many left a key, and how many arrived at one.
type Moved = HashMap<u64, (u32, u32)>;

struct Walk<'a> {
    old: Option<&'a Table>,
    new: Option<&'a Table>,
    sampling: Sampling<'a>,
    old_keys: Vec<usize>,
    /// Empty if the rows cannot be matched.
    new_keys: Vec<usize>,
    tallies: Vec<Tally>,
    /// Each new column with no forebear by name, and how many values it has.
    fresh: Vec<(usize, u32)>,
    impact: TableImpact,
    mark: u64,
    moved: Option<Moved>,
}

pub(super) fn compare(
    old: Option<(Side<'_>, &Descent)>,
    new: Option<Side<'_>>,
    sampling: Sampling<'_>,
) -> Result<Compared> {
    let compared = walk(old, new, sampling, None)?;
    // Finding rekeyed rows takes memory for each changed row, and there can be none unless rows both left and arrived.
    if compared.impact.rows_lost > 0 && compared.impact.rows_added > 0 {
        return walk(old, new, sampling, Some(HashMap::new()));
    }
    Ok(compared)
}

fn walk(
    old: Option<(Side<'_>, &Descent)>,
    new: Option<Side<'_>>,
    sampling: Sampling<'_>,
    moved: Option<Moved>,
) -> Result<Compared> {
    let olds = old.map(|(side, descent)| (side.table, descent));
    let mut walk = Walk { moved, ..Walk::new(olds, new.map(|side| side.table), sampling) };
    if let (Some((_, descent)), Some(new)) = (old, new)
        && !descent.rewritten
        && walk.tallies.iter().all(|tally| tally.heir.is_some())
    {
        walk.count_defaults(new)?;
        return Ok(walk.finish());
    }
    if let Some(rows) = old.zip(new).and_then(|((old, _), new)| walk.identical_rows(old, new)) {
        walk.impact.rows = rows;
        return Ok(walk.finish());
    }
    let mut olds = old.map(|(side, _)| side.data.db.prepare(&in_order(side, "*", &walk.old_keys))).transpose()?;
    let mut news = new.map(|side| side.data.db.prepare(&in_order(side, "*", &walk.new_keys))).transpose()?;
    let (mut olds, mut news) = (olds.as_mut().map(Statement::raw_query), news.as_mut().map(Statement::raw_query));
    let (mut left, mut right) = (next(&mut olds)?, next(&mut news)?);
    loop {
        let order = match (left, right) {
            (None, None) => return Ok(walk.finish()),
            (Some(old), Some(new)) => walk.order(old, new),
            (Some(_), None) => Ordering::Less,
            (None, Some(_)) => Ordering::Greater,
        };
        walk.step(left.filter(|_| order.is_le()), right.filter(|_| order.is_ge()))?;
        if order.is_le() {
            left = next(&mut olds)?;
        }
        if order.is_ge() {
            right = next(&mut news)?;
        }
    }
}

fn next<'r, 's>(rows: &'r mut Option<rusqlite::Rows<'s>>) -> rusqlite::Result<Option<&'r Row<'s>>> {
    rows.as_mut().map_or(Ok(None), rusqlite::Rows::next)
}

fn in_order(side: Side<'_>, columns: &str, keys: &[usize]) -> String {
    let terms: Vec<_> =
        keys.iter().map(|&at| format!("{} collate binary", quote(&side.table.columns[at].name))).collect();
    let order = if terms.is_empty() { String::new() } else { format!("order by {}", terms.join(", ")) };
    format!("select {columns} from main.{} {order}", quote(&side.table.name))
}

impl<'a> Walk<'a> {
    fn new(old: Option<(&'a Table, &Descent)>, new: Option<&'a Table>, sampling: Sampling<'a>) -> Self {
        let (olds, news) =
            (old.map_or(&[][..], |(table, _)| &table.columns), new.map_or(&[][..], |table| &table.columns));
        let mut heirs: Vec<Option<usize>> = vec![None; olds.len()];
        for rank in 0..3 {
            for (at, descent) in old.iter().flat_map(|(_, descent)| descent.columns.iter().enumerate()) {
                let found = descent
                    .claim(rank)
                    .and_then(|name| news.iter().position(|new| new.name.eq_ignore_ascii_case(name)));
                if heirs[at].is_none() && !heirs.contains(&found) {
                    heirs[at] = found;
                }
            }
        }
        let old_keys: Vec<_> = (0..olds.len()).filter(|&at| olds[at].key).collect();
        // A key that was renamed in a rebuild is known by being the key.
        let spare_keys: Vec<_> = (0..news.len()).filter(|&at| news[at].key && !heirs.contains(&Some(at))).collect();
        let orphans: Vec<_> = old_keys.iter().filter(|&&at| heirs[at].is_none()).collect();
        if orphans.len() == spare_keys.len() {
            orphans.into_iter().zip(spare_keys).for_each(|(&at, key)| heirs[at] = Some(key));
        }
        let fresh: Vec<_> = (0..news.len()).filter(|&at| !heirs.contains(&Some(at))).collect();
        // A new column that nothing was copied into holds only its default, and matches by accident.
        let could_hold = |at: usize, twin: usize| {
            let was_filled =
                old.is_some_and(|(_, descent)| descent.rebuilt || descent.filled.contains(&news[twin].name));
            was_filled && (olds[at].kind == Kind::Boolean) == (news[twin].kind == Kind::Boolean)
        };
        let tally = |at: usize| Tally {
            at,
            heir: heirs[at],
            twins: fresh.iter().copied().filter(|&twin| heirs[at].is_none() && could_hold(at, twin)).collect(),
            impact: ColumnImpact { before: Some(olds[at].name.clone()), ..ColumnImpact::default() },
            mark: 0,
        };
        let (old, name) = (old.map(|(table, _)| table), |table: Option<&Table>| table.map(|table| table.name.clone()));
        Self {
            old,
            new,
            sampling,
            new_keys: old_keys.iter().map(|&at| heirs[at]).collect::<Option<_>>().unwrap_or_default(),
            old_keys,
            // A generated column holds nothing of its own.
            tallies: (0..olds.len()).filter(|&at| !olds[at].generated).map(tally).collect(),
            fresh: fresh.into_iter().map(|at| (at, 0)).collect(),
            impact: TableImpact { before: name(old), after: name(new), ..TableImpact::default() },
            mark: 0,
            moved: None,
        }
    }

    /// No statement wrote to the table, so all that can be new is a column's default, once in each row.
    fn count_defaults(&mut self, new: Side<'_>) -> Result<()> {
        let is_renamed =
            |tally: &Tally| tally.heir.map(|at| &new.table.columns[at].name) != tally.impact.before.as_ref();
        if self.fresh.is_empty() && !self.tallies.iter().any(is_renamed) && self.impact.before == self.impact.after {
            return Ok(());
        }
        let name = quote(&new.table.name);
        self.impact.rows = new.data.db.query_row(&format!("select count(*) from {name}"), [], |row| row.get(0))?;
        let mut first = new.data.db.prepare(&format!("select * from {name} limit 1"))?;
        if let Some(row) = first.raw_query().next()? {
            for (at, count) in &mut self.fresh {
                validate(new.table, *at, row)?;
                *count = if row.get_ref_unwrap(*at) == ValueRef::Null { 0 } else { self.impact.rows };
            }
        }
        Ok(())
    }

    /// How many rows there are, if every column has an heir of its own kind that holds just what it did.
    fn identical_rows(&self, old: Side<'_>, new: Side<'_>) -> Option<u32> {
        self.fresh.is_empty().then_some(())?;
        let names = |tally: &Tally| {
            let (was, now) = (&old.table.columns[tally.at], &new.table.columns[tally.heir?]);
            (now.is_as_wide_as(was) && was.key == now.key).then(|| (quote(&was.name), quote(&now.name)))
        };
        let (olds, news): (Vec<_>, Vec<_>) = self.tallies.iter().map(names).collect::<Option<_>>()?;
        let (olds, news) =
            (in_order(old, &olds.join(", "), &self.old_keys), in_order(new, &news.join(", "), &self.new_keys));
        identical::rows((old.data, &olds), (new.data, &news))
    }

    fn order(&self, old: &Row<'_>, new: &Row<'_>) -> Ordering {
        let keys = self.old_keys.iter().zip(&self.new_keys);
        let differing =
            keys.map(|(&a, &b)| collate(old.get_ref_unwrap(a), new.get_ref_unwrap(b))).find(|order| order.is_ne());
        differing.unwrap_or(if self.new_keys.is_empty() { Ordering::Less } else { Ordering::Equal })
    }

    fn step(&mut self, old: Option<&Row<'_>>, new: Option<&Row<'_>>) -> Result<()> {
        self.impact.rows += u32::from(old.is_some());
        let stayed = match (old.zip(self.old), new.zip(self.new)) {
            (Some(old), Some(new)) => self.both(old, new)?,
            (Some((row, table)), None) => {
                self.impact.rows_lost += 1;
                self.mark = self.mark.wrapping_add(hash(self.tallies.iter().map(|tally| row.get_ref_unwrap(tally.at))));
                if self.impact.lost_samples.len() < self.sampling.most {
                    self.impact.lost_samples.push(row_name(table, row, self.sampling.locale));
                }
                false
            }
            (None, Some((row, table))) => {
                self.impact.rows_added += 1;
                (0..table.columns.len()).try_for_each(|at| validate(table, at, row)).map(|()| false)?
            }
            (None, None) => true,
        };
        if !stayed && let Some(moved) = &mut self.moved {
            let contents = || {
                self.tallies
                    .iter()
                    .filter(|tally| !self.old_keys.contains(&tally.at))
                    .filter_map(|t| Some((t.at, t.heir?)))
            };
            let left = old.map(|row| hash(contents().map(|(at, _)| row.get_ref_unwrap(at))));
            let arrived = new.map(|row| hash(contents().map(|(_, at)| row.get_ref_unwrap(at))));
            left.into_iter().for_each(|contents| moved.entry(contents).or_default().0 += 1);
            arrived.into_iter().for_each(|contents| moved.entry(contents).or_default().1 += 1);
        }
        Ok(())
    }

    /// Whether the row kept every value that still has a column.
    fn both(&mut self, (old, old_table): (&Row<'_>, &Table), (new, new_table): (&Row<'_>, &Table)) -> Result<bool> {
        let mut stayed = true;
        for tally in &mut self.tallies {
            let was = old.get_ref_unwrap(tally.at);
            let now = tally.heir.map_or(ValueRef::Null, |at| new.get_ref_unwrap(at));
            tally.twins.retain(|&at| collate(was, new.get_ref_unwrap(at)).is_eq());
            let (is_same, kind) = (collate(was, now).is_eq(), old_table.columns[tally.at].kind);
            if let Some(at) =
                tally.heir.filter(|&at| !is_same || !new_table.columns[at].is_as_wide_as(&old_table.columns[tally.at]))
            {
                validate(new_table, at, new)?;
            }
            match (was, now) {
                _ if is_same => continue,
                (ValueRef::Null, _) => {
                    tally.impact.added += 1;
                    continue;
                }
                (_, ValueRef::Null) => tally.impact.lost += 1,
                _ => tally.impact.changed += 1,
            }
            stayed &= tally.heir.is_none();
            tally.mark =
                tally.mark.wrapping_add(hash(self.old_keys.iter().map(|&at| old.get_ref_unwrap(at)).chain([was])));
            if tally.impact.samples.len() < self.sampling.most {
                let after = show(now, tally.heir.map_or(kind, |at| new_table.columns[at].kind), self.sampling.locale);
                let (row, before) =
                    (row_name(old_table, old, self.sampling.locale), show(was, kind, self.sampling.locale));
                tally.impact.samples.push(ValueSample { row, before, after });
            }
        }
        for (at, count) in &mut self.fresh {
            validate(new_table, *at, new)?;
            *count += u32::from(new.get_ref_unwrap(*at) != ValueRef::Null);
        }
        Ok(stayed)
    }

    fn finish(mut self) -> Compared {
        let (olds, news) = (self.old.map_or(&[][..], |t| &t.columns), self.new.map_or(&[][..], |t| &t.columns));
        let (mut names, mut columns, mut any_unit_changes) = (Vec::new(), Vec::new(), false);
        for (place, mut tally) in self.tallies.into_iter().enumerate() {
            let is_free = |at: &usize| self.fresh.iter().any(|(fresh, _)| fresh == at);
            // Two columns of blanks are alike by accident.
            if let Some(twin) = tally.twins.iter().copied().find(is_free).filter(|_| tally.impact.lost > 0) {
                self.fresh.retain(|(at, _)| *at != twin);
                (tally.heir, tally.mark) = (Some(twin), 0);
                tally.impact = ColumnImpact { before: tally.impact.before, ..ColumnImpact::default() };
            }
            let (old, new) = (&olds[tally.at], tally.heir.map(|at| &news[at]));
            // The same digits, read as cents on one side only, are another amount.
            let changes_unit = new.is_some_and(|new| (old.kind == Kind::Money) != (new.kind == Kind::Money));
            any_unit_changes |= changes_unit;
            if changes_unit && self.impact.rows > 0 && tally.impact.changed == 0 {
                self.impact.lost_rules.push(format!(
                    "{} is {}, which decides how it reads",
                    old.name,
                    old.kind.declaration()
                ));
            }
            let impact = ColumnImpact { after: new.map(|new| new.name.clone()), ..tally.impact };
            self.mark = self.mark.wrapping_add(tally.mark.rotate_left(place as u32));
            names.push((old.name.clone(), impact.after.clone()));
            if impact.before != impact.after || impact.added + impact.changed + impact.lost > 0 {
                columns.push(impact);
            }
        }
        let added = |&(at, added): &(usize, u32)| ColumnImpact {
            after: Some(news[at].name.clone()),
            added,
            ..ColumnImpact::default()
        };
        columns.extend(self.fresh.iter().filter(|(at, _)| !news[*at].generated).map(added));
        if self.old.is_some() && self.new.is_some() {
            self.impact.columns = columns;
        }
        if let Some(moved) = self.moved {
            self.impact.rows_rekeyed = moved.values().map(|&(left, arrived)| left.min(arrived)).sum();
        }
        Compared { impact: self.impact, names, mark: self.mark, changes_unit: any_unit_changes }
    }
}

fn validate(table: &Table, at: usize, row: &Row<'_>) -> Result<()> {
    let (column, value) = (&table.columns[at], row.get_ref_unwrap(at));
    if column.generated || column.admits(value) { Ok(()) } else { Err(wrong_type(&table.name, column)) }
}

/// SQLite's binary order: nulls, numbers, text, blobs. 5 and 5.0 are one value.
fn collate(a: ValueRef<'_>, b: ValueRef<'_>) -> Ordering {
    use ValueRef::*;
    let class = |value| match value {
        Null => 0,
        Integer(_) | Real(_) => 1,
        Text(_) => 2,
        Blob(_) => 3,
    };
    match (a, b) {
        (Integer(a), Integer(b)) => a.cmp(&b),
        (Real(a), Real(b)) => a.partial_cmp(&b).unwrap_or(Ordering::Less),
        (Integer(whole), Real(_)) => collate(Real(whole as f64), b),
        (Real(_), Integer(whole)) => collate(a, Real(whole as f64)),
        (Text(a), Text(b)) | (Blob(a), Blob(b)) => a.cmp(b),
        _ => class(a).cmp(&class(b)),
    }
}

fn hash<'v>(values: impl Iterator<Item = ValueRef<'v>>) -> u64 {
    let mut hasher = DefaultHasher::new();
    values.for_each(|value| match value {
        ValueRef::Null => hasher.write_u8(0),
        ValueRef::Integer(number) => (number as f64).to_bits().hash(&mut hasher),
        ValueRef::Real(number) => number.to_bits().hash(&mut hasher),
        ValueRef::Text(bytes) | ValueRef::Blob(bytes) => bytes.hash(&mut hasher),
    });
    hasher.finish()
}

fn show(value: ValueRef<'_>, kind: Kind, locale: &Locale) -> String {
    locale.show(&json(value), kind).chars().take(LONGEST_SAMPLE).collect()
}

fn row_name(table: &Table, row: &Row<'_>, locale: &Locale) -> String {
    let column = table.name_column();
    let name = show(row.get_ref_unwrap(column.name.as_str()), column.kind, locale);
    if !name.is_empty() && !column.key && column.references.is_none() {
        return name;
    }
    let keys: Vec<_> =
        table.keys().map(|key| show(row.get_ref_unwrap(key.name.as_str()), Kind::Text, locale)).collect();
    format!("#{}", keys.join(", "))
}
