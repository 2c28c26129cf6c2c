//! Taking in the rows of a database that came from elsewhere, and telling whether one is sound.

use std::{
    collections::BTreeMap,
    path::Path,
    time::{Duration, Instant},
};

use rusqlite::{Connection, OpenFlags, config::DbConfig, limits::Limit, params, params_from_iter};
use whittle_store::{Code, Error, Result, content_hash};

use super::{
    Data,
    guard::Author,
    layout,
    schema::Table,
    tokens::{bracketed, quote, tokens},
    upkeep,
};
use crate::kind::MAX_SAFE_INTEGER;

const READING_TIME: Duration = Duration::from_secs(600);
/// Above the largest attachment.
const MAX_VALUE_BYTES: i32 = 32 << 20;

/// The SQL of each of the app's tables, indexes, triggers and views, by kind and name.
type Definitions = BTreeMap<(String, String), String>;

impl Data {
    /// Replaces the rows of this newly migrated database with those of `from`, and counts them for each table. Only
    /// values cross, each checked as a write would be, so nothing else in that file ever runs or is kept.
    /// A fault in `from` is [`Code::Invalid`], with a message that completes a sentence.
    pub fn adopt(self, from: &Path) -> Result<Vec<(String, u64)>> {
        let theirs = open_untrusted(from).map_err(unreadable)?;
        self.acting_as(Author::Host, |db| {
            let ours = definitions(db)?;
            require_same(&ours, &definitions(&theirs).map_err(unreadable)?)?;
            // What the app's triggers did is in the rows already.
            db.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_TRIGGER, false)?;
            db.execute_batch("pragma foreign_keys = off; pragma max_page_count = 4294967294; begin")?;
            upkeep::end(db)?;
            let mut counts = Vec::new();
            for table in &self.schema.tables {
                let was_true_once = checks_the_clock(&ours[&("table".into(), table.name.clone())]);
                db.pragma_update(None, "ignore_check_constraints", was_true_once)?;
                counts.push((table.name.clone(), copy_rows(&theirs, db, table)?));
            }
            let mut orphans = db.prepare(r#"select "table", parent from pragma_foreign_key_check"#)?;
            if let Some((table, parent)) =
                orphans.query_map([], |row| <(String, String)>::try_from(row))?.next().transpose()?
            {
                return Err(invalid(format!("rows of {table} refer to rows of {parent} that do not exist")));
            }
            db.set_limit(Limit::SQLITE_LIMIT_LENGTH, MAX_VALUE_BYTES)?;
            copy_attachments(&theirs, db, self.clock.now_ms())?;
            layout::replace_all(db, &layout::all(&theirs).map_err(unreadable)?)?;
            // A failed checkpoint on closing would go unseen, and leave the rows in the log.
            db.execute_batch("commit; pragma wal_checkpoint(truncate)")?;
            Ok(counts)
        })
    }

    /// Reads every page and index. It uses the guarded connection, because an index may call the host's functions.
    pub fn is_sound(&self) -> bool {
        let verdict = self.without_size_limit(|db| {
            db.pragma_update(None, "ignore_check_constraints", true)?;
            let verdict = db.query_row("pragma integrity_check(1)", [], |row| row.get::<_, String>(0));
            db.pragma_update(None, "ignore_check_constraints", false).and(verdict)
        });
        verdict.is_ok_and(|verdict| verdict == "ok")
    }
}

fn open_untrusted(path: &Path) -> rusqlite::Result<Connection> {
    let mut db = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_DEFENSIVE, true)?;
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_TRUSTED_SCHEMA, false)?;
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_VIEW, false)?;
    db.set_limit(Limit::SQLITE_LIMIT_LENGTH, MAX_VALUE_BYTES)?;
    let deadline = Instant::now() + READING_TIME;
    db.progress_handler(1000, Some(move || Instant::now() > deadline))?;
    db.execute_batch("pragma cell_size_check = on")?;
    Ok(db)
}

fn definitions(db: &Connection) -> rusqlite::Result<Definitions> {
    let sql = "select type, name, sql from sqlite_schema
               where sql not null and name not glob 'sqlite_*' and name not glob '_whittle*'";
    db.prepare(sql)?.query_map([], |row| Ok(((row.get(0)?, row.get(1)?), row.get(2)?)))?.collect()
}

