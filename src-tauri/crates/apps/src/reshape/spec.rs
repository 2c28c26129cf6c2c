//! Keeps the records of SPEC.md true, in the two forms that Whittle writes them. Its prose is left alone.
//!
//! The engineer's is `- **Books**: title (text), year (integer)`. A spreadsheet's has a line for each field, such as
//! ``- Title (`title`): text``.

use std::ops::Range;

use super::{rename::shown_label, tree::Edits};
use crate::locale::label;

const FILE: &str = "SPEC.md";

struct Record<'s> {
    text: &'s str,
    /// The words on each field.
    fields: Vec<Range<usize>>,
    is_one_line: bool,
}

fn letters(text: &str) -> String {
    text.to_lowercase().chars().filter(|c| c.is_alphanumeric()).collect()
}

impl<'s> Record<'s> {
    fn of(edits: &Edits<'_, 's>, table: &str) -> Option<Self> {
        let text = edits.tree.source.get(FILE)?;
        let lines = |from: usize| {
            let section = text[from..].split("\n#").next().unwrap_or_default();
            section.split('\n').scan(from, |at, line| Some((std::mem::replace(at, *at + line.len() + 1), line)))
        };
        if let Some(from) = text.find(&format!("the table `{table}`")) {
            let fields = lines(from).filter(|(_, line)| line.starts_with("- ")).map(|(at, line)| at..at + line.len());
            return Some(Self { text, fields: fields.collect(), is_one_line: false });
        }
        let (start, rest) = lines(text.find("## Records")?).find_map(|(at, line)| {
            let (name, rest) = line.strip_prefix("- **")?.split_once("**: ")?;
            (letters(name) == letters(table)).then_some((at + line.len() - rest.len(), rest))
        })?;
        let (mut fields, mut from, mut depth) = (Vec::new(), 0, 0);
        for (at, c) in rest.char_indices().chain([(rest.len(), ',')]) {
            depth += i32::from(c == '(') - i32::from(c == ')');
            if c == ',' && (depth == 0 || at == rest.len()) {
                fields.push(start + at - rest[from..at].trim_start().len()..start + at);
                from = at + 1;
            }
        }
        Some(Self { text, fields, is_one_line: true })
    }

    /// The record, the field's position in it, and how long the words that name it are.
    fn find(edits: &Edits<'_, 's>, table: &str, field: &str) -> Option<(Self, usize, usize)> {
        let (record, code) = (Self::of(edits, table)?, format!("(`{field}`)"));
        let names = [label(field), shown_label(edits.tree, table, field)].map(|name| letters(&name));
        let named = |(at, range): (usize, &Range<usize>)| {
            let words = &record.text[range.clone()];
            if !record.is_one_line {
                return Some((at, words.find(&code)? + code.len()));
            }
            let mut ends = words.match_indices(" (").map(|(end, _)| end).chain([words.len()]);
            Some((at, ends.find(|&end| names.contains(&letters(&words[..end])))?))
        };
        let (at, length) = record.fields.iter().enumerate().find_map(named)?;
        Some((record, at, length))
    }

    fn name(&self, field: &str, said: &str) -> String {
        if self.is_one_line { said.to_lowercase() } else { format!("- {said} (`{field}`)") }
    }
}

pub(super) fn add(edits: &mut Edits<'_, '_>, table: &str, field: &str, said: &str, about: &str) -> Option<()> {
    let record = Record::of(edits, table)?;
    let (end, name) = (record.fields.last()?.end, record.name(field, said));
    let words = if record.is_one_line { format!(", {name} ({about})") } else { format!("\n{name}: {about}") };
    edits.change(FILE, end..end, words);
    Some(())
}

pub(super) fn rename(edits: &mut Edits<'_, '_>, table: &str, old: &str, new: &str, said: &str) {
    if let Some((record, at, length)) = Record::find(edits, table, old) {
        let start = record.fields[at].start;
        edits.change(FILE, start..start + length, record.name(new, said));
    }
}

pub(super) fn remove(edits: &mut Edits<'_, '_>, table: &str, field: &str) {
    if let Some((Record { fields, .. }, at, _)) = Record::find(edits, table, field) {
        let alone = fields[at].start..fields.get(at + 1).map_or(fields[at].end, |next| next.start);
        edits.change(FILE, at.checked_sub(1).map_or(alone, |before| fields[before].end..fields[at].end), "");
    }
}

pub(super) fn choices(edits: &mut Edits<'_, '_>, table: &str, field: &str, were: &[String], now: &[String]) {
    let Some((record, at, _)) = Record::find(edits, table, field) else { return };
    let words = record.fields[at].clone();
    for between in [" / ", ", "] {
        if let Some(start) = record.text[words.clone()].rfind(&were.join(between)).map(|start| words.start + start) {
            return edits.change(FILE, start..start + were.join(between).len(), now.join(between));
        }
    }
}
