//! Notes how each row was before the present call first touched it.
//!
//! Only the first note of a row counts, and a row that ends as it began is dropped. So a statement that is rolled back
//! needs no attention, and it does no harm to note a row that is then left alone. That is how `insert or replace` is
//! seen without `recursive_triggers`, which would change what the app's own triggers do: every row that a write could
//! displace is noted ahead of it.

use std::{collections::HashMap, sync::Arc};

use parking_lot::Mutex;
use rusqlite::{Connection, functions::FunctionFlags};

use super::{
    MAX_STEP_BYTES,
    bulk::Bulk,
    changed::MAX_WATCHED_BYTES,
    image::{encode, identity, stored},
};
use crate::data::{
    schema::Table,
    tokens::{bracketed, literal, quote, tokens},
};

/// SQLite allows a function 1,000 arguments, and a table twice as many columns.
const MAX_ARGUMENTS: usize = 900;

#[derive(Default)]
pub(in crate::data) struct Journal {
    /// By address: the order in which it was touched, and its image.
    pub(super) rows: HashMap<Vec<u8>, (usize, Vec<u8>)>,
    pub(super) bytes: usize,
    /// The rows are wanted for an approval, which can take more of them than undo keeps.
    pub(super) is_watched: bool,
    /// How many savepoints are open.
    pub(super) depth: u32,
    /// The description of the operation that is being called.
    pub(super) operation: Option<String>,
    /// The call leaves no step.
    pub(super) is_silent: bool,
    /// The step that an earlier transaction of this call made.
    pub(super) step: Option<i64>,
    /// During an import. The rows that it covers need no notes.
    pub(super) bulk: Option<Bulk>,
}

impl Journal {
    /// Defines `_whittle_note(length of the address, address…, image…)`. A negative length says that the image comes in
    /// parts, each made by `_whittle_pack(values…)`.
    pub fn install(db: &Connection) -> rusqlite::Result<Arc<Mutex<Self>>> {
        let journal = Arc::<Mutex<Self>>::default();
        let shared = journal.clone();
        db.create_scalar_function("_whittle_note", -1, FunctionFlags::SQLITE_INNOCUOUS, move |context| {
            let mut journal = shared.lock();
            if journal.depth > 0 && journal.has_room() && !context.is_empty() {
                if let Some(bulk) = journal.bulk.as_ref().filter(|_| context.len() > 3)
                    && let (Ok(table), Ok(rowid)) = (context.get_raw(1).as_str(), context.get_raw(3).as_i64())
                    && bulk.covers(table, rowid)
                {
                    return Ok(true);
                }
                let length: i16 = context.get(0)?;
                let split = (usize::from(length.unsigned_abs()) + 1).min(context.len());
                let values = |range: std::ops::Range<usize>| encode(range.map(|at| context.get_raw(at)));
                let parts = (split..context.len()).flat_map(|at| context.get_raw(at).as_blob()).flatten().copied();
                journal
                    .note(values(1..split), || if length < 0 { parts.collect() } else { values(split..context.len()) });
            }
            Ok(true)
        })?;
        db.create_scalar_function("_whittle_pack", -1, FunctionFlags::SQLITE_INNOCUOUS, |context| {
            Ok(encode((0..context.len()).map(|at| context.get_raw(at))))
        })?;
        Ok(journal)
    }

    pub(super) fn is_full(&self) -> bool {
        self.bytes > MAX_STEP_BYTES
    }

    fn has_room(&self) -> bool {
        !self.is_full() || (self.is_watched && self.bytes <= MAX_WATCHED_BYTES)
    }

    fn note(&mut self, address: Vec<u8>, image: impl FnOnce() -> Vec<u8>) {
        if !self.rows.contains_key(&address) {
            let image = image();
            self.bytes += address.len() + image.len();
            self.rows.insert(address, (self.rows.len(), image));
        }
    }
}

/// The statements that note a table's rows, for the bodies of its temporary triggers.
pub(in crate::data) struct Notes {
    pub before_insert: String,
    /// It must run before anything else touches the new row. SQLite fires temporary triggers ahead of stored ones.
    pub after_insert: String,
    pub before_update: String,
    pub before_delete: String,
}

