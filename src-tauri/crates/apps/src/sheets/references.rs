//! Finding the row that a cell refers to, by its name or by its key.

use std::collections::{BTreeSet, HashMap, HashSet};

use serde_json::Value;
use whittle_sheets::Sheet;
use whittle_store::{Code, Error, Result};

use super::{book::bare, types::MissingRows};
use crate::{
    data::{
        Data, Found, NamedRows,
        schema::{Column, Table},
    },
    locale::label,
};

const MAX_NAMED: usize = 10;
const MAX_KEYS_KEPT: usize = 20_000;

pub(super) struct Lookup<'a> {
    pub table: &'a Table,
    pub by_key: bool,
    /// Whether `app.toml` lets rows be added, and whether the person asked for that.
    may_grow: bool,
    grows: bool,
    rows: NamedRows<'a>,
    keys: HashMap<String, Value>,
    /// The keys of the rows that were added for missing names, which no cell of the file can have meant.
    added: HashSet<Value>,
    missing: BTreeSet<String>,
}

/// Whether a reference's cells under this header are keys: `category_id`, or `owner` beside an export's `owner_name`.
pub(super) fn holds_keys(sheet: &Sheet, header: &str, column: &Column) -> bool {
    let (header, own) = (bare(header), bare(&column.name));
    let has_names_beside = || sheet.columns.iter().any(|other| other.name == format!("{}_name", column.name));
    header == format!("{own}id") || (header == own && (own.ends_with("id") || has_names_beside()))
}

impl<'a> Lookup<'a> {
    pub fn new(data: &'a Data, table: &'a Table, by_key: bool, may_grow: bool, grows: bool) -> Self {
        let ((keys, added, missing), rows) = (Default::default(), NamedRows::new(data, table));
        Self { table, by_key, may_grow, grows: grows && may_grow, rows, keys, added, missing }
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
        match self.rows.find(cell)? {
            Found::Nothing => {}
            Found::Key(key) => return Ok(key),
            Found::Several => {
                let advice = "Rename one, or give keys under a header that ends in _id.";
                return refuse(format!("Several of the {} are called “{cell}”. {advice}", rows()));
            }
        }
        // A key that people type, such as a year or a country's code, is as good as a name. An id is not.
        let is_typed = self.table.keys().all(|key| !self.table.keeps(key));
        if is_typed && let Some(key) = self.with_key(cell)?.filter(|key| !self.added.contains(key)) {
            return Ok(key);
        }
        if for_good && self.may_grow {
            self.missing.insert(cell.to_owned());
        }
        if !(for_good && self.grows) {
            return refuse(format!("None of the {} is called “{cell}”.", rows()));
        }
        let key = self.rows.add(cell).map_err(|error| Error {
            message: format!("“{cell}” could not be added to the {}. {error}", rows()),
            ..error
        })?;
        self.added.insert(key.clone());
        Ok(key)
    }

    /// For when the table has gained rows.
    pub fn forget(&mut self) {
        self.rows.forget();
    }

    pub fn missing(&self) -> Option<MissingRows> {
        (!self.missing.is_empty()).then(|| MissingRows {
            table: self.table.name.clone(),
            count: self.missing.len() as u64,
            names: self.missing.iter().take(MAX_NAMED).cloned().collect(),
        })
    }

    fn with_key(&mut self, cell: &str) -> Result<Option<Value>> {
        if !self.keys.contains_key(cell) {
            let Some(key) = self.rows.with_key(cell)? else { return Ok(None) };
            if self.keys.len() == MAX_KEYS_KEPT {
                self.keys.clear();
            }
            self.keys.insert(cell.to_owned(), key);
        }
        Ok(self.keys.get(cell).cloned())
    }
}
