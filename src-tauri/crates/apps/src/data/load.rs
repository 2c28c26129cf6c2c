//! Reading and adding very many rows. The limits of time and growth start afresh with each batch, so they still stop
//! a runaway trigger, but not a large file.

use rusqlite::{Row, Statement, params_from_iter, types::ValueRef};
use whittle_store::{Code, Error, Result};

use super::{
    Data, MAX_GROWTH_BYTES,
    guard::Author,
    schema::{Column, TIMESTAMPS, Table},
    tokens::{literal, quote},
    upkeep,
};
use crate::{kind, release::LIMITS};

const VALUES_AT_ONCE: usize = 4000;
const MAX_ROWS_AT_ONCE: usize = 64;
/// Fewer rows than this are not worth taking the host's triggers away for.
const ROWS_BEFORE_SPEED: u64 = 256;

/// Adds rows to one table, within a transaction. The values have been validated.
pub(crate) struct Loader<'a> {
    data: &'a Data,
    table: &'a Table,
    width: usize,
    one: Statement<'a>,
    sql: String,
    /// For several rows, where the host's triggers would find nothing to do.
    many: Option<Statement<'a>>,
    rows_at_once: usize,
    /// Where the rowid is among the values.
    serial: Option<usize>,
    loaded: u64,
    is_bare: bool,
}

impl Data {
    /// A missing value becomes the column's default, unless `keep_blanks` and the column allows none.
    pub fn loader<'a>(&'a self, table: &'a Table, columns: &[&Column], keep_blanks: bool) -> Result<Loader<'a>> {
        let now = literal(&kind::spell(self.now().timestamp()));
        let is_stamp = |column: &Column| TIMESTAMPS.contains(&column.name.as_str());
        let place = |column: &&Column| match &column.default {
            _ if keep_blanks && !column.not_null && !is_stamp(column) => "?".to_owned(),
            Some(default) => format!("coalesce(?, ({default}))"),
            None if is_stamp(column) => format!("coalesce(?, {now})"),
            None => "?".to_owned(),
        };
        let is_given = |column: &Column| columns.iter().any(|given| given.name == column.name);
        let stamps: Vec<_> = table
            .columns
            .iter()
            .filter(|c| is_stamp(c) && c.default.is_none() && !c.generated && !is_given(c))
            .collect();
        let names: Vec<_> = columns.iter().chain(&stamps).map(|column| quote(&column.name)).collect();
        let places: Vec<_> = columns.iter().map(place).chain(stamps.iter().map(|_| now.clone())).collect();
        let head = format!("insert into {} ({}) values", quote(&table.name), names.join(", "));
        let row = format!("({})", places.join(", "));
        let prepare = |sql: &str| self.db.prepare(sql).map_err(|error| self.explain(error, sql));

        let serial = table.serial().and_then(|key| columns.iter().position(|column| column.name == key.name));
        // Rows that land below the highest rowid, and whatever a trigger or a conflict clause does, must be noted.
        let busy = "select 1 from sqlite_schema where tbl_name = ? collate nocase
                    and (type = 'trigger' or sql like '%conflict%')";
        let is_plain = self.has_rowids(table)
            && !self.without_size_limit(|db| db.prepare(busy)?.exists([&table.name]))?
            && (serial.is_none() || self.is_empty(table)?);
        let rows_at_once = (VALUES_AT_ONCE / columns.len().max(1)).clamp(1, MAX_ROWS_AT_ONCE);
        let many = is_plain.then(|| prepare(&format!("{head} {}", vec![row.as_str(); rows_at_once].join(", "))));
        let sql = format!("{head} {row}");
        Ok(Loader {
            data: self,
            table,
            width: columns.len(),
            one: prepare(&sql)?,
            sql,
            many: many.transpose()?,
            rows_at_once,
            serial,
            loaded: 0,
            is_bare: false,
        })
    }

    pub fn has_rowids(&self, table: &Table) -> bool {
        self.db.prepare(&format!("select _rowid_ from {}", quote(&table.name))).is_ok()
    }

