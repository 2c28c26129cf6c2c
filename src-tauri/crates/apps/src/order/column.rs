//! One column in memory: a code for each row, and what is worked out once for each distinct value.

use jiff::civil::Date;
use memchr::memmem::Finder;
use rusqlite::types::ValueRef;
use serde_json::Value;

use super::{
    field::{Collation, Field, searched, typable},
    values::{Values, cell, compare, json},
};
use crate::{Kind, fields::tags::split, kind, view::ColumnTest};

/// Up to this many new values are put in their places one by one.
const FEW: usize = 500;

#[derive(Default)]
pub(super) struct Column {
    pub codes: Vec<u32>,
    pub values: Values,
    pub derived: Derived,
    /// Rows have been sorted by it, or the first of them found.
    pub was_sorted: bool,
}

/// Each part is made when it is first needed, and extended when there are new values.
#[derive(Default)]
pub(super) struct Derived {
    /// Where the values are keys: for each, the code in `names` of its row's name.
    pub named: Vec<u32>,
    pub names: Values,
    ranks: Vec<(Collation, Ranks)>,
    /// What each value is searched by, end to end.
    text: Vec<u8>,
    text_ends: Vec<usize>,
}

#[derive(Default)]
struct Ranks {
    /// The codes in order, each with whether it ties with the one before.
    sorted: Vec<(u32, bool)>,
    by_code: Vec<u32>,
}

impl Column {
    pub fn name(&self, code: u32) -> ValueRef<'_> {
        self.derived.names.get(self.derived.named.get(code as usize).copied().unwrap_or(0))
    }

    pub fn show(&self, field: &Field<'_>, code: u32) -> String {
        field.show(&json(self.values.get(code)), &json(self.name(code)))
    }

    /// For each code, how many different values come before it. Only empty values have 0.
    pub fn ranks(&mut self, field: &Field<'_>, collation: Collation) -> &[u32] {
        self.was_sorted = true;
        let known = self.derived.ranks.iter().position(|(known, _)| *known == collation);
        let mut ranks = known.map(|at| self.derived.ranks.swap_remove(at).1).unwrap_or_default();
        ranks.extend(self.values.len(), |code, key| field.key(self.values.get(code), self.name(code), collation, key));
        self.derived.ranks.push((collation, ranks));
        &self.derived.ranks[self.derived.ranks.len() - 1].1.by_code
    }

    /// For each code, whether its text holds `part`, which is folded.
    pub fn containing(&mut self, field: &Field<'_>, part: &str) -> Vec<bool> {
        for code in self.derived.text_ends.len() as u32..self.values.len() as u32 {
            let value = json(self.values.get(code));
            let text = searched(&field.show(&value, &json(self.name(code))), &value, field.kind, field.locale);
            self.derived.text.extend(text.as_bytes());
            self.derived.text.push(0);
            self.derived.text_ends.push(self.derived.text.len());
        }
        let Derived { text, text_ends: ends, .. } = &self.derived;
        let (finder, mut found) = (Finder::new(part), vec![false; ends.len()]);
        let (mut code, mut from) = (0, 0);
        while from < text.len()
            && let Some(at) = finder.find(&text[from..])
        {
            while ends[code] <= from + at {
                code += 1;
            }
            (found[code], from) = (true, ends[code]);
        }
        found
    }

    /// For each code, whether it passes.
    pub fn passing(&mut self, field: &Field<'_>, test: &ColumnTest) -> Vec<bool> {
        let not = |passing: Vec<bool>| passing.into_iter().map(|passes| !passes).collect();
        match test {
            ColumnTest::Contains { text } => self.containing(field, typable(text).trim()),
            ColumnTest::OneOf { values } => self.among(field, values),
            ColumnTest::NoneOf { values } => not(self.among(field, values)),
            ColumnTest::Empty => self.among(field, &[Value::Null]),
            ColumnTest::NotEmpty => not(self.among(field, &[Value::Null])),
            ColumnTest::Range { from, to } => self.between(field, from, to),
        }
    }

    fn among(&self, field: &Field<'_>, wanted: &[Value]) -> Vec<bool> {
        let wants_empty = wanted.contains(&Value::Null);
        let has_tag = |value| field.kind == Kind::Tags && tags(value).iter().any(|tag| wanted.contains(tag));
        let mut passing: Vec<_> =
            self.values.iter().map(|value| if field.is_empty(value) { wants_empty } else { has_tag(value) }).collect();
        for code in wanted.iter().filter_map(|value| self.values.find(cell(value))) {
            passing[code as usize] = true;
        }
        passing
    }

    fn between(&self, field: &Field<'_>, from: &Value, to: &Value) -> Vec<bool> {
        // A datetime is in a range of days if it is on one of them where the person is.
        let start = |day: Date| Some(kind::spell(field.locale.zone.to_timestamp(day.into()).ok()?));
        let day = |end: &Value| end.as_str().and_then(kind::date);
        let (first, past) = (day(from).and_then(start), day(to).and_then(|day| start(day.tomorrow().ok()?)));
        let passes = |value: ValueRef<'_>| match value {
            _ if field.is_empty(value) => false,
            ValueRef::Text(text) if field.is_time() && text.ends_with(b"Z") => {
                first.as_ref().is_none_or(|first| text >= first.as_bytes())
                    && past.as_ref().is_none_or(|past| text < past.as_bytes())
            }
            // So that a month is in a range that has any of its days.
            ValueRef::Text(text) if field.is_time() => {
                let order = |end: &str| text.iter().take(end.len()).cmp(end.as_bytes().iter().take(text.len()));
                from.as_str().is_none_or(|from| order(from).is_ge()) && to.as_str().is_none_or(|to| order(to).is_le())
            }
            _ => {
                (from.is_null() || compare(value, cell(from)).is_ge())
                    && (to.is_null() || compare(value, cell(to)).is_le())
            }
        };
        self.values.iter().map(passes).collect()
    }

    pub fn bytes(&self) -> usize {
        let Derived { named, names, ranks, text, text_ends } = &self.derived;
        let ranks: usize = ranks.iter().map(|(_, ranks)| 12 * ranks.sorted.len()).sum();
        let own = 4 * self.codes.len() + self.values.bytes();
        own + 4 * named.len() + names.bytes() + ranks + text.len() + size_of_val(&text_ends[..])
    }
}

