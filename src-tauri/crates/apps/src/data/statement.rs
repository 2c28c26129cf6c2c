//! Runs one statement on an app's behalf, and gives its rows as JSON.

use std::collections::HashSet;

use rusqlite::{CachedStatement, Row, Statement, types::ValueRef};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;
use whittle_gate::Effect;
use whittle_store::{Code, Error, Result};

use super::{
    Data,
    tokens::{Token, find, tokens},
};
use crate::{kind::MAX_SAFE_INTEGER, problem::fault, view::Object};

pub(crate) const MAX_ROWS: usize = 10_000;
const MAX_RESULT_BYTES: usize = 8 << 20;
const FIRST_WORDS: [&str; 7] = ["select", "with", "values", "insert", "update", "delete", "replace"];

/// A table and one of its columns.
type Origin = (String, String);

/// A statement and its bound values.
#[derive(Clone, Debug, Default, Deserialize)]
pub(crate) struct Sql {
    pub sql: String,
    pub values: Vec<Value>,
}

impl Sql {
    pub fn new(sql: impl Into<String>, values: impl IntoIterator<Item = Value>) -> Self {
        Self { sql: sql.into(), values: values.into_iter().collect() }
    }

    pub fn is_statement(sql: &str) -> bool {
        let start: Vec<_> = tokens(sql).take(2).collect();
        // `replace` is a function too, with which a fragment may begin.
        start.first().is_some_and(|first| first.is_any(&FIRST_WORDS)) && find(&start, &["replace", "("]).is_none()
    }

    /// The statement in brackets, as a subquery.
    pub fn nested(&self) -> String {
        let end = tokens(&self.sql).filter(|token| !token.is(";")).last().map_or(0, |token| token.end());
        format!("({})", &self.sql[..end])
    }

