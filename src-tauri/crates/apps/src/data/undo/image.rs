//! Rows as bytes, exactly: no value changes its type or a digit on the way to the undo table and back.

use rusqlite::{Connection, OptionalExtension, params_from_iter, types::ValueRef};

use crate::data::{
    schema::{Column, Schema, Table},
    tokens::quote,
};

pub(super) fn encode<'a>(values: impl IntoIterator<Item = ValueRef<'a>>) -> Vec<u8> {
    let mut bytes = Vec::new();
    encode_into(&mut bytes, values);
    bytes
}

pub(crate) fn encode_into<'a>(bytes: &mut Vec<u8>, values: impl IntoIterator<Item = ValueRef<'a>>) {
    let mut put = |tag: u8, body: &[u8]| {
        bytes.push(tag);
        bytes.extend((body.len() as u32).to_le_bytes());
        bytes.extend(body);
    };
    for value in values {
        match value {
            ValueRef::Null => put(b'n', &[]),
            ValueRef::Integer(number) => put(b'i', &number.to_le_bytes()),
            ValueRef::Real(number) => put(b'r', &number.to_le_bytes()),
            ValueRef::Text(text) => put(b't', text),
            ValueRef::Blob(blob) => put(b'b', blob),
        }
    }
}

/// Nothing, if `encode` did not make these bytes.
pub(super) fn decode(mut bytes: &[u8]) -> Option<Vec<ValueRef<'_>>> {
    let mut values = Vec::new();
    while let Some((tag, rest)) = bytes.split_first() {
        let (length, rest) = rest.split_first_chunk()?;
        let (body, rest) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        values.push(match tag {
            b'n' => ValueRef::Null,
            b'i' => ValueRef::Integer(i64::from_le_bytes(body.try_into().ok()?)),
            b'r' => ValueRef::Real(f64::from_le_bytes(body.try_into().ok()?)),
            b't' => ValueRef::Text(body),
            b'b' => ValueRef::Blob(body),
            _ => return None,
        });
        bytes = rest;
    }
    Some(values)
}

/// The columns that an image holds. The image of a row that is not there is empty.
pub(super) fn stored(table: &Table) -> impl Iterator<Item = &Column> {
    table.columns.iter().filter(|column| !column.generated)
}

/// What tells a table's rows apart, as SQL. A hidden rowid is used where there is one, so that undo keeps the order.
pub(super) fn identity(table: &Table, by_rowid: bool) -> Vec<String> {
    if by_rowid { vec!["_rowid_".to_owned()] } else { table.keys().map(|key| quote(&key.name)).collect() }
}

/// Where a row is, or would be. As bytes, it is the table's name, `by_rowid`, and then the key.
pub(super) struct Address<'a> {
    pub table: &'a Table,
    by_rowid: bool,
    pub key: Vec<ValueRef<'a>>,
}

impl<'a> Address<'a> {
    pub fn read(bytes: &'a [u8], schema: &'a Schema) -> Option<Self> {
        let values = decode(bytes)?;
        let [name, by_rowid, key @ ..] = &values[..] else { return None };
        Some(Self {
            table: schema.table(name.as_str().ok()?)?,
            by_rowid: by_rowid.as_i64().ok()? != 0,
            key: key.into(),
        })
    }

    pub fn image(&self, db: &Connection) -> rusqlite::Result<Vec<u8>> {
        let columns = self.columns();
        let sql = format!("select {} from {}", columns.join(", "), self.the_row());
        let image = |row: &rusqlite::Row<'_>| Ok(encode((0..columns.len()).map(|at| row.get_ref_unwrap(at))));
        Ok(db.prepare_cached(&sql)?.query_row(params_from_iter(&self.key), image).optional()?.unwrap_or_default())
    }

    pub fn delete(&self, db: &Connection) -> rusqlite::Result<()> {
        db.prepare_cached(&format!("delete from {}", self.the_row()))?.execute(params_from_iter(&self.key)).map(drop)
    }

    pub fn insert(&self, db: &Connection, image: &[ValueRef<'_>]) -> rusqlite::Result<()> {
        let (mut columns, mut values) = (self.columns(), image.to_vec());
        if self.by_rowid {
            columns.extend(identity(self.table, true));
            values.extend(&self.key);
        }
        let (table, places) = (quote(&self.table.name), vec!["?"; columns.len()].join(", "));
        // `or abort` overrules a table's own `on conflict replace`.
        let sql = format!("insert or abort into {table} ({}) values ({places})", columns.join(", "));
        db.prepare_cached(&sql)?.execute(params_from_iter(&values)).map(drop)
    }

    fn columns(&self) -> Vec<String> {
        stored(self.table).map(|column| quote(&column.name)).collect()
    }

    /// The first comparison uses the key's index. The second tells `a` from `A` where the key does not.
    pub fn the_row(&self) -> String {
        let same = |(name, at): (String, u32)| format!("{name} = ?{at} and {name} = ?{at} collate binary");
        let each: Vec<_> = identity(self.table, self.by_rowid).into_iter().zip(1..).map(same).collect();
        format!("{} where {}", quote(&self.table.name), each.join(" and "))
    }
}
