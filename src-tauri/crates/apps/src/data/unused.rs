//! What an app's database holds and no longer needs: old releases, and files that nothing refers to.

use std::collections::BTreeMap;

use rusqlite::{Connection, types::ValueRef};
use whittle_store::Result;

use super::{Data, tokens::quote};

/// Its id or hash, when it was last wanted, and its size.
pub(crate) type Unused = (String, i64, i64);

/// The activations that had been superseded by `?1`. Only the oldest go, so the history that is left has no gaps.
const SUPERSEDED: &str = "select id from _whittle_activations
    where id < coalesce((select min(id) from _whittle_activations where at > ?1),
                        (select max(id) + 1 from _whittle_activations)) - 1";

impl Data {
    /// Those that have not been live since `cutoff`.
    pub fn unused_releases(&self, cutoff: i64) -> Result<Vec<Unused>> {
        let sql = format!(
            "select release, (select at from _whittle_activations where id > last order by id), octet_length(source)
             from (select release, max(id) as last from _whittle_activations group by release)
             join _whittle_releases on id = release where last in ({SUPERSEDED}) order by last"
        );
        self.without_size_limit(|db| db.prepare(&sql)?.query_map([cutoff], |row| row.try_into())?.collect())
    }

    /// Those attached by `cutoff` that no row and no undo step names.
    pub fn unused_files(&self, cutoff: i64) -> Result<Vec<Unused>> {
        self.without_size_limit(|db| {
            let mut old = db.prepare("select hash, at, length(bytes) from _whittle_files where at <= ?")?;
            let by_hash = |row: &rusqlite::Row<'_>| Ok((row.get::<_, String>(0)?.into_bytes(), row.try_into()?));
            let mut files = old.query_map([cutoff], by_hash)?.collect::<Result<_, _>>()?;
            // An app can copy a file's value into any text.
            for table in self.schema.table_names() {
                strike_named(db, &format!("select * from {}", quote(table)), &mut files)?;
            }
            strike_named(db, "select images from _whittle_undo", &mut files)?;
            strike_named(db, "select rows from _whittle_shelf", &mut files)?;
            Ok(files.into_values().collect())
        })
    }

    pub fn delete_unused(&self, cutoff: i64, releases: &[Unused], files: &[Unused]) -> Result<()> {
        self.without_size_limit(|db| {
            let transaction = db.unchecked_transaction()?;
            if !releases.is_empty() {
                db.execute(&format!("delete from _whittle_activations where id in ({SUPERSEDED})"), [cutoff])?;
            }
            for (id, ..) in releases {
                db.execute("delete from _whittle_releases where id = ?", [id])?;
            }
            for (hash, ..) in files {
                db.execute("delete from _whittle_files where hash = ?", [hash])?;
            }
            transaction.commit()
        })
    }
}

/// Removes each file whose `HASH/` stands anywhere in the query's result.
fn strike_named(db: &Connection, select: &str, files: &mut BTreeMap<Vec<u8>, Unused>) -> rusqlite::Result<()> {
    let Some(length) = files.keys().next().map(Vec::len) else { return Ok(()) };
    let mut statement = db.prepare(select)?;
    let width = statement.column_count();
    let mut rows = statement.raw_query();
    while let Some(row) = rows.next()? {
        for at in 0..width {
            let (ValueRef::Text(bytes) | ValueRef::Blob(bytes)) = row.get_ref(at)? else { continue };
            for named in bytes.windows(length + 1).filter_map(|run| run.strip_suffix(b"/")) {
                files.remove(named);
            }
        }
    }
    Ok(())
}
