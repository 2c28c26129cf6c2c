//! Changed rows, as a card shows them and as one hash.
//!
//! The hash is of what the person decides on. It leaves out the other cells of a changed row, the host's own stamps,
//! and the number that a new row happens to get, so that unrelated writes, and questions that are answered together,
//! do not make each other ask again.

use std::collections::HashMap;

use rusqlite::types::ValueRef;
use serde_json::Value;
use whittle_gate::{CellChange, RowChange, RowVerb, TableChanges};
use whittle_locale::clip;
use whittle_store::content_hash;

use super::Namer;
use crate::{
    data::{Changed, encode_into, schema::Column},
    kind,
    locale::{label, plain},
    order::json as json_of,
};

/// Of each verb, in each table.
const MAX_SHOWN_ROWS: u32 = 20;
const MAX_CELL_CHARACTERS: usize = 1000;

pub(super) struct Rows<'a> {
    changed: Vec<Changed<'a>>,
    now: String,
    /// The place of each new numbered row among those of its table.
    new: HashMap<(&'a str, i64), i64>,
}

impl<'a> Rows<'a> {
    pub fn new(changed: Vec<Changed<'a>>, now: jiff::Timestamp) -> Self {
        let numbered = |row: &Changed<'a>| {
            let serial = row.table.serial().filter(|key| row.is_added() && row.table.keeps(key))?;
            Some((row.table.name.as_str(), row.known(serial)?.as_i64().ok()?))
        };
        let mut keys: Vec<_> = changed.iter().filter_map(numbered).collect();
        keys.sort_unstable();
        let new = keys.chunk_by(|a, b| a.0 == b.0).flat_map(|table| table.iter().copied().zip(0..)).collect();
        Self { changed, now: kind::spell(now), new }
    }

    pub fn hash(&self) -> String {
        let mut hashes: Vec<_> = self.changed.iter().map(|row| self.hash_of(row)).collect();
        hashes.sort_unstable();
        content_hash(hashes)
    }

    fn hash_of(&self, row: &Changed<'_>) -> String {
        let mut bytes = format!("{:?} {}", verb(row), row.table.name).into_bytes();
        for (column, before, after) in row.cells() {
            if (before != after || column.key) && !self.is_stamp(row, column, after) {
                let place = self.place_of(row, column, after);
                let after = place.map_or([ValueRef::Null, after], |place| [ValueRef::Integer(place), ValueRef::Null]);
                encode_into(&mut bytes, [column.name.as_str().into(), before].into_iter().chain(after));
            }
        }
        content_hash([bytes])
    }

    /// Where the cell holds the number of a new row, be it its own or one that it refers to.
    fn place_of(&self, row: &Changed<'_>, column: &Column, value: ValueRef<'_>) -> Option<i64> {
        let own = column.key.then_some(row.table.name.as_str());
        self.new.get(&(column.references.as_deref().or(own)?, value.as_i64().ok()?)).copied()
    }

    fn is_stamp(&self, row: &Changed<'_>, column: &Column, after: ValueRef<'_>) -> bool {
        let is_now = after.as_str().is_ok_and(|text| text == self.now);
        match column.name.as_str() {
            "created_at" => row.is_added() && is_now,
            "updated_at" => row.is_deleted() || is_now,
            _ => false,
        }
    }

    pub fn tables(&self, namer: &Namer<'_>) -> Vec<TableChanges> {
        let mut tables = Vec::<(&str, TableChanges)>::new();
        for row in &self.changed {
            let at = tables.iter().position(|(name, _)| *name == row.table.name).unwrap_or_else(|| {
                tables.push((&row.table.name, TableChanges { label: label(&row.table.name), ..Default::default() }));
                tables.len() - 1
            });
            let table = &mut tables[at].1;
            let count = match verb(row) {
                RowVerb::Added => &mut table.added,
                RowVerb::Changed => &mut table.changed,
                RowVerb::Deleted => &mut table.deleted,
            };
            *count += 1;
            if *count <= MAX_SHOWN_ROWS {
                table.rows.push(self.shown(row, namer));
            }
        }
        tables.into_iter().map(|(_, table)| table).collect()
    }

    fn shown(&self, row: &Changed<'_>, namer: &Namer<'_>) -> RowChange {
        let differing = row.cells().filter(|(_, before, after)| before != after);
        let (kept, own): (Vec<_>, Vec<_>) = differing.partition(|&(column, _, after)| {
            self.is_stamp(row, column, after) || (verb(row) != RowVerb::Changed && self.is_noise(row, column))
        });
        let cell = |(column, before, after): (&Column, ValueRef<'_>, ValueRef<'_>)| {
            let [mut was, mut is] = [before, after].map(|value| self.text(column, value, namer));
            // A format that rounds must not hide a difference.
            if was == is {
                [was, is] = [before, after].map(|value| Some(json_of(value).to_string()));
            }
            let [before, after] = [was, is].map(|text| text.map(|text| clip(&text, MAX_CELL_CHARACTERS)));
            CellChange { label: label(&column.name), before, after }
        };
        let cells = if own.is_empty() { kept } else { own };
        RowChange { verb: verb(row), name: name(row, namer), cells: cells.into_iter().map(cell).collect() }
    }

    /// What says nothing about a whole row that comes or goes.
    fn is_noise(&self, row: &Changed<'_>, column: &Column) -> bool {
        let is_blank = row.known(column).is_some_and(|value| value == ValueRef::Text(b""));
        is_blank || (row.table.keeps(column) && (column.key || row.is_deleted()))
    }

    fn text(&self, column: &Column, value: ValueRef<'_>, namer: &Namer<'_>) -> Option<String> {
        let is_parent = |row: &&Changed<'_>| {
            column.references.as_ref() == Some(&row.table.name)
                && row.table.only_key().and_then(|key| row.known(key)) == Some(value)
        };
        // A parent that is deleted too can no longer be looked up.
        let among = || column.references.as_ref().and_then(|_| self.changed.iter().find(is_parent));
        let json = Some(json_of(value)).filter(|json| !json.is_null() && *json != "")?;
        let looked_up = column.references.as_deref().and_then(|table| namer.name(table, &json));
        let named = looked_up.or_else(|| among().map(|parent| name(parent, namer)));
        Some(named.unwrap_or_else(|| namer.locale.show(&json, column.kind)))
    }
}

fn verb(row: &Changed<'_>) -> RowVerb {
    match (row.is_added(), row.is_deleted()) {
        (true, _) => RowVerb::Added,
        (_, true) => RowVerb::Deleted,
        _ => RowVerb::Changed,
    }
}

fn name(row: &Changed<'_>, namer: &Namer<'_>) -> String {
    let value = |column| row.known(column).map_or(Value::Null, json_of);
    let key = || row.table.keys().map(|key| plain(&value(key))).collect::<Vec<_>>().join(", ");
    namer.spell(row.table, &value(row.table.name_column())).unwrap_or_else(|| format!("Row {}", key()))
}