    pub fn count(&self) -> Self {
        Self::new(format!("select count(*) from {}", self.nested()), self.values.clone())
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct SqlRows {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Value>>,
}

impl SqlRows {
    pub(crate) fn objects(self) -> impl Iterator<Item = Object> {
        self.rows.into_iter().map(move |row| self.columns.iter().cloned().zip(row).collect())
    }
}

/// A value of a result, with booleans told from integers by their column's declared type.
#[derive(Serialize)]
#[serde(untagged)]
enum Cell<'a> {
    Null,
    Boolean(bool),
    Integer(i64),
    Real(f64),
    Text(std::borrow::Cow<'a, str>),
}

impl<'a> Cell<'a> {
    fn of(row: &'a Row<'_>, index: usize, boolean: bool) -> Self {
        match row.get_ref_unwrap(index) {
            ValueRef::Null => Self::Null,
            ValueRef::Integer(number @ (0 | 1)) if boolean => Self::Boolean(number == 1),
            ValueRef::Integer(number) => Self::Integer(number),
            // As JavaScript would spell it, so that a value reads the same by every way out.
            ValueRef::Real(number) if number.fract() == 0.0 && number.abs() <= MAX_SAFE_INTEGER as f64 => {
                Self::Integer(number as i64)
            }
            ValueRef::Real(number) => Self::Real(number),
            ValueRef::Text(text) => Self::Text(String::from_utf8_lossy(text)),
            ValueRef::Blob(bytes) => {
                Self::Text(bytes.iter().map(|byte| format!("{byte:02X}")).collect::<String>().into())
            }
        }
    }

    fn size(&self) -> usize {
        if let Self::Text(text) = self { 8 + text.len() } else { 8 }
    }
}

impl Data {
    /// The first `most` rows, as a JSON array of objects for JavaScript.
    pub fn json(&self, sql: &Sql, effect: Effect, most: usize) -> Result<String> {
        let mut statement = self.prepare(sql, effect)?;
        distinct_names(&statement)?;
        let keys: Vec<_> = statement.column_names().map(|name| format!("{}:", Value::from(name))).collect();
        let mut json = b"[".to_vec();
        self.each_cell(&mut statement, sql, most, |index, cell| {
            if matches!(cell, Cell::Integer(number) if number.unsigned_abs() > MAX_SAFE_INTEGER) {
                return Err(fault("This integer is too large for JavaScript. Select it with cast(… as text)."));
            }
            json.extend(match (index, json.len()) {
                (0, 1) => &b"{"[..],
                (0, _) => b"},{",
                _ => b",",
            });
            json.extend(keys[index].as_bytes());
            Ok(serde_json::to_writer(&mut json, &cell)?)
        })?;
        json.extend(if json.len() > 1 { &b"}]"[..] } else { b"]" });
        Ok(String::from_utf8(json).expect("JSON is UTF-8"))
    }

    pub fn rows(&self, sql: &Sql, effect: Effect, most: usize) -> Result<SqlRows> {
        let mut statement = self.prepare(sql, effect)?;
        let columns: Vec<_> = statement.column_names().map(str::to_owned).collect();
        let mut rows = Vec::<Vec<Value>>::new();
        self.each_cell(&mut statement, sql, most, |index, cell| {
            if index == 0 {
                rows.push(Vec::with_capacity(columns.len()));
            }
            rows.last_mut().expect("a row was begun").push(serde_json::to_value(cell)?);
            Ok(())
        })?;
        Ok(SqlRows { columns, rows })
    }

    pub fn select(&self, sql: &Sql) -> Result<SqlRows> {
        self.rows(sql, Effect::Read, usize::MAX)
    }

    /// A query from the person rather than from the app.
    pub fn query(&self, sql: &Sql) -> Result<SqlRows> {
        if !Sql::is_statement(&sql.sql) || self.db.prepare(&sql.sql).is_ok_and(|statement| !statement.readonly()) {
            return Err(Error::new(Code::Invalid, "Only a select can run here. To change rows, call an operation."));
        }
        self.select(sql)
            .map_err(|error| if error.code == Code::AppFault { Error { code: Code::Invalid, ..error } } else { error })
    }

    /// The first column of the first row, or null.
    pub fn value(&self, sql: &Sql, effect: Effect) -> Result<Value> {
        Ok(self.rows(sql, effect, 1)?.rows.into_iter().flatten().next().unwrap_or_default())
    }

    pub fn run(&self, sql: &Sql, effect: Effect) -> Result<Value> {
        let mut statement = self.prepare(sql, effect)?;
        self.watch.lock().inserted = false;
        self.each_cell(&mut statement, sql, usize::MAX, |_, _| Ok(()))?;
        let changes = if statement.readonly() { 0 } else { self.db.changes() };
        // SQLite keeps the id of an earlier insert, perhaps into another table, when this one adds no row.
        let id = self.watch.lock().inserted.then(|| self.db.last_insert_rowid());
        Ok(json!({ "id": id, "changes": changes }))
    }

    /// The name of each column of a query, and the table and column that it comes straight from.
    pub fn origins(&self, sql: &Sql) -> Result<Vec<(String, Option<Origin>)>> {
        let statement = self.prepare(sql, Effect::Read)?;
        distinct_names(&statement)?;
        let origins = statement.columns_with_metadata().map(|column| {
            let origin = column.table_name().zip(column.origin_name());
            (column.name().to_owned(), origin.map(|(table, column)| (table.to_owned(), column.to_owned())))
        });
        Ok(origins.collect())
    }

    /// Prepares a statement without running it. Gives its number of parameters, or the error and its offset.
    pub fn try_prepare(&self, sql: &str) -> Result<usize, (Error, Option<usize>)> {
        let statement = self.db.prepare(sql).map_err(|error| {
            let offset = offset_of(&error);
            (self.explain(error, sql), offset)
        })?;
        distinct_names(&statement).map_err(|error| (error, None))?;
        Ok(statement.parameter_count())
    }

    fn prepare(&self, Sql { sql, values }: &Sql, effect: Effect) -> Result<CachedStatement<'_>> {
        if !Sql::is_statement(sql) {
            return Err(not_a_statement());
        }
        let mut statement = self
            .db
            .prepare_cached(&super::people::ordered(sql, &self.schema))
            .map_err(|error| self.explain(error, sql))?;
        if !statement.readonly() && !self.permits(effect) {
            return Err(fault(match effect {
                Effect::External => "An external writes only inside transaction(() => …).",
                _ => "This SQL writes, and a page or read cannot. Do it in a write operation.",
            }));
        }
        if !statement.readonly() && replaces_while_updating(sql) {
            return Err(fault(
                "`update or replace` deletes rows unseen. Delete the row that is in the way, and then update.",
            ));
        }
        if orders_by_a_value(sql) {
            return Err(fault(
                "`order by ${value}` sorts nothing, as values are bound. Choose a fragment: ${x ? sql`name` : sql`day`}.",
            ));
        }
        if statement.parameter_count() != values.len() {
            return Err(unbound_values());
        }
        for (index, value) in values.iter().enumerate() {
            let bound = match value {
                Value::Null => ValueRef::Null,
                Value::Bool(yes) => ValueRef::Integer((*yes).into()),
                Value::Number(n) => {
                    n.as_i64().map_or(ValueRef::Real(n.as_f64().unwrap_or(f64::NAN)), ValueRef::Integer)
                }
                Value::String(text) => ValueRef::Text(text.as_bytes()),
                _ => return Err(fault("SQL takes text, numbers, booleans and null, not lists or objects.")),
            };
            statement.raw_bind_parameter(index + 1, bound).map_err(|error| self.explain(error, sql))?;
        }
        Ok(statement)
    }

    fn each_cell(
        &self,
        statement: &mut CachedStatement<'_>,
        sql: &Sql,
        most: usize,
        mut take: impl FnMut(usize, Cell<'_>) -> Result<()>,
    ) -> Result<()> {
        let is_boolean = |declared: &str| declared.eq_ignore_ascii_case("boolean");
        let booleans: Vec<_> = statement.columns().map(|column| column.decl_type().is_some_and(is_boolean)).collect();
        // A write with `returning` checks its foreign keys only at its end.
        let must_finish = !statement.readonly();
        // The host may ask for a larger number, of which it makes less.
        let limit = if most == usize::MAX { MAX_ROWS } else { most };
        let (mut rows, mut count, mut bytes) = (statement.raw_query(), 0, 0);
        while (count < most || must_finish)
            && let Some(row) = rows.next().map_err(|error| self.explain(error, &sql.sql))?
        {
            count += 1;
            for (index, &boolean) in booleans.iter().enumerate().filter(|_| count <= most) {
                let cell = Cell::of(row, index, boolean);
                bytes += cell.size();
                if count > limit || bytes > MAX_RESULT_BYTES {
                    return Err(too_much());
                }
                take(index, cell)?;
            }
        }
        Ok(())
    }
}

/// A row is an object, so a second column of one name would replace the first.
fn distinct_names(statement: &Statement<'_>) -> Result<()> {
    let mut seen = HashSet::new();
    match statement.column_names().find(|&name| name != "?" && !seen.insert(name)) {
        Some(name) => Err(fault(format!("Two columns are called {name}. List the columns, and rename one with `as`."))),
        None => Ok(()),
    }
}

/// On a table that references itself, SQLite 3.55 corrupts an index when this deletes the row's own parent.
fn replaces_while_updating(sql: &str) -> bool {
    let mut words = tokens(sql).skip_while(|token| !token.is("update"));
    ["update", "or", "replace"].iter().all(|word| words.next().is_some_and(|token| token.is(word)))
}

fn orders_by_a_value(sql: &str) -> bool {
    let is_lone = |all: Vec<Token<'_>>| {
        find(&all, &["order", "by", "?"])
            .is_some_and(|at| all.get(at + 3).is_none_or(|next| next.is_any(&["asc", "desc", ",", ")", ";", "limit"])))
    };
    (sql.contains("by ?") || sql.contains("BY ?")) && is_lone(tokens(sql).collect())
}

pub(super) fn offset_of(error: &rusqlite::Error) -> Option<usize> {
    if let rusqlite::Error::SqlInputError { offset, .. } = error { usize::try_from(*offset).ok() } else { None }
}

pub(crate) fn not_a_statement() -> Error {
    fault(
        "App SQL can only select, insert, update and delete. Change the schema in a migration; the host does the rest.",
    )
}

pub(crate) fn unbound_values() -> Error {
    fault("A ${value} stands inside quotes or a comment, or the SQL has a ? of its own. Write '%' || ${text} || '%'.")
}

fn too_much() -> Error {
    let limit = format!("{MAX_ROWS} rows or {} MB", MAX_RESULT_BYTES >> 20);
    Error::new(
        Code::Limit,
        format!("The result is over the limit of {limit}. Narrow it, or give the query to a Table."),
    )
}
