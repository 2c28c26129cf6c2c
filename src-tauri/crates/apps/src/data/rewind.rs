//! What a restore does to databases: it readies a copy of the snapshot, and then writes that over the live one.

use std::path::Path;

use rusqlite::{
    Connection, ErrorCode, OpenFlags,
    backup::{Backup, StepResult},
    params_from_iter,
    types::Value,
};
use whittle_store::{Code, Error, ReleaseId, Result, crash_point};

use super::{Data, layout, undo};

/// What can be told of a database file without opening it as an app's, which would write to it.
#[derive(PartialEq)]
pub(crate) struct Glance {
    pub release: ReleaseId,
    /// Differs after any activation, restore, write, undo or redo. `user_version` counts the writes that leave no step.
    history: String,
}

impl Glance {
    pub fn at(path: &Path) -> rusqlite::Result<Self> {
        let sql = "select release, id || ' ' || (select user_version from pragma_user_version)
                     || coalesce((select group_concat(' ' || id || at || expected) from _whittle_undo), '')
                   from _whittle_activations order by id desc limit 1";
        existing(path)?.query_row(sql, [], |row| Ok(Self { release: row.get(0)?, history: row.get(1)? }))
    }
}

/// False for a file that is only locked or out of reach.
pub(crate) fn is_damaged(path: &Path) -> bool {
    // An empty file is a sound database to SQLite.
    if path.metadata().map_or_else(|cause| cause.kind() == std::io::ErrorKind::NotFound, |file| file.len() == 0) {
        return true;
    }
    let verdict = existing(path).and_then(|db| {
        // A rule that reads the clock may have held then and not now.
        db.execute_batch("pragma ignore_check_constraints = on")?;
        db.query_row("pragma quick_check(1)", [], |row| row.get::<_, String>(0))
    });
    match verdict {
        Ok(verdict) => verdict != "ok",
        Err(error) => matches!(error.sqlite_error_code(), Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase)),
    }
}

/// One transaction of `live`. Renaming a file over it instead would replay the old log into the new file.
pub(crate) fn overwrite(live: &Path, with: &Path) -> Result<()> {
    let write = || {
        let (source, mut target) = (existing(with)?, existing(live)?);
        target.execute_batch("pragma synchronous = full")?;
        let backup = Backup::new(&source, &mut target)?;
        backup.step(2)?;
        crash_point("restore:copying");
        backup.step(-1)
    };
    if write().map_err(Error::file("write", live))? != StepResult::Done {
        let message = format!("Another program has locked {}. Close it, and try again.", live.display());
        return Err(Error::new(Code::Storage, message));
    }
    Ok(())
}

fn existing(path: &Path) -> rusqlite::Result<Connection> {
    Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE)
}

impl Data {
    /// Takes from a later state of the same app what must not go back with the rows: its releases, ids and layout.
    pub fn inherit(&self, later: &Self) -> Result<()> {
        let counters: Vec<(String, i64)> = later.without_size_limit(|db| {
            db.prepare("select name, seq from sqlite_sequence")?.query_map([], |row| row.try_into())?.collect()
        })?;
        // A table that `later` lacks may be there under any name that this one lacks.
        let renamed = counters.iter().filter(|(name, _)| later.schema.table(name).is_some());
        let renamed = renamed.filter(|(name, _)| self.schema.table(name).is_none()).map(|(_, seq)| *seq).max();
        let own = self.schema.tables.iter().filter(|table| table.serial().is_some());
        let own = own.map(|table| (&table.name, renamed.filter(|_| later.schema.table(&table.name).is_none())));
        // The counters of tables that are not here are kept too, for when their migrations are applied again.
        let floors = own.chain(counters.iter().map(|(name, seq)| (name, Some(*seq))));

        let releases = later.without_size_limit(|db| rows(db, "_whittle_releases"))?;
        let activations = later.without_size_limit(|db| rows(db, "_whittle_activations"))?;
        let layouts = later.layouts()?;
        self.without_size_limit(|db| {
            let transaction = db.unchecked_transaction()?;
            db.execute_batch("delete from _whittle_activations; delete from _whittle_releases")?;
            for (table, rows) in [("_whittle_releases", releases), ("_whittle_activations", activations)] {
                for row in rows {
                    let insert = format!("insert into {table} values ({})", vec!["?"; row.len()].join(", "));
                    db.execute(&insert, params_from_iter(row))?;
                }
            }
            for (table, floor) in floors {
                let raise = "update sqlite_sequence set seq = max(seq, ?2) where name = ?1 collate nocase";
                if db.execute(raise, (table, floor.unwrap_or(0)))? == 0 {
                    db.execute("insert into sqlite_sequence values (?, ?)", (table, floor.unwrap_or(0)))?;
                }
            }
            layout::replace_all(db, &layouts)?;
            undo::forget(db)?;
            transaction.commit()
        })
    }
}

fn rows(db: &Connection, table: &str) -> rusqlite::Result<Vec<Vec<Value>>> {
    let mut all = db.prepare(&format!("select * from {table}"))?;
    let width = all.column_count();
    all.query_map([], |row| (0..width).map(|at| row.get(at)).collect())?.collect()
}