impl Notes {
    pub fn of(db: &Connection, table: &Table) -> rusqlite::Result<Self> {
        let name = quote(&table.name);
        let by_rowid = table.serial().is_none() && db.prepare(&format!("select _rowid_ from {name}")).is_ok();
        let key = identity(table, by_rowid);
        let note = |row: &str, is_there: bool| {
            let mut image: Vec<_> =
                stored(table).filter(|_| is_there).map(|column| format!("{row}{}", quote(&column.name))).collect();
            let sign = if image.len() > MAX_ARGUMENTS { "-" } else { "" };
            if !sign.is_empty() {
                image = image.chunks(MAX_ARGUMENTS).map(|part| format!("_whittle_pack({})", part.join(", "))).collect();
            }
            let values: Vec<_> = key.iter().map(|column| format!("{row}{column}")).chain(image).collect();
            let head = format!("{sign}{}, {}, {}", key.len() + 2, literal(&table.name), u8::from(by_rowid));
            format!("select _whittle_note({head}, {})", values.join(", "))
        };
        let mut clashes = unique_indexes(db, table)?;
        if by_rowid || table.serial().is_some() {
            clashes.push(format!("{0} = new.{0}", key[0]));
        }
        let search = |clash: &String| format!("{} from main.{name} where {clash};", note("", true));
        let displaced: String = clashes.iter().map(search).collect();
        let (old, vacant) = (note("old.", true) + ";", note("new.", false) + ";");
        Ok(Self {
            before_update: format!("{old} {displaced} {vacant}"),
            before_insert: displaced,
            after_insert: vacant,
            before_delete: old,
        })
    }
}

/// For each, a condition that holds for a row that `new` would clash with.
fn unique_indexes(db: &Connection, table: &Table) -> rusqlite::Result<Vec<String>> {
    let mut indexes = db.prepare(
        r#"select name, (select sql from sqlite_schema s where s.name = list.name and type = 'index'), partial
           from pragma_index_list(?) list where "unique""#,
    )?;
    let mut parts = db.prepare("select name, coll from pragma_index_xinfo(?) where key order by seqno")?;
    // `or replace` turns a null into the column's default only after the triggers that come before it.
    let incoming = |name: &str| match table
        .column(name)
        .filter(|column| column.not_null)
        .and_then(|column| column.default.as_ref())
    {
        Some(default) => format!("coalesce(new.{}, ({default}))", quote(name)),
        None => format!("new.{}", quote(name)),
    };
    let new: Vec<_> = table.column_names().map(|column| format!("{} as {}", incoming(column), quote(column))).collect();
    let mut conditions = Vec::new();
    for index in indexes.query_map([&table.name], |row| <(String, Option<String>, bool)>::try_from(row))? {
        let (index, sql, is_partial) = index?;
        let sql = sql.unwrap_or_default();
        let words: Vec<_> = tokens(&sql).collect();
        let mut terms = Vec::new();
        for (at, part) in parts.query_map([index], |row| <(Option<String>, String)>::try_from(row))?.enumerate() {
            let (column, collation) = part?;
            let (held, wanted) = match column {
                Some(column) => (quote(&column), incoming(&column)),
                None => {
                    let item = bracketed(&words)[at];
                    let last = item.iter().rfind(|word| !word.is_any(&["asc", "desc"])).unwrap_or(&item[0]);
                    let expression = &sql[item[0].start..last.end()];
                    (format!("({expression})"), format!("(select {expression} from (select {}))", new.join(", ")))
                }
            };
            terms.push(format!("{held} = {wanted} collate {}", quote(&collation)));
        }
        // Without its own condition, a partial index could not be used for the search.
        if let Some(at) = words.iter().position(|word| word.is("where")).filter(|_| is_partial) {
            terms.push(format!("({})", &sql[words[at].end()..words[words.len() - 1].end()]));
        }
        conditions.push(terms.join(" and "));
    }
    Ok(conditions)
}
