//! The distinct values of a column, each kept once and known by its code.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};
use rusqlite::types::ValueRef;
use serde_json::Value;

use crate::kind::MAX_SAFE_INTEGER;

#[derive(Clone, Copy)]
enum Stored {
    Null,
    Integer(i64),
    Real(f64),
    Text { start: u32, end: u32 },
}

/// Null has the code 0. A value stays when no row holds it any more.
pub(super) struct Values {
    stored: Vec<Stored>,
    text: Vec<u8>,
    /// Each code with its hash, so that growing reads no text.
    codes: HashTable<(u32, u32)>,
    hasher: DefaultHashBuilder,
}

impl Default for Values {
    fn default() -> Self {
        Self { stored: vec![Stored::Null], text: Vec::new(), codes: HashTable::new(), hasher: Default::default() }
    }
}

impl Values {
    pub fn len(&self) -> usize {
        self.stored.len()
    }

    pub fn get(&self, code: u32) -> ValueRef<'_> {
        match self.stored[code as usize] {
            Stored::Null => ValueRef::Null,
            Stored::Integer(number) => ValueRef::Integer(number),
            Stored::Real(number) => ValueRef::Real(number),
            Stored::Text { start, end } => ValueRef::Text(&self.text[start as usize..end as usize]),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = ValueRef<'_>> {
        (0..self.len() as u32).map(|code| self.get(code))
    }

    pub fn find(&self, value: ValueRef<'_>) -> Option<u32> {
        self.look_up(whole(value)).ok()
    }

    /// Its code, or else its hash.
    fn look_up(&self, value: ValueRef<'_>) -> Result<u32, u32> {
        let hash = match value {
            ValueRef::Null => return Ok(0),
            ValueRef::Integer(number) => self.hasher.hash_one(number),
            ValueRef::Real(number) => self.hasher.hash_one(number.to_bits()),
            ValueRef::Text(bytes) | ValueRef::Blob(bytes) => self.hasher.hash_one(bytes),
        } as u32;
        let found = self.codes.find(widened(hash), |&(code, known)| known == hash && self.get(code) == value);
        found.map(|&(code, _)| code).ok_or(hash)
    }

    /// The value's code, which is new only if the value is.
    pub fn add(&mut self, value: ValueRef<'_>) -> u32 {
        let value = whole(value);
        if let ValueRef::Blob(_) = value {
            return self.add(cell(&json(value)));
        }
        self.look_up(value).unwrap_or_else(|hash| {
            let code = self.len() as u32;
            self.stored.push(match value {
                ValueRef::Null => Stored::Null,
                ValueRef::Integer(number) => Stored::Integer(number),
                ValueRef::Real(number) => Stored::Real(number),
                ValueRef::Text(bytes) | ValueRef::Blob(bytes) => {
                    let start = self.text.len() as u32;
                    self.text.extend_from_slice(bytes);
                    Stored::Text { start, end: self.text.len() as u32 }
                }
            });
            self.codes.insert_unique(widened(hash), (code, hash), |&(_, hash)| widened(hash));
            code
        })
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.stored[..]) + self.text.len() + self.codes.allocation_size()
    }
}

/// The table reads both ends of a hash.
fn widened(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

/// 2.0 and 2 are one value.
fn whole(value: ValueRef<'_>) -> ValueRef<'_> {
    match value {
        ValueRef::Real(number) if number.fract() == 0.0 && number.abs() <= MAX_SAFE_INTEGER as f64 => {
            ValueRef::Integer(number as i64)
        }
        other => other,
    }
}

/// A value as SQLite holds it.
pub(crate) fn cell(value: &Value) -> ValueRef<'_> {
    match value {
        Value::Bool(yes) => ValueRef::Integer((*yes).into()),
        Value::Number(n) => n.as_i64().map_or(ValueRef::Real(n.as_f64().unwrap_or(f64::NAN)), ValueRef::Integer),
        Value::String(text) => ValueRef::Text(text.as_bytes()),
        _ => ValueRef::Null,
    }
}

pub(crate) fn json(value: ValueRef<'_>) -> Value {
    match whole(value) {
        ValueRef::Null => Value::Null,
        ValueRef::Integer(number) => number.into(),
        ValueRef::Real(number) => number.into(),
        ValueRef::Text(text) => String::from_utf8_lossy(text).into(),
        ValueRef::Blob(bytes) => bytes.iter().map(|byte| format!("{byte:02X}")).collect::<String>().into(),
    }
}

/// Numbers come before text, as in SQL.
pub(super) fn compare(a: ValueRef<'_>, b: ValueRef<'_>) -> std::cmp::Ordering {
    use ValueRef::{Integer, Real, Text};
    match (a, b) {
        (Integer(a), Integer(b)) => a.cmp(&b),
        (Integer(a), Real(b)) => (a as f64).total_cmp(&b),
        (Real(a), Integer(b)) => a.total_cmp(&(b as f64)),
        (Real(a), Real(b)) => a.total_cmp(&b),
        (Text(a), Text(b)) => a.cmp(b),
        _ => matches!(a, Text(_)).cmp(&matches!(b, Text(_))),
    }
}
