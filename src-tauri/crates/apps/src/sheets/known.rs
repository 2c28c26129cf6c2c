//! Which of a file's rows the table has already. Each stored row answers for one row of the file at most, so two
//! identical purchases stay two.

use whittle_store::Result;

use super::{
    job::Job,
    piles::{Hash, Numbers, Piles},
    rows::{Reader, Rows},
};
use crate::data::tokens::quote;

#[derive(Default)]
pub(super) struct Known {
    /// By their numbers in the file.
    pub rows: Numbers,
    pub there: u64,
    pub deleted: u64,
}

/// A row is known by its print, if it was imported and is there in whatever state; or else by its values, if it was
/// typed or came from another kind of file; or else by the print of a row deleted since the import `deleted_from`.
pub(super) fn find(reader: &mut Reader<'_>, deleted_from: Option<i64>, job: &Job<'_>) -> Result<Known> {
    let (data, table, folder) = (reader.data, reader.table, reader.data.folder());
    let (mut prints, mut values) = (Piles::new(&folder)?, Piles::new(&folder)?);
    let mut row = Rows::default();
    reader.read(job, "Comparing", |reader, number, cells| {
        prints.push(reader.print(cells), number as i64)?;
        row.clear();
        if reader.convert(cells, &mut row, false)?.is_empty() {
            values.push(reader.hash(&row), number as i64)?;
        }
        Ok(())
    })?;

    let (mut stored, mut present) = (Piles::new(&folder)?, Numbers::default());
    let rowid = if data.has_rowids(table) { "_rowid_" } else { "row_number() over ()" };
    let columns: Vec<_> = reader.columns().iter().map(|column| quote(&column.name)).collect();
    data.walk(&format!("select {rowid}, {} from {}", columns.join(", "), quote(&table.name)), |row| {
        let rowid = row.get(0)?;
        present.insert(rowid);
        let Hash(hash) = (1..=columns.len()).map(|at| row.get_ref_unwrap(at)).fold(Hash::EMPTY, Hash::with);
        if values.may_hold(hash) { stored.push(hash, rowid) } else { Ok(()) }
    })?;
    job.go_on()?;
    let (mut imported, mut deleted) = (Piles::new(&folder)?, Piles::new(&folder)?);
    data.each_print(&table.name, |import, rowid, print| match present.contains(rowid) {
        _ if !prints.may_hold(print) => Ok(()),
        true => imported.push(print, rowid),
        false if deleted_from.is_some_and(|from| import >= from) => deleted.push(print, rowid),
        false => Ok(()),
    })?;

    let (mut known, mut used) = (Known::default(), Numbers::default());
    known.there = prints.pair(&mut known.rows, &imported, &mut used)?;
    // A hidden rowid may since have gone to another row.
    if table.serial().is_none() {
        used = Numbers::default();
    }
    known.there += values.pair(&mut known.rows, &stored, &mut used)?;
    known.deleted = prints.pair(&mut known.rows, &deleted, &mut Numbers::default())?;
    Ok(known)
}
