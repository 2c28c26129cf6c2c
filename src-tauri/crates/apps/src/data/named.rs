//! Finding a table's rows by the names that people know them by. One scan serves any number of names.

use std::collections::HashMap;

use serde_json::Value;
use whittle_gate::Effect;
use whittle_locale::fold;
use whittle_store::Result;

use super::{Data, Sql, schema::Table, tokens::quote};
use crate::{locale::plain, order::json};

pub(crate) enum Found {
    Nothing,
    Key(Value),
    Several,
}

/// For a table with a single key.
pub(crate) struct NamedRows<'a> {
    data: &'a Data,
    table: &'a Table,
    /// Each row's name and key, by its name without case or accents. Read when first needed.
    rows: Option<HashMap<String, Vec<(String, Value)>>>,
    highest_key: Option<i64>,
}

impl<'a> NamedRows<'a> {
    pub fn new(data: &'a Data, table: &'a Table) -> Self {
        Self { data, table, rows: None, highest_key: None }
    }

    /// The row that has this name: exactly, or else but for case and accents.
    pub fn find(&mut self, name: &str) -> Result<Found> {
        if self.rows.is_none() {
            self.read("")?;
        }
        Ok(match self.rows.get_or_insert_default().get(&*fold(name)).map_or(&[][..], Vec::as_slice) {
            [] => Found::Nothing,
            [(_, key)] => Found::Key(key.clone()),
            several => {
                let mut exact = several.iter().filter(|(own, _)| own == name);
                match (exact.next(), exact.next()) {
                    (Some((_, key)), None) => Found::Key(key.clone()),
                    _ => Found::Several,
                }
            }
        })
    }

    /// The key as it is stored, if a row has it.
    pub fn with_key(&self, typed: &str) -> Result<Option<Value>> {
        let select = format!("select {0} from {1} where {0} = ?", self.key_column(), quote(&self.table.name));
        Ok(Some(self.data.value(&Sql::new(select, [typed.into()]), Effect::Read)?).filter(|key| !key.is_null()))
    }

    /// Adds a row that has only its name, and gives its key.
    pub fn add(&mut self, name: &str) -> Result<Value> {
        let (table, column) = (quote(&self.table.name), quote(&self.table.name_column().name));
        let insert = format!("insert into {table} ({column}) values (?) returning {}", self.key_column());
        let key = self.data.value(&Sql::new(insert, [name.into()]), Effect::Write)?;
        if self.rows.is_some() {
            self.note(name.to_owned(), key.clone());
        }
        Ok(key)
    }

    /// Takes in the rows that have been numbered since the last read, without a second scan.
    pub fn catch_up(&mut self) -> Result<()> {
        let Some(highest) = self.highest_key.filter(|_| self.table.serial().is_some()) else { return Ok(()) };
        self.read(&format!("where {} > {highest}", self.key_column()))
    }

    /// For when the table has changed in any other way.
    pub fn forget(&mut self) {
        (self.rows, self.highest_key) = (None, None);
    }

    fn read(&mut self, condition: &str) -> Result<()> {
        let (name, table) = (quote(&self.table.name_column().name), quote(&self.table.name));
        let (data, select) = (self.data, format!("select {name}, {} from {table} {condition}", self.key_column()));
        data.walk(&select, |row| {
            self.note(plain(&json(row.get_ref(0)?)).trim().to_owned(), json(row.get_ref(1)?));
            Ok(())
        })
    }

    fn note(&mut self, name: String, key: Value) {
        self.highest_key = self.highest_key.max(key.as_i64());
        let alike = self.rows.get_or_insert_default().entry(fold(&name).into_owned());
        // Most names are one row's alone.
        alike.or_insert_with(|| Vec::with_capacity(1)).push((name, key));
    }

    fn key_column(&self) -> String {
        self.table.only_key().map(|key| quote(&key.name)).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    };

    use rusqlite::functions::FunctionFlags;
    use whittle_store::Clock;

    use super::*;
    use crate::data::{guard::Author, schema::Schema};

    #[test]
    fn each_row_is_read_once_however_many_names_are_sought() {
        let clock = Clock::stopped(jiff::Timestamp::UNIX_EPOCH.to_zoned_datetime(jiff::tz::TimeZone::UTC));
        let (data, reads) = (Data::scratch(clock).unwrap(), Arc::new(AtomicUsize::new(0)));
        let (counter, flags) = (reads.clone(), FunctionFlags::SQLITE_DETERMINISTIC | FunctionFlags::SQLITE_INNOCUOUS);
        data.db
            .create_scalar_function("called", 1, flags, move |context| {
                counter.fetch_add(1, Relaxed);
                Ok(format!("Client {}", context.get::<i64>(0)?))
            })
            .unwrap();
        let run = |sql: &str| data.acting_as(Author::Host, |db| db.execute_batch(sql)).unwrap();
        run("create table clients (id integer primary key, n integer, name text as (called(n)));
             insert into clients (n) values (1), (2), (3)");
        let schema = data.acting_as(Author::Host, Schema::read).unwrap().0;
        let mut rows = NamedRows::new(&data, &schema.tables[0]);
        reads.store(0, Relaxed);
        for key in 1..=3 {
            assert!(matches!(rows.find(&format!("client {key}")), Ok(Found::Key(found)) if found == key));
        }
        assert_eq!(reads.load(Relaxed), 3);

        run("insert into clients (n) values (4)");
        reads.store(0, Relaxed);
        rows.catch_up().unwrap();
        assert!(matches!(rows.find("client 4"), Ok(Found::Key(found)) if found == 4));
        assert_eq!(reads.load(Relaxed), 1);
    }
}
