//! JSON: an array of rows, an object with an array for each sheet, or a row on each line.

use std::{
    cell::Cell,
    collections::HashMap,
    fmt,
    io::{BufReader, Read},
};

use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;
use whittle_store::{Error, Result};

use super::{CHUNK, Rationed, Source};
use crate::{
    block::{Event, Look, Sink, Tag},
    excerpt, invalid, limits,
};

pub(super) fn is_start(start: &[u8]) -> bool {
    let mut marks = start.iter().filter(|byte| !byte.is_ascii_whitespace());
    matches!((marks.next(), marks.next()), (Some(b'['), Some(b'{' | b'[')) | (Some(b'{'), Some(b'"')))
}

pub(super) fn scan(source: &Source, sink: &mut Sink) -> Result<()> {
    let is_lines = is_lines(source)?;
    let (count, left) = (Cell::new(0), Cell::new(limits::ROW_BYTES));
    let input = BufReader::with_capacity(CHUNK, Rationed { inner: source.text(&count)?, left: &left });
    let mut json = serde_json::Deserializer::from_reader(input);
    let mut rows = Rows { source, sink, count: &count, left: &left, keys: HashMap::new(), failure: None };
    let parsed = if is_lines {
        rows.sink.sheet(&source.stem())?;
        json.into_iter::<Box<RawValue>>().try_for_each(|row| rows.row(&row?))
    } else {
        Part { rows: &mut rows, name: source.stem() }.deserialize(&mut json).and_then(|()| json.end())
    };
    parsed.map_err(|cause| match rows.failure {
        Some(failure) => failure,
        None if left.get() == 0 => limits::long_row(rows.sink.row),
        None => invalid(format!("{} is not valid JSON: {cause}. Correct it, then try again.", source.name())),
    })
}

/// Whether the first value is a row: others follow it, or it holds no array that could be a sheet.
fn is_lines(source: &Source) -> Result<bool> {
    fn has_array(value: &serde_json::Value) -> bool {
        value.is_array() || value.as_object().is_some_and(|members| members.values().any(has_array))
    }
    let count = Cell::new(0);
    let start = BufReader::new(source.text(&count)?.take(limits::CELL_BYTES as u64));
    let mut values = serde_json::Deserializer::from_reader(start).into_iter::<Box<RawValue>>();
    let Some(Ok(first)) = values.next() else { return Ok(false) };
    let is_named_so = source.path.extension().is_some_and(|end| end == "jsonl" || end == "ndjson");
    let is_lone_row = || serde_json::from_str(first.get()).is_ok_and(|value| !has_array(&value));
    Ok(is_named_so || (first.get().starts_with('{') && (values.next().is_some() || is_lone_row())))
}

struct Rows<'a, 's> {
    source: &'a Source,
    sink: &'a mut Sink<'s>,
    count: &'a Cell<u64>,
    left: &'a Cell<usize>,
    keys: HashMap<String, usize>,
    /// Serde's errors cannot carry ours.
    failure: Option<Error>,
}

impl Rows<'_, '_> {
    fn pass<T, E: de::Error>(&mut self, result: Result<T>) -> Result<T, E> {
        result.map_err(|failure| {
            self.failure = Some(failure);
            E::custom("stopped")
        })
    }

    fn row<E: de::Error>(&mut self, row: &RawValue) -> Result<(), E> {
        self.left.set(limits::ROW_BYTES);
        self.sink.done = self.source.fraction(self.count);
        let written = self.cells(row).and_then(|()| self.sink.end_row(None));
        self.pass(written)
    }

