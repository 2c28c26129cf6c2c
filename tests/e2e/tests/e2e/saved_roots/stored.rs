//! Every file and row of a root, read without Whittle.

use std::{
    fs,
    path::{Path, PathBuf},
};

use rusqlite::{Connection, OpenFlags, Result, types::Value};
use walkdir::WalkDir;

use super::lines;

pub fn files(root: &Path) -> Vec<PathBuf> {
    let entries = WalkDir::new(root).into_iter().map(Result::unwrap).filter(|entry| entry.file_type().is_file());
    entries.map(|entry| entry.path().strip_prefix(root).unwrap().into()).collect()
}

pub fn open(file: &Path) -> Connection {
    Connection::open_with_flags(file, OpenFlags::SQLITE_OPEN_READ_WRITE).unwrap()
}

fn names(db: &Connection, sql: &str) -> Vec<String> {
    db.prepare(sql).unwrap().query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
}

pub fn tables(db: &Connection) -> Vec<String> {
    names(db, "select name from sqlite_schema where type = 'table' order by name")
}

pub fn rows(db: &Connection, sql: &str) -> Result<Vec<Vec<Value>>> {
    let mut statement = db.prepare(sql)?;
    let width = statement.column_count();
    statement.query_map([], |row| (0..width).map(|column| row.get(column)).collect())?.collect()
}

/// What `saved` holds and `opened` does not, but for what `may-change.txt` excuses.
pub fn missing(saved: &Path, opened: &Path) -> Vec<String> {
    let excused = lines("may-change.txt");
    let lost = |file: PathBuf| {
        let (name, was, now) = (file.to_str().unwrap(), saved.join(&file), opened.join(&file));
        if excused.iter().any(|ending| ending.strip_prefix('*').is_some_and(|ending| name.ends_with(ending))) {
            Vec::new()
        } else if name.ends_with(".db") && now.exists() {
            missing_rows(&open(&was), &open(&now), &excused).map(|loss| format!("{name}: {loss}")).collect()
        } else {
            Vec::from_iter((fs::read(was).ok() != fs::read(now).ok()).then(|| format!("{name} is gone or changed")))
        }
    };
    files(saved).into_iter().flat_map(lost).collect()
}

/// Rows are compared by the columns that they had, so a migration may add more.
fn missing_rows(was: &Connection, now: &Connection, excused: &[String]) -> impl Iterator<Item = String> {
    tables(was).into_iter().filter(|table| !excused.contains(table)).flat_map(move |table| {
        let mut columns = names(was, &format!("select name from pragma_table_info('{table}')"));
        columns.retain(|column| !excused.contains(&format!("{table}.{column}")));
        let condition = excused.iter().find_map(|line| line.strip_prefix(&format!("{table} where "))).unwrap_or("0");
        let select = format!("select [{}] from [{table}]", columns.join("], ["));
        let mut kept = match rows(now, &select) {
            Ok(kept) => kept,
            Err(error) => return vec![format!("{table}: {error}")],
        };
        let mut lost = rows(was, &format!("{select} where ({condition}) is not true")).unwrap();
        lost.retain(|row| kept.iter().position(|its| its == row).map(|at| kept.swap_remove(at)).is_none());
        lost.iter().map(|row| format!("{table} lacks {row:?}")).collect()
    })
}
