//! The part of a step that an import makes. New rows lie above their table's highest rowid, so one number stands for
//! any count of them. Only once they are undone do they need room: they wait on a shelf, for redo.

use rusqlite::{Connection, params, params_from_iter};
use serde::{Deserialize, Serialize};
use whittle_store::Result;

use super::image::{decode, encode_into, stored};
use crate::data::{
    schema::{Schema, Table},
    tokens::quote,
};

pub(in crate::data) const SHELF: &str =
    "create table if not exists _whittle_shelf (import integer not null, target text not null, rows blob not null)";

const SHELVED_AT_ONCE_BYTES: usize = 256 << 10;
const VALUES_AT_ONCE: usize = 2000;

#[derive(Serialize, Deserialize)]
pub(super) struct Bulk {
    pub import: i64,
    pub ranges: Vec<Range>,
}

/// All of a table's rows above `floor`.
#[derive(Serialize, Deserialize)]
pub(super) struct Range {
    pub table: String,
    pub floor: i64,
    pub count: i64,
}

impl Range {
    pub fn present(&self, db: &Connection) -> rusqlite::Result<i64> {
        let count = format!("select count(*) from {} where _rowid_ > ?", quote(&self.table));
        db.query_row(&count, [self.floor], |row| row.get(0))
    }
}

impl Bulk {
    /// With a range, still empty, for each table that has rowids.
    pub fn begin(db: &Connection, schema: &Schema) -> Self {
        let range = |table: &Table| {
            let highest = format!("select max(_rowid_) from {}", quote(&table.name));
            let floor: Option<i64> = db.query_row(&highest, [], |row| row.get(0)).ok()?;
            Some(Range { table: table.name.clone(), floor: floor.unwrap_or(i64::MIN), count: 0 })
        };
        Self { import: 0, ranges: schema.tables.iter().filter_map(range).collect() }
    }

    pub fn covers(&self, table: &str, rowid: i64) -> bool {
        self.ranges.iter().any(|range| range.table == table && rowid > range.floor)
    }

    pub fn finish(&mut self, db: &Connection) -> rusqlite::Result<()> {
        for range in &mut self.ranges {
            range.count = range.present(db)?;
        }
        self.ranges.retain(|range| range.count > 0);
        Ok(())
    }

    pub fn shelve(&self, db: &Connection, schema: &Schema) -> Result<()> {
        for (range, table) in self.tables(schema) {
            let (name, columns) = (quote(&table.name), columns(table));
            let mut select =
                db.prepare(&format!("select {} from {name} where _rowid_ > ? order by 1", columns.join(", ")))?;
            let mut delete = db.prepare(&format!("delete from {name} where _rowid_ > ? and _rowid_ <= ?"))?;
            loop {
                let (mut bytes, mut last) = (Vec::new(), 0i64);
                let mut rows = select.query([range.floor])?;
                while bytes.len() < SHELVED_AT_ONCE_BYTES
                    && let Some(row) = rows.next()?
                {
                    last = row.get(0)?;
                    encode_into(&mut bytes, (0..columns.len()).map(|at| row.get_ref_unwrap(at)));
                }
                drop(rows);
                if bytes.is_empty() {
                    break;
                }
                delete.execute([range.floor, last])?;
                db.execute("insert into _whittle_shelf values (?, ?, ?)", params![self.import, table.name, bytes])?;
            }
        }
        db.execute("update _whittle_imports set undone = true where id = ?", [self.import])?;
        Ok(())
    }

    pub fn unshelve(&self, db: &Connection, schema: &Schema) -> rusqlite::Result<()> {
        let mut shelved = db.prepare("select rowid from _whittle_shelf where import = ? and target = ? order by 1")?;
        let mut take = db.prepare("delete from _whittle_shelf where rowid = ? returning rows")?;
        for (_, table) in self.tables(schema) {
            let columns = columns(table);
            let head = format!("insert or abort into {} ({}) values", quote(&table.name), columns.join(", "));
            let row = format!("({})", vec!["?"; columns.len()].join(", "));
            let rows_at_once = (VALUES_AT_ONCE / columns.len()).clamp(1, 32);
            let mut many = db.prepare(&format!("{head} {}", vec![row.as_str(); rows_at_once].join(", ")))?;
            let mut one = db.prepare(&format!("{head} {row}"))?;
            let parts = shelved.query_map(params![self.import, table.name], |row| row.get(0))?;
            for part in parts.collect::<Result<Vec<i64>, _>>()? {
                let bytes: Vec<u8> = take.query_one([part], |row| row.get(0))?;
                let values = decode(&bytes).ok_or(rusqlite::Error::InvalidQuery)?;
                let mut full = values.chunks_exact(rows_at_once * columns.len());
                full.try_for_each(|values| many.execute(params_from_iter(values)).map(drop))?;
                let mut rest = full.remainder().chunks(columns.len());
                rest.try_for_each(|values| one.execute(params_from_iter(values)).map(drop))?;
            }
        }
        db.execute("update _whittle_imports set undone = false where id = ?", [self.import]).map(drop)
    }

    fn tables<'a>(&'a self, schema: &'a Schema) -> impl Iterator<Item = (&'a Range, &'a Table)> {
        self.ranges.iter().filter_map(|range| Some((range, schema.table(&range.table)?)))
    }
}

/// For when nothing can be redone any more.
pub(super) fn clear_shelf(db: &Connection) -> rusqlite::Result<()> {
    db.execute_batch(
        "delete from _whittle_shelf;
         delete from _whittle_imported where import in (select id from _whittle_imports where undone)",
    )
}

/// The rowid first, under whichever name it has.
fn columns(table: &Table) -> Vec<String> {
    let serial = table.serial().map(|key| &key.name);
    let others = stored(table).filter(|column| Some(&column.name) != serial).map(|column| quote(&column.name));
    std::iter::once("_rowid_".to_owned()).chain(others).collect()
}