    fn cells(&mut self, row: &RawValue) -> Result<()> {
        if row.get().starts_with('[') {
            let cells: Vec<&RawValue> = self.parse(row)?;
            return cells.into_iter().enumerate().try_for_each(|(column, value)| self.cell(column, value));
        }
        // A row of nulls is still a row.
        self.sink.cell(0, "", Tag::Empty)?;
        let members =
            if row.get().starts_with('{') { self.parse::<Members>(row)?.0 } else { vec![("Value".into(), row)] };
        for (key, value) in members {
            let column = self.column(&key)?;
            if self.sink.has(column) {
                return Err(invalid(format!(
                    "Row {} has “{}” twice. Rename or remove one, then try again.",
                    self.sink.row,
                    excerpt(&key)
                )));
            }
            self.cell(column, value)?;
        }
        Ok(())
    }

    fn column(&mut self, key: &str) -> Result<usize> {
        if let Some(&column) = self.keys.get(key) {
            return Ok(column);
        }
        let column = self.keys.len();
        if column == limits::COLUMNS || key.len() > limits::CELL_BYTES {
            return Err(self.sink.refusal(column, key));
        }
        self.keys.insert(key.to_owned(), column);
        self.sink.tell(Event::Key(key.to_owned())).map(|()| column)
    }

    /// A number keeps its digits, and an array or object stays JSON.
    fn cell(&mut self, column: usize, value: &RawValue) -> Result<()> {
        let text = value.get();
        match text.as_bytes() {
            b"null" => Ok(()),
            [b'"', ..] if text.contains('\\') => self.sink.cell(column, &self.parse::<String>(value)?, Tag::Text),
            [b'"', ..] => self.sink.cell(column, &text[1..text.len() - 1], Tag::Text),
            [b'-' | b'0'..=b'9', ..] => self.sink.cell(column, text, Tag::Number(Look::Plain)),
            _ => self.sink.cell(column, text, Tag::Text),
        }
    }

    fn parse<'v, T: de::Deserialize<'v>>(&self, value: &'v RawValue) -> Result<T> {
        serde_json::from_str(value.get()).map_err(|cause| {
            invalid(format!("Row {} is not valid JSON: {cause}. Correct it, then try again.", self.sink.row))
        })
    }
}

/// An object's members in order, with any that share a key.
struct Members<'a>(Vec<(String, &'a RawValue)>);

impl<'de> de::Deserialize<'de> for Members<'de> {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        json.deserialize_map(Members(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Members<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}

/// A value above the rows: an array is a sheet, an object is searched for arrays, and the rest is reported.
struct Part<'p, 'a, 's> {
    rows: &'p mut Rows<'a, 's>,
    name: String,
}

impl Part<'_, '_, '_> {
    fn skip<E: de::Error>(self) -> Result<(), E> {
        let told = self
            .rows
            .sink
            .tell(Event::Skipped(format!("“{}” is not a list of rows, and is left out.", excerpt(&self.name))));
        self.rows.pass(told)
    }
}

impl<'de> DeserializeSeed<'de> for Part<'_, '_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<(), D::Error> {
        self.rows.left.set(limits::ROW_BYTES);
        json.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Part<'_, '_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an array of rows")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        let started = self.rows.sink.sheet(&self.name);
        self.rows.keys.clear();
        if self.rows.pass(started)? {
            while let Some(row) = items.next_element::<Box<RawValue>>()? {
                self.rows.row(&row)?;
            }
        } else {
            while items.next_element::<IgnoredAny>()?.is_some() {
                self.rows.left.set(limits::ROW_BYTES);
            }
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(name) = map.next_key()? {
            map.next_value_seed(Part { rows: self.rows, name })?;
        }
        Ok(())
    }

    fn visit_unit<E: de::Error>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_bool<E: de::Error>(self, _: bool) -> Result<(), E> {
        self.skip()
    }

    fn visit_i64<E: de::Error>(self, _: i64) -> Result<(), E> {
        self.skip()
    }

    fn visit_u64<E: de::Error>(self, _: u64) -> Result<(), E> {
        self.skip()
    }

    fn visit_f64<E: de::Error>(self, _: f64) -> Result<(), E> {
        self.skip()
    }

    fn visit_str<E: de::Error>(self, _: &str) -> Result<(), E> {
        self.skip()
    }
}
