//! The person's layout of each page. It is beside the rows, since a saved filter holds their values and should go
//! wherever they go.

use rusqlite::{Connection, OptionalExtension};
use whittle_store::{Code, Error, Result};

use super::{Data, lineage::Lineage};
use crate::layout::kept::Kept;

pub(super) const TABLE: &str =
    "create table if not exists _whittle_layouts (page text primary key, kept text not null)";
const MAX_BYTES: usize = 1 << 20;

impl Data {
    /// `page` is its declared path.
    pub fn layout(&self, page: &str) -> Result<Option<Kept>> {
        // A cached statement skips the authorizer. No app's statement may begin with a semicolon.
        let find = "; select kept from _whittle_layouts where page = ?";
        let text: Option<String> =
            self.without_size_limit(|db| db.prepare_cached(find)?.query_row([page], |row| row.get(0)).optional())?;
        Ok(text.and_then(|text| serde_json::from_str(&text).ok()))
    }

    pub fn layouts(&self) -> Result<Vec<(String, Kept)>> {
        self.without_size_limit(all)
    }

    pub fn keep_layout(&self, page: &str, mut kept: Kept) -> Result<()> {
        kept.tidy();
        if serde_json::to_vec(&kept)?.len() > MAX_BYTES {
            return Err(Error::new(
                Code::Limit,
                "This page's views would be over 1 MB. Delete one, or filter by less.",
            ));
        }
        self.without_size_limit(|db| keep(db, page, &kept))
    }
}

/// An archive's database may have none.
pub(super) fn all(db: &Connection) -> rusqlite::Result<Vec<(String, Kept)>> {
    if !db.table_exists(None, "_whittle_layouts")? {
        return Ok(Vec::new());
    }
    let mut select = db.prepare("select page, kept from _whittle_layouts order by page")?;
    let rows: Vec<(String, String)> = select.query_map([], |row| row.try_into())?.collect::<Result<_, _>>()?;
    Ok(rows.into_iter().filter_map(|(page, text)| Some((page, serde_json::from_str(&text).ok()?))).collect())
}

pub(super) fn replace_all(db: &Connection, layouts: &[(String, Kept)]) -> rusqlite::Result<()> {
    db.execute("delete from _whittle_layouts", [])?;
    layouts.iter().try_for_each(|(page, kept)| keep(db, page, kept))
}

fn keep(db: &Connection, page: &str, kept: &Kept) -> rusqlite::Result<()> {
    if kept.is_empty() {
        return db.execute("delete from _whittle_layouts where page = ?", [page]).map(drop);
    }
    let text = serde_json::to_string(kept).map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))?;
    db.execute("insert or replace into _whittle_layouts values (?, ?)", [page, &text]).map(drop)
}

/// Notes the new names of the tables and columns that a migration renamed.
pub(super) fn follow(db: &Connection, lineage: &Lineage) -> rusqlite::Result<()> {
    for (page, mut kept) in all(db)? {
        for (table, column) in kept.within.values_mut().flat_map(|within| within.origins.values_mut()) {
            let Some(descent) = lineage.tables.iter().find(|descent| descent.claim(2) == Some(table)) else { continue };
            let heir = descent.columns.iter().find(|descent| descent.claim(2) == Some(column));
            if let Some(names) = descent.claim(0).zip(heir.and_then(|heir| heir.claim(0))) {
                (*table, *column) = (names.0.to_owned(), names.1.to_owned());
            }
        }
        keep(db, &page, &kept)?;
    }
    Ok(())
}
