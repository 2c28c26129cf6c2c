//! What an app remembers of its imports: how each file was mapped, and a print of each row as the file had it. The
//! print is how a row is known again after it has been edited or deleted.

use rusqlite::{Connection, params};
use serde_json::{Map, Value};
use whittle_store::Result;

use super::{Data, lineage::Lineage};

/// `prints` holds eight bytes for each row, from the rowid `first` on.
pub(super) const TABLES: &str = "
    create table if not exists _whittle_imports (
      id integer primary key, target text not null, shape text not null, mapping text not null, manner text not null,
      undone integer not null default false);
    create table if not exists _whittle_imported (import integer not null, first integer not null, prints blob not null);";

pub(crate) struct EarlierImport {
    pub id: i64,
    /// The file's headers, in a form that can be compared.
    pub shape: String,
    /// A JSON object, by the name of the table's column.
    pub mapping: String,
    /// JSON: whatever else the next import needs.
    pub manner: String,
    pub undone: bool,
}

impl Data {
    /// Newest first.
    pub fn imports_into(&self, table: &str) -> Result<Vec<EarlierImport>> {
        let read = |row: &rusqlite::Row<'_>| {
            let (id, shape, mapping, manner, undone) = row.try_into()?;
            Ok(EarlierImport { id, shape, mapping, manner, undone })
        };
        let all = "select id, shape, mapping, manner, undone from _whittle_imports where target = ? order by id desc";
        self.without_size_limit(|db| db.prepare(all)?.query_map([table], read)?.collect())
    }

    pub fn remember_import(&self, table: &str, shape: &str, mapping: &str, manner: &str) -> Result<i64> {
        let add = "insert into _whittle_imports (target, shape, mapping, manner) values (?, ?, ?, ?)";
        self.without_size_limit(|db| db.prepare(add)?.insert([table, shape, mapping, manner]))
    }

    pub fn remember_prints(&self, import: i64, first: i64, prints: &[u64]) -> Result<()> {
        let bytes: Vec<_> = prints.iter().flat_map(|print| print.to_le_bytes()).collect();
        // A cached statement skips the authorizer. No app's statement may begin with a semicolon.
        let add = "; insert into _whittle_imported values (?, ?, ?)";
        self.without_size_limit(|db| db.prepare_cached(add)?.execute(params![import, first, bytes]).map(drop))
    }

    /// Gives `each` the import, the rowid and the print of every row that was imported into this table.
    pub fn each_print(&self, table: &str, mut each: impl FnMut(i64, i64, u64) -> Result<()>) -> Result<()> {
        let all = "select import, first, prints from _whittle_imported
                   where import in (select id from _whittle_imports where target = ? and not undone)";
        self.without_size_limit(|db| {
            let mut select = db.prepare(all)?;
            let mut rows = select.query([table])?;
            while let Some(row) = rows.next()? {
                let (import, first, bytes): (i64, i64, Vec<u8>) = row.try_into()?;
                for (print, rowid) in bytes.as_chunks().0.iter().zip(first..) {
                    if let Err(error) = each(import, rowid, u64::from_le_bytes(*print)) {
                        return Ok(Err(error));
                    }
                }
            }
            Ok(Ok(()))
        })?
    }
}

/// Carries what is remembered through a migration's renames, and drops it with its table.
pub(super) fn follow(db: &Connection, lineage: &Lineage) -> rusqlite::Result<()> {
    let mut all = db.prepare("select id, target, mapping from _whittle_imports")?;
    let imports: Vec<(i64, String, String)> = all.query_map([], |row| row.try_into())?.collect::<Result<_, _>>()?;
    for (id, target, mapping) in imports {
        let table = lineage.tables.iter().find(|table| table.claim(2) == Some(&target));
        let Some((table, name)) = table.and_then(|table| Some((table, table.claim(0)?))) else {
            db.execute("delete from _whittle_imported where import = ?", [id])?;
            db.execute("delete from _whittle_imports where id = ?", [id])?;
            continue;
        };
        let rename = |(old, feed): (String, Value)| {
            let column = table.columns.iter().find(|column| column.claim(2) == Some(&old));
            (column.and_then(|column| column.claim(1)).map_or(old.clone(), str::to_owned), feed)
        };
        let mapping: Map<_, _> = serde_json::from_str(&mapping).unwrap_or_default();
        let mapping = Value::Object(mapping.into_iter().map(rename).collect()).to_string();
        db.execute("update _whittle_imports set target = ?, mapping = ? where id = ?", params![name, mapping, id])?;
    }
    Ok(())
}
