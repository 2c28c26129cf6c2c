//! Edits of `experiment.toml` that touch only what changed, so that the person's comments and layout stay.

use serde::Serialize;
use toml::Value;
use toml_edit::{Array, DocumentMut, Item, RawString, Table, TableLike};
use whittle_store::{Code, Error, Result};

pub(super) fn parse(source: &str) -> Result<DocumentMut> {
    source.parse().map_err(|_| Error::new(Code::Invalid, "The experiment's file is not TOML. Mend it first."))
}

pub(super) fn value(of: impl Serialize) -> Result<Value> {
    let unfit =
        |cause| Error::new(Code::Invalid, format!("TOML cannot hold one of these values ({cause}). Change it."));
    Value::try_from(of).map_err(unfit)
}

/// `table` reads as `old`, and is made to read as `new`.
pub(super) fn merge(table: &mut dyn TableLike, old: &toml::Table, new: &toml::Table) {
    for key in old.keys().filter(|key| !new.contains_key(*key)) {
        table.remove(key);
    }
    for (key, value) in new.iter().filter(|(key, value)| old.get(*key) != Some(value)) {
        match table.get_mut(key) {
            Some(item) => merge_item(item, old.get(key), value),
            None => drop(table.insert(key, Item::Value(written(value)))),
        }
    }
}

fn merge_item(item: &mut Item, old: Option<&Value>, new: &Value) {
    match (old, new, &mut *item) {
        (Some(old), new, _) if old == new => {}
        (Some(Value::Table(old)), Value::Table(new), item) if item.is_table_like() => {
            merge(item.as_table_like_mut().expect("it is table-like"), old, new);
            item.as_inline_table_mut().into_iter().filter(|_| !old.keys().eq(new.keys())).for_each(respace);
        }
        (Some(Value::Array(old)), Value::Array(new), Item::Value(toml_edit::Value::Array(list))) => {
            merge_array(list, old, new);
        }
        (Some(Value::Array(old)), Value::Array(new), Item::ArrayOfTables(tables)) if !new.is_empty() => {
            let table = |(new, was): (&Value, Option<usize>)| {
                let kept = was.and_then(|at| Some((tables.get(at)?.clone(), as_table(&old[at]))));
                let (mut table, old) = kept.unwrap_or_default();
                merge(&mut table, &old, &as_table(new));
                unplace(&mut table);
                table
            };
            *tables = new.iter().zip(pair(old, new)).map(table).collect();
        }
        (_, _, Item::Value(value)) => {
            let decor = value.decor().clone();
            *value = written(new);
            *value.decor_mut() = decor;
        }
        _ => *item = Item::Value(written(new)),
    }
}

/// A key that was last is followed by a space, which would come before a comma.
fn respace(table: &mut toml_edit::InlineTable) {
    if !table.to_string().contains('#') {
        table.fmt();
    }
}

/// An input that is only its text has a longer spelling too.
fn as_table(value: &Value) -> toml::Table {
    value.as_table().cloned().unwrap_or_else(|| [("text".into(), value.clone())].into_iter().collect())
}

/// Tables are otherwise printed where they were read.
fn unplace(table: &mut Table) {
    table.set_position(None);
    for (_, item) in table.iter_mut() {
        match item {
            Item::Table(inner) => unplace(inner),
            Item::ArrayOfTables(inner) => inner.iter_mut().for_each(unplace),
            _ => {}
        }
    }
}

/// For each new entry, the old one that it was: an equal one, or else its namesake, or else the one in its place.
fn pair(old: &[Value], new: &[Value]) -> Vec<Option<usize>> {
    let (mut pairs, mut is_used) = (vec![None; new.len()], vec![false; old.len()]);
    let likenesses: [&dyn Fn(usize, usize) -> bool; 3] = [
        &|was, now| old[was] == new[now],
        &|was, now| old[was].get("name").is_some_and(|name| Some(name) == new[now].get("name")),
        &|was, now| was == now,
    ];
    for is_like in likenesses {
        for (now, pair) in pairs.iter_mut().enumerate().filter(|(_, pair)| pair.is_none()) {
            *pair = (0..old.len()).find(|was| !is_used[*was] && is_like(*was, now));
            pair.iter().for_each(|was| is_used[*was] = true);
        }
    }
    pairs
}

/// The parser gives a comment at the end of a line to the next entry. Here it stays with the one that it follows.
fn merge_array(list: &mut Array, old: &[Value], new: &[Value]) {
    let text = |raw: Option<&RawString>| raw.and_then(RawString::as_str).unwrap_or_default().to_owned();
    let last = list.iter().last().filter(|_| !list.trailing_comma()).and_then(|last| last.decor().suffix());
    let end = text(last) + &text(Some(list.trailing()));
    let gaps: Vec<_> = list.iter().map(|entry| text(entry.decor().prefix())).chain([end]).collect();
    let is_tall = gaps.iter().any(|gap| gap.contains('\n')) || is_tall(new);
    // What ends the line before, and what leads up to the entry.
    let gaps: Vec<_> = gaps.iter().map(|gap| gap.split_once('\n')).collect();
    let (ending, leading) = (|at: usize| gaps[at].map_or("", |gap| gap.0), |at: usize| gaps[at].map(|gap| gap.1));
    let indent = leading(0).filter(|_| !list.is_empty()).and_then(|lead| lead.rsplit('\n').next()).unwrap_or("  ");
    let (mut merged, mut line_end) = (Array::new(), ending(0));
    for (value, was) in new.iter().zip(pair(old, new)) {
        let kept = was.and_then(|at| Some((at, Item::Value(list.get(at)?.clone()))));
        let (was, kept) = kept.unzip();
        let mut item = kept.unwrap_or_default();
        merge_item(&mut item, was.map(|at| &old[at]), value);
        let mut entry = item.into_value().expect("an array's entries are values");
        entry.decor_mut().clear();
        if is_tall {
            entry.decor_mut().set_prefix(format!("{line_end}\n{}", was.and_then(leading).unwrap_or(indent)));
        }
        merged.push_formatted(entry);
        line_end = was.map_or("", |at| ending(at + 1));
    }
    if is_tall {
        merged.set_trailing_comma(!new.is_empty());
        merged.set_trailing(format!("{line_end}\n{}", leading(list.len()).unwrap_or_default()));
    }
    *merged.decor_mut() = list.decor().clone();
    *list = merged;
}

/// Whether each entry gets a line.
fn is_tall(list: &[Value]) -> bool {
    list.iter().any(|entry| entry.is_table() || entry.as_str().is_some_and(|text| text.contains('\n')))
        || list.iter().map(|entry| entry.to_string().len()).sum::<usize>() > 80
}

fn written(value: &Value) -> toml_edit::Value {
    let Value::Array(entries) = value else { return value.to_string().parse().expect("TOML reads what it wrote") };
    let mut list = Array::new();
    merge_array(&mut list, &[], entries);
    list.into()
}

#[cfg(test)]
mod tests;