pub(super) fn tags(value: ValueRef<'_>) -> Vec<Value> {
    split(value.as_str().unwrap_or_default()).into_iter().map(Value::from).collect()
}

impl Ranks {
    fn extend(&mut self, count: usize, write_key: impl Fn(u32, &mut Vec<u8>)) {
        let known = self.sorted.len();
        if known == count {
            return;
        }
        if known == 0 || count - known > FEW {
            self.sorted = sorted(count, write_key);
        } else {
            let key = |code| {
                let mut key = Vec::new();
                write_key(code, &mut key);
                key
            };
            for code in known as u32..count as u32 {
                let own = key(code);
                let at = self.sorted.partition_point(|&(other, _)| key(other) <= own);
                self.sorted.insert(at, (code, at > 0 && key(self.sorted[at - 1].0) == own));
            }
        }
        self.by_code.resize(count, 0);
        let mut passed = 0;
        for &(code, ties) in &self.sorted {
            passed += u32::from(!ties);
            self.by_code[code as usize] = passed - 1;
        }
    }
}

fn sorted(count: usize, write_key: impl Fn(u32, &mut Vec<u8>)) -> Vec<(u32, bool)> {
    let (mut keys, mut starts, mut key) = (Vec::new(), vec![0], Vec::new());
    // Most comparisons are settled by the first bytes, which are kept at hand.
    let mut entries = Vec::with_capacity(count);
    for code in 0..count as u32 {
        key.clear();
        write_key(code, &mut key);
        keys.extend_from_slice(&key);
        starts.push(keys.len());
        key.resize(16, 0);
        entries.push((u128::from_be_bytes(key[..].try_into().expect("it was resized")), code));
    }
    let key = |code: u32| &keys[starts[code as usize]..starts[code as usize + 1]];
    let order = |a: &(u128, u32), b: &(u128, u32)| a.0.cmp(&b.0).then_with(|| key(a.1).cmp(key(b.1)));
    entries.sort_unstable_by(order);
    (0..count).map(|at| (entries[at].1, at > 0 && order(&entries[at - 1], &entries[at]).is_eq())).collect()
}
