//! Taking a step back or forward: all of it or none, with no trigger or cascade firing a second time.

use rusqlite::{Connection, OptionalExtension, config::DbConfig, params, types::ValueRef};
use whittle_store::{Code, Error, Result, content_hash};

use super::{
    bulk::Bulk,
    image::{Address, decode, encode},
    orphans::Touched,
    words::{self, RowChange},
};
use crate::{
    data::{Data, upkeep},
    history::UndoStep,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Direction {
    Undo,
    Redo,
}

impl Data {
    /// Nothing, if there is no step that way.
    pub fn take_step(&self, direction: Direction) -> Result<Option<UndoStep>> {
        self.without_size_limit(|db| {
            // The step already holds whatever triggers and cascades did. This pragma does nothing in a transaction.
            db.execute_batch("pragma foreign_keys = off; pragma max_page_count = 4294967294")?;
            self.page_limit.set(0);
            db.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_TRIGGER, false)?;
            let taken = self.swap(db, direction);
            db.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_TRIGGER, true)?;
            db.execute_batch("pragma foreign_keys = on")?;
            db.flush_prepared_statement_cache();
            Ok(taken)
        })?
    }

    fn swap(&self, db: &Connection, direction: Direction) -> Result<Option<UndoStep>> {
        let transaction = db.unchecked_transaction()?;
        let (side, verb, done) = match direction {
            Direction::Undo => ("id > 0", "undone", "Undone"),
            Direction::Redo => ("id < 0", "redone", "Redone"),
        };
        let next = format!("select * from _whittle_undo where {side} order by id desc limit 1");
        let step = db.query_row(&next, [], |row| <(i64, i64, String, String, Option<Vec<u8>>)>::try_from(row));
        let Some((id, at, operation, expected, images)) = step.optional()? else { return Ok(None) };
        let refusal = |code, why: &str| {
            Error::new(code, format!("“{operation}” cannot be {verb}: {why}. To go back further, restore a snapshot."))
        };
        let images = images.ok_or_else(|| refusal(Code::Limit, "it changed too much at once"))?;
        let stale = || refusal(Code::Conflict, "the rows have since been changed outside Whittle, or on a schedule");

        let values = decode(&images).ok_or_else(stale)?;
        let (head, values) = values.split_at(usize::from(matches!(values.first(), Some(ValueRef::Text(_)))));
        let bulk: Option<Bulk> = head.first().and_then(|json| serde_json::from_slice(json.as_bytes().ok()?).ok());
        let ranges = bulk.as_ref().map_or(&[][..], |bulk| &bulk.ranges);
        for range in ranges {
            if range.present(db)? != if direction == Direction::Undo { range.count } else { 0 } {
                return Err(stale());
            }
        }
        let mut rows = Vec::new();
        for pair in values.chunks(2) {
            let &[ValueRef::Blob(place), ValueRef::Blob(wanted)] = pair else { return Err(stale()) };
            let address = Address::read(place, &self.schema).ok_or_else(stale)?;
            rows.push((place, address.image(db)?, wanted, address));
        }
        if content_hash(rows.iter().map(|(_, present, ..)| content_hash([present]))) != expected {
            return Err(stale());
        }

        let addresses =
            rows.iter().map(|(_, present, wanted, address)| (address, present.is_empty() != wanted.is_empty()));
        let touched = Touched::new(&self.schema, addresses, ranges);
        let orphans_before = touched.orphans(db)?;

        // Temporary triggers cannot be turned off, and would stamp the rows.
        upkeep::suspend(db)?;
        // All go before any returns, so that no unique rule is broken on the way.
        rows.iter().try_for_each(|(.., address)| address.delete(db))?;
        let clash = |error| match self.explain(error, "") {
            error if error.code == Code::Constraint => refusal(Code::Conflict, error.message.trim_end_matches('.')),
            error => error,
        };
        match (&bulk, direction) {
            (Some(bulk), Direction::Undo) => bulk.shelve(db, &self.schema)?,
            (Some(bulk), Direction::Redo) => bulk.unshelve(db, &self.schema).map_err(clash)?,
            (None, _) => {}
        }
        for (_, _, wanted, address) in rows.iter().filter(|(_, _, wanted, _)| !wanted.is_empty()) {
            address.insert(db, &decode(wanted).ok_or_else(stale)?).map_err(clash)?;
        }
        if touched.orphans(db)? > orphans_before {
            return Err(stale());
        }
        upkeep::begin(db, &self.schema)?;

        let replaced = rows.iter().flat_map(|(place, present, ..)| [*place, present]).map(ValueRef::Blob);
        let replaced = encode(head.iter().copied().chain(replaced));
        let expected = content_hash(rows.iter().map(|(_, _, wanted, _)| content_hash([wanted])));
        let flip = "update _whittle_undo set id = -id, expected = ?, images = ? where id = ?";
        db.execute(flip, params![expected, replaced, id])?;
        transaction.commit()?;

        let changes = rows.iter().map(|(_, present, wanted, address)| match direction {
            Direction::Undo => RowChange { table: address.table, before: wanted, after: present },
            Direction::Redo => RowChange { table: address.table, before: present, after: wanted },
        });
        Ok(Some(UndoStep { message: format!("{done}: {}.", words::describe(ranges, changes)), operation, at }))
    }
}
