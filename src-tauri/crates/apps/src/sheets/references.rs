//! Finding the row that a cell refers to, by its name or by its key.

use std::collections::{BTreeSet, HashMap};

use rusqlite::types::ValueRef;
use serde_json::Value;
use whittle_gate::Effect;
use whittle_locale::fold;
use whittle_store::{Code, Error, Result};

use super::types::MissingRows;
use crate::{
    data::{Data, Sql, schema::Table, tokens::quote},
    locale::{label, plain},
};

const MAX_NAMED: usize = 10;
const MAX_KEYS_KEPT: usize = 20_000;

pub(super) struct Lookup<'a> {
    data: &'a Data,
    pub table: &'a Table,
    pub by_key: bool,
    /// Whether `app.toml` lets rows be added, and whether the person asked for that.
    may_grow: bool,
    grows: bool,
    /// Each row's name and key, by its name without case or accents. Read when first needed.
    names: Option<HashMap<String, Vec<(String, Value)>>>,
    keys: HashMap<String, Value>,
    missing: BTreeSet<String>,
}

impl<'a> Lookup<'a> {
    pub fn new(data: &'a Data, table: &'a Table, by_key: bool, may_grow: bool, grows: bool) -> Self {
        let (keys, missing) = Default::default();
        Self { data, table, by_key, may_grow, grows: grows && may_grow, names: None, keys, missing }
    }

    /// With `for_good`, a row that is missing is noted, and added if that was asked for.
    pub fn key(&mut self, cell: &str, for_good: bool) -> Result<Value> {
        let (cell, rows) = (cell.trim(), || label(&self.table.name).to_lowercase());
        let refuse = |message: String| Err(Error::new(Code::Invalid, message));
        if self.by_key {
            let found = self.with_key(cell)?;
            return found
                .map_or_else(|| refuse(format!("None of the {} has the key {cell}. Import them first.", rows())), Ok);
        }
        let folded = fold(cell);
        match self.names()?.get(&*folded).map_or(&[][..], Vec::as_slice) {
            [] => {}
            [(_, key)] => return Ok(key.clone()),
            several => {
                let mut exact = several.iter().filter(|(name, _)| name == cell);
                return match (exact.next(), exact.next()) {
                    (Some((_, key)), None) => Ok(key.clone()),
                    _ => refuse(format!("Several of the {} are called “{cell}”. Rename one, or give its key.", rows())),
                };
            }
        }
        if let Some(key) = self.with_key(cell)? {
            return Ok(key);
        }
        if for_good && self.may_grow {
            self.missing.insert(cell.to_owned());
        }
        if !(for_good && self.grows) {
            return refuse(format!("None of the {} is called “{cell}”.", rows()));
        }
        let (table, name) = (quote(&self.table.name), quote(&self.table.name_column().name));
        let insert =
            Sql::new(format!("insert into {table} ({name}) values (?) returning {}", self.key_column()), [cell.into()]);
        let key = self.data.value(&insert, Effect::Write).map_err(|error| Error {
            message: format!("“{cell}” could not be added to the {}. {error}", rows()),
            ..error
        })?;
        self.names()?.insert(folded.into_owned(), vec![(cell.to_owned(), key.clone())]);
        Ok(key)
    }

    /// For when the table has gained rows.
    pub fn forget(&mut self) {
        self.names = None;
    }

    pub fn missing(&self) -> Option<MissingRows> {
        (!self.missing.is_empty()).then(|| MissingRows {
            table: self.table.name.clone(),
            count: self.missing.len() as u64,
            names: self.missing.iter().take(MAX_NAMED).cloned().collect(),
        })
    }

    fn key_column(&self) -> String {
        self.table.only_key().map(|key| quote(&key.name)).unwrap_or_default()
    }

    fn with_key(&mut self, cell: &str) -> Result<Option<Value>> {
        if !self.keys.contains_key(cell) {
            let select = format!("select {0} from {1} where {0} = ?", self.key_column(), quote(&self.table.name));
            let key = self.data.value(&Sql::new(select, [cell.into()]), Effect::Read)?;
            if key.is_null() {
                return Ok(None);
            }
            if self.keys.len() == MAX_KEYS_KEPT {
                self.keys.clear();
            }
            self.keys.insert(cell.to_owned(), key);
        }
        Ok(self.keys.get(cell).cloned())
    }

    fn names(&mut self) -> Result<&mut HashMap<String, Vec<(String, Value)>>> {
        if self.names.is_none() {
            let mut names = HashMap::<_, Vec<_>>::new();
            let (name, table) = (quote(&self.table.name_column().name), quote(&self.table.name));
            self.data.walk(&format!("select {name}, {} from {table}", self.key_column()), |row| {
                let name = plain(&json(row.get_ref(0)?)).trim().to_owned();
                names.entry(fold(&name).into_owned()).or_default().push((name, json(row.get_ref(1)?)));
                Ok(())
            })?;
            self.names = Some(names);
        }
        Ok(self.names.get_or_insert_default())
    }
}

pub(super) fn json(value: ValueRef<'_>) -> Value {
    match value {
        ValueRef::Null | ValueRef::Blob(_) => Value::Null,
        ValueRef::Integer(number) => number.into(),
        ValueRef::Real(number) => number.into(),
        ValueRef::Text(text) => String::from_utf8_lossy(text).into(),
    }
}
