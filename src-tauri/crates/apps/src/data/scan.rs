//! What the orders kept in memory need of a database: to read all of a query's rows, and to learn what has changed.

use std::{
    collections::VecDeque,
    sync::{
        Arc, Weak,
        atomic::{AtomicU64, Ordering},
    },
    time::Duration,
};

use parking_lot::Mutex;
use rusqlite::{Connection, Row, functions::FunctionFlags, hooks::Action};
use serde::{Deserialize, de::IntoDeserializer};
use whittle_store::Result;

use super::{
    Data, Sql,
    guard::{Author, HOST_PREFIX, Shared},
    people,
};
use crate::{
    Kind,
    locale::Locale,
    order::{self, cell, json},
};

/// Past this many writes to a table, it is as quick to read it all again.
const REMEMBERED_WRITES: usize = 20_000;

pub(super) struct Scanning {
    /// Unique in the process.
    id: u64,
    /// None until somebody wants to know.
    log: Arc<Mutex<Option<Log>>>,
    locale: Arc<Mutex<Option<Locale>>>,
    found: Arc<Mutex<Weak<Vec<i64>>>>,
}

#[derive(Default)]
struct Log {
    /// Of the host's tables too.
    count: u64,
    tables: Vec<TableLog>,
}

#[derive(Default)]
struct TableLog {
    name: String,
    count: usize,
    latest: VecDeque<i64>,
}

/// A moment in the life of a database.
#[derive(Clone)]
pub(crate) struct Mark {
    /// Differs once another connection has written, or the schema has changed.
    file: [i64; 2],
    version: u64,
    logged: u64,
    counts: Vec<usize>,
}

/// A table, and the rows that may have changed if they are known. SQLite does not report a row that `replace` deletes,
/// nor the key that an updated row had before.
pub(crate) type Written = (String, Option<Vec<i64>>);

impl Scanning {
    /// Also defines `_whittle_shows(value, kind, word)` and `_whittle_found(rowid)`.
    pub fn install(db: &mut Connection, watch: &Shared) -> rusqlite::Result<Self> {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        let this = Self {
            id: NEXT.fetch_add(1, Ordering::Relaxed),
            log: Arc::default(),
            locale: Arc::default(),
            found: Arc::default(),
        };
        let (watch, log) = (watch.clone(), this.log.clone());
        db.update_hook(Some(move |action, _: &str, table: &str, row| {
            watch.lock().inserted |= action == Action::SQLITE_INSERT;
            log.lock().iter_mut().for_each(|log| log.note(table, row));
        }))?;
        let locale = this.locale.clone();
        db.create_scalar_function("_whittle_shows", 3, FunctionFlags::empty(), move |context| {
            let name = context.get_raw(1).as_str().unwrap_or_default();
            let kind: Result<_, serde::de::value::Error> = Kind::deserialize(name.into_deserializer());
            let (value, kind) = (json(context.get_raw(0)), kind.unwrap_or_default());
            let text = |locale: &Locale| order::searched(&locale.show(&value, kind), &value, kind, locale);
            let word = context.get_raw(2).as_str().unwrap_or_default();
            Ok(locale.lock().as_ref().is_some_and(|locale| text(locale).contains(word)))
        })?;
        let found = this.found.clone();
        db.create_scalar_function("_whittle_found", 1, FunctionFlags::empty(), move |context| {
            let key: i64 = context.get(0)?;
            Ok(found.lock().upgrade().is_some_and(|keys| keys.binary_search(&key).is_ok()))
        })?;
        Ok(this)
    }
}

impl Drop for Scanning {
    fn drop(&mut self) {
        order::forget(self.id);
    }
}

impl Log {
    fn note(&mut self, table: &str, row: i64) {
        self.count += 1;
        if table.starts_with(HOST_PREFIX) {
            return;
        }
        let at = self.tables.iter().position(|known| known.name == table).unwrap_or_else(|| {
            self.tables.push(TableLog { name: table.to_owned(), ..TableLog::default() });
            self.tables.len() - 1
        });
        let log = &mut self.tables[at];
        if log.latest.len() == REMEMBERED_WRITES {
            log.latest.pop_front();
        }
        log.latest.push_back(row);
        log.count += 1;
    }
}