    pub fn is_empty(&self, table: &Table) -> Result<bool> {
        self.without_size_limit(|db| Ok(!db.prepare(&format!("select 1 from {}", quote(&table.name)))?.exists([])?))
    }

    /// For a select that the host wrote. It has no time limit.
    pub fn walk(&self, select: &str, mut each: impl FnMut(&Row<'_>) -> Result<()>) -> Result<()> {
        self.without_size_limit(|db| {
            let mut statement = db.prepare(select)?;
            let mut rows = statement.raw_query();
            while let Some(row) = rows.next()? {
                if let Err(error) = each(row) {
                    return Ok(Err(error));
                }
            }
            Ok(Ok(()))
        })?
    }

    /// Starts the limits afresh, but not the clock.
    pub fn renew_limits(&self) -> Result<()> {
        self.watch.lock().deadline = std::time::Instant::now() + LIMITS.time;
        self.limit_growth(MAX_GROWTH_BYTES)
    }

    /// With references checked only at the end, a row may come before the one that it refers to.
    pub fn defer_references(&self) -> Result<()> {
        self.without_size_limit(|db| db.execute_batch("pragma defer_foreign_keys = on"))
    }

    /// The folder that the database is in.
    pub fn folder(&self) -> std::path::PathBuf {
        std::path::Path::new(self.db.path().unwrap_or_default()).with_file_name("")
    }
}

impl Loader<'_> {
    /// Tells `outcome` of each row in turn: its rowid, nothing if the table ignored it, or the rule that it broke.
    pub fn load(
        &mut self,
        values: &[ValueRef<'_>],
        mut outcome: impl FnMut(usize, Result<Option<i64>>) -> Result<()>,
    ) -> Result<()> {
        let Self { data, width, .. } = *self;
        for (group, values) in values.chunks(self.rows_at_once * width).enumerate() {
            let (first, rows) = (group * self.rows_at_once, values.len() / width);
            if self.many.is_some() && !self.is_bare && self.loaded >= ROWS_BEFORE_SPEED {
                data.acting_as(Author::Host, |db| upkeep::suspend_inserts(db, &data.schema, self.table))?;
                self.is_bare = true;
            }
            self.loaded += rows as u64;
            let given = |row: usize| self.serial.map(|at| values[row * width + at].as_i64().ok());
            if let Some(many) = &mut self.many
                && self.is_bare
                && rows == self.rows_at_once
                && (0..rows).all(|row| given(row) != Some(None))
            {
                match many.execute(params_from_iter(values)) {
                    Ok(_) => {
                        let start = data.db.last_insert_rowid() - rows as i64 + 1;
                        let rowid = |row: usize| given(row).flatten().unwrap_or(start + row as i64);
                        (0..rows).try_for_each(|row| outcome(first + row, Ok(Some(rowid(row)))))?;
                        continue;
                    }
                    // None of them was added. One at a time, the rows at fault will show.
                    Err(error) => drop(self.broken_rule(error)?),
                }
            }
            for (row, values) in values.chunks(width).enumerate() {
                match self.one.execute(params_from_iter(values)) {
                    Ok(added) => outcome(first + row, Ok((added > 0).then(|| data.db.last_insert_rowid())))?,
                    Err(error) => outcome(first + row, Err(self.broken_rule(error)?))?,
                }
            }
        }
        Ok(())
    }

    /// Puts the host's triggers back. A rollback does so too.
    pub fn finish(self) -> Result<()> {
        if self.is_bare {
            self.data
                .without_size_limit(|db| upkeep::suspend(db).and_then(|()| upkeep::begin(db, &self.data.schema)))?;
        }
        Ok(())
    }

    /// Any other error ends the import, as does a rule that rolls the transaction back.
    fn broken_rule(&self, error: rusqlite::Error) -> Result<Error> {
        let is_too_big = error.sqlite_error_code() == Some(rusqlite::ErrorCode::TooBig);
        let error = self.data.explain(error, &self.sql);
        if (is_too_big || error.code == Code::Constraint) && self.data.in_transaction() {
            Ok(error)
        } else {
            Err(error)
        }
    }
}
