//! Copies of a database. They are made by SQLite's backup, as a copy of the file would miss what is still in its log.

use std::path::Path;

use rusqlite::{
    Connection, OpenFlags,
    backup::{Backup, StepResult},
};
use whittle_platform::files;
use whittle_store::{Code, Error, Result};

/// `to` is whole and durable, or is not there at all.
pub(crate) fn copy(from: &Path, to: &Path) -> Result<()> {
    let folder = to.parent().unwrap_or(to);
    std::fs::create_dir_all(folder).map_err(Error::file("create", folder))?;
    ensure_room(folder, size(from))?;
    let source =
        Connection::open_with_flags(from, OpenFlags::SQLITE_OPEN_READ_WRITE).map_err(Error::file("open", from))?;
    let partial =
        tempfile::Builder::new().suffix(".partial").tempfile_in(folder).map_err(Error::file("write in", folder))?;
    let write = || {
        let mut copy = Connection::open(partial.path())?;
        // Nothing reads it until it is renamed, so it needs no journal.
        copy.execute_batch("pragma journal_mode = off; pragma synchronous = off")?;
        // In one step, because a stepped backup starts again at every write.
        Backup::new(&source, &mut copy)?.step(-1)
    };
    if write().map_err(Error::file("write", to))? != StepResult::Done {
        return Err(Error::new(
            Code::Storage,
            format!("Another program has locked {}. Close it, and try again.", from.display()),
        ));
    }
    partial.as_file().sync_all().map_err(Error::file("write", to))?;
    partial.persist(to).map_err(Error::file("write", to))?;
    files::sync_folder(folder).map_err(Error::file("write in", folder))
}

/// With its log.
pub(crate) fn size(database: &Path) -> u64 {
    [database.to_owned(), database.with_extension("db-wal")]
        .iter()
        .filter_map(|file| file.metadata().ok())
        .map(|file| file.len())
        .sum()
}

pub(crate) fn ensure_room(folder: &Path, bytes: u64) -> Result<()> {
    let free = fs4::available_space(folder).map_err(Error::file("measure", folder))?;
    if free >= bytes {
        return Ok(());
    }
    let (needed, free) = (bytes.div_ceil(1 << 20), free >> 20);
    let message = format!(
        "This needs {needed} MB in {}, and the disk has {free} MB free. Nothing was changed. Make room, and try again.",
        folder.display()
    );
    Err(Error::new(Code::Storage, message))
}