impl Data {
    pub fn id(&self) -> u64 {
        self.scanning.id
    }

    /// Gives `take` every row, with no cap. The app's part of `sql` must have been through [`Self::origins`].
    pub fn stream(&self, sql: &Sql, mut take: impl FnMut(&Row<'_>) -> Result<()>) -> Result<()> {
        let explain = |error| self.explain(error, &sql.sql);
        let mut statement = self.db.prepare_cached(&self.as_run(&sql.sql)).map_err(explain)?;
        for (at, value) in sql.values.iter().enumerate() {
            statement.raw_bind_parameter(at + 1, cell(value)).map_err(explain)?;
        }
        let mut rows = statement.raw_query();
        while let Some(row) = rows.next().map_err(explain)? {
            take(row)?;
        }
        Ok(())
    }

    /// The statement as SQLite is given it.
    pub fn as_run<'a>(&self, sql: &'a str) -> std::borrow::Cow<'a, str> {
        people::ordered(sql, &self.schema)
    }

    /// The one that a column is declared with.
    pub fn collation(&self, table: &str, column: &str) -> Option<String> {
        self.db.column_metadata(None, table, column).ok()?.1?.into_string().ok()
    }

    /// Raises the time that the present call has in all.
    pub fn allow(&self, time: Duration) {
        let mut watch = self.watch.lock();
        let more = time.saturating_sub(watch.allowed);
        watch.allowed += more;
        watch.deadline += more;
    }

    /// Sets how `_whittle_shows` spells values.
    pub fn search_in(&self, locale: &Locale) {
        *self.scanning.locale.lock() = Some(locale.clone());
    }

    /// Sets the rowids that `_whittle_found` knows, until they are dropped. They go from the lowest.
    pub fn search_among(&self, keys: Vec<i64>) -> Arc<Vec<i64>> {
        let keys = Arc::new(keys);
        *self.scanning.found.lock() = Arc::downgrade(&keys);
        keys
    }

    /// None where later changes could go unseen: a transaction may be rolled back, and a check's database has none of
    /// the triggers that make SQLite report each row of a `delete` with no `where`.
    pub fn mark(&self) -> Result<Option<Mark>> {
        if self.in_transaction() || self.db.path().is_none_or(str::is_empty) {
            return Ok(None);
        }
        let read = |sql| self.acting_as(Author::Host, |db| db.prepare_cached(sql)?.query_row([], |row| row.get(0)));
        let file = [read("pragma data_version")?, read("pragma schema_version")?];
        let mut log = self.scanning.log.lock();
        let log = log.get_or_insert_default();
        let counts = log.tables.iter().map(|table| table.count).collect();
        Ok(Some(Mark { file, version: self.version(), logged: log.count, counts }))
    }

    /// What was written between two marks, of which the second is the present. None if it could be anything.
    pub fn written(&self, then: &Mark, now: &Mark) -> Result<Option<Vec<Written>>> {
        if then.file != now.file {
            return Ok(None);
        }
        if then.version == now.version {
            return Ok(Some(Vec::new()));
        }
        // SQLite reports no write to these.
        let mut written: Vec<Written> = self.acting_as(Author::Host, |db| {
            let mut tables = db.prepare("select name from pragma_table_list where wr and name not glob '_whittle*'")?;
            tables.query_map([], |row| Ok((row.get(0)?, None)))?.collect::<rusqlite::Result<_>>()
        })?;
        if written.is_empty() && now.version - then.version > now.logged - then.logged {
            return Ok(None);
        }
        for (at, table) in self.scanning.log.lock().iter().flat_map(|log| &log.tables).enumerate() {
            let count = table.count - then.counts.get(at).unwrap_or(&0);
            let rows = table.latest.len().checked_sub(count).map(|from| table.latest.range(from..).copied().collect());
            written.extend((count > 0).then(|| (table.name.clone(), rows)));
        }
        Ok(Some(written))
    }
}
