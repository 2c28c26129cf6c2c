//! Conditions on a component's rows, for one that does its own paging in SQL.

use std::sync::Arc;

use serde_json::Value;
use whittle_store::Result;

use super::Lister;
use crate::{Kind, order, view};

/// A list of this many rowids is well under the size of one value.
pub(in crate::page) const MOST_KEYS: usize = 50_000;

/// Conditions on `shown`, and the values of their parameters.
#[derive(Clone)]
pub(in crate::page) struct Narrowing {
    pub sql: String,
    pub values: Vec<Value>,
    /// What `_whittle_found` looks in, for as long as it is held.
    found: Option<Arc<Vec<i64>>>,
}

impl Narrowing {
    pub fn all() -> Self {
        Self { sql: "where 1".into(), values: Vec::new(), found: None }
    }

    pub fn and(&self, condition: &str, values: impl IntoIterator<Item = Value>) -> Self {
        let values = self.values.iter().cloned().chain(values).collect();
        Self { sql: format!("{} and {condition}", self.sql), values, found: self.found.clone() }
    }

    /// The same rows, which are known to be among these, so that SQLite tries no others. `rowid` is their column.
    pub fn among(&self, rowid: Option<&str>, keys: &[i64]) -> Self {
        let Some(rowid) = rowid.filter(|_| keys.len() <= MOST_KEYS) else { return self.clone() };
        self.and(&format!("{rowid} in (select value from json_each(?))"), [Value::from(keys).to_string().into()])
    }
}

impl Lister<'_> {
    pub fn searched(&self, search: &str) -> Result<Narrowing> {
        let words = order::words(search);
        if !words.is_empty()
            && let Some(rowid) = self.rowid_in_memory(search)?
            && let Some(keys) = self.source()?.matching_keys(search)?
        {
            let narrowing = Narrowing::all().among(Some(rowid), &keys);
            let found = Some(self.app.data.search_among(keys));
            return Ok(Narrowing { found, ..narrowing.and(&format!("_whittle_found({rowid})"), []) });
        }
        self.app.data.search_in(&self.locale);
        let test = |(at, column): &(usize, view::Column)| {
            let selected = &self.dataset.columns[*at];
            let kind = selected.references.map_or(column.kind, |table| table.name_column().kind);
            format!(" or _whittle_shows({}, '{}', ?)", selected.visible(), format!("{kind:?}").to_lowercase())
        };
        let tests: Vec<_> = self.shown.iter().filter(|(_, column)| column.kind != Kind::Boolean).map(test).collect();
        let holds = |narrowing: Narrowing, word: String| {
            narrowing.and(&format!("(0{})", tests.concat()), std::iter::repeat_n(word.into(), tests.len()))
        };
        Ok(words.into_iter().fold(Narrowing::all(), holds))
    }

    /// For a `narrowing` of a search, of which only the first `each` rows are wanted for each value of these columns.
    pub fn foremost(&self, narrowing: &Narrowing, search: &str, by: [usize; 2], each: u32) -> Result<Narrowing> {
        let Some(rowid) = self.rowid_in_memory(search)? else { return Ok(narrowing.clone()) };
        let keys = self.source()?.first_keys(search, by, each, MOST_KEYS)?;
        Ok(keys.map_or_else(|| narrowing.clone(), |keys| narrowing.among(Some(rowid), &keys)))
    }

    /// The column that holds each row's rowid, if the query is a plain one over a large table.
    pub fn rowid(&self) -> Result<Option<&str>> {
        let Some(plain) = self.large()? else { return Ok(None) };
        let is_rowid = |origin: Option<(&_, &_)>| {
            origin.zip(plain.table.serial()).is_some_and(|((_, column), key)| std::ptr::eq(column, key))
        };
        Ok(self.dataset.columns.iter().find(|column| is_rowid(column.origin)).map(|column| &*column.alias))
    }

    /// The same, where the rows fit in memory and the search finds there what it finds in SQL. They spell a reference
    /// alike only if its name is text.
    fn rowid_in_memory(&self, search: &str) -> Result<Option<&str>> {
        let parents = self.shown.iter().filter_map(|(at, _)| self.dataset.columns[*at].references);
        let mut names = parents.map(|table| table.name_column());
        let is_alike = search.trim().is_empty()
            || names.all(|name| name.kind == Kind::Text && name.not_null && name.references.is_none());
        match self.dataset.plain() {
            Some(plain) if is_alike && !plain.is_beyond_memory(&self.app.data)? => self.rowid(),
            _ => Ok(None),
        }
    }
}
