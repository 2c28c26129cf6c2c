//! The rows that the open transaction has changed so far, read from the notes that undo keeps.

use rusqlite::types::ValueRef;
use whittle_store::{Code, Error, Result};

use super::image::{Address, decode, stored};
use crate::data::{
    Data,
    schema::{Column, Table},
};

/// How much of the rows is held, both as they were and as they are.
pub(super) const MAX_WATCHED_BYTES: usize = 64 << 20;

pub(crate) struct Changed<'a> {
    pub table: &'a Table,
    before: Vec<u8>,
    after: Vec<u8>,
}

impl Changed<'_> {
    pub fn is_added(&self) -> bool {
        self.before.is_empty()
    }

    pub fn is_deleted(&self) -> bool {
        self.after.is_empty()
    }

    /// Each stored column, before and after. A row that is not there has nulls.
    pub fn cells(&self) -> impl Iterator<Item = (&Column, ValueRef<'_>, ValueRef<'_>)> {
        let values = |image| decode(image).into_iter().flatten().chain(std::iter::repeat(ValueRef::Null));
        let both = values(&self.before).zip(values(&self.after));
        stored(self.table).zip(both).map(|(column, (before, after))| (column, before, after))
    }

    /// As it was, or as it is if it is new.
    pub fn known(&self, column: &Column) -> Option<ValueRef<'_>> {
        let (_, before, after) = self.cells().find(|(own, ..)| own.name == column.name)?;
        Some(if self.is_added() { after } else { before })
    }
}

impl Data {
    /// Goes on noting the rows of this step even once they are too many to undo.
    pub fn watch_rows(&self) {
        self.journal.lock().is_watched = true;
    }

    /// In the order in which they were first touched. Cascades and triggers are included.
    pub fn changed(&self) -> Result<Vec<Changed<'_>>> {
        let too_much = || {
            let message = "This changes too many rows to show them for approval. Do it in parts, or run it yourself.";
            Error::new(Code::Limit, message)
        };
        let journal = self.journal.lock();
        let mut touched: Vec<_> = journal.rows.iter().collect();
        touched.sort_by_key(|(_, (order, _))| order);
        let (mut changed, mut bytes) = (Vec::new(), journal.bytes);
        for (place, (_, before)) in touched {
            let Some(address) = Address::read(place, &self.schema) else { continue };
            let after = self.acting_as(super::Author::Host, |db| address.image(db))?;
            bytes += after.len();
            if bytes > MAX_WATCHED_BYTES {
                return Err(too_much());
            }
            if let Some(table) = self.schema.table(&address.table.name).filter(|_| after != *before) {
                changed.push(Changed { table, before: before.clone(), after });
            }
        }
        Ok(changed)
    }
}