fn require_same(ours: &Definitions, theirs: &Definitions) -> Result<()> {
    match ours.keys().chain(theirs.keys()).find(|&key| ours.get(key) != theirs.get(key)) {
        Some((kind, name)) => {
            Err(invalid(format!("its data is not what its migrations make: the {kind} {name:?} differs")))
        }
        None => Ok(()),
    }
}

/// Such a rule held when the row was written, and need not hold today.
fn checks_the_clock(table: &str) -> bool {
    let words: Vec<_> = tokens(table).collect();
    let checks = (0..words.len()).filter(|&at| words[at].is("check")).flat_map(|at| bracketed(&words[at..]));
    checks.flatten().any(|word| word.is_any(&["current_date", "current_time", "current_timestamp", "'now'"]))
}

fn copy_rows(theirs: &Connection, db: &Connection, table: &Table) -> Result<u64> {
    let name = quote(&table.name);
    let columns: Vec<_> = table.columns.iter().filter(|column| !column.generated).collect();
    let list = columns.iter().map(|column| quote(&column.name)).collect::<Vec<_>>().join(", ");
    // A migration may have put rows there.
    db.execute(&format!("delete from {name}"), [])?;
    // `or abort` overrides a table's own `on conflict`, which would drop a row without a word.
    let mut insert =
        db.prepare(&format!("insert or abort into {name} ({list}) values ({})", vec!["?"; columns.len()].join(", ")))?;
    let mut select = theirs.prepare(&format!("select {list} from {name} not indexed")).map_err(unreadable)?;
    let (mut rows, mut count) = (select.raw_query(), 0);
    while let Some(row) = rows.next().map_err(unreadable)? {
        count += 1;
        let bad = |cause: String| invalid(format!("in row {count} of {}, {cause}", table.name));
        let values = (0..columns.len()).map(|at| row.get_ref(at)).collect::<Result<Vec<_>, _>>().map_err(unreadable)?;
        for (column, &value) in columns.iter().zip(&values) {
            if !column.admits(value) {
                return Err(bad(format!("{} is not {}", column.name, column.expectation())));
            }
        }
        insert.execute(params_from_iter(values)).map_err(|error| match error.sqlite_error_code() {
            Some(rusqlite::ErrorCode::DiskFull | rusqlite::ErrorCode::SystemIoFailure) => error.into(),
            _ => bad(error.to_string()),
        })?;
    }
    // The ids of deleted rows are never used again.
    let highest = "select max(seq) from sqlite_sequence where name = ? and typeof(seq) = 'integer'";
    let highest: Option<i64> = theirs.query_row(highest, [&table.name], |row| row.get(0)).map_err(unreadable)?;
    if let Some(highest) = highest.filter(|highest| highest.unsigned_abs() < MAX_SAFE_INTEGER) {
        let counter = params![table.name, highest];
        db.execute("delete from sqlite_sequence where name = ?1 and seq < ?2", counter)?;
        db.execute(
            "insert into sqlite_sequence select ?1, ?2 where ?1 not in (select name from sqlite_sequence)",
            counter,
        )?;
    }
    Ok(count)
}

fn copy_attachments(theirs: &Connection, db: &Connection, now: i64) -> Result<()> {
    let mut select = theirs.prepare("select hash, bytes from _whittle_files").map_err(unreadable)?;
    for file in select.query_map([], |row| <(String, Vec<u8>)>::try_from(row)).map_err(unreadable)? {
        let (hash, bytes) = file.map_err(unreadable)?;
        if content_hash([&bytes]) != hash
            || db.prepare("select 1 from _whittle_files where hash = ?")?.exists([&hash])?
        {
            return Err(invalid("an attached file is damaged".into()));
        }
        db.execute("insert into _whittle_files (hash, bytes, at) values (?, ?, ?)", params![hash, bytes, now])?;
    }
    Ok(())
}

fn unreadable(cause: rusqlite::Error) -> Error {
    invalid(format!("its data cannot be read: {cause}"))
}

fn invalid(cause: String) -> Error {
    Error::new(Code::Invalid, cause)
}
