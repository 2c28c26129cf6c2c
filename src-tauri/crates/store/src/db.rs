//! `whittle.db`: everything that the host remembers apart from the apps' own data.

mod damage;

use std::path::{Path, PathBuf};

use parking_lot::{Mutex, MutexGuard};
use rusqlite::{Connection, OpenFlags};

use crate::{Code, Error, Result};

/// Forward-only: `user_version` counts the ones applied.
const MIGRATIONS: &[&str] = &[
    include_str!("../../../../migrations/001_apps.sql"),
    include_str!("../../../../migrations/002_gate.sql"),
    include_str!("../../../../migrations/003_builds.sql"),
    include_str!("../../../../migrations/004_grants.sql"),
    include_str!("../../../../migrations/005_schedules.sql"),
    include_str!("../../../../migrations/006_workflows.sql"),
    include_str!("../../../../migrations/007_mcp.sql"),
    include_str!("../../../../migrations/008_ask.sql"),
    include_str!("../../../../migrations/009_connections.sql"),
    include_str!("../../../../migrations/010_traces.sql"),
    include_str!("../../../../migrations/011_costs.sql"),
    include_str!("../../../../migrations/012_memory.sql"),
    include_str!("../../../../migrations/013_bots.sql"),
    include_str!("../../../../migrations/014_items.sql"),
    include_str!("../../../../migrations/015_pings.sql"),
    include_str!("../../../../migrations/016_lessons.sql"),
    include_str!("../../../../migrations/017_projects.sql"),
    include_str!("../../../../migrations/018_inbox.sql"),
    include_str!("../../../../migrations/019_library.sql"),
    include_str!("../../../../migrations/020_research.sql"),
    include_str!("../../../../migrations/021_clones.sql"),
    include_str!("../../../../migrations/022_today.sql"),
    include_str!("../../../../migrations/023_scope.sql"),
    include_str!("../../../../migrations/024_experiments.sql"),
    include_str!("../../../../migrations/025_cells.sql"),
];

pub struct Db {
    shared: Mutex<Connection>,
    path: PathBuf,
}

impl Db {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let mut db = Connection::open(path).map_err(Error::file("open", path))?;
        damage::refuse(&db, path)?;
        // One model call alone uses about as many statements as the default keeps.
        db.set_prepared_statement_cache_capacity(64);
        // Durable commits, because a call must be in the ledger before it starts.
        db.execute_batch("pragma journal_mode = wal; pragma synchronous = full").map_err(Error::file("open", path))?;
        let applied: u32 = db.pragma_query_value(None, "user_version", |row| row.get(0))?;
        let Some(pending) = MIGRATIONS.get(applied as usize..) else {
            let message = format!("{} was written by a newer Whittle. Update Whittle to open it.", path.display());
            return Err(Error::new(Code::Storage, message));
        };
        if !pending.is_empty() {
            let transaction = db.transaction()?;
            transaction.execute_batch(&pending.concat())?;
            transaction.pragma_update(None, "user_version", MIGRATIONS.len() as u32)?;
            transaction.commit()?;
        }
        Ok(Self { shared: Mutex::new(db), path: path.into() })
    }

    /// Hold it briefly, and never across a call into another crate.
    pub fn lock(&self) -> MutexGuard<'_, Connection> {
        self.shared.lock()
    }

    /// A connection of its own, for a long read that must hold up nothing else.
    pub fn reader(&self) -> Result<Connection> {
        Ok(Connection::open_with_flags(&self.path, OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_NO_MUTEX)?)
    }
}

/// A `like` pattern, with `\` as its escape, for text that holds `part`.
pub fn like_containing(part: &str) -> String {
    format!("%{}%", part.replace('\\', r"\\").replace('%', r"\%").replace('_', r"\_"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_database_from_a_newer_version_is_refused_untouched() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("whittle.db");
        Db::open(&path).unwrap().lock().pragma_update(None, "user_version", 999).unwrap();
        assert!(Db::open(&path).err().unwrap().message.contains("newer Whittle"));
        let version = Connection::open(&path).unwrap().pragma_query_value(None, "user_version", |row| row.get(0));
        assert_eq!(version, Ok(999));
    }
}
